// Private: the stages after sampling, over intervals.
#pragma once

#include "bounds/sampler.h"

namespace tileref::bounds {

/// What one quad may put on one pixel.
struct Fragment {
  Colors color{};
  Vec4 drift{};      // as in Sample
  Vec4 lean{};       // likewise
  Int4 dithered{};   // the channels whose rounding averages out over the draw
  bool sure = true;  // false if the GPU may also draw nothing here
  Blend blend = Blend::over;
  float opacity = 1;     // in `color` already; Blend::linear_dodge needs it again
  bool pooled = false;   // its alpha fades from pixel to pixel
  bool snapped = false;  // its quad was moved to a coarse grid
  int draw = 0;

  bool is_opaque() const { return blend == Blend::over && color.low[3] > 254.99F; }
  bool is_clear() const { return sum(color.high) == 0; }
};

/// A material's numbers, in the working space.
class Surface {
 public:
  Surface(const Material& material, ColorSpace space, const Sampler& material_sampler);

  /// For a pixel within these places on the quad.
  Fragment shade(const Sample& sample, Interval u, Interval v) const;

  Sampler sampler;
  std::uint32_t flip_below;  // a tile is mirrored if 16 bits of its hash are below this
  bool transpose, flip_x, flip_y;

 private:
  /// Returns whether the key surely leaves the colour alone.
  bool key(Colors& color) const;
  Colors pool(Interval u, Interval v) const;

  KeyMode key_mode_;
  Vec4 key_color_, base_color_, gain_, glow_, top_;
  float key_tolerance_, key_softness_, key_despill_, cutoff_;
  float shade_bottom_, top_band_, radial_, radial_power_;
  bool v_up_, in_light_;
  Blend blend_;
  float opacity_;
  Vec4 light_drift_;
};

}  // namespace tileref::bounds
