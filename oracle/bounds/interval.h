// Private: intervals of numbers and of colours. A colour is premultiplied, and runs from 0 to 255.
#pragma once

#include <tileref/scene/image.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace tileref::bounds {

// The compiler's own vectors: one register on any CPU, and no dispatch for so little work.
using Vec4 = float __attribute__((vector_size(16)));
using Int4 = int __attribute__((vector_size(16)));  // as a mask, -1 is true

constexpr Int4 kRgb{-1, -1, -1, 0};

inline Vec4 splat(float x) { return Vec4{x, x, x, x}; }
inline Vec4 min(Vec4 a, Vec4 b) { return a < b ? a : b; }
inline Vec4 max(Vec4 a, Vec4 b) { return a > b ? a : b; }
inline Vec4 abs(Vec4 a) { return max(a, -a); }
inline Vec4 clamp(Vec4 a, float low, float high) { return min(max(a, splat(low)), splat(high)); }
inline Vec4 mix(Vec4 from, Vec4 to, float weight) { return from + (to - from) * weight; }
inline float sum(Vec4 a) { return (a[0] + a[1]) + (a[2] + a[3]); }
inline float largest(Vec4 a) { return std::max(std::max(a[0], a[1]), std::max(a[2], a[3])); }
inline Vec4 sqrt(Vec4 a) {
  return Vec4{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
}
inline Vec4 truncate(Vec4 a) {
  return __builtin_convertvector(__builtin_convertvector(a, Int4), Vec4);
}

inline Vec4 to_floats(std::uint32_t word) {
  // Each byte is masked where it lies; alpha's top bit is flipped to keep it clear of the sign.
  const int bits = static_cast<int>(word ^ 0x80000000);
  const Int4 lanes = Int4{bits, bits, bits, bits} & Int4{0xFF, 0xFF00, 0xFF0000, ~0xFFFFFF};
  return __builtin_convertvector(lanes, Vec4) * Vec4{1, 0x1p-8F, 0x1p-16F, 0x1p-24F} +
         Vec4{0, 0, 0, 128};
}
inline Vec4 to_floats(Rgba pixel) { return to_floats(std::bit_cast<std::uint32_t>(pixel)); }

inline Rgba to_pixel(Vec4 bytes) {
  const auto byte = [&](int i) { return static_cast<std::uint8_t>(bytes[i]); };
  return {byte(0), byte(1), byte(2), byte(3)};
}

/// About how much light lies between two neighbouring sRGB bytes here; 1 for alpha.
inline Vec4 srgb_step(Vec4 light) {
  const Vec4 share = light * (1.0F / 255);
  // Fitted to the slope of the sRGB curve.
  return kRgb ? 0.06F + 1.35F * sqrt(share) + 0.9F * share : splat(1);
}

struct Interval {
  double low, high;

  static Interval around(double middle, double reach) { return {middle - reach, middle + reach}; }
  Interval mirrored() const { return {1 - high, 1 - low}; }
};

struct Colors {
  Vec4 low, high;

  static Colors none() { return {splat(INFINITY), splat(-INFINITY)}; }
  void include(Vec4 color) { include({color, color}); }
  void include(const Colors& other) { *this = {min(low, other.low), max(high, other.high)}; }
  Colors widened(Vec4 by) const { return {low - by, high + by}; }
  Colors clamped() const { return {clamp(low, 0, 255), clamp(high, 0, 255)}; }
  Vec4 width() const { return high - low; }
  Vec4 middle() const { return (low + high) * 0.5F; }
  /// How far each channel of the colour is outside.
  Vec4 excess(Vec4 color) const { return max(max(low - color, color - high), Vec4{}); }
};

}  // namespace tileref::bounds
