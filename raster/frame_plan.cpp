#include "frame_plan.h"

#include <tileref/reference/detail/shader.h>

namespace tileref {
namespace {

constexpr int kNeverDark = records::kPoolRim + 1;

bool keeps_texels_opaque(const records::Paint& paint) {
  return paint.opacity == records::kUnitGain && paint.key_mode == records::kKeyOff &&
         paint.radial == 0 && !paint.additive && paint.cutoff <= records::kFull;
}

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

void FramePlan::make(const Prepared& prepared, const Blits& blits, const Kernel& kernel,
                     int bin_height_bits) {
  prepared_ = &prepared;
  blits_ = &blits;
  bins_.sort(prepared, prepared.region, BinPixels::kWidthBits, bin_height_bits);
  cell_texels_.assign(prepared.cells.size(), Texels::unknown);
  opaque_.resize(prepared.quads.size());
  dark_from_.clear();
  for (const records::Paint& paint : prepared.paints)
    dark_from_.push_back(paint.radial ? find_dark_from(prepared, paint.fade) : kNeverDark);
  content_.resize(prepared.outlines.size());
  for (std::size_t i = 0; i < prepared.quads.size(); ++i) {
    const records::Quad& quad = prepared.quads[i];
    if (blits.row_of(quad)) continue;
    const records::Paint& paint = prepared.paints[quad.paint];
    opaque_[i] = keeps_texels_opaque(paint) && has_opaque_texels(quad);
    if (quad.outline != records::kNone)
      content_[quad.outline] = find_content_edges(prepared, quad, kernel);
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

}  // namespace tileref
