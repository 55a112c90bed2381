#include "random_scene.h"

#include <tileref/scene/detail/frames.h>

namespace tileref {
namespace {

// Choose each new material property here. These numbers are a stream of their own, so drawing more
// of them moves nothing in the frozen scenes.
void choose_later_properties(Random random, Draw& draw, const Scene& scene) {
  Material& m = draw.material;
  if (random.chance(0.3)) m.filter_alpha = Alpha::straight;
  if (random.chance(0.15)) m.edge = Edge::repeat;
  if (const glm::dvec2 cell = frame_size(m); random.chance(0.2)) {
    const int most = static_cast<int>(std::min(cell.x, cell.y) / 4);
    m.margin = random.integer(0, most);
    m.spacing = random.integer(0, most);
  }
  const double width = scene.width, height = scene.height;
  if (random.chance(0.15)) {
    // Half of them keep the canvas's axes, as the faster paths need.
    const double shear = random.chance(0.5) ? 0 : 0.6;
    draw.transform =
        Transform{random.uniform(0.7, 1.5),          random.uniform(-shear, shear),
                  random.uniform(-shear, shear),     random.uniform(0.7, 1.5),
                  random.uniform(-0.2, 0.2) * width, random.uniform(-0.2, 0.2) * height};
  }
  if (random.chance(0.15)) {
    draw.clip = Region{random.integer(-9, scene.width / 2), random.integer(-9, scene.height / 2),
                       random.integer(0, scene.width), random.integer(0, scene.height)};
  }
}

}  // namespace

Scene random_scene(int seed, Extremes extremes, int width, int height, int draws) {
  Scene scene = frozen_scene(seed, extremes, width, height, draws);
  for (Draw& draw : scene.draws) choose_later_properties(Random(draw.material.seed), draw, scene);
  return scene;
}

Scene random_blend_scene(int seed) {
  Scene scene = frozen_blend_scene(seed);
  if (seed % 5 > 0) return scene;
  Draw faded = scene.draws.front();
  faded.material.flip_x = true;
  faded.material.base_color.a = static_cast<float>(seed / 5 % 8 + 1) / 8;
  faded.material.blend = Blend::linear_dodge;
  scene.draws.back() = faded;
  return scene;
}

}  // namespace tileref
