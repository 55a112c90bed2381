// Private: helpers for the bytes of pixels.
#pragma once

#include <tileref/scene/image.h>

#include <bit>

namespace tileref {

// As whole words, the loop becomes vectors.
inline void swap_red_and_blue(ImageView frame) {
  for (int y = 0; y < frame.height; ++y) {
    for (Rgba& pixel : std::span(frame.row(y), frame.width)) {
      const auto word = std::bit_cast<std::uint32_t>(pixel);
      pixel = std::bit_cast<Rgba>((word & 0xff00ff00) | std::rotl(word & 0x00ff00ff, 16));
    }
  }
}

/// The largest difference in one byte.
inline int steps_between(Rgba a, Rgba b) {
  return std::max(std::max(std::abs(a.r - b.r), std::abs(a.g - b.g)),
                  std::max(std::abs(a.b - b.b), std::abs(a.a - b.a)));
}

}  // namespace tileref
