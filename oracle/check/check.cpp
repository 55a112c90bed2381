#include <tileref/oracle/check.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/validate.h>

#include <atomic>
#include <cstring>
#include <memory>

#include "check/judge.h"

namespace tileref {
namespace {

using namespace bounds;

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

  ConstImageView view() const { return view_; }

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

Excess exact_excess(const Evidence& evidence) {
  const int width = evidence.region.width;
  Excess steps(static_cast<std::size_t>(width) * evidence.region.height);
  tbb::parallel_for(0, evidence.region.height, [&](int y) {
    for (int x = 0; x < width; ++x) {
      const Vec4 exact = to_floats(evidence.exact.at(x, y));
      steps[static_cast<std::size_t>(y) * width + x] =
          largest_byte(excess(evidence.frame.at(x, y), {exact, exact}));
    }
  });
  return steps;
}

// Sets `wrong` and `worst`. The worst pixel's allowed range is set to the exact frame's value.
void sum_up(const Evidence& evidence, const Excess& steps, Verdict& verdict) {
  const Region& region = evidence.region;
  int left = region.width, right = 0, top = region.height, bottom = 0;
  for (int y = 0; y < region.height; ++y) {
    const std::uint8_t* row = &steps[static_cast<std::size_t>(y) * region.width];
    if (std::count(row, row + region.width, 0) == region.width) continue;
    top = std::min(top, y);
    bottom = y + 1;
    for (int x = 0; x < region.width; ++x) {
      if (row[x] == 0) continue;
      ++verdict.wrong.pixels;
      left = std::min(left, x);
      right = std::max(right, x + 1);
      if (row[x] <= verdict.wrong.worst_step) continue;
      verdict.wrong.worst_step = row[x];
      const Rgba exact = evidence.exact.at(x, y);
      verdict.worst = {region.x + x, region.y + y, evidence.frame.at(x, y), exact, exact};
    }
  }
  if (verdict.worst)
    verdict.wrong.bounds = {region.x + left, region.y + top, right - left, bottom - top};
}

// A frame comes from one GPU, so the whole of it must fit either 8 sub-pixel bits or 4. Sets
// `coarse_grids`.
Judgement judge_by_grid(const Evidence& evidence, Verdict& verdict) {
  const Precision precision = precision_of(evidence.options.profile);
  Judgement fine = judge_float(evidence, Model(evidence.scene, evidence.region, precision));
  if (fine.passed() || evidence.options.profile != Profile::usual) return fine;
  Judgement coarse =
      judge_float(evidence, Model(evidence.scene, evidence.region, with_coarse_grids(precision)));
  // A faulty frame is put down to the coarse grid only if that explains most of its wrong pixels.
  verdict.coarse_grids = coarse.passed() || coarse.wrong_pixels < fine.wrong_pixels / 2;
  return std::move(verdict.coarse_grids ? coarse : fine);
}

// An engine may build its own mips. That is allowed only where it explains the whole frame.
Judgement judge_by_profile(const Evidence& evidence, Verdict& verdict) {
  Judgement found = judge_by_grid(evidence, verdict);
  constexpr int kMostExplained = 16;  // steps: two of a mip's, under the largest tint and sRGB
  if (found.passed() || std::ranges::max(found.excess) > kMostExplained) return found;
  Judgement other = judge_float(
      evidence, Model(evidence.scene, evidence.region, with_other_mips(precision_of(verdict))));
  verdict.other_mips = other.passed();
  return std::move(verdict.other_mips ? other : found);
}

Verdict judge(const Scene& scene, ConstImageView frame, const CheckOptions& options) {
  const Region region = options.region.value_or(scene.canvas());
  Verdict verdict{.options = options,
                  .region = region,
                  .frame_width = frame.width,
                  .frame_height = frame.height};
  if (!verdict.size_matches()) {
    prepare(scene, region);  // a fault in the scene comes first
    return verdict;
  }
  validate_region(region, scene);
  validate_frame(frame, region);
  const ExactFrame exact(scene, region, *options.alpha);
  verdict.passed = exact.equals(frame);
  if (verdict.passed) return verdict;

  const Evidence evidence{scene, region, frame, exact.view(), options};
  const bool is_exact = options.shader == ShaderKind::exact;
  Excess differences;
  if (is_exact) {
    differences = exact_excess(evidence);
    sum_up(evidence, differences, verdict);
    if (!options.diagnose) return verdict;
  }

  Judgement judgement = judge_by_profile(evidence, verdict);
  const bool within_bounds = judgement.wrong_pixels == 0;
  verdict.passes_as_float = is_exact && judgement.passed();
  if (!is_exact) {
    verdict.passed = judgement.passed();
    verdict.biases = std::move(judgement.biases);
    if (within_bounds) return verdict;
  }

  const Model model(scene, region, precision_of(verdict));
  if (!is_exact) {
    sum_up(evidence, judgement.excess, verdict);
    if (auto& worst = verdict.worst) {
      Layers layers;
      const Colors allowed = in_frame(model.at(worst->x, worst->y, layers).bytes, worst->actual,
                                      *options.alpha, scene.color_space);
      worst->lowest = to_pixel(allowed.low);
      worst->highest = to_pixel(allowed.high);
    }
    if (!options.diagnose) return verdict;
  }
  // Mere rounding differences would hide a real fault, so they count only if all is within bounds.
  verdict.suspects = find_suspects(evidence, model, within_bounds ? differences : judgement.excess);
  verdict.causes = find_causes(evidence, precision_of(verdict), judgement.excess, verdict.suspects);
  return verdict;
}

}  // namespace

Verdict check(const Scene& scene, const Image& frame, CheckOptions options) {
  if (!options.alpha) options.alpha = frame.alpha();
  return check(scene, frame.view(), options);
}

Verdict check(const Scene& scene, ConstImageView frame, CheckOptions options) {
  if (!options.alpha) options.alpha = Alpha::premultiplied;
  Verdict verdict;
  with_own_tasks([&] { verdict = judge(scene, frame, options); });
  return verdict;
}

}  // namespace tileref
