// Private: skipping what later opaque quads hide.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "raster/kernel.h"

namespace tileref {

/// The hidden part of a bin, as a bit for each run of 8 pixels in each row. Feed it the quads last
/// to first.
class Occlusion {
 public:
  explicit Occlusion(const Region& bin) : bin_(bin) {}

  /// The smallest region that holds all of `part` that is not hidden, give or take a run.
  Region visible(const Region& part) const {
    if (!any_hidden_) return part;
    const int x = part.x - bin_.x;
    const std::uint32_t wanted = runs(x / kRun, (x + part.width + kRun - 1) / kRun);
    int top = part.y - bin_.y, bottom = top + part.height;
    std::uint32_t always_hidden = ~0U;
    for (int y = top; y < bottom; ++y) always_hidden &= hidden_[y];
    const std::uint32_t shown = wanted & ~always_hidden;
    if (shown == 0) return {};
    while ((wanted & ~hidden_[top]) == 0) ++top;
    while ((wanted & ~hidden_[bottom - 1]) == 0) --bottom;
    const int left = std::countr_zero(shown) * kRun,
              right = static_cast<int>(std::bit_width(shown)) * kRun;
    return intersection(part, {bin_.x + left, bin_.y + top, right - left, bottom - top});
  }

  void hide(const Region& part) {
    const int x = part.x - bin_.x, right = x + part.width;
    const std::uint32_t covered =
        runs((x + kRun - 1) / kRun, right == bin_.width ? kRuns : right / kRun);
    for (int y = part.y - bin_.y; y < part.y - bin_.y + part.height; ++y) hidden_[y] |= covered;
    any_hidden_ = true;
  }

 private:
  static constexpr int kRuns = 32, kRun = BinPixels::kWidth / kRuns;

  static std::uint32_t runs(int first, int end) {
    return static_cast<std::uint32_t>(((std::uint64_t{1} << end) - 1) >> first << first);
  }

  Region bin_;
  std::uint32_t hidden_[BinPixels::kHeight] = {};
  bool any_hidden_ = false;
};

}  // namespace tileref
