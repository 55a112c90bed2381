// Private: colours and material numbers as the shader's integers.
#pragma once

#include <tileref/scene/prepare.h>

namespace tileref {

records::Paint make_paint(const Material& material, ColorSpace space);

/// As a pixel of the frame.
std::uint32_t premultiplied_pixel(const Color& color, ColorSpace space);

}  // namespace tileref
