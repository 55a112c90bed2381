// Seeded scenes over every property. A seed gives the same scene with any compiler.
#pragma once

#include "frozen_scenes.h"

namespace tileref {

/// In the gamma space for an even seed, and the linear one for an odd seed.
Scene random_scene(int seed, Extremes extremes, int width, int height, int draws);

/// Noise blended into noise, with each mode from `plus` on in turn as the seed rises.
Scene random_blend_scene(int seed);

}  // namespace tileref
