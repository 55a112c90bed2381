// Private: colours and material numbers as the shader's integers.
#pragma once

#include <tileref/prepare/detail/fade.h>
#include <tileref/prepare/prepare.h>

namespace tileref {

records::Paint make_paint(const Material& material, ColorSpace space, FadeCache& fades);

inline bool light_varies(const records::Paint& paint) {
  return (paint.shade | paint.top.r | paint.top.g | paint.top.b) != 0;
}

/// With such a paint, an opaque texel replaces the pixel and an empty one leaves it.
inline bool leaves_texels_alone(const records::Paint& p) {
  using records::kUnitGain;
  return p.tint.r == kUnitGain && p.tint.g == kUnitGain && p.tint.b == kUnitGain &&
         p.opacity == kUnitGain &&
         (p.glow.r | p.glow.g | p.glow.b | p.key_mode | p.radial | p.additive) == 0 &&
         !light_varies(p) && p.cutoff <= records::kFull;
}

/// As a pixel of the frame.
std::uint32_t premultiplied_pixel(const Color& color, ColorSpace space);

}  // namespace tileref
