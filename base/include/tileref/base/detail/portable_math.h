// Private: elementary functions from +, -, * and / alone, which IEEE 754 rounds the same way
// everywhere. The C library's versions differ in the last bit, and that could move a pixel.
#pragma once

#include <cstdint>
#include <glm/ext/vector_double2.hpp>

namespace tileref {

double portable_log2(double x);                     // x > 0
double portable_pow(double base, double exponent);  // base > 0

/// (cos, sin) of an angle in degrees; exact at right angles.
glm::dvec2 direction_at(double degrees);

// Without SSE4.1 the standard roundings are calls; these are for |x| < 2^63.
inline std::int64_t floor_to_int(double x) {
  const auto whole = static_cast<std::int64_t>(x);
  return whole - (x < static_cast<double>(whole));
}
inline std::int64_t ceil_to_int(double x) { return -floor_to_int(-x); }
inline std::int64_t round_to_int(double x) { return floor_to_int(x + 0.5); }

}  // namespace tileref
