// The shader divides 24-bit numbers, so each is scaled to fill its bits on the visible part of the
// quad, and places are measured from the corner nearest the camera. The error is then about 2^-22
// of the visible part's size in pixels, however large the plane is.
#include "projection.h"

#include <tileref/base/detail/portable_math.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace tileref {
namespace {

// Half of the high word's range; the rest is for pixels a hair outside the corners.
constexpr double kReach = 0x1p30;
// The shader drops the high word's low 7 bits.
constexpr glm::dvec3 kRounding{0, 0, 64};

double largest_on(const Footprint& footprint, const glm::dvec3& row) {
  double largest = 1e-150;
  for (const glm::dvec3& corner : footprint.corners()) {
    largest = std::max(largest, std::abs(glm::dot(row, corner)));
  }
  return std::min(largest, 1e150);
}

}  // namespace

records::Projection project(const Mapping& mapping, const Footprint& footprint, glm::dvec2 length,
                            glm::dvec2 texels, records::Quad& quad) {
  const glm::dvec3 nearest = std::ranges::max(
      footprint.corners(), {}, [&](const glm::dvec3& p) { return glm::dot(mapping.w, p); });
  const double to_depth = kReach / largest_on(footprint, mapping.w);
  const glm::dvec3 depth = mapping.w * to_depth;

  const auto divide = [&](const glm::dvec3& row, double row_length, records::Axis& axis) {
    const glm::dvec3 place = row * (to_depth * row_length);
    const double at_nearest = glm::dot(place, nearest) / kReach;
    const int base = at_nearest > 0 ? static_cast<int>(std::min<double>(at_nearest, axis.last)) : 0;
    const glm::dvec3 numerator = place - depth * static_cast<double>(base);
    const int shift =
        std::clamp(std::ilogb(largest_on(footprint, numerator) / kReach) + 1, -32, 32);
    axis.place = footprint.gradient(numerator * std::ldexp(1, -shift) + kRounding);
    return records::Quotient{base, shift};
  };

  // By the quotient rule, d(n / depth) = (dn * depth - n * d depth) / depth^2.
  const glm::dvec3 u = mapping.u * (to_depth * texels.x), v = mapping.v * (to_depth * texels.y);
  const std::array<glm::dvec3, 4> steps = {u.x * depth - u * depth.x, v.x * depth - v * depth.x,
                                           u.y * depth - u * depth.y, v.y * depth - v * depth.y};
  double largest_step = 0;
  for (const auto& step : steps) largest_step = std::max(largest_step, largest_on(footprint, step));
  const auto scaled = [&](int i) { return footprint.gradient(steps[i] * (kReach / largest_step)); };
  // The shader's squares are 2^39 too small, and its depth 2^7.
  const double lod_bias = portable_log2(largest_step / kReach) + 39.0 / 2 - 2 * 7;

  return {.depth = footprint.gradient(depth + kRounding),
          .u = divide(mapping.u, length.x, quad.u),
          .v = divide(mapping.v, length.y, quad.v),
          .u_per_x = scaled(0),
          .v_per_x = scaled(1),
          .u_per_y = scaled(2),
          .v_per_y = scaled(3),
          .lod_bias = static_cast<int>(round_to_int(lod_bias * records::kOne))};
}

}  // namespace tileref
