// Private: the two steps that make a sheet's levels. Each result is rounded to bytes.
#pragma once

#include <tileref/scene/color.h>

namespace tileref {

/// From straight alpha, into a view of the same size.
void premultiply(ConstImageView picture, ColorSpace space, ImageView out);

/// Each pixel of `out` is the mean of 2x2 pixels, channel by channel. An odd last row or column is
/// dropped.
void halve(ConstImageView above, ColorSpace space, ImageView out);

}  // namespace tileref
