#include "raster/frame_plan.h"

namespace tileref {
namespace {

using records::kOne;

bool keeps_texels_opaque(const records::Paint& paint) {
  return paint.opacity == records::kUnitGain && paint.key_mode == records::kKeyOff &&
         paint.radial == 0 && !paint.additive && paint.cutoff <= records::kFull;
}

// A factor this small moves no colour by half a step, even from sRGB's black.
int dark_from(const PoolTable& table, ColorSpace space) {
  const int unseen = space == ColorSpace::linear ? 3 : 62;
  int radius = records::kPoolRim + 1;
  while (radius > 0 && static_cast<std::int16_t>(table.fade[radius - 1]) + kOne <= unseen) --radius;
  return radius;
}

}  // namespace

void FramePlan::make(const Prepared& prepared, const Blits& blits, const Kernel& kernel,
                     int bin_height_bits) {
  prepared_ = &prepared;
  blits_ = &blits;
  bins_.sort(prepared, prepared.region, BinPixels::kWidthBits, bin_height_bits);
  cell_texels_.assign(prepared.cells.size(), Texels::unknown);
  opaque_.resize(prepared.quads.size());
  pools_.clear();
  content_.resize(prepared.outlines.size());
  for (std::size_t i = 0; i < prepared.quads.size(); ++i) {
    const records::Quad& quad = prepared.quads[i];
    if (blits.row_of(quad)) continue;
    const records::Paint& paint = prepared.paints[quad.paint];
    opaque_[i] = keeps_texels_opaque(paint) && has_opaque_texels(quad);
    if (quad.outline != records::kNone)
      content_[quad.outline] = find_content_edges(prepared, quad, kernel);
    if (paint.radial != 0) consider_pool_table(quad, kernel);
  }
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

void FramePlan::consider_pool_table(const records::Quad& quad, const Kernel& kernel) {
  constexpr std::size_t kMostTables = 64;
  const Region shown = intersection(bounds_of(quad), prepared_->region);
  // A table costs as much as that many pixels do without one.
  if (std::int64_t{shown.width} * shown.height < records::kPoolRim ||
      pools_.size() == kMostTables || pool_of(quad))
    return;
  const records::Paint& paint = prepared_->paints[quad.paint];
  PoolTable& table = pools_.emplace_back();
  table.power = paint.power;
  table.radial = paint.radial;
  kernel.tabulate_pool(*prepared_, paint, table);
  table.dark_from = dark_from(table, prepared_->color_space);
}

const PoolTable* FramePlan::pool_of(const records::Quad& quad) const {
  const records::Paint& paint = prepared_->paints[quad.paint];
  if (paint.radial == 0) return nullptr;
  for (const PoolTable& table : pools_) {
    if (table.power == paint.power && table.radial == paint.radial) return &table;
  }
  return nullptr;
}

}  // namespace tileref
