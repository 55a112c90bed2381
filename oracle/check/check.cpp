#include <fmt/core.h>
#include <tileref/base/detail/own_tasks.h>
#include <tileref/oracle/check.h>
#include <tileref/oracle/detail/masks.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/sprite_runs.h>
#include <tileref/scene/detail/validate.h>

#include <atomic>
#include <cstring>
#include <memory>

#include "check/fit.h"
#include "check/ignored.h"
#include "diagnosis/diagnosis.h"
#include "report/names.h"

namespace tileref {
namespace {

using namespace bounds;

constexpr double kMostUnjudged = 0.1;  // of a frame that passes, besides what is ignored
// A wrong frame is held to a map's picture only if that leaves this share of the wrong pixels.
constexpr double kPictureAdvantage = 0.99;

// Unlike an Image it is not cleared first, which would cost as much as a simple frame does.
class ExactFrame {
 public:
  ExactFrame(const Scene& scene, const Region& region, Alpha alpha)
      : words_(std::make_unique_for_overwrite<std::uint32_t[]>(std::size_t{1} * region.width *
                                                               region.height)),
        view_{reinterpret_cast<Rgba*>(words_.get()), region.width, region.height} {
    Rasterizer().draw(scene, region, view_);
    if (alpha == Alpha::premultiplied || scene.background.a == 1) return;
    tbb::parallel_for(0, view_.height, [&](int y) {
      to_straight_alpha(view_.crop({0, y, view_.width, 1}), scene.color_space);
    });
  }

  ImageView view() const { return view_; }

  bool equals(ConstImageView frame) const {
    std::atomic<bool> equal = true;
    tbb::parallel_for(0, view_.height, [&](int y) {
      if (std::memcmp(frame.row(y), view_.row(y), view_.width * sizeof(Rgba)) != 0) equal = false;
    });
    return equal;
  }

 private:
  std::unique_ptr<std::uint32_t[]> words_;
  ImageView view_;
};

Excess differences_from_exact(const Evidence& evidence) {
  const Region& region = evidence.region;
  Excess steps(region);
  tbb::parallel_for(region.y, region.y + region.height, [&](int y) {
    for (glm::ivec2 pixel(region.x, y); pixel.x < region.x + region.width; ++pixel.x)
      steps[pixel] = steps_between(evidence.actual_at(pixel), evidence.exact_at(pixel));
  });
  return steps;
}

// Sets `wrong` and `worst`. The worst pixel's allowed range is set to the exact frame's value.
void sum_up(const Evidence& evidence, const Excess& excess, Verdict& verdict) {
  verdict.wrong = excess.summary();
  const Region& box = verdict.wrong.bounds;
  for (glm::ivec2 pixel(0, box.y); pixel.y < box.y + box.height; ++pixel.y) {
    for (pixel.x = box.x; pixel.x < box.x + box.width; ++pixel.x) {
      if (excess[pixel] != verdict.wrong.worst_step) continue;
      const Rgba exact = evidence.exact_at(pixel);
      verdict.worst = {pixel.x, pixel.y, evidence.actual_at(pixel), exact, exact};
      return;
    }
  }
}

// Returns the draw that has the most pixels unjudged.
int note_fit(const Fit& fit, Verdict& verdict) {
  verdict.device = fit.device;
  verdict.coarse_grids = fit.device.subpixel_bits == 4;
  verdict.other_mips = fit.device.other_mips;
  std::pair<std::int64_t, int> most{0, -1};
  std::int64_t all = 0;
  for (const auto& [draw, pixels] : fit.judgement.unjudged) {
    all += pixels;
    most = std::max(most, {pixels, draw});
  }
  verdict.judged -= static_cast<double>(all) / static_cast<double>(area_of(verdict.region));
  return most.second;
}

// The scene's quads, as a GPU is given them or as they are in its picture.
class Rendition {
 public:
  Rendition(const Scene& scene, const Region& region, Profile profile,
            const QuadList::Options& options)
      : list_(scene, region, options),
        pipeline_(list_),
        model_{pipeline_, profile, {.map_pictures = options.map_pictures}} {}

  const Model& model() const { return model_; }

 private:
  QuadList list_;
  Pipeline pipeline_;
  Model model_;
};

// Without maps, or with an engine, the two renditions are the same.
std::vector<bool> map_picture_choices(const Scene& scene) {
  const bool has_maps = std::ranges::any_of(
      scene.draws, [](const Draw& draw) { return std::holds_alternative<MapView>(draw.shape); });
  return has_maps && scene.engine == Engine::none ? std::vector{false, true} : std::vector{false};
}

std::optional<Fit> find_pass(const Scene& scene, const Evidence& evidence, Profile profile) {
  for (const bool pictures : map_picture_choices(scene)) {
    const Rendition rendition(scene, evidence.region, profile, {.map_pictures = pictures});
    if (auto fit = find_passing_device(evidence, rendition.model())) return fit;
  }
  return std::nullopt;
}

void note_float_pass(const Scene& scene, const Fit& fit, Verdict& verdict) {
  const double wanted = verdict.judged;
  const int draw = note_fit(fit, verdict);
  const double unjudged = wanted - verdict.judged;
  verdict.passed = unjudged <= kMostUnjudged && unjudged < wanted;
  if (verdict.passed) return;
  throw Error(fmt::format(
      "{:.0f}% of the frame cannot be judged, most of it in {}: right GPUs differ too much there. "
      "Give it mips, or ignore it",
      100 * unjudged, name_of(Location{draw, scene.draws[draw].material_name})));
}

void note_float_failure(const Evidence& evidence, const Model& model, const Fit& fit,
                        Verdict& verdict) {
  note_fit(fit, verdict);
  verdict.biases = fit.judgement.biases;
  sum_up(evidence, fit.judgement.excess, verdict);
  if (!verdict.worst) return;
  WrongPixel& worst = *verdict.worst;
  Tracer tracer(model);
  const Match nearest = match(worst.actual, tracer.at({worst.x, worst.y}), evidence);
  if (nearest.steps() == 0) return;  // it is its block that is wrong
  worst.lowest = to_pixel(nearest.allowed.low);
  worst.highest = to_pixel(nearest.allowed.high);
}

// Of a frame that is not the exact one.
void judge_differences(const Scene& scene, const Evidence& evidence, Verdict& verdict) {
  const CheckOptions& options = verdict.options;
  const Region& region = verdict.region;
  const bool is_exact = options.shader == ShaderKind::exact;
  Excess differences;
  if (is_exact) {
    differences = differences_from_exact(evidence);
    sum_up(evidence, differences, verdict);
    if (!options.diagnose) return;
  }

  std::optional<Fit> fit = find_pass(scene, evidence, options.profile);
  if (fit && !is_exact) {
    note_float_pass(scene, *fit, verdict);
    return;
  }
  verdict.passes_as_float = fit.has_value();
  std::unique_ptr<Rendition> nearest;
  for (const bool pictures : map_picture_choices(scene)) {
    if (verdict.passes_as_float && pictures != fit->device.map_pictures) continue;
    auto rendition = std::make_unique<Rendition>(
        scene, region, options.profile,
        QuadList::Options{pictures, options.diagnose ? kFurthestSceneMove : 0});
    if (!verdict.passes_as_float) {
      Fit other = find_nearest_device(evidence, rendition->model());
      if (fit && other.judgement.wrong_pixels > kPictureAdvantage * fit->judgement.wrong_pixels)
        continue;
      fit = std::move(other);
    }
    nearest = std::move(rendition);
  }
  const Model model = nearest->model().on(fit->device);
  if (!is_exact) note_float_failure(evidence, model, *fit, verdict);
  if (!options.diagnose) return;

  // Mere rounding differences would hide a real fault, so they count only if all is within bounds.
  const Judgement& judgement = fit->judgement;
  if (is_exact || judgement.wrong_pixels > 0)
    verdict.suspects =
        find_suspects(model, judgement.wrong_pixels > 0 ? judgement.excess : differences);
  if (judgement.wrong_pixels > 0)
    verdict.causes = find_causes(evidence, model, judgement.excess, verdict.suspects);
}

Verdict judge(const Scene& scene, ConstImageView frame, const CheckOptions& options) {
  const Region region = options.region.value_or(scene.canvas());
  Verdict verdict{.options = options,
                  .region = region,
                  .frame_width = frame.width,
                  .frame_height = frame.height};
  verdict.options.ignore = {};  // they are the caller's memory
  verdict.options.mask = {};
  if (!verdict.size_matches()) {
    prepare(scene, region);  // a fault in the scene comes first
    return verdict;
  }
  validate_region(region, scene);
  validate_frame(frame, region);
  const ExactFrame exact(scene, region, *options.alpha);
  verdict.ignored = find_ignored(scene, region, options);
  verdict.judged = 1 - 1.0 * std::ranges::count(verdict.ignored, 1) / area_of(region);
  if (verdict.judged == 0) throw Error("all of the frame is ignored, so there is nothing to judge");
  copy_masked(verdict.ignored, frame, exact.view());
  verdict.passed = exact.equals(frame);
  if (verdict.passed) return verdict;

  const Evidence evidence{.region = region,
                          .frame = frame,
                          .exact = exact.view(),
                          .alpha = *options.alpha,
                          .space = scene.color_space,
                          .ignored = verdict.ignored};
  if (has_sprites(scene)) {
    judge_differences(without_sprites(scene), evidence, verdict);
  } else {
    judge_differences(scene, evidence, verdict);
  }
  return verdict;
}

}  // namespace

Verdict check(const Scene& scene, const Image& frame, CheckOptions options) {
  if (!options.alpha) options.alpha = frame.alpha();
  return check(scene, frame.view(), options);
}

Verdict check(const Scene& scene, ConstImageView frame, CheckOptions options) {
  if (!options.alpha) options.alpha = Alpha::premultiplied;
  if (!options.shader)
    options.shader = scene.engine == Engine::none ? ShaderKind::exact : ShaderKind::floating;
  Verdict verdict;
  with_own_tasks([&] { verdict = judge(scene, frame, options); });
  return verdict;
}

}  // namespace tileref
