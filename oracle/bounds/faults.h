// Private: mistakes that the model can make on purpose, so that diagnosis can try them.
#pragma once

#include <functional>
#include <glm/ext/vector_double2.hpp>

#include "bounds/quad_list.h"

namespace tileref::bounds {

enum class AlphaFault {
  none,
  straight_texels,        // the sheet is uploaded as it is, and blended as if premultiplied
  other_filtering,        // it is filtered with the other kind of alpha than `filter_alpha` says
  straight_output,        // the shader writes straight colour
  multiplied_twice,       // the blender multiplies colour by alpha again
  multiplied_twice_rgba,  // and alpha too
  added_light_lost,       // and `add`, done by writing an alpha of 0, then adds nothing
};

/// What is done to the finished frame.
enum class OutputFault { none, encoded, decoded, any_alpha };

/// In the shader, or in how the GPU is set up. They reach every draw.
struct Faults {
  glm::dvec2 texel_offset{0, 0};  // in texels of mip 0
  bool offset_after_clamp = false;
  // Each of these overrides the scene's colour space.
  std::optional<ColorSpace> texels, colors, target;
  AlphaFault alpha = AlphaFault::none;
  OutputFault output = OutputFault::none;
  bool key_on_lower_mip = false, tint_before_key = false, mip_seams = false;
  bool any_variant = false;  // each pixel may show any of its tile's variants, mirrored or not

  bool operator==(const Faults&) const = default;
};

inline Alpha filter_alpha_of(const Material& material, const Faults& faults) {
  if (faults.alpha == AlphaFault::straight_texels)
    return Alpha::premultiplied;  // or so it is taken
  if (faults.alpha != AlphaFault::other_filtering) return material.filter_alpha;
  return material.filter_alpha == Alpha::straight ? Alpha::premultiplied : Alpha::straight;
}

/// Some of a QuadList's quads.
struct Scope {
  int first = 0, end = 0;
  std::function<bool(const Quad&)> filter;  // if set, only those that it accepts
  std::optional<glm::ivec2> tile;           // if set, only this tile of each

  bool holds(int index, const Quad& quad) const {
    return index >= first && index < end && (!filter || filter(quad));
  }
};

/// In what the GPU is given to draw.
struct Change {
  Scope scope;
  bool removes = false;
  glm::dvec2 offset{0, 0};  // in pixels
  std::function<void(Material&, Tiling&)> edit;
  std::optional<double> order;  // the quads are drawn where a quad of this index would be
  bool reverses_draws = false;
};

}  // namespace tileref::bounds
