#include <tileref/raster/detail/bins.h>

#include <numeric>

namespace tileref {

template <class Visit>
void Bins::for_each_bin(const records::Quad& quad, const Visit& visit) const {
  const Region part = intersection(bounds_of(quad), region_);
  if (part.empty()) return;
  const int x = part.x - region_.x, y = part.y - region_.y;
  const int left = x >> width_bits_, right = (x + part.width - 1) >> width_bits_;
  for (int row = y >> height_bits_; row <= (y + part.height - 1) >> height_bits_; ++row) {
    for (int column = left; column <= right; ++column) visit(row * columns_ + column);
  }
}

// A counting sort: starts_ first holds each list's end, and filling backwards moves it to the
// start.
void Bins::sort(const Prepared& prepared, const Region& region, int width_bits, int height_bits) {
  region_ = region;
  width_bits_ = width_bits;
  height_bits_ = height_bits;
  columns_ = ((region.width - 1) >> width_bits) + 1;
  rows_ = ((region.height - 1) >> height_bits) + 1;
  starts_.assign(count() + 1, 0);
  for (const records::Quad& quad : prepared.quads)
    for_each_bin(quad, [&](int bin) { ++starts_[bin]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  quads_.resize(starts_.back());
  for (auto index = static_cast<std::uint32_t>(prepared.quads.size()); index-- > 0;) {
    for_each_bin(prepared.quads[index], [&](int bin) { quads_[--starts_[bin]] = index; });
  }
}

Region Bins::region_of(int bin) const {
  return intersection(
      {region_.x + (bin % columns_ << width_bits_), region_.y + (bin / columns_ << height_bits_),
       1 << width_bits_, 1 << height_bits_},
      region_);
}

}  // namespace tileref
