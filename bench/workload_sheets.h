#pragma once

#include <tileref/scene/sheet.h>

#include "random.h"

namespace tileref {

/// 4x2 cells of 64 texels: four of brick, then four of stone.
Sheet paint_masonry(Random& random);
/// 4x1 cells of 256 texels: chain, lantern, barrel and brazier on magenta, with no alpha.
Sheet paint_props(Random& random);
/// 16x16 cells of 16 texels: the upper half opaque ground, the lower half cut-outs with alpha.
Sheet paint_pixel_art(Random& random);

}  // namespace tileref
