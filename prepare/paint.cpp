#include <tileref/prepare/detail/paint.h>

#include <tileref/base/detail/assert.h>
#include <tileref/base/detail/portable_math.h>
#include <tileref/scene/detail/srgb.h>

#include <algorithm>
#include <glm/common.hpp>

namespace tileref {
namespace {

using records::kFull;
using records::kOne;
using records::kUnitGain;

constexpr double kSpillReach = 0.3;
constexpr int kLargestShort = kOne - 1;

inline int fixed(double value, double one, int limit = kLargestShort) {
  TILEREF_ASSERT(value >= 0);
  return static_cast<int>(std::min<double>(value * one + 0.5, limit));
}

inline records::Rgb fixed(const glm::dvec3& rgb, double one, int limit = kLargestShort) {
  return {fixed(rgb.r, one, limit), fixed(rgb.g, one, limit), fixed(rgb.b, one, limit)};
}

glm::dvec3 rgb_of(const Color& color, ColorSpace space) {
  const Color working = color.in(space);
  return {working.r, working.g, working.b};
}

records::Ramp ramp(double start, double width) {
  constexpr double kUnitDistance = kFull / 2.0;
  const int steps = std::max(1, fixed(width, kUnitDistance));
  return {fixed(start, kUnitDistance), steps, ((1 << 30) + steps - 1) / steps};
}

// The least alpha that is kept. The slack lets a cutoff equal to the opacity keep opaque texels,
// though one is a double and the other a float.
int least_alpha(double cutoff, double opacity) {
  if (cutoff == 0) return 0;
  if (opacity < cutoff / 2) return kLargestShort;
  return std::min(static_cast<int>(ceil_to_int(cutoff / opacity * kFull - 0.01)), kLargestShort);
}

}  // namespace

records::Paint make_paint(const Material& m, ColorSpace space, FadeCache& fades) {
  const double opacity = m.base_color.a, clear = opacity * (1 - m.fog_mix);
  const glm::dvec3 glow =
      rgb_of(m.emissive, space) * clear + rgb_of(m.fog_color, space) * (opacity * m.fog_mix);
  const glm::dvec3 top = rgb_of(m.top_color, space) * (m.top_band > 0 ? m.top_light * clear : 0);
  const double brightest_top = std::max({top.r, top.g, top.b});
  const int top_shift = (brightest_top > 4) + (brightest_top > 8);
  const int band_shift = m.top_band <= 0x1p-15 ? 14 : 0;

  records::Paint paint{
      .variants = static_cast<std::uint32_t>(m.variants),
      .flip_below = static_cast<std::uint32_t>(fixed(m.flip_chance, 1 << 16, 1 << 16)),
      .weight_mask = m.filter == Filter::linear ? 0xFFFC : 0,
      .key_mode = static_cast<int>(m.key_mode),
      .cutoff = least_alpha(m.alpha_cutoff, opacity),
      .tint = fixed(rgb_of(m.base_color, space) * clear, kUnitGain),
      .opacity = fixed(opacity, kUnitGain),
      .glow = fixed(glow, kUnitGain, kUnitGain),
      .top = fixed(top, kUnitGain >> top_shift),
      .top_shift = top_shift,
      .band_shift = band_shift,
      .to_band = static_cast<std::uint32_t>(
          std::min((0x20000 >> band_shift) / m.top_band + 0.5, 0x1p32 - 1)),
      .shade = fixed(m.shade_bottom, kOne),
      .v_up = m.v_up,
      .radial = m.radial > 0 && m.radial_power > 0,  // x^0 is 1 everywhere
      .additive = m.blend != Blend::over,
      .blend = static_cast<int>(m.blend),
      .straight = m.filter_alpha == Alpha::straight};
  if (paint.radial) paint.fade = fades.find(m.radial, m.radial_power);
  if (m.key_mode != KeyMode::off) {
    paint.key = fixed(rgb_of(m.key_color, space), kFull);
    paint.solid = ramp(m.key_tolerance, m.key_softness);
    paint.clean = ramp(m.key_tolerance + m.key_softness, kSpillReach);
    paint.despill = fixed(m.key_despill, kOne);
  }
  return paint;
}

std::uint32_t premultiplied_pixel(const Color& color, ColorSpace space) {
  // A float lands a hair under halves such as 0.3 * 255, which are meant to round up.
  const auto byte = [](double value) { return fixed(value + 1e-7, 255); };
  const glm::dvec3 rgb = rgb_of(color, space) * double{color.a};
  std::uint32_t pixel = static_cast<std::uint32_t>(byte(color.a)) << 24;
  for (int i = 0; i < 3; ++i) {
    pixel |= (space == ColorSpace::gamma ? byte(rgb[i]) : srgb_tables().nearest_byte(rgb[i]))
             << 8 * i;
  }
  return pixel;
}

}  // namespace tileref
