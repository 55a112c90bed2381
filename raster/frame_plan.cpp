#include "frame_plan.h"

#include <tileref/reference/detail/shader.h>

namespace tileref {
namespace {

constexpr int kNeverDark = records::kPoolRim + 1;

// A factor of 62, or of 4 from sRGB's black, moves no colour by half a step. From there, a fade
// falls all the way to the rim, but for roundings of up to 2.
int find_dark_from(const Prepared& prepared, const records::Fade& fade) {
  const int unseen = (prepared.color_space == ColorSpace::linear ? 4 : 62) - 2;
  records::Shader shader(prepared);
  int lit = -1, dark = kNeverDark;
  while (dark - lit > 1) {
    const int radius = (lit + dark) / 2;
    (shader.pool_fade(fade, radius) > unseen ? lit : dark) = radius;
  }
  return dark;
}

}  // namespace

void FramePlan::make(const Prepared& prepared, const Kernel& kernel, int bin_height_bits) {
  prepared_ = &prepared;
  cell_texels_.assign(prepared.cells.size(), Texels::unknown);
  content_.resize(prepared.outlines.size());
  paints_.clear();
  for (const records::Paint& paint : prepared.paints) {
    const Stages stages(paint);
    paints_.push_back(
        {stages, stages.has(Stage::pool) ? find_dark_from(prepared, paint.fade) : kNeverDark});
  }
  blits_.begin(prepared);
  items_.clear();
  for (std::uint32_t index = 0; index < prepared.quads.size(); ++index) {
    const records::Quad& quad = prepared.quads[index];
    if (kernel.draw_blits && add_blit(quad)) continue;
    const bool is_opaque = paint_of(quad).stages.within(kOpaqueStages) && has_opaque_texels(quad);
    items_.push_back({bounds_of(quad), index, false, is_opaque});
    if (quad.outline != records::kNone)
      content_[quad.outline] = find_content_edges(prepared, quad, kernel);
  }
  bins_.sort(items_, &Item::bounds, prepared.region, BinPixels::kWidthBits, bin_height_bits);
}

bool FramePlan::add_blit(const records::Quad& quad) {
  const std::size_t rows = blits_.rows().size();
  if (!blits_.add(quad, paint_of(quad).stages, !items_.empty() && items_.back().is_blits))
    return false;
  if (blits_.rows().size() > rows)
    items_.push_back({bounds_of(quad), static_cast<std::uint32_t>(rows), true});
  Region& row = items_.back().bounds;
  row.width = quad.right - row.x;
  return true;
}

bool FramePlan::has_opaque_texels(const records::Quad& quad) {
  const records::Cell& cell = prepared_->cells[quad.cells];
  const MipLevel& level = *prepared_->levels[cell.level];
  // Averages of opaque texels are opaque, so an opaque level speaks for those below it.
  if (level.opaque) return true;
  if (prepared_->paints[quad.paint].variants > 1 || quad.lod != 0 ||
      quad.projection != records::kNone)
    return false;
  Texels& texels = cell_texels_[quad.cells];
  if (texels == Texels::unknown)
    texels = level.is_surely_opaque(texels_of(cell)) ? Texels::opaque : Texels::mixed;
  return texels == Texels::opaque;
}

}  // namespace tileref
