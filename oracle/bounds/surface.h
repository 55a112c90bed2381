// Private: the stages after sampling, over intervals.
#pragma once

#include "bounds/sampler.h"

namespace tileref::bounds {

/// An alpha above this is full, but for float noise.
inline constexpr float kOpaque = 254.99F;

/// One thing that a quad may put on a pixel.
struct Fragment {
  Colors color{};
  Vec4 typical{}, drift{}, lean{};  // as in Sample
  Int4 dithered{};                  // the channels whose rounding averages out over the draw
  Blend blend = Blend::over;
  float opacity = 1;    // in `color` already; Blend::linear_dodge needs it again
  bool pooled = false;  // its alpha fades from pixel to pixel

  bool is_opaque() const { return blend == Blend::over && color.low[3] > kOpaque; }
  bool is_clear() const { return sum(color.high) == 0; }
};

/// A material's numbers, in the working space.
class Surface {
 public:
  Surface(const Material& material, const Pipeline& pipeline, const Precision& precision);

  /// For a pixel within these places on the quad. Clears `sure` if a hard key or the cutoff may
  /// also leave nothing.
  Fragment shade(const Sample& filtered, Interval u, Interval v, bool& sure) const;
  /// Whether it turns an opaque sample into an opaque fragment.
  bool keeps_opaque() const {
    return blend_ == Blend::over && opacity_ == 1 && key_mode_ == KeyMode::off && radial_ == 0 &&
           cutoff_ < 1;
  }

 private:
  /// Returns whether the key surely leaves the colour alone.
  bool key(Colors& color, bool& sure) const;
  Colors pool(Interval u, Interval v) const;

  const Faults& faults_;
  KeyMode key_mode_;
  Vec4 key_color_, base_color_, gain_, glow_, top_;
  float key_tolerance_, key_softness_, key_despill_, cutoff_;
  float shade_bottom_, top_band_, radial_, radial_power_;
  bool v_up_, in_light_, decodes_, is_straight_;
  Blend blend_;
  float opacity_, half_float_;
  Vec4 light_drift_;
};

}  // namespace tileref::bounds
