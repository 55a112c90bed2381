#pragma once

#include <tileref/scene/image.h>

#include <string_view>

namespace tileref {

/// A colour with straight alpha: `{1, 0.8, 0.5}` in the scene's working space, or `"#ffcc80"` in
/// sRGB.
struct Color {
  float r = 0, g = 0, b = 0, a = 1;
  bool is_srgb = false;

  constexpr Color() = default;
  constexpr Color(double red, double green, double blue, double alpha = 1)
      : r(static_cast<float>(red)),
        g(static_cast<float>(green)),
        b(static_cast<float>(blue)),
        a(static_cast<float>(alpha)) {}
  /// "#rrggbb" or "#rrggbbaa"; anything else is an Error.
  Color(std::string_view hex);
  Color(const char* hex) : Color(std::string_view(hex)) {}

  /// The same colour as working-space numbers.
  Color in(ColorSpace space) const;

  bool operator==(const Color&) const = default;
};

}  // namespace tileref
