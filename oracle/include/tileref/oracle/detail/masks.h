// Private: the pixels that a caller leaves out of a comparison.
#pragma once

#include <tileref/scene/image.h>

#include <span>
#include <vector>

namespace tileref {

/// For each pixel of the region, row by row, 1 if it is in one of `parts` or marked in the mask, as
/// CheckOptions::mask says. Empty if neither is given. Throws Error for a mask of another size.
std::vector<std::uint8_t> masked_pixels(const Region& region, std::span<const Region> parts,
                                        ConstImageView mask);

/// Copies the masked pixels of one image to another of the same size.
void copy_masked(std::span<const std::uint8_t> masked, ConstImageView from, ImageView to);

}  // namespace tileref
