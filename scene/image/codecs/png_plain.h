// Private: the PNG files that screenshots and most sheets are, at several times libspng's speed.
#pragma once

#include <tileref/scene/image.h>

#include <string_view>

namespace tileref {

/// Unpacks the data of the IDAT chunks of an 8-bit image of 3 or 4 channels that is not interlaced.
/// Throws Error for a wrong checksum. False if anything else is amiss, which libspng is then left
/// to name.
bool decode_plain_png(std::span<const std::string_view> data, int channels, ImageView image);

}  // namespace tileref
