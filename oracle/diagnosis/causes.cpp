// A cause is a change to the capture, the pipeline or the scene under which the frame passes. Of
// several, the smallest is named: the less freedom a change has, the less likely it fits by chance.
#include <fmt/core.h>

#include <set>

#include "check/fit.h"
#include "diagnosis/diagnosis.h"
#include "diagnosis/guesses.h"
#include "diagnosis/probe.h"
#include "diagnosis/search.h"

namespace tileref::bounds {
namespace {

constexpr std::size_t kProbeSize = 256;
constexpr std::size_t kMostExamined = 192;  // blocks with wrong pixels, and as many without
// A guess that only widens the bounds can explain a few wrong pixels, or stray rounding, by luck.
// It needs this many pixels that are wrong by more than rounding.
constexpr std::int64_t kLeastForWidening = 12;
// An offset of everything that only adds ties must also show over this share of the frame.
constexpr double kLeastSpread = 0.25;

// A patch that no draw explains is at most this share of the frame, and fills this much of its box
// with pixels that are over so many steps wrong.
constexpr int kPatchSteps = 8;
constexpr double kMostFamiliar = 0.25;  // of its pixels
constexpr int kThinnestPatch = 3;       // pixels; a thinner one is more likely a seam
constexpr double kLargestPatch = 0.25, kLeastFill = 0.3;
// It is a quad's own fault if the box is within the quad's, and is this share of it.
constexpr double kWrongAllOver = 0.5;

double explained_by(const std::vector<Finding>& findings) {
  double total = 0;
  for (const Finding& finding : findings) total += finding.explained;
  return total;
}

// A guess, set up to be tried.
class Trial {
 public:
  Trial(const Evidence& evidence, const Model& model, const Guess& guess)
      : evidence_(evidence),
        pipeline_(model.list(), guess.faults),
        model_{pipeline_, model.profile, model.device} {
    if (guess.offset != glm::dvec2(0)) {
      changes_ = {{.scope = {0, INT_MAX}, .offset = guess.offset}};
      model_.changes = changes_;
    }
    const ConstImageView frame = evidence.frame;
    if (guess.misreading == Misreading::flipped) {
      evidence_.frame = {frame.row(frame.height - 1), frame.width, frame.height, -frame.stride};
    } else if (guess.misreading == Misreading::swapped) {
      swapped_ = Image(frame);
      for (Rgba& pixel : swapped_.pixels()) std::swap(pixel.r, pixel.b);
      evidence_.frame = swapped_;
    } else if (guess.misreading == Misreading::other_alpha) {
      evidence_.alpha = evidence.alpha == Alpha::straight ? Alpha::premultiplied : Alpha::straight;
      evidence_.exact = {};
    }
  }

  const Model& model() const { return model_; }
  bool fits(const Probe& probe) const { return probe.fits(evidence_, model_); }

  std::int64_t count_unexplained() const {
    return find_nearest_device(evidence_, model_).judgement.wrong_pixels;
  }

 private:
  Evidence evidence_;
  Image swapped_;
  Pipeline pipeline_;
  std::vector<Change> changes_;
  Model model_;
};

class Diagnosis {
 public:
  Diagnosis(const Evidence& evidence, const Model& model, const Excess& excess)
      : evidence_(evidence),
        model_(model),
        excess_(excess),
        wrong_(excess.summary()),
        probe_(evidence, model, excess, evidence.region, kProbeSize) {}

  std::vector<Finding> run() {
    std::vector<Guess> widening;
    const bool is_solved = try_guesses(capture_guesses(evidence_), nullptr) ||
                           (model_.list().quads().size() > 1 && try_draws(Choices::fixed)) ||
                           try_guesses(pipeline_guesses(evidence_), &widening) ||
                           try_draws(Choices::any);
    if (!is_solved && excess_.count(kRoundingSteps) >= kLeastForWidening)
      try_guesses(widening, nullptr);
    return best_;
  }

 private:
  // Each of these returns whether the best findings now leave nothing to explain.
  bool offer(std::vector<Finding> findings) {
    // A few pixels that are left are no reason to prefer a larger change.
    constexpr double kAll = 0.99;
    if (explained_by(findings) > explained_by(best_)) best_ = std::move(findings);
    return explained_by(best_) >= kAll;
  }

  bool try_draws(Choices choices) {
    return offer(search_draws(evidence_, model_, excess_, choices));
  }

  // Those that only widen the bounds are put in `widening`, if it is given.
  bool try_guesses(const std::vector<Guess>& guesses, std::vector<Guess>* widening) {
    return std::ranges::any_of(guesses, [&](const Guess& guess) {
      const Trial trial(evidence_, model_, guess);
      if (!trial.fits(probe_)) return false;
      // Ignoring alpha only widens too, but the colours must still fit, so it is no lucky guess.
      if (widening && guess.cause != Cause::alpha_channel &&
          probe_.only_widens(evidence_, trial.model())) {
        const bool is_offset =
            guess.cause == Cause::half_pixel_offset || guess.cause == Cause::half_texel_offset;
        if (!is_offset || area_of(wrong_.bounds) >= kLeastSpread * area_of(evidence_.region))
          widening->push_back(guess);
        return false;
      }
      const double explained = 1 - 1.0 * trial.count_unexplained() / wrong_.pixels;
      return explained >= kLeastExplained && offer({{guess.cause, guess.description, explained}});
    });
  }

  const Evidence& evidence_;
  const Model& model_;
  const Excess& excess_;
  Difference wrong_;
  Probe probe_;
  std::vector<Finding> best_;
};

// How many quads a pixel has, on average.
double depth_of(const QuadList& list) {
  double pixels = 0;
  for (const Quad& quad : list.quads()) pixels += area_of(intersection(quad.bounds, list.region()));
  return pixels / area_of(list.region());
}

// A fault can make the wrong rasterizer the nearest, and under that one no change fits.
std::vector<Finding> causes_on_other_rasterizers(const Evidence& evidence, const Model& model) {
  constexpr double kLightFrame =
      1 << 21;  // pixels times layers; past it, whole searches take seconds
  const bool is_light = depth_of(model.list()) * area_of(evidence.region) <= kLightFrame;
  std::vector<Device> devices = variations_of(model.device, Trait::edges, evidence.space);
  std::ranges::copy(variations_of(model.device, Trait::rasterizer, evidence.space),
                    back_inserter(devices));
  for (const Device& device : devices) {
    if (device == model.device || is_less_likely(device, model.device)) continue;
    const Model other = model.on(device);
    const Judgement judgement = judge(evidence, other, evidence.region);
    if (judgement.wrong_pixels == 0) continue;
    std::vector<Finding> findings =
        search_draws(evidence, other, judgement.excess, is_light ? Choices::any : Choices::fixed);
    if (!findings.empty()) return findings;
  }
  return {};
}

// A draw that is stretched, turned or cut short shows its own colours, or those of its ground.
bool has_foreign_colors(const Evidence& evidence, const Excess& excess, const Region& box) {
  constexpr int kNearby = 4, kShade = 8;  // in pixels; in steps
  const auto shade_of = [](Rgba c) { return std::array{c.r / kShade, c.g / kShade, c.b / kShade}; };
  const Region around = intersection(grown(box, kNearby), evidence.region);
  std::set<std::array<int, 3>> nearby;
  for (const glm::ivec2 pixel :
       sample_pixels(around, kProbeSize * 16, [](glm::ivec2) { return true; }))
    nearby.insert(shade_of(evidence.exact_at(pixel)));
  const Pixels wrong =
      sample_pixels(box, kProbeSize, [&](glm::ivec2 at) { return excess[at] > kPatchSteps; });
  const auto is_familiar = [&](glm::ivec2 at) {
    return nearby.contains(shade_of(evidence.actual_at(at)));
  };
  return std::ranges::count_if(wrong, is_familiar) < kMostFamiliar * wrong.size();
}

bool is_stray_patch(const Model& model, const Excess& excess, const Region& box,
                    const Suspect& first) {
  const auto size = static_cast<double>(area_of(box));
  const bool is_one_draw = std::ranges::any_of(model.list().quads(), [&](const Quad& quad) {
    return joined(quad.bounds, box) == quad.bounds &&
           size >= kWrongAllOver * area_of(intersection(quad.bounds, excess.area()));
  });
  const std::int64_t far_out = excess.count(kPatchSteps);
  const bool is_one_suspect = first.wrong_pixels >= kLeastExplained * excess.count() &&
                              first.wrong_pixels >= kLeastExplained * first.visible_pixels;
  return !is_one_draw && !is_one_suspect && std::min(box.width, box.height) >= kThinnestPatch &&
         size <= kLargestPatch * area_of(excess.area()) && far_out >= kLeastForWidening &&
         far_out >= kLeastFill * size;
}

// A large frame's guesses are tried on some of its blocks. `kept` gets their excess.
std::vector<bool> choose_blocks(const Evidence& evidence, const QuadList& list,
                                const Excess& excess, Excess& kept) {
  constexpr double kUsualDepth = 8, kMostThinning = 16;  // deeper stacks get fewer blocks

  const auto most = static_cast<std::size_t>(
      kMostExamined / std::clamp(depth_of(list) / kUsualDepth, 1.0, kMostThinning));
  const Region& region = evidence.region;
  const glm::ivec2 corner(region.x, region.y), size(region.width, region.height);
  const glm::ivec2 count = (size + kBlockSide - 1) / kBlockSide;
  const auto block_of = [&](glm::ivec2 index) {
    const glm::ivec2 at = corner + index * kBlockSide;
    return intersection({at.x, at.y, kBlockSide, kBlockSide}, region);
  };
  std::vector<bool> examined(area_of({0, 0, count.x, count.y}));
  for (const bool is_clear : {false, true}) {
    const auto is_of_kind = [&](glm::ivec2 index) {
      return excess.is_clear(block_of(index)) == is_clear;
    };
    for (const glm::ivec2 index : sample_pixels({0, 0, count.x, count.y}, most, is_of_kind)) {
      const Region block = block_of(index);
      examined[evidence.block_at({block.x, block.y})] = true;
      kept.paste(excess, block);
    }
  }
  return examined;
}

}  // namespace

std::vector<Finding> find_causes(const Evidence& evidence, const Model& model, const Excess& excess,
                                 const std::vector<Suspect>& suspects) {
  Evidence part = evidence;
  Excess part_excess(evidence.region);
  const std::vector<bool> examined = choose_blocks(evidence, model.list(), excess, part_excess);
  part.examined = &examined;
  std::vector<Finding> findings = Diagnosis(part, model, part_excess).run();
  if (findings.empty()) findings = causes_on_other_rasterizers(part, model);
  if (!findings.empty()) return findings;
  const Region box = excess.summary(kRoundingSteps).bounds;
  if (!is_stray_patch(model, excess, box, suspects.front()) ||
      !has_foreign_colors(evidence, excess, box))
    return {};
  return {{Cause::extra_draw,
           fmt::format(
               "an extra draw: something that is not in the scene lies in {},{},{},{} (x,y,w,h).",
               box.x, box.y, box.width, box.height)}};
}

}  // namespace tileref::bounds
