#include <fmt/core.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/base/error.h>
#include <tileref/scene/color.h>
#include <tileref/scene/detail/pixel_hash.h>
#include <tileref/scene/detail/srgb.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace tileref {
namespace {

// Opaque pixels and empty ones are the same premultiplied or not.
std::uint32_t bits_if_translucent(Rgba pixel) {
  const auto bits = std::bit_cast<std::int32_t>(pixel);
  return bits >> 24 == -1 ? 0 : bits;
}

Rgba straighten_gamma(Rgba pixel) {
  const std::uint8_t alpha = std::max({pixel.r, pixel.g, pixel.b, pixel.a});
  const auto divide = [&](int c) {
    return static_cast<std::uint8_t>((c * 255 + alpha / 2) / alpha);
  };
  return {divide(pixel.r), divide(pixel.g), divide(pixel.b), alpha};
}

Rgba straighten_linear(Rgba pixel) {
  const SrgbTables& srgb = srgb_tables();
  // The least alpha that can hold the brightest channel's byte; rounding alone never raises it.
  const int brightest = std::max({pixel.r, pixel.g, pixel.b});
  const int needed = brightest ? static_cast<int>(srgb.next_from[brightest - 1] * 255) + 1 : 0;
  const auto alpha = static_cast<std::uint8_t>(std::max<int>(pixel.a, needed));
  const auto divide = [&](int c) {
    return static_cast<std::uint8_t>(srgb.nearest_byte(std::min(1.0, srgb.light[c] * 255 / alpha)));
  };
  return {divide(pixel.r), divide(pixel.g), divide(pixel.b), alpha};
}

// Returns whether any pixel was translucent.
bool straighten(ImageView frame, ColorSpace space) {
  const StandardFloats standard;
  constexpr int kRun = 64;  // pixels; most runs need nothing, and the test for that vectorises
  bool any = false;
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; x += kRun) {
      const std::span run(frame.row(y) + x, std::min(kRun, frame.width - x));
      std::uint32_t translucent = 0;
      for (const Rgba pixel : run) translucent |= bits_if_translucent(pixel);
      if (translucent == 0) continue;
      any = true;
      for (Rgba& pixel : run) {
        if (bits_if_translucent(pixel) == 0) continue;
        pixel = space == ColorSpace::gamma ? straighten_gamma(pixel) : straighten_linear(pixel);
      }
    }
  }
  return any;
}

}  // namespace

Color::Color(std::string_view hex) : is_srgb(true) {
  const StandardFloats standard;
  std::uint32_t bits = 0;
  if ((hex.size() != 7 && hex.size() != 9) || hex[0] != '#' ||
      std::from_chars(&hex[1], hex.data() + hex.size(), bits, 16).ptr != hex.data() + hex.size()) {
    throw Error(fmt::format(R"(expected a colour as "#rrggbb" or "#rrggbbaa", not "{:.40}")", hex));
  }
  if (hex.size() == 7) bits = bits << 8 | 255;
  const auto channel = [&](int shift) { return static_cast<float>(bits >> shift & 255) / 255; };
  r = channel(24);
  g = channel(16);
  b = channel(8);
  a = channel(0);
}

Color Color::in(ColorSpace space) const {
  if (!is_srgb || space == ColorSpace::gamma) return {r, g, b, a};
  return {srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b), a};
}

void to_straight_alpha(ImageView frame, ColorSpace space) { straighten(frame, space); }

void to_straight_alpha(Image& frame, ColorSpace space) {
  if (straighten(frame, space)) frame.straight_hash_ = pixel_hash(frame);
}

}  // namespace tileref
