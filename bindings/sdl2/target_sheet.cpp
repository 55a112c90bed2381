#include "target_sheet.h"

#include <tileref/oracle/check.h>
#include <tileref/oracle/detail/channels.h>
#include <tileref/raster/rasterizer.h>

#include <map>

namespace tileref::sdl2 {
namespace {

// Each row's runs of set texels. A run that is like one in the row above makes that box taller.
std::vector<Region> boxes_around(std::span<const std::uint8_t> mask, int width) {
  std::vector<Region> boxes;
  std::map<std::pair<int, int>, std::size_t> last_box;  // by its left and its width
  for (int y = 0; y < std::ssize(mask) / width; ++y) {
    const auto row = mask.subspan(std::size_t{1} * y * width, width);
    for (auto left = std::ranges::find(row, 1); left != row.end();) {
      const auto right = std::find(left, row.end(), 0);
      const Region run{static_cast<int>(left - row.begin()), y, static_cast<int>(right - left), 1};
      const auto [last, is_new] = last_box.try_emplace({run.x, run.width}, boxes.size());
      if (!is_new && boxes[last->second].y + boxes[last->second].height == y) {
        ++boxes[last->second].height;
      } else {
        last->second = boxes.size();
        boxes.push_back(run);
      }
      left = std::find(right, row.end(), 1);
    }
  }
  return boxes;
}

}  // namespace

TextureSheet sheet_of_target(const Scene& scene, const Image& drawn) {
  Verdict verdict;
  try {
    verdict = check(scene, drawn, {.alpha = Alpha::premultiplied, .diagnose = false});
  } catch (const Error&) {  // too little of it can be judged
    return {.sheet = Sheet(drawn), .has_drivers_texels = true, .unjudged = {scene.canvas()}};
  }

  Image own(scene.width, scene.height);
  Rasterizer().draw(scene, own);
  TextureSheet found{.unjudged = boxes_around(verdict.ignored, scene.width),
                     .is_wrong = !verdict.passed};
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
