#include "maps/brush.h"

#include <algorithm>
#include <array>

namespace tileref {
namespace {

using Word = Brush::Word;

constexpr Word kRedBlue = 0x00FF00FF;
constexpr Word kUnitGain = 1 << 16;

Word over(Word top, Word under) {
  const Word clear = 255 - (top >> 24);
  const auto faded = [&](Word pair) {  // x / 255, rounded, on two channels at once
    const Word product = pair * clear + 0x00800080;
    return (product + (product >> 8 & kRedBlue)) >> 8 & kRedBlue;
  };
  return top + (faded(under & kRedBlue) | faded(under >> 8 & kRedBlue) << 8);
}

// Most of a tile is either solid or clear.
void blend_row(const Word* top, Word* under, std::int64_t count) {
  constexpr int kGroup = 4;
  for (; count >= kGroup; count -= kGroup, top += kGroup, under += kGroup) {
    std::array<Word, kGroup> group;
    std::copy_n(top, kGroup, group.begin());
    if ((group[0] | group[1] | group[2] | group[3]) == 0) continue;
    if ((group[0] & group[1] & group[2] & group[3]) >> 24 != 255) {
      for (int i = 0; i < kGroup; ++i) group[i] = over(group[i], under[i]);
    }
    std::ranges::copy(group, under);
  }
  for (int i = 0; i < count; ++i) under[i] = over(top[i], under[i]);
}

glm::uvec4 gains_of(const glm::vec4& srgb, ColorSpace space) {
  Color color(srgb.r, srgb.g, srgb.b);
  color.is_srgb = glm::vec3(srgb) != glm::vec3(1);  // white is the same in both, and far commoner
  color = color.in(space);
  return glm::dvec4(color.r, color.g, color.b, 1) * double{srgb.a} * double{kUnitGain} + 0.5;
}

}  // namespace

Brush::Brush(ColorSpace space, Blend blend, const glm::vec4& color)
    : stage_(space),
      paint_{.opacity = static_cast<int>(double{color.a} * records::kUnitGain),
             .additive = blend != Blend::over,
             .blend = static_cast<int>(blend)},
      gains_(gains_of(color, space)),
      is_white_(gains_ == glm::uvec4(kUnitGain)),
      works_on_bytes_(space == ColorSpace::gamma && blend == Blend::over) {}

Word Brush::put(Word texel, Word under) {
  if (texel == 0) return under;
  if (is_white_ && !paint_.additive && texel >> 24 == 255) return texel;
  if (!works_on_bytes_) {
    const glm::uvec4 tinted = (glm::uvec4(stage_.unpack(texel)) * gains_ + kUnitGain / 2) >> 16U;
    return stage_.blend(paint_, tinted, under);
  }
  Word tinted = 0;
  for (int i = 0; i < 4; ++i)
    tinted |= ((texel >> 8 * i & 255) * gains_[i] + kUnitGain / 2) >> 16 << 8 * i;
  return over(tinted, under);
}

void Brush::put_row(const Word* texels, std::int64_t stride, bool opaque, std::span<Word> row) {
  const std::int64_t count = std::ssize(row);
  if (is_white_ && !paint_.additive && opaque && stride == 1) {
    std::copy_n(texels, count, row.data());
  } else if (!is_white_ || !works_on_bytes_) {
    for (int i = 0; i < count; ++i) row[i] = put(texels[i * stride], row[i]);
  } else if (stride != 1) {
    for (int i = 0; i < count; ++i) row[i] = over(texels[i * stride], row[i]);
  } else {
    blend_row(texels, row.data(), count);
  }
}

Word Brush::mix(Word first, Word second, Word weight) {
  if (stage_.is_linear()) {
    return stage_.pack(
        stage_.lerp15(stage_.unpack(first), stage_.unpack(second), static_cast<int>(weight << 7)));
  }
  const auto pair = [&](int shift) {
    const Word sum =
        (first >> shift & kRedBlue) * (256 - weight) + (second >> shift & kRedBlue) * weight;
    return ((sum + 0x00800080) >> 8 & kRedBlue) << shift;
  };
  return pair(0) | pair(8);
}

}  // namespace tileref
