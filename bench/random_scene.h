// Seeded scenes over every property. A seed gives the same scene with any compiler.
#pragma once

#include <tileref/scene/scene.h>

#include "random.h"

namespace tileref {

enum class Extremes {
  no,   ///< sizes that a game would use, for comparing with real numbers
  yes,  ///< also slivers, huge and far-off quads, and the ends of every range
};

Image random_image(Random& random, int width, int height, bool opaque);
Material random_material(Random& random, Extremes extremes);
/// In the gamma space for an even seed, and the linear one for an odd seed.
Scene random_scene(int seed, Extremes extremes, int width, int height, int draws);

/// Noise blended into noise, with each mode from `plus` on in turn as the seed rises.
Scene random_blend_scene(int seed);
/// The same without `linear_dodge`. Pinned hashes depend on it.
Scene first_release_blend_scene(int seed);

}  // namespace tileref
