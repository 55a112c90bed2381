// Frames of plain sprites and tiles at 1920x1080, which any 2D library can draw too.
#pragma once

#include "random.h"
#include "workloads.h"

namespace tileref {

/// Tiles and soft-edged sprites of 32 texels, with no mips. Each draw is a rect or a grid.
std::vector<Workload> make_sprite_frames(int seed);

/// 8x8 cells of 32 texels: ellipses with soft edges, on nothing.
Sheet paint_soft_sprites(Random& random);

}  // namespace tileref
