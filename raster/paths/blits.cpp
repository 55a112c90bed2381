#include "paths/blits.h"

#include <tileref/base/detail/assert.h>
#include <tileref/reference/detail/shader.h>

#include <algorithm>
#include <cstring>

#include "kernel.h"

namespace tileref {
namespace {

constexpr int kTexel = 1 << 16;  // as a position on the sheet

bool is_same_axis(const records::Axis& a, const records::Axis& b) {
  return std::memcmp(&a.place, &b.place, sizeof a.place) == 0 && a.last == b.last &&
         a.tile_shift == b.tile_shift;
}

// Whether two quads would take the same texels from one cell.
bool is_same_shape(const records::Quad& a, const records::Quad& b) {
  return a.right - a.left == b.right - b.left && a.bottom - a.top == b.bottom - b.top &&
         a.paint == b.paint && is_same_axis(a.u, b.u) && is_same_axis(a.v, b.v);
}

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
  shaped_ = nullptr;
  shapes_ = 0;
  copies_.assign(prepared.cells.size(), {});
}

bool Blits::add(const records::Quad& quad, Stages stages, bool may_join) {
  if (!stages.within(kCopyStages) || quad.outline != records::kNone ||
      quad.projection != records::kNone || (quad.lod | quad.u.mirror | quad.v.mirror) != 0)
    return false;
  if (!shaped_ || !is_same_shape(quad, *shaped_)) {
    shaped_ = &quad;
    ++shapes_;
  }
  Copy& copy = copies_[quad.cells];
  if (copy.shape != shapes_) copy = find_copy(quad);
  if (copy.zoom == 0) return false;

  const MipLevel* level = prepared_->levels[prepared_->cells[quad.cells].level];
  const Region bounds = bounds_of(quad);
  const auto fits = [&](const BlitRow& row) {
    return row.top == bounds.y && row.width == bounds.width && row.height == bounds.height &&
           row.level == level && row.paint == quad.paint && row.zoom == copy.zoom &&
           bounds.x >= tiles_.back().left + row.width;
  };
  if (!may_join || !fits(rows_.back()))
    rows_.push_back(
        {level, quad.paint, bounds.y, bounds.width, bounds.height, copy.zoom, tiles_.size()});
  tiles_.emplace_back(copy.tile).left = bounds.x;
  rows_.back().end = tiles_.size();
  return true;
}

Blits::Copy Blits::find_copy(const records::Quad& quad) const {
  const records::Paint& paint = prepared_->paints[quad.paint];
  const records::Cell& cell = prepared_->cells[quad.cells];
  const Region bounds = bounds_of(quad);
  const Copy none{shapes_};
  if (paint.variants > 1 || paint.flip_below > 0 || cell.u.stride != 1 || !is_one_tile(quad))
    return none;
  records::Shader shader(*prepared_);
  const CopiedRun across =
      find_run(shader, quad.u, cell.u, {1, 0}, bounds.width, paint.weight_mask);
  if (across.zoom == 0) return none;
  const CopiedRun down = find_run(shader, quad.v, cell.v, {0, 1}, bounds.height, paint.weight_mask);
  if (down.zoom != across.zoom) return none;
  const MipLevel& level = *prepared_->levels[cell.level];
  // A sheet one texel wide has the same stride both ways, so it may be transposed after all.
  if (level.width == 1) return none;
  const Region texels{across.first_texel, down.first_texel, bounds.width / down.zoom,
                      bounds.height / down.zoom};
  return {shapes_,
          down.zoom,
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
