// Private: skipping what later opaque quads hide.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "kernel.h"

namespace tileref {

/// The hidden part of a bin, as a bit for each run of pixels in each row. Feed it the quads last to
/// first. Positions count from the bin's top left.
class Occlusion {
 public:
  explicit Occlusion(int bin_width) : bin_width_(bin_width) {}

  /// Calls visit(region) for a few regions that hold all of `part` that is not hidden.
  template <class Visit>
  void for_each_visible(const Region& part, const Visit& visit) const {
    std::uint32_t always_hidden = ~0U, ever_hidden = 0;
    for (int y = part.y; y < part.y + part.height; ++y) {
      always_hidden &= hidden_[y];
      ever_hidden |= hidden_[y];
    }
    const std::uint32_t wanted = touched(part.x, part.x + part.width);
    if ((wanted & ever_hidden) == 0) return visit(part);
    for (std::uint32_t shown = wanted & ~always_hidden; shown != 0;) {
      const int first = std::countr_zero(shown), count = std::countr_one(shown >> first);
      const std::uint32_t columns = runs(first, first + count);
      shown &= ~columns;
      int top = part.y, bottom = top + part.height;
      while ((columns & ~hidden_[top]) == 0) ++top;
      while ((columns & ~hidden_[bottom - 1]) == 0) --bottom;
      visit(intersection(part, {first * kRun, top, count * kRun, bottom - top}));
    }
  }

  /// Sets the span's `hidden`, and returns whether any of it shows.
  bool shows(RowSpan& span, int y) const {
    span.hidden = hidden_[y];
    return span.left < span.right && (touched(span.left, span.right) & ~span.hidden) != 0;
  }

  /// The runs that lie wholly from `left` to before `right`.
  std::uint32_t filled(unsigned left, unsigned right) const {
    return runs((left + kRun - 1) / kRun, right == bin_width_ ? 32 : right / kRun);
  }
  void hide(std::uint32_t covered, const Region& rows) {
    for (int y = rows.y; y < rows.y + rows.height; ++y) hidden_[y] |= covered;
  }
  void hide(const Region& part) { hide(filled(part.x, part.x + part.width), part); }

 private:
  static constexpr int kRun = BinPixels::kRun;

  static std::uint32_t runs(int first, int end) {
    return static_cast<std::uint32_t>(((std::uint64_t{1} << end) - 1) >> first << first);
  }
  static std::uint32_t touched(unsigned left, unsigned right) {
    return runs(left / kRun, (right + kRun - 1) / kRun);
  }

  unsigned bin_width_;
  std::uint32_t hidden_[BinPixels::kHeight] = {};
};

}  // namespace tileref
