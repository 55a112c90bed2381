// Private: mistakes that the model can make on purpose, so that diagnosis can try them.
#pragma once

#include <tileref/scene/material.h>

#include <glm/ext/vector_double2.hpp>
#include <optional>
#include <vector>

namespace tileref::bounds {

enum class AlphaFault {
  none,
  straight_texels,        // the sheet is uploaded as it is, and blended as if premultiplied
  multiplied_late,        // it is premultiplied after filtering
  straight_output,        // the shader writes straight colour
  multiplied_twice,       // the blender multiplies colour by alpha again
  multiplied_twice_rgba,  // and alpha too
  added_light_lost,       // and `add`, done by writing an alpha of 0, then adds nothing
};

struct Faults {
  glm::dvec2 pixel_offset{0, 0};  // of everything drawn
  glm::dvec2 texel_offset{0, 0};  // in texels of mip 0
  bool offset_after_clamp = false;
  // Each of these overrides the scene's colour space.
  std::optional<ColorSpace> texels, colors, target;
  AlphaFault alpha = AlphaFault::none;
  bool key_on_lower_mip = false, tint_before_key = false, mip_seams = false;
  void (*edit)(Material&) = nullptr;
  std::vector<int> missing_draws;  // sorted
};

}  // namespace tileref::bounds
