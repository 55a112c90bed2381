// Small frames such as games draw, in the positions that are hardest to judge.
#pragma once

#include "workloads.h"

namespace tileref {

/// A ground with sprites on it. The seed's last digit picks the kind, which starts the name:
/// half-pixel positions, zooms of 1/2 and 1/3, thin lines, a stack 100 deep, a horizon, a far
/// origin, noisy sheets, a scrolled map, or a scrolled grid. One in four is in the linear space.
Workload game_scene(int seed);

/// 4x4 frames of 16 texels, no two alike, and none the same when flipped or turned.
Image paint_game_sheet(int seed, bool opaque);

}  // namespace tileref
