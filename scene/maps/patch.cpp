#include "scene/maps/patch.h"

#include <algorithm>
#include <array>
#include <bit>

#include "scene/portable_math.h"

namespace tileref {
namespace {

using Word = Patch::Word;
using Point = Patch::Point;

constexpr Word kRedBlue = 0x00FF00FF;

Point ceil_of(glm::dvec2 point) { return {ceil_to_int(point.x), ceil_to_int(point.y)}; }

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

Word mix(Word a, Word b, Word weight) {  // in 256ths
  const auto pair = [&](int shift) {
    const Word sum = (a >> shift & kRedBlue) * (256 - weight) + (b >> shift & kRedBlue) * weight;
    return ((sum + 0x00800080) >> 8 & kRedBlue) << shift;
  };
  return pair(0) | pair(8);
}

struct Tint {
  explicit Tint(const glm::vec4& color)
      : gains(glm::dvec4(glm::dvec3(color) * double{color.a}, color.a) * 65536.0 + 0.5),
        is_white(gains == glm::uvec4(65536)) {}

  Word operator()(Word texel) const {
    Word tinted = 0;
    for (int i = 0; i < 4; ++i)
      tinted |= ((texel >> 8 * i & 255) * gains[i] + 32768) >> 16 << 8 * i;
    return tinted;
  }

  glm::uvec4 gains;
  bool is_white;
};

}  // namespace

void Patch::draw(const Stamp& stamp) {
  samples_.resize(width() * (high_.y - low_.y));
  const Sheet& sheet = stamp.art->cutout();
  const int mip = std::countr_zero(unsigned(step_));
  const bool own_size = stamp.angle == 0 && stamp.has_own_size() &&
                        stamp.art->size() == glm::dvec2(sheet.width(), sheet.height());
  if (own_size && (sheet.width() | sheet.height()) % step_ == 0) {
    copy(stamp, sheet.level(mip, ColorSpace::gamma));
  } else {
    resample(stamp, sheet);
  }
}

// A texel to a sample, at the nearest whole position.
void Patch::copy(const Stamp& stamp, const MipLevel& level) {
  const Point start = -ceil_of(-stamp.corner / (1.0 * step_) - 0.5);
  const Point from = glm::max(start, low_),
              to = glm::min(-ceil_of(-(stamp.corner + stamp.size) / (1.0 * step_) - 0.5), high_);
  const Point size =
      stamp.transpose ? Point(level.height, level.width) : Point(level.width, level.height);
  Point stride = stamp.transpose ? Point(level.width, 1) : Point(1, level.width);
  const Word* first = level.texels.data();
  for (const int axis : {0, 1}) {
    if (!(axis == 0 ? stamp.flip_x : stamp.flip_y)) continue;
    first += (size[axis] - 1) * stride[axis];
    stride[axis] = -stride[axis];
  }
  const Tint tint(stamp.color);
  for (std::int64_t x = from.x, count = 0; x < to.x; x += count) {
    const std::int64_t column = (x - start.x) % size.x;
    count = std::min(size.x - column, to.x - x);
    for (std::int64_t y = from.y, line = (y - start.y) % size.y; y < to.y; ++y) {
      const Word* in = first + line * stride.y + column * stride.x;
      Word* out = at(x, y);
      if (!tint.is_white) {
        for (int i = 0; i < count; ++i) out[i] = over(tint(in[i * stride.x]), out[i]);
      } else if (stride.x != 1) {
        for (int i = 0; i < count; ++i) out[i] = over(in[i * stride.x], out[i]);
      } else if (!level.opaque) {
        blend_row(in, out, count);
      } else {
        std::copy_n(in, count, out);
      }
      if (++line == size.y) line = 0;
    }
  }
}

void Patch::resample(const Stamp& stamp, const Sheet& sheet) {
  const glm::dvec2 density = stamp.texels() / stamp.size * (1.0 * step_);
  const int mip =
      std::min<int>(std::bit_width(unsigned(std::min({density.x, density.y, 0x1p16})) / 2),
                    sheet.level_count() - 1);
  const MipLevel& level = sheet.level(mip, ColorSpace::gamma);
  const glm::dvec2 last(level.width - 1, level.height - 1),
      shrink = (last + 1.0) / glm::dvec2(sheet.width(), sheet.height());
  const SourceRect& source = stamp.art->source;
  const glm::dvec2 corner = glm::fract(glm::dvec2(source.x, source.y)) * shrink,
                   span = stamp.art->size() * shrink;
  const bool blocky = stamp.pixelated && mip == 0;
  const auto sample = [&](glm::dvec2 unit) {
    unit *= stamp.repeats;
    unit -= glm::dvec2(Point(unit));
    unit = {stamp.flip_x ? 1 - unit.x : unit.x, stamp.flip_y ? 1 - unit.y : unit.y};
    if (stamp.transpose) std::swap(unit.x, unit.y);
    const glm::ivec2 fine =
        glm::clamp(corner + unit * span - (blocky ? 0 : 0.5), glm::dvec2(0), last) * 256.0;
    // Past the last row or column lies padding, which gets no weight.
    const Word* texel = &level.texels[(fine.y >> 8) * level.width + (fine.x >> 8)];
    if (blocky) return *texel;
    return mix(mix(texel[0], texel[1], fine.x & 255),
               mix(texel[level.width], texel[level.width + 1], fine.x & 255), fine.y & 255);
  };

  const Box box = stamp.box();
  const Point from = ceil_of(glm::max(box.min / (1.0 * step_) - 0.5, glm::dvec2(low_))),
              to = ceil_of(glm::min(box.max / (1.0 * step_) - 0.5, glm::dvec2(high_)));
  const glm::dvec2 turn = direction_at(stamp.angle), centre = stamp.corner + stamp.size / 2.0;
  const glm::dvec2 per_x = glm::dvec2(turn.x, -turn.y) / stamp.size,
                   per_y = glm::dvec2(turn.y, turn.x) / stamp.size;
  const Tint tint(stamp.color);
  const bool is_flat = stamp.angle == 0 && last == glm::dvec2(0);
  for (std::int64_t y = from.y; y < to.y && from.x < to.x; ++y) {
    Word* out = at(from.x, y);
    if (is_flat) {
      const Word color = tint(level.texels[0]);
      for (int i = 0; i < to.x - from.x; ++i) out[i] = over(color, out[i]);
      continue;
    }
    const glm::dvec2 line = per_y * ((y + 0.5) * step_ - centre.y) + 0.5;
    for (std::int64_t x = from.x; x < to.x; ++x, ++out) {
      const glm::dvec2 unit = line + per_x * ((x + 0.5) * step_ - centre.x);
      const glm::dvec2 inside = glm::clamp(unit, 0.0, 1 - 0x1p-40);
      // An upright stamp covers its whole box, whatever the rounding says at its edge.
      if (stamp.angle == 0 || inside == unit) *out = over(tint(sample(inside)), *out);
    }
  }
}

}  // namespace tileref
