// Private: a target texture as a sheet.
#pragma once

#include <tileref/scene/scene.h>

namespace tileref::sdl2 {

struct TextureSheet {
  Sheet sheet;
  int texel_error = 0;              ///< as in Draw
  bool has_drivers_texels = false;  ///< some were not tileref's to draw, so may vary by machine
  std::vector<Region> unjudged;     ///< around the texels that the check had to leave out
  bool is_wrong = false;            ///< the driver's failed its check
};

/// tileref's own frame of the target's scene, so that goldens made from it do not depend on the
/// driver. What the driver drew is checked here. If it is wrong, the sheet allows it no error, and
/// the frames that show it fail.
TextureSheet sheet_of_target(const Scene& scene, const Image& drawn);

}  // namespace tileref::sdl2
