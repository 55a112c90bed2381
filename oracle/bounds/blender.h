// Private: every byte that a hardware blender may store.
#pragma once

#include "bounds/surface.h"

namespace tileref::bounds {

struct PixelBounds {
  Colors bytes;
  /// A tiled GPU may keep the colour unrounded from one draw to the next.
  Colors unrounded;
  /// The most that frame minus exact frame may average to over many such pixels, in steps.
  Vec4 drift{};
  Vec4 lean{};      // as in Sample
  Int4 dithered{};  // the channels that tell of `draw`'s bias
  bool snapped = false;
  int draw = -1;  // the top one that shows
};

struct Blender {
  PixelBounds clear(Vec4 color) const;
  void blend(const Fragment& fragment, PixelBounds& pixel) const;

  Freedom freedom;
  ColorSpace space;  // of the target
  AlphaFault alpha_fault;

 private:
  void mix_by_mode(const Fragment& fragment, PixelBounds& pixel) const;
  Colors decode(const Colors& bytes) const;
  Colors encode(const Colors& color, Vec4 error) const;
};

}  // namespace tileref::bounds
