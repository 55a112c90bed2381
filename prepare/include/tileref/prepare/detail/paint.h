// Private: colours and material numbers as the shader's integers.
#pragma once

#include <tileref/prepare/detail/fade.h>
#include <tileref/prepare/prepare.h>

namespace tileref {

records::Paint make_paint(const Material& material, ColorSpace space, FadeCache& fades);

/// As a pixel of the frame.
std::uint32_t premultiplied_pixel(const Color& color, ColorSpace space);

}  // namespace tileref
