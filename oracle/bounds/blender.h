// Private: every byte that a hardware blender may store.
#pragma once

#include "bounds/surface.h"

namespace tileref::bounds {

struct PixelBounds {
  Colors bytes;
  /// A tiled GPU may keep the colour unrounded from one draw to the next.
  Colors unrounded;
  /// The largest mean difference from the exact frame over many such pixels, in byte values.
  Vec4 drift{};
  Vec4 lean{};      // as in Sample
  Int4 dithered{};  // the channels that count in the bias test of `draw`
  bool snapped = false;
  int draw = -1;  // the topmost draw that shows
};

struct Blender {
  PixelBounds clear(Vec4 color) const;
  void blend(const Fragment& fragment, PixelBounds& pixel) const;

  Precision precision;
  ColorSpace space;  // of the target
  AlphaFault alpha_fault;

 private:
  void mix_by_mode(const Fragment& fragment, PixelBounds& pixel) const;
  Colors decode(const Colors& bytes) const;
  Colors encode(const Colors& color, Vec4 error) const;
};

}  // namespace tileref::bounds
