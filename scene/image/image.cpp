#include <fmt/core.h>
#include <tileref/base/detail/huge_pages.h>
#include <tileref/base/error.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/pixel_hash.h>
#include <tileref/scene/image.h>

#include <algorithm>
#include <bit>

namespace tileref {

void check_image_size(int width, int height) {
  if (width < 0 || height < 0 || std::int64_t{width} * height > kMaxImagePixels) {
    throw Error(fmt::format("an image cannot be {}x{}: the limit is {} pixels", width, height,
                            kMaxImagePixels));
  }
}

Image::Image(int width, int height, Rgba fill) : width_(width), height_(height) {
  check_image_size(width, height);
  fill_in_huge_pages(pixels_, std::size_t{1} * width * height, fill);
}

Image::Image(ConstImageView source) : Image(source.width, source.height) {
  for (int y = 0; y < height_; ++y) std::copy_n(source.row(y), width_, view().row(y));
}

Alpha Image::alpha() const {
  return straight_hash_ && straight_hash_ == pixel_hash(*this) ? Alpha::straight
                                                               : Alpha::premultiplied;
}

bool is_opaque(ConstImageView image) {
  for (int y = 0; y < image.height; ++y) {
    std::uint32_t common = ~0U;
    for (const Rgba pixel : std::span(image.row(y), image.width))
      common &= std::bit_cast<std::uint32_t>(pixel);
    if (common >> 24 != 255) return false;
  }
  return true;
}

}  // namespace tileref
