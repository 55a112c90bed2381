#include <fmt/core.h>
#include <tileref/base/error.h>
#include <tileref/oracle/detail/masks.h>

#include <algorithm>

namespace tileref {

std::vector<std::uint8_t> masked_pixels(const Region& region, std::span<const Region> parts,
                                        ConstImageView mask) {
  if (parts.empty() && !mask.pixels) return {};
  const std::size_t width = region.width;
  std::vector<std::uint8_t> masked(width * region.height);
  if (mask.pixels) {
    if (mask.width != region.width || mask.height != region.height) {
      throw Error(fmt::format("the mask is {}x{}, but the frame is {}x{}", mask.width, mask.height,
                              region.width, region.height));
    }
    const bool goes_by_color = is_opaque(mask);
    for (int y = 0; y < mask.height; ++y) {
      std::transform(mask.row(y), mask.row(y) + width, &masked[y * width],
                     [=](Rgba p) { return goes_by_color ? p.r + p.g + p.b > 0 : p.a > 0; });
    }
  }
  for (const auto& [x, y, part_width, part_height] : parts) {
    if (part_width < 0 || part_height < 0) {
      throw Error(fmt::format("cannot ignore {},{},{},{}: a side is negative", x, y, part_width,
                              part_height));
    }
    const auto column = [&](std::int64_t at) {
      return std::clamp<std::int64_t>(at - region.x, 0, region.width);
    };
    const auto row = [&](std::int64_t at) {
      return std::clamp<std::int64_t>(at - region.y, 0, region.height);
    };
    for (std::int64_t line = row(y); line < row(std::int64_t{y} + part_height); ++line) {
      std::uint8_t* pixels = &masked[line * width];
      std::fill(pixels + column(x), pixels + column(std::int64_t{x} + part_width), 1);
    }
  }
  return masked;
}

void copy_masked(std::span<const std::uint8_t> masked, ConstImageView from, ImageView to) {
  if (masked.empty()) return;
  for (int y = 0; y < to.height; ++y) {
    const std::uint8_t* row = &masked[std::size_t{1} * y * to.width];
    for (int x = 0; x < to.width; ++x) {
      if (row[x]) to.at(x, y) = from.at(x, y);
    }
  }
}

}  // namespace tileref
