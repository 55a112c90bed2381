#include "target_sheet.h"

#include <tileref/oracle/check.h>
#include <tileref/oracle/detail/channels.h>
#include <tileref/raster/rasterizer.h>

namespace tileref::sdl2 {

TextureSheet sheet_of_target(const Scene& scene, const Image& drawn) {
  Verdict verdict;
  try {
    verdict = check(scene, drawn, {.alpha = Alpha::premultiplied, .diagnose = false});
  } catch (const Error&) {  // too little of it can be judged
    return {.sheet = Sheet(drawn), .has_drivers_texels = true};
  }

  Image own(scene.width, scene.height);
  Rasterizer().draw(scene, own);
  TextureSheet found{.is_wrong = !verdict.passed};
  for (std::size_t i = 0; i < own.pixels().size(); ++i) {
    const int steps = steps_between(own.pixels()[i], drawn.pixels()[i]);
    const bool is_ignored = !verdict.ignored.empty() && verdict.ignored[i];
    // A right texel that is far from ours is on an edge or a tie, which may go either way.
    if (steps > 0 && (is_ignored || (verdict.passed && steps > kMaxTexelError))) {
      own.pixels()[i] = drawn.pixels()[i];
      found.has_drivers_texels = true;
    } else if (verdict.passed) {
      found.texel_error = std::max(found.texel_error, steps);
    }
  }
  found.sheet = Sheet(std::move(own));
  return found;
}

}  // namespace tileref::sdl2
