#include "scene/prepare/quad_writer.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "scene/portable_math.h"
#include "scene/prepare/footprint.h"
#include "scene/prepare/paint.h"
#include "scene/prepare/projection.h"
#include "scene/properties.h"
#include "scene/validate.h"

namespace tileref {
namespace {

using records::kNone;
using records::kOne;

constexpr std::size_t kMaxQuads = std::size_t{1} << 25;

// In pixels. A centre exactly on the line between two tiles belongs to the later one, whichever
// way the gradients were rounded.
constexpr glm::dvec2 kTieBreak{0x1p-22, 0x1p-23};

struct AxisScale {
  double length;  // of the quad in high words: above 2^29, up to 2^30
  int tile_shift, stretch_shift;
};

AxisScale scale_for(double tiles) {
  if (tiles == 1) return {0x1p30, 30, 0};
  int exponent = 0;
  double mantissa = std::frexp(tiles, &exponent);
  if (mantissa == 0.5) {
    mantissa = 1;
    --exponent;
  }
  return {mantissa * 0x1p30, 30 - std::max(exponent, 0), std::clamp(-exponent, 0, 31)};
}

records::Axis make_axis(const AxisScale& scale, int tile_origin, bool mirror) {
  return {.last = static_cast<int>(ceil_to_int(scale.length)) - 1,
          .tile_shift = scale.tile_shift,
          .to_unit = static_cast<std::uint32_t>(0x1p61 / scale.length),
          .tile_origin = tile_origin,
          .mirror = mirror};
}

template <class Record>
int append(std::vector<Record>& table, const Record& record) {
  table.push_back(record);
  return static_cast<int>(table.size()) - 1;
}

}  // namespace

// A run of sprites differs only in its Tiling, and needs neither a new Paint nor a full check.
bool QuadWriter::takes_as_current(const Material& material) {
  if (!material_ || !kTileCount.contains(material.tiles_x) ||
      !kTileCount.contains(material.tiles_y) || material.frame_base < 0 ||
      material.frame_base > material_->frames_x * material_->frames_y - material_->variants) {
    return false;
  }
  material_->tiles_x = material.tiles_x;
  material_->tiles_y = material.tiles_y;
  material_->tile_origin = material.tile_origin;
  material_->frame_base = material.frame_base;
  material_->seed = material.seed;
  return *material_ == material;
}

void QuadWriter::use(const Material& material) {
  if (takes_as_current(material)) return;
  validate_ranges(material);
  validate_frames(material);
  material_ = material;
  paint_ = kNone;
  layout_ = SheetLayout(material);
  tile_texels_ = layout_.cell * (1 - 2 * material.inset);
  if (material.transpose) std::swap(tile_texels_.x, tile_texels_.y);
  // A lower mip has the background averaged into the subject, which would survive the key.
  const bool mipmapped = material.key_mode == KeyMode::off && material.mipmap != Mipmap::none;
  const auto shorter_side = static_cast<unsigned>(std::min(layout_.cell.x, layout_.cell.y));
  lowest_mip_ = mipmapped ? static_cast<int>(std::bit_width(shorter_side / 2)) : 0;
}

int QuadWriter::affine_lod(const Mapping& mapping, glm::dvec2 texels) const {
  if (lowest_mip_ == 0) return 0;
  const glm::dvec2 u = glm::dvec2(mapping.u) * texels.x, v = glm::dvec2(mapping.v) * texels.y;
  const glm::dvec2 squared_steps = u * u + v * v;
  const double longest = std::min(std::max(squared_steps.x, squared_steps.y), 0x1p32);
  if (!(longest > 1)) return 0;
  const int lod = std::min(static_cast<int>(round_to_int(portable_log2(longest) / 2 * kOne)),
                           lowest_mip_ * kOne);
  return material_->mipmap == Mipmap::nearest ? (lod + kOne / 2 - 1) & -kOne : lod;
}

void QuadWriter::add(const Mapping& mapping, const Tiling& tiling) {
  const Footprint footprint(mapping, canvas_);
  const Region& bounds = footprint.bounds();
  if (intersection(bounds, prepared_.region).empty()) return;
  if (prepared_.quads.size() == kMaxQuads) throw Error("the frame has over 33 million quads");

  const Material& material = *material_;
  if (paint_ == kNone) paint_ = append(prepared_.paints, make_paint(material, prepared_.color_space));
  const AxisScale u = scale_for(tiling.tiles.x), v = scale_for(tiling.tiles.y);
  records::Quad& quad = prepared_.quads.emplace_back(records::Quad{
      .left = bounds.x,
      .top = bounds.y,
      .right = bounds.x + bounds.width,
      .bottom = bounds.y + bounds.height,
      .u = make_axis(u, tiling.tile_origin.x, material.flip_x),
      .v = make_axis(v, tiling.tile_origin.y, material.flip_y),
      .seed = tiling.seed,
      .paint = paint_,
      .outline = mapping.is_aligned() ? kNone : append(prepared_.outlines, footprint.outline()),
      .projection = kNone,
      .draw = draw_});

  CellRequest request{.frame_base = tiling.frame_base,
                      .stretch_shift = {u.stretch_shift, v.stretch_shift},
                      .transpose = material.transpose};
  const glm::dvec2 texels = tile_texels_ * tiling.tiles;
  if (mapping.is_affine()) {
    quad.u.place = footprint.gradient(mapping.u * u.length, kTieBreak);
    quad.v.place = footprint.gradient(mapping.v * v.length, kTieBreak);
    const int lod = affine_lod(mapping, texels);
    quad.lod = lod % kOne;
    request.first_level = lod / kOne;
    request.level_count = quad.lod == 0 ? 1 : 2;
  } else {
    records::Projection projection = project(mapping, footprint, {u.length, v.length}, texels, quad);
    projection.lod_limit = lowest_mip_ * kOne;
    projection.lod_nearest = material.mipmap == Mipmap::nearest;
    quad.projection = append(prepared_.projections, projection);
    request.level_count = lowest_mip_ + 1;
  }
  quad.cells = cells_.find(material.base_color_texture, layout_, request);
}

}  // namespace tileref
