#include <tileref/scene/detail/image_sums.h>

#include <tileref/scene/detail/srgb.h>

#include <glm/common.hpp>

namespace tileref {
namespace {

constexpr int kMostBlocks = 512;  // a side; the table then takes 8 MiB

}  // namespace

ImageSums::ImageSums(ConstImageView image, ColorSpace space)
    : size_(image.width, image.height),
      block_((size_ + kMostBlocks - 1) / kMostBlocks),
      count_((size_ + block_ - 1) / block_),
      sums_(std::size_t(count_.x + 1) * (count_.y + 1), glm::dvec4(0)) {
  const SrgbTables& srgb = srgb_tables();
  const auto level = [&](int byte) {
    return space == ColorSpace::linear ? srgb.decode[byte] : byte << 7;
  };
  const int stride = count_.x + 1;
  for (int y = 0; y < size_.y; ++y) {
    glm::dvec4* row = &sums_[(y / block_.y + 1) * stride];
    if (y % block_.y == 0) std::copy_n(row - stride, stride, row);
    glm::ivec4 sum(0);
    for (int column = 1, x = 0; column < stride; ++column) {
      for (; x < std::min(column * block_.x, size_.x); ++x) {
        const Rgba texel = image.at(x, y);
        sum += glm::ivec4(level(texel.r), level(texel.g), level(texel.b), texel.a << 7);
      }
      row[column] += glm::dvec4(sum);
    }
  }
}

glm::dvec4 ImageSums::sum_in_copy(glm::dvec2 point) const {
  const glm::dvec2 texel = point * glm::dvec2(size_);
  const glm::ivec2 at = glm::min(glm::ivec2(texel) / block_, count_ - 1), start = at * block_;
  const glm::dvec2 share =
      (texel - glm::dvec2(start)) / glm::dvec2(glm::min(block_, size_ - start));
  const glm::dvec4 *above = &sums_[at.y * (count_.x + 1) + at.x], *below = above + count_.x + 1;
  return glm::mix(glm::mix(above[0], above[1], share.x), glm::mix(below[0], below[1], share.x),
                  share.y);
}

glm::dvec4 ImageSums::sum_to(glm::dvec2 point) const {
  const glm::dvec2 whole = glm::floor(point), rest = point - whole;
  return whole.x * whole.y * sums_.back() + whole.x * sum_in_copy({1, rest.y}) +
         whole.y * sum_in_copy({rest.x, 1}) + sum_in_copy(rest);
}

glm::dvec4 ImageSums::mean(const Box& part) const {
  // Near the first copy and not too thin, the four sums keep enough digits for their difference.
  const glm::dvec2 size = glm::max(part.max - part.min, 0x1p-18), low = glm::fract(part.min),
                   high = low + size;
  const glm::dvec4 sum =
      sum_to(high) - sum_to({low.x, high.y}) - sum_to({high.x, low.y}) + sum_to(low);
  return glm::clamp(sum / (size.x * size.y * size_.x * size_.y), 0.0, 1.0 * kFullLight);
}

}  // namespace tileref
