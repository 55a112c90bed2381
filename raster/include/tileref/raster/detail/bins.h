// Private: which quads each block of a frame needs.
#pragma once

#include <tileref/scene/image.h>

#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace tileref {

/// A region cut into equal blocks, each with the list of the items whose bounds touch it.
class Bins {
 public:
  /// Blocks are 2^width_bits by 2^height_bits pixels. Memory is reused from call to call.
  template <class Item, class BoundsOf>
  void sort(const std::vector<Item>& items, const BoundsOf& bounds_of, const Region& region,
            int width_bits, int height_bits) {
    region_ = region;
    width_bits_ = width_bits;
    height_bits_ = height_bits;
    columns_ = ((region.width - 1) >> width_bits) + 1;
    rows_ = ((region.height - 1) >> height_bits) + 1;
    // A counting sort: starts_ first holds each list's end, and filling backwards moves it to the
    // start.
    starts_.assign(count() + 1, 0);
    for (const Item& item : items)
      for_each_bin(std::invoke(bounds_of, item), [&](int bin) { ++starts_[bin]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    indices_.resize(starts_.back());
    for (auto index = static_cast<std::uint32_t>(items.size()); index-- > 0;) {
      for_each_bin(std::invoke(bounds_of, items[index]),
                   [&](int bin) { indices_[--starts_[bin]] = index; });
    }
  }

  int columns() const { return columns_; }
  int count() const { return columns_ * rows_; }
  /// Bins are numbered row by row; the last ones are cut to the region.
  Region region_of(int bin) const {
    return intersection(
        {region_.x + (bin % columns_ << width_bits_), region_.y + (bin / columns_ << height_bits_),
         1 << width_bits_, 1 << height_bits_},
        region_);
  }
  /// The items' indices, in rising order.
  std::span<const std::uint32_t> items_in(int bin) const {
    return {indices_.data() + starts_[bin], indices_.data() + starts_[bin + 1]};
  }

  template <class Visit>
  void for_each_bin(const Region& bounds, const Visit& visit) const {
    const Region part = intersection(bounds, region_);
    if (part.empty()) return;
    const int x = part.x - region_.x, y = part.y - region_.y;
    const int left = x >> width_bits_, right = (x + part.width - 1) >> width_bits_;
    for (int row = y >> height_bits_; row <= (y + part.height - 1) >> height_bits_; ++row) {
      for (int column = left; column <= right; ++column) visit(row * columns_ + column);
    }
  }

 private:
  Region region_;
  int width_bits_ = 0, height_bits_ = 0, columns_ = 0, rows_ = 0;
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace tileref
