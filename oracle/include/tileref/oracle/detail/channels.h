// Private: between RGBA and BGRA.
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

}  // namespace tileref
