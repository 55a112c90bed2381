// Edges are not snapped to a sub-pixel grid. Coverage is tested a little to the right of and below
// each pixel's centre, at a point that no round-numbered edge passes through. So an edge through
// pixel centres follows the top-left rule even when its two quads disagree about it by float
// noise, and T-junctions are as tight as whole shared edges.
#include <tileref/prepare/detail/footprint.h>

#include <tileref/base/detail/portable_math.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

namespace tileref {
namespace {

// The first of `count` pixels whose test point is at or past `position`.
int first_pixel_from(double position, double offset, int count) {
  const double pixel = position - (0.5 + offset);
  return static_cast<int>(ceil_to_int(pixel > 0 ? std::min<double>(pixel, count) : 0));
}

Region pixels_between(glm::dvec2 a, glm::dvec2 b, const Region& canvas) {
  const glm::dvec2 low = glm::min(a, b), high = glm::max(a, b);
  const int left = first_pixel_from(low.x, kCoverageOffset.x, canvas.width);
  const int top = first_pixel_from(low.y, kCoverageOffset.y, canvas.height);
  return {left, top, first_pixel_from(high.x, kCoverageOffset.x, canvas.width) - left,
          first_pixel_from(high.y, kCoverageOffset.y, canvas.height) - top};
}

// Modulo 2^64: a sliver's gradients overflow outside it, and wrap back inside.
std::uint64_t to_wide(double high_words) {
  double value = high_words * 0x1p32;
  if (!(std::abs(value) < 0x1p63)) {
    if (!std::isfinite(value)) return 0;
    value = std::remainder(value, 0x1p64);
    if (value == 0x1p63) value = -value;
  }
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
}

}  // namespace

Footprint::Footprint(const Mapping& mapping, const Region& canvas) : mapping_(mapping) {
  if (mapping.is_aligned()) {
    const glm::dvec2 size = 1.0 / glm::dvec2(mapping.u.x, mapping.v.y);
    const glm::dvec2 start = mapping.anchor - size * glm::dvec2(mapping.u.z, mapping.v.z);
    bounds_ = pixels_between(start, start + size, canvas);
    return;
  }
  find_corners(canvas);
  if (corner_count_ == 0) return;
  glm::dvec2 low(corners_[0]), high = low;
  for (const glm::dvec3& corner : corners()) {
    low = glm::min(low, glm::dvec2(corner));
    high = glm::max(high, glm::dvec2(corner));
  }
  constexpr double kSlack = 1.0 / 64;  // so that the outline decides, not the clipper's rounding
  bounds_ = pixels_between(mapping.anchor + low - kSlack, mapping.anchor + high + kSlack, canvas);
}

void Footprint::find_corners(const Region& canvas) {
  for (const glm::dvec2 corner : {glm::dvec2(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
    corners_[corner_count_++] = {corner * glm::dvec2(canvas.width, canvas.height) - mapping_.anchor,
                                 1};
  }
  for (const glm::dvec3& edge : mapping_.edges()) clip(edge);
}

// One step of Sutherland-Hodgman: keeps the side where edge.p is not negative.
void Footprint::clip(const glm::dvec3& edge) {
  const auto before = corners_;
  const std::size_t count = std::exchange(corner_count_, 0);
  for (std::size_t i = 0; i < count; ++i) {
    const glm::dvec3 &from = before[i], &to = before[(i + 1) % count];
    const double at_from = glm::dot(edge, from), at_to = glm::dot(edge, to);
    if (at_from >= 0) corners_[corner_count_++] = from;
    if ((at_from >= 0 && at_to < 0) || (at_from < 0 && at_to >= 0)) {
      corners_[corner_count_++] = from + (to - from) * (at_from / (at_from - at_to));
    }
  }
}

glm::dvec3 Footprint::first_centre(glm::dvec2 offset) const {
  return {glm::dvec2(bounds_.x + 0.5, bounds_.y + 0.5) - mapping_.anchor + offset, 1};
}

records::Gradient Footprint::gradient(const glm::dvec3& row, glm::dvec2 offset) const {
  const std::uint64_t start = to_wide(glm::dot(row, first_centre(offset)));
  const std::uint64_t per_x = to_wide(row.x), per_y = to_wide(row.y);
  const auto low = [](std::uint64_t wide) { return static_cast<std::uint32_t>(wide); };
  return {low(start), low(start >> 32), low(per_x), low(per_x >> 32), low(per_y), low(per_y >> 32)};
}

records::Outline Footprint::outline() const {
  // Each edge is scaled so that it stays within 2^61 all over the bounds, and never wraps.
  const auto scaled = [&](const glm::dvec3& edge) {
    const double reach = std::abs(glm::dot(edge, first_centre(kCoverageOffset))) +
                         std::abs(edge.x) * bounds_.width + std::abs(edge.y) * bounds_.height;
    return gradient(edge * (0x1p29 / reach), kCoverageOffset);
  };
  const auto [u_start, u_end, v_start, v_end] = mapping_.edges();
  return {scaled(u_start), scaled(u_end), scaled(v_start), scaled(v_end)};
}

}  // namespace tileref
