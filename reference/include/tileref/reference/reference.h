#pragma once

#include <tileref/prepare/prepare.h>

namespace tileref {

/// Runs tile.glsl for each pixel of each quad, on one thread. This defines the right bytes, slowly.
/// `frame` has the prepared region's size, and receives premultiplied RGBA8.
void draw_reference(const Prepared& prepared, ImageView frame);

}  // namespace tileref
