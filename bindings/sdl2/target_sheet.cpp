#include "target_sheet.h"

#include <tileref/oracle/check.h>
#include <tileref/oracle/detail/channels.h>
#include <tileref/raster/rasterizer.h>

#include <glm/common.hpp>

namespace tileref::sdl2 {

TextureSheet sheet_of_target(const Scene& scene, const Image& drawn) {
  Verdict verdict;
  try {
    verdict = check(scene, drawn, {.alpha = Alpha::premultiplied, .diagnose = false});
  } catch (const Error&) {  // too little of it can be judged
    return {.sheet = Sheet(drawn), .has_drivers_texels = true, .unjudged = scene.canvas()};
  }

  Image own(scene.width, scene.height);
  Rasterizer().draw(scene, own);
  TextureSheet found{.is_wrong = !verdict.passed};
  glm::ivec2 first(scene.width, scene.height), end(0);  // of the ignored texels
  for (std::size_t i = 0; i < own.pixels().size(); ++i) {
    const int steps = steps_between(own.pixels()[i], drawn.pixels()[i]);
    const bool is_ignored = !verdict.ignored.empty() && verdict.ignored[i];
    if (is_ignored) {
      const glm::ivec2 at(i % scene.width, i / scene.width);
      first = glm::min(first, at);
      end = glm::max(end, at + 1);
    }
    // A right texel that is far from ours is on an edge or a tie, which may go either way.
    if (steps > 0 && (is_ignored || (verdict.passed && steps > kMaxTexelError))) {
      own.pixels()[i] = drawn.pixels()[i];
      found.has_drivers_texels = true;
    } else if (verdict.passed) {
      found.texel_error = std::max(found.texel_error, steps);
    }
  }
  found.unjudged = {first.x, first.y, end.x - first.x, end.y - first.y};
  found.sheet = Sheet(std::move(own));
  return found;
}

}  // namespace tileref::sdl2
