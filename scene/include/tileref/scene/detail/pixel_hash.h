// Private: tells images apart within one build. Another standard library may give other numbers.
#pragma once

#include <tileref/scene/image.h>

#include <functional>
#include <string_view>

namespace tileref {

inline std::size_t pixel_hash(const Image& image) {
  const std::span<const Rgba> pixels = image.pixels();
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(pixels.data()), pixels.size_bytes()});
}

}  // namespace tileref
