// A cause is a change to the capture, the pipeline or the scene under which the frame passes. Of
// several, the smallest is named: the less freedom a change has, the less likely it fits by chance.
#include <fmt/core.h>

#include "check/fit.h"
#include "diagnosis/diagnosis.h"
#include "diagnosis/guesses.h"
#include "diagnosis/probe.h"
#include "diagnosis/search.h"

namespace tileref::bounds {
namespace {

constexpr std::size_t kProbeSize = 256;
// A guess that only widens the bounds can explain a few wrong pixels, or stray rounding, by luck.
// It needs this many pixels that are wrong by more than rounding.
constexpr std::int64_t kLeastForWidening = 12;
// An offset of everything that only adds ties must also show over this share of the frame.
constexpr double kLeastSpread = 0.25;

// A patch that no draw explains is at most this share of the frame, and fills this much of its box.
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

  bool fits(const Probe& probe) const { return probe.fits(evidence_, model_); }

  // Whether it allows the exact frame too at most of the wrong pixels.
  bool only_widens(const Probe& probe, const Evidence& original) const {
    Tracer tracer(model_);
    const auto allows_exact = [&](const Probe::Pixel& pixel) {
      return match(original.exact_at(pixel.at), tracer.at(pixel.at), original).steps() == 0;
    };
    return 2 * std::ranges::count_if(probe.wrong, allows_exact) > std::ssize(probe.wrong);
  }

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
    const bool is_solved =
        try_guesses(capture_guesses(evidence_), nullptr) ||
        (model_.list().quads().size() > 1 && try_draws(Choices::fixed)) ||
        try_guesses(pipeline_guesses(evidence_), &widening) || try_draws(Choices::any);
    if (!is_solved && excess_.count(kRoundingSteps) >= kLeastForWidening)
      try_guesses(widening, nullptr);
    if (best_.empty() && is_stray_patch()) {
      const auto [x, y, width, height] = wrong_.bounds;
      best_ = {{Cause::extra_draw,
                fmt::format("an extra draw: something that is not in the scene lies in {},{},{},{} "
                            "(x,y,w,h).",
                            x, y, width, height)}};
    }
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
      // Alpha alone is a narrow thing to let go, however wide its bounds then are.
      if (widening && guess.cause != Cause::alpha_channel && trial.only_widens(probe_, evidence_)) {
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

  bool is_stray_patch() const {
    const double box = area_of(wrong_.bounds);
    const bool is_one_draw = std::ranges::any_of(model_.list().quads(), [&](const Quad& quad) {
      return joined(quad.bounds, wrong_.bounds) == quad.bounds &&
             box >= kWrongAllOver * area_of(intersection(quad.bounds, evidence_.region));
    });
    const std::int64_t far_out = excess_.count(kRoundingSteps);
    return !is_one_draw && box <= kLargestPatch * area_of(evidence_.region) &&
           far_out >= kLeastForWidening && far_out >= kLeastFill * box;
  }

  const Evidence& evidence_;
  const Model& model_;
  const Excess& excess_;
  Difference wrong_;
  Probe probe_;
  std::vector<Finding> best_;
};

}  // namespace

std::vector<Finding> find_causes(const Evidence& evidence, const Model& model, const Excess& excess) {
  return Diagnosis(evidence, model, excess).run();
}

}  // namespace tileref::bounds
