// The first release's random scenes, which never change. Use these for anything whose pixels are
// stored, and random_scene.h for the rest.
#pragma once

#include <tileref/scene/scene.h>

#include "random.h"

namespace tileref {

enum class Extremes {
  no,   ///< sizes that a game would use, for comparing with real numbers
  yes,  ///< also slivers, huge and far-off quads, and the ends of every range
};

Image random_image(Random& random, int width, int height, bool opaque);
Material frozen_material(Random& random, Extremes extremes);
Scene frozen_scene(int seed, Extremes extremes, int width, int height, int draws);
Scene frozen_blend_scene(int seed);

}  // namespace tileref
