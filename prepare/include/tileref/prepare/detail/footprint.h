// Private: which pixels a quad covers.
#pragma once

#include <tileref/prepare/detail/mapping.h>
#include <tileref/prepare/prepare.h>

#include <array>
#include <span>

namespace tileref {

/// From a pixel's centre to where its coverage is tested: above the noise of single-precision
/// coordinates, below a GPU's 1/256 snapping, and in no simple ratio.
inline constexpr glm::dvec2 kCoverageOffset{0.001437196, 0.000541803};

/// The part of a mapped quad that lies on the canvas.
class Footprint {
 public:
  Footprint(const Mapping& mapping, const Region& canvas);

  /// Holds every covered pixel, and for an aligned quad no other.
  const Region& bounds() const { return bounds_; }

  /// The corners as the points p of Mapping. An aligned quad has none until `find_corners`.
  std::span<const glm::dvec3> corners() const { return {corners_.data(), corner_count_}; }
  void find_corners(const Region& canvas);
  records::Outline outline() const;

  /// The function row.p at each pixel's centre plus `offset`, in units of the high word.
  records::Gradient gradient(const glm::dvec3& row, glm::dvec2 offset = {0, 0}) const;

 private:
  void clip(const glm::dvec3& edge);
  glm::dvec3 first_centre(glm::dvec2 offset) const;

  const Mapping& mapping_;
  Region bounds_;
  std::array<glm::dvec3, 20> corners_;  // 8 are enough, but rounding can dent a sliver
  std::size_t corner_count_ = 0;
};

}  // namespace tileref
