#include "random_scene.h"

namespace tileref {
namespace {

// Choose each new material property here. These numbers are a stream of their own, so drawing more
// of them moves nothing in the frozen scenes.
void choose_later_properties(Random /*random*/, Material& /*material*/, Extremes /*extremes*/) {}

}  // namespace

Scene random_scene(int seed, Extremes extremes, int width, int height, int draws) {
  Scene scene = frozen_scene(seed, extremes, width, height, draws);
  for (Draw& draw : scene.draws)
    choose_later_properties(Random(draw.material.seed), draw.material, extremes);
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
