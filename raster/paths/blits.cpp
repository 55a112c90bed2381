#include "paths/blits.h"

#include <tileref/base/detail/assert.h>
#include <tileref/reference/detail/shader.h>

#include <algorithm>

#include "kernel.h"

namespace tileref {
namespace {

constexpr int kTexel = 1 << 16;  // as a position on the sheet

struct CopiedRun {
  int first_texel = 0;
  int zoom = 0;  // or 0 if it is not a copy
};

// The texels that `length` pixels copy along one axis, whose next pixel is at `step`.
//
// A position is linear in the pixel, to within less than its last bit. So what holds with a bit to
// spare for the pixels of the first and the last texel holds for all those between.
CopiedRun find_run(records::Shader& shader, const records::Axis& axis,
                   const records::CellAxis& cell, glm::uvec2 step, int length, int weight_mask) {
  const auto position_at = [&](int pixel) {
    const glm::uvec2 place = shader.evaluate(axis.place, step * static_cast<unsigned>(pixel));
    if (place.y > static_cast<unsigned>(axis.last)) return -1;  // it would be clamped
    return cell.origin +
           static_cast<int>(shader.mul_high(shader.repeat(axis, place).within, cell.stretch));
  };
  const int unweighted = weight_mask == 0 ? kTexel : weight_mask & -weight_mask;
  const auto reads_only = [&](int position, int texel) {
    const std::int64_t fraction = position - std::int64_t{texel} * kTexel;
    return fraction >= 1 && fraction < unweighted - 1;
  };
  const int start = position_at(0), first = start >> 16;
  if (!reads_only(start, first) || start < cell.first) return {};
  const int end = position_at(length - 1), last = end >> 16;
  if (last < first || last > cell.last >> 16 || !reads_only(end, last)) return {};
  const int zoom = length / (last + 1 - first);
  const bool is_even = zoom * (last + 1 - first) == length && zoom <= Blits::kMaxZoom &&
                       (zoom == 1 || (reads_only(position_at(zoom - 1), first) &&
                                      reads_only(position_at(length - zoom), last)));
  return {first, is_even ? zoom : 0};
}

}  // namespace

void Blits::begin(const Prepared& prepared) {
  prepared_ = &prepared;
  rows_.clear();
  tiles_.clear();
}

std::optional<BlitTile> Blits::convert(const records::Quad& quad, Stages stages) const {
  if (!stages.within(kCopyStages) || quad.outline != records::kNone ||
      quad.projection != records::kNone || (quad.lod | quad.u.mirror | quad.v.mirror) != 0 ||
      !is_one_tile(quad))
    return std::nullopt;
  const records::Paint& paint = prepared_->paints[quad.paint];
  const records::Cell& cell = prepared_->cells[quad.cells];
  const MipLevel& level = *prepared_->levels[cell.level];
  const Region bounds = bounds_of(quad);
  // A sheet one texel wide has the same stride both ways, so it may be transposed after all.
  // Most sprites that shrink are turned away by their step alone, which is quick to see.
  if (paint.variants > 1 || paint.flip_below > 0 || cell.u.stride != 1 || level.width == 1 ||
      std::uint64_t{quad.u.place.per_x_high} * cell.u.stretch >
          (std::uint64_t{kTexel} << quad.u.tile_shift) * 9 / 8)
    return std::nullopt;
  records::Shader shader(*prepared_);
  const CopiedRun across =
      find_run(shader, quad.u, cell.u, {1, 0}, bounds.width, paint.weight_mask);
  if (across.zoom == 0) return std::nullopt;
  const CopiedRun down = find_run(shader, quad.v, cell.v, {0, 1}, bounds.height, paint.weight_mask);
  if (down.zoom != across.zoom) return std::nullopt;
  const Region texels{across.first_texel, down.first_texel, bounds.width / down.zoom,
                      bounds.height / down.zoom};
  return BlitTile{{&level, quad.paint, bounds.width, bounds.height, down.zoom},
                  {0, static_cast<std::uint32_t>(texels.y * level.width + texels.x),
                   level.is_surely_opaque(texels)}};
}

std::span<const Blit> Blits::tiles_between(const BlitRow& row, int left, int right) const {
  TILEREF_ASSERT(row.first < row.end && left < tiles_[row.end - 1].left + row.width);
  const Blit *first = &tiles_[row.first], *const end = tiles_.data() + row.end;
  for (std::size_t count = row.end - row.first; count > 1; count -= count / 2)  // without branches
    first += first[count / 2 - 1].left + row.width <= left ? count / 2 : 0;
  return {first, std::find_if(first, end, [&](const Blit& tile) { return tile.left >= right; })};
}

}  // namespace tileref
