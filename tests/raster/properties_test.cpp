// Each property of a material by itself, on a draw that would otherwise take each fast path. It
// follows the list in properties.h, so it fails if a path overlooks a property that is new.
#include <tileref/scene/detail/frames.h>
#include <tileref/scene/detail/properties.h>

#include "bench/other_values.h"
#include "bench/random_scene.h"
#include "tests/raster/every_rasterizer.h"

namespace tileref {
namespace {

TEST_F(EveryRasterizer, MatchesTheReferenceWithEachPropertyOnEachPath) {
  Random random(1);
  const Sheet opaque(random_image(random, 96, 48, true)),
      cut_out(random_image(random, 96, 48, false));
  // For a blit, strips that are copied, strips that are filtered, and a turned quad.
  const Rect rects[] = {{3, 2, 48, 48}, {51, 2, -48, 48}, {3.4, 2.2, 55, 51}, {9, 8, 44, 44, 20}};
  for (const Sheet& sheet : {Sheet(), opaque, cut_out}) {
    for (const Rect& rect : rects) {
      Scene scene{.width = 60,
                  .height = 56,
                  .background = {0.3, 0.5, 0.2, 0.8},
                  .draws = {{{.base_color_texture = sheet, .frames_x = 2}, rect}}};
      for_each_property(scene.draws[0].material,
                        [&](const char* name, auto& value, const auto&... rule) {
                          const auto usual = value;
                          for (const auto& other : other_values(usual, rule...)) {
                            value = other;
                            if (!sheet && frame_size(scene.draws[0].material).x <= 0)
                              continue;  // all margin
                            EXPECT_TRUE(matches_reference(scene)) << name << ", at x = " << rect.x;
                          }
                          value = usual;
                        });
    }
  }
}

}  // namespace
}  // namespace tileref
