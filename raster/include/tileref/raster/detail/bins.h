// Private: which quads each block of a frame needs.
#pragma once

#include <tileref/prepare/prepare.h>

#include <cstdint>
#include <span>
#include <vector>

namespace tileref {

/// A region cut into equal blocks, each with the list of the quads whose bounds touch it.
class Bins {
 public:
  /// Blocks are 2^width_bits by 2^height_bits pixels. Memory is reused from call to call.
  void sort(const Prepared& prepared, const Region& region, int width_bits, int height_bits);

  int columns() const { return columns_; }
  int count() const { return columns_ * rows_; }
  /// Bins are numbered row by row; the last ones are cut to the region.
  Region region_of(int bin) const;
  /// Indices into Prepared::quads, in drawing order.
  std::span<const std::uint32_t> quads_in(int bin) const {
    return {quads_.data() + starts_[bin], quads_.data() + starts_[bin + 1]};
  }

 private:
  template <class Visit>
  void for_each_bin(const records::Quad& quad, const Visit& visit) const;

  Region region_;
  int width_bits_ = 0, height_bits_ = 0, columns_ = 0, rows_ = 0;
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> quads_;
};

}  // namespace tileref
