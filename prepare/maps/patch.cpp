#include "maps/patch.h"

#include <tileref/base/detail/portable_math.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace tileref {
namespace {

using Word = Patch::Word;
using Point = Patch::Point;

Point ceil_of(glm::dvec2 point) { return {ceil_to_int(point.x), ceil_to_int(point.y)}; }

}  // namespace

void Patch::draw(const Stamp& stamp) {
  allocate();
  const Sheet& sheet = stamp.art->cutout();
  Brush brush(ground_.space, stamp.blend, stamp.color);
  if (step_ == 1 && stamp.angle == 0 && stamp.has_own_size() && stamp.art->has_whole_texels()) {
    copy(stamp, sheet.level(0, ground_.space), brush);
  } else {
    resample(stamp, sheet, brush);
  }
}

void Patch::paste(ConstImageView samples, Point corner) {
  allocate();
  const Point from = glm::max(corner, low_),
              to = glm::min(corner + Point(samples.width, samples.height), high_);
  for (std::int64_t y = from.y; y < to.y; ++y) {
    std::memcpy(at(from.x, y), &samples.at(from.x - corner.x, y - corner.y),
                sizeof(Word) * (to.x - from.x));
  }
}

void Patch::add_row(std::int64_t y, std::uint16_t weight, std::uint32_t* __restrict sums) const {
  const std::span row(&samples_[(y - low_.y) * width()], width());
  if (ground_.space == ColorSpace::gamma) {
    for (const std::byte byte : std::as_bytes(row))
      *sums++ += static_cast<std::uint16_t>(static_cast<std::uint8_t>(byte) * weight);
    return;
  }
  records::BlendStage stage(ColorSpace::linear);
  for (const Word sample : row) {
    const glm::ivec4 light = stage.unpack(sample);
    for (int channel = 0; channel < 4; ++channel) *sums++ += light[channel] * weight;
  }
}

Image Patch::shrunk(int factor) const {
  records::BlendStage stage(ground_.space);
  const std::uint16_t weight = stage.is_linear() ? 1 : records::kFull / 255;
  Image image(view().width / factor, view().height / factor);
  std::vector<glm::uvec4> columns(width());
  for (int y = 0; y < image.height(); ++y) {
    std::ranges::fill(columns, glm::uvec4(0));
    for (int row = 0; row < factor; ++row)
      add_row(low_.y + std::int64_t{y} * factor + row, weight, &columns[0].x);
    auto column = columns.begin();
    for (int x = 0; x < image.width(); ++x, column += factor) {
      const glm::uvec4 sum = std::accumulate(column, column + factor, glm::uvec4(0));
      image.at(x, y) = std::bit_cast<Rgba>(stage.pack(glm::ivec4(sum) / (factor * factor)));
    }
  }
  return image;
}

// A texel to a sample, at the nearest whole position.
void Patch::copy(const Stamp& stamp, const MipLevel& level, Brush& brush) {
  const Point start = -ceil_of(-stamp.corner - 0.5);
  const Point from = glm::max(start, low_),
              to = glm::min(-ceil_of(-(stamp.corner + stamp.size) - 0.5), high_);
  const Point size =
      stamp.transpose ? Point(level.height, level.width) : Point(level.width, level.height);
  Point stride = stamp.transpose ? Point(level.width, 1) : Point(1, level.width);
  const Word* first = level.texels.data();
  for (const int axis : {0, 1}) {
    if (!(axis == 0 ? stamp.flip_x : stamp.flip_y)) continue;
    first += (size[axis] - 1) * stride[axis];
    stride[axis] = -stride[axis];
  }
  for (std::int64_t x = from.x, count = 0; x < to.x; x += count) {
    const std::int64_t column = (x - start.x) % size.x;
    count = std::min(size.x - column, to.x - x);
    for (std::int64_t y = from.y, line = (y - start.y) % size.y; y < to.y; ++y) {
      brush.put_row(first + line * stride.y + column * stride.x, stride.x, level.opaque,
                    std::span(at(x, y), count));
      if (++line == size.y) line = 0;
    }
  }
}

void Patch::resample(const Stamp& stamp, const Sheet& sheet, Brush& brush) {
  const glm::dvec2 density = stamp.texels() / stamp.size * (1.0 * step_);
  const int mip =
      std::min<int>(std::bit_width(unsigned(std::min({density.x, density.y, 0x1p16})) / 2),
                    sheet.level_count() - 1);
  const MipLevel& level = sheet.level(mip, ground_.space);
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
    return brush.mix(brush.mix(texel[0], texel[1], fine.x & 255),
                     brush.mix(texel[level.width], texel[level.width + 1], fine.x & 255),
                     fine.y & 255);
  };

  const Box box = stamp.box();
  const Point from = ceil_of(glm::max(box.min / (1.0 * step_) - 0.5, glm::dvec2(low_))),
              to = ceil_of(glm::min(box.max / (1.0 * step_) - 0.5, glm::dvec2(high_)));
  const glm::dvec2 turn = direction_at(stamp.angle), centre = stamp.corner + stamp.size / 2.0;
  const glm::dvec2 per_x = glm::dvec2(turn.x, -turn.y) / stamp.size,
                   per_y = glm::dvec2(turn.y, turn.x) / stamp.size;
  const bool is_flat = stamp.angle == 0 && last == glm::dvec2(0);
  for (std::int64_t y = from.y; y < to.y && from.x < to.x; ++y) {
    Word* out = at(from.x, y);
    if (is_flat) {
      brush.put_row(level.texels.data(), 0, level.opaque, std::span(out, to.x - from.x));
      continue;
    }
    const glm::dvec2 line = per_y * ((y + 0.5) * step_ - centre.y) + 0.5;
    for (std::int64_t x = from.x; x < to.x; ++x, ++out) {
      const glm::dvec2 unit = line + per_x * ((x + 0.5) * step_ - centre.x);
      const glm::dvec2 inside = glm::clamp(unit, 0.0, 1 - 0x1p-40);
      // An upright stamp covers its whole box, whatever the rounding says at its edge.
      if (stamp.angle == 0 || inside == unit) *out = brush.put(sample(inside), *out);
    }
  }
}

}  // namespace tileref
