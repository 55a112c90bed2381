// There are hundreds of devices, and judging a frame is slow. But a few pixels that are wrong on
// one device, its witnesses, rule out most of the others.
#include "check/fit.h"

namespace tileref::bounds {
namespace {

constexpr std::size_t kWitnesses = 32;    // kept from each device that fails
constexpr std::size_t kSampleSize = 256;  // of the wrong pixels, and of the right ones
// An unlikely device mends some pixels by chance. It must halve the wrong ones, or leave only this
// share of those that are slightly wrong.
constexpr double kLeftIfUnlikely = 0.2;
constexpr int kSlightSteps = 2;
// Where much of the frame is wrong, judging it again is slow, so a device must mend this share.
constexpr double kGainIfSlow = 0.1;
constexpr int kMostJudgements = 4;

bool is_wrong(glm::ivec2 pixel, const Evidence& evidence, Tracer& tracer) {
  return match(evidence.actual_at(pixel), tracer.at(pixel), evidence).steps() > 0;
}

Pixels sample_wrong(const Judgement& judgement, std::size_t count) {
  return sample_pixels(judgement.excess.area(), count,
                       [&](glm::ivec2 pixel) { return judgement.excess[pixel] > 0; });
}

// A fault makes patches of wrong pixels, and a wrong device makes lines and specks of them.
Pixels sample_stray(const Excess& excess) {
  const auto is_wrong_at = [&](glm::ivec2 at) {
    return contains(excess.area(), at) && excess[at] > 0;
  };
  return sample_pixels(excess.area(), kSampleSize, [&](glm::ivec2 pixel) {
    const auto is_thin_along = [&](glm::ivec2 way) {
      return !is_wrong_at(pixel + way) && !is_wrong_at(pixel - way);
    };
    return excess[pixel] > 0 && (is_thin_along({1, 0}) || is_thin_along({0, 1}));
  });
}

// A failed bias test or block test leaves no witnesses, so each further device costs a whole
// judgement. Only those are tried that differ in one of the traits which move a mean.
bool may_mend_means(const Device& device, const Device& failed) {
  const int changed = (device.subpixel_bits != failed.subpixel_bits) +
                      (device.other_mips != failed.other_mips) +
                      (device.vertex_colors != failed.vertex_colors);
  return changed == 1 && device.top_edges_in == failed.top_edges_in &&
         device.blending == failed.blending;
}

// The device that leaves fewest of the sampled pixels wrong, changing one trait at a time. Blending
// and vertex colours both move colours by a step, so they are changed together.
Device descend(const Evidence& evidence, const Model& model, std::initializer_list<Pixels> samples,
               const Excess& excess, double least_gain) {
  struct Score {
    double wrong = 0, slightly_wrong = 0;  // the second counts those that were a step or two off
  };
  const auto score_of = [&](const Device& device, double enough) {
    Tracer tracer(model.on(device));
    Score score;
    for (const Pixels& sample : samples) {
      for (auto pixel = sample.begin(); pixel != sample.end() && score.wrong < enough; ++pixel) {
        if (!is_wrong(*pixel, evidence, tracer)) continue;
        ++score.wrong;
        score.slightly_wrong += excess[*pixel] <= kSlightSteps;
      }
    }
    return score;
  };
  Device best = model.device;
  Score least = score_of(best, INFINITY);
  for (const Trait trait : {Trait::edges, Trait::rasterizer, Trait::vertex_colors, Trait::mips}) {
    const Device start = best;
    const Score at_start = least;
    for (const Device& one : variations_of(start, trait, evidence.space)) {
      for (const Device& device : trait == Trait::vertex_colors
                                      ? variations_of(one, Trait::blending, evidence.space)
                                      : std::vector{one}) {
        const double enough = (1 - least_gain) * least.wrong;
        const Score score = device == start ? at_start : score_of(device, enough);
        const Score& rival =
            is_less_likely(best, start) && is_less_likely(device, best) ? least : at_start;
        const bool is_convincing = score.wrong < rival.wrong / 2 ||
                                   score.slightly_wrong < kLeftIfUnlikely * rival.slightly_wrong;
        if (score.wrong >= enough || (is_less_likely(device, start) && !is_convincing)) continue;
        least = score;
        best = device;
      }
    }
  }
  return best;
}

}  // namespace

std::optional<Fit> find_passing_device(const Evidence& evidence, const Model& model) {
  Pixels witnesses;
  std::optional<Device> off_in_the_mean;
  for (Device device : all_devices(evidence.space)) {
    device.map_pictures = model.device.map_pictures;
    if (off_in_the_mean && !may_mend_means(device, *off_in_the_mean)) continue;
    Tracer tracer(model.on(device));
    const auto is_witness = [&](glm::ivec2 pixel) { return is_wrong(pixel, evidence, tracer); };
    if (const auto found = std::ranges::find_if(witnesses, is_witness); found != witnesses.end()) {
      std::rotate(witnesses.begin(), found, found + 1);  // it may well rule out the next one too
      continue;
    }
    Judgement judgement = judge(evidence, model.on(device), evidence.region, Until::first_faults);
    if (judgement.passed()) return Fit{device, std::move(judgement)};
    const std::size_t known = witnesses.size();
    if (judgement.wrong_pixels > 0)
      std::ranges::copy_if(sample_wrong(judgement, kWitnesses), back_inserter(witnesses),
                           is_witness);
    if (witnesses.size() == known && !off_in_the_mean) off_in_the_mean = device;
  }
  return std::nullopt;
}

Fit find_nearest_device(const Evidence& evidence, const Model& model) {
  Fit best{model.device, judge(evidence, model, evidence.region)};
  for (int tries = 1; tries < kMostJudgements && best.judgement.wrong_pixels > 0; ++tries) {
    const Excess& excess = best.judgement.excess;
    const Pixels wrong = sample_wrong(best.judgement, kSampleSize);
    const Pixels stray = sample_stray(excess);
    const double least_gain =
        std::min(kGainIfSlow, 1.0 * best.judgement.wrong_pixels / area_of(evidence.region) / 4);
    const Pixels right = sample_pixels(evidence.region, kSampleSize, [&](glm::ivec2 pixel) {
      return excess[pixel] == 0 && evidence.is_examined(pixel) &&
             !(evidence.exact.pixels && evidence.actual_at(pixel) == evidence.exact_at(pixel));
    });
    const Device device =
        descend(evidence, model.on(best.device), {right, stray, wrong}, excess, least_gain);
    if (device == best.device) break;
    Judgement judgement = judge(evidence, model.on(device), evidence.region);
    if (judgement.wrong_pixels >= best.judgement.wrong_pixels) break;
    best = {device, std::move(judgement)};
  }
  return best;
}

}  // namespace tileref::bounds
