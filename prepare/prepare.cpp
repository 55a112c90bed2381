#include <tileref/prepare/prepare.h>

#include <tileref/base/detail/assert.h>
#include <tileref/base/detail/portable_math.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/prepare/detail/cells.h>
#include <tileref/prepare/detail/footprint.h>
#include <tileref/prepare/detail/lod.h>
#include <tileref/prepare/detail/paint.h>
#include <tileref/prepare/detail/quads.h>
#include <tileref/scene/detail/validate.h>

#include <algorithm>
#include <cmath>

#include "projection.h"

namespace tileref {
namespace {

using records::kNone;
using records::kOne;

constexpr std::size_t kMaxQuads = std::size_t{1} << 23;

// In pixels. A centre exactly on the line between two tiles belongs to the later one, whichever
// way the gradients were rounded.
constexpr glm::dvec2 kTieBreak{0x1p-22, 0x1p-23};

struct AxisScale {
  double length;  // of the quad in high words: above 2^29, up to 2^30
  int tile_shift, stretch_shift;
};

AxisScale scale_for(double tiles) {
  if (tiles == 1) return {0x1p30, 30, 0};
  TILEREF_ASSERT(tiles > 0 && tiles <= 0x1p30);
  int exponent = 0;
  double mantissa = std::frexp(tiles, &exponent);
  if (mantissa == 0.5) {
    mantissa = 1;
    --exponent;
  }
  return {mantissa * 0x1p30, 30 - std::max(exponent, 0), std::clamp(-exponent, 0, 31)};
}

void set_scale(const AxisScale& scale, records::Axis& axis) {
  axis.last = static_cast<int>(ceil_to_int(scale.length)) - 1;
  axis.tile_shift = scale.tile_shift;
  axis.to_unit = static_cast<std::uint32_t>(0x1p61 / scale.length);
}

void set_bounds(records::Quad& quad, const Region& bounds) {
  quad.left = bounds.x;
  quad.top = bounds.y;
  quad.right = bounds.x + bounds.width;
  quad.bottom = bounds.y + bounds.height;
}

template <class Record>
int append(std::vector<Record>& table, const Record& record) {
  table.push_back(record);
  return static_cast<int>(table.size()) - 1;
}

// Narrows a quad's bounds. Its gradients are moved in whole numbers, so no pixel inside changes.
void crop(records::Quad& quad, const Region& part, Prepared& prepared) {
  const auto move = [&](records::Gradient& g) {
    const auto wide = [](std::uint64_t low, std::uint64_t high) { return high << 32 | low; };
    const std::uint64_t start = wide(g.start_low, g.start_high) +
                                wide(g.per_x_low, g.per_x_high) * (part.x - quad.left) +
                                wide(g.per_y_low, g.per_y_high) * (part.y - quad.top);
    g.start_low = static_cast<std::uint32_t>(start);
    g.start_high = static_cast<std::uint32_t>(start >> 32);
  };
  const auto move_all = [&](auto&... gradients) { (move(gradients), ...); };
  move_all(quad.u.place, quad.v.place);
  if (quad.outline != kNone) {
    records::Outline& o = prepared.outlines[quad.outline];
    move_all(o.u_start, o.u_end, o.v_start, o.v_end);
  }
  if (quad.projection != kNone) {
    records::Projection& p = prepared.projections[quad.projection];
    move_all(p.depth, p.u_per_x, p.v_per_x, p.u_per_y, p.v_per_y);
  }
  set_bounds(quad, part);
}

class RecordWriter final : public QuadSink {
 public:
  RecordWriter(const Scene& scene, Prepared& prepared)
      : scene_(scene), canvas_(scene.canvas()), prepared_(prepared), cells_(prepared) {}

  void use(const Material& material, int draw, Changes changes) override {
    material_ = &material;
    draw_ = draw;
    clip_ = scene_.draws[draw].clip;
    if (changes.tint) paint_ = kNone;
    if (!changes.art) return;
    layout_ = SheetLayout(material);
    mips_ = MipChoice(material);
  }

  void add(const Mapping& mapping, const Tiling& tiling) override {
    const std::size_t index = prepared_.quads.size();
    if (!add_like_last(mapping, tiling)) add_anew(mapping, tiling);
    if (!clip_ || prepared_.quads.size() == index) return;
    records::Quad& quad = prepared_.quads.back();
    crop(quad, intersection(bounds_of(quad), *clip_), prepared_);
  }

 private:
  bool shows(const Region& bounds) const {
    const Region part = intersection(bounds, prepared_.region);
    return !(clip_ ? intersection(part, *clip_) : part).empty();
  }

  int paint() {
    if (paint_ == kNone)
      paint_ = append(prepared_.paints, make_paint(*material_, prepared_.color_space, fades_));
    return paint_;
  }

  // The last quad, if it fills whole pixels inside the canvas. Another of its size and tiles on
  // whole pixels has the same gradients to the bit, as most quads of a tile layer do.
  struct Pattern {
    Mapping mapping;
    glm::dvec2 tiles;
    records::Quad quad;
  };

  std::optional<Region> on_whole_pixels(const Mapping& mapping, int width, int height) const {
    const glm::dvec2 at = mapping.anchor;
    if (!(at.x >= 0 && at.y >= 0 && at.x + width <= canvas_.width &&
          at.y + height <= canvas_.height))
      return std::nullopt;
    const Region box{static_cast<int>(at.x), static_cast<int>(at.y), width, height};
    return box.x == at.x && box.y == at.y ? std::optional(box) : std::nullopt;
  }

  bool add_like_last(const Mapping& mapping, const Tiling& tiling) {
    if (!has_pattern_ || mapping.u != pattern_.mapping.u || mapping.v != pattern_.mapping.v ||
        mapping.w != pattern_.mapping.w || tiling.tiles != pattern_.tiles)
      return false;
    const Region last = bounds_of(pattern_.quad);
    const auto box = on_whole_pixels(mapping, last.width, last.height);
    if (!box) return false;
    if (!shows(*box)) return true;
    const int lod = mips_.lod(mapping, tiling.tiles);
    records::Quad& quad = append_quad(pattern_.quad);
    set_bounds(quad, *box);
    set_material(quad, tiling, lod);
    return true;
  }

  records::Quad& append_quad(const records::Quad& quad) {
    if (prepared_.quads.size() == kMaxQuads)
      throw Error("the frame has over 8 million quads; draw it in regions");
    return prepared_.quads.emplace_back(quad);
  }

  // Sets what does not depend on where the quad is. A quad in perspective gets every level.
  void set_material(records::Quad& quad, const Tiling& tiling, int lod) {
    const Material& material = *material_;
    quad.u.tile_origin = tiling.tile_origin.x;
    quad.v.tile_origin = tiling.tile_origin.y;
    quad.u.mirror = material.flip_x;
    quad.v.mirror = material.flip_y;
    quad.seed = tiling.seed;
    quad.paint = paint();
    quad.lod = lod % kOne;
    quad.draw = draw_;
    const CellRequest request{.frame_base = tiling.frame_base,
                              .first_level = lod / kOne,
                              .level_count = quad.projection != kNone ? mips_.lowest() + 1
                                             : quad.lod == 0          ? 1
                                                                      : 2,
                              .stretch_shift = {scale_for(tiling.tiles.x).stretch_shift,
                                                scale_for(tiling.tiles.y).stretch_shift},
                              .transpose = material.transpose};
    quad.cells = cells_.find(material.base_color_texture, layout_, request);
  }

  void add_anew(const Mapping& mapping, const Tiling& tiling) {
    const Footprint footprint(mapping, canvas_);
    const Region& bounds = footprint.bounds();
    if (!shows(bounds)) return;
    const AxisScale u = scale_for(tiling.tiles.x), v = scale_for(tiling.tiles.y);
    records::Quad& quad = append_quad({});
    set_bounds(quad, bounds);
    set_scale(u, quad.u);
    set_scale(v, quad.v);
    quad.outline = mapping.is_aligned() ? kNone : append(prepared_.outlines, footprint.outline());
    quad.projection = kNone;
    if (mapping.is_affine()) {
      quad.u.place = footprint.gradient(mapping.u * u.length, kTieBreak);
      quad.v.place = footprint.gradient(mapping.v * v.length, kTieBreak);
    } else {
      records::Projection projection =
          project(mapping, footprint, {u.length, v.length}, mips_.texels(tiling.tiles), quad);
      projection.lod_limit = mips_.lowest() * kOne;
      projection.lod_nearest = material_->mipmap == Mipmap::nearest;
      quad.projection = append(prepared_.projections, projection);
    }
    set_material(quad, tiling, mapping.is_affine() ? mips_.lod(mapping, tiling.tiles) : 0);

    has_pattern_ = on_whole_pixels(mapping, bounds.width, bounds.height) == bounds &&
                   mapping.is_aligned() && mapping.u == glm::dvec3(1.0 / bounds.width, 0, 0) &&
                   mapping.v == glm::dvec3(0, 1.0 / bounds.height, 0);
    if (has_pattern_) pattern_ = {mapping, tiling.tiles, quad};
  }

  const Scene& scene_;
  Region canvas_;
  Prepared& prepared_;
  CellTable cells_;
  FadeCache fades_;

  const Material* material_ = nullptr;
  int draw_ = 0;
  std::optional<Region> clip_;
  SheetLayout layout_;
  MipChoice mips_;
  Pattern pattern_{};
  bool has_pattern_ = false;
  int paint_ = kNone;  // until a quad needs it
};

}  // namespace

void Prepared::check_frame(ConstImageView frame) const { validate_frame(frame, region); }

void prepare(const Scene& scene, const Region& region, Prepared& prepared, QuadRelay* relay) {
  const StandardFloats standard;
  const auto clear = [](auto&... tables) { (tables.clear(), ...); };
  clear(prepared.quads, prepared.paints, prepared.cells, prepared.outlines, prepared.projections,
        prepared.levels, prepared.sheets);
  prepared.region = region;
  prepared.color_space = scene.color_space;
  RecordWriter writer(scene, prepared);
  try {
    validate_region(region, scene);
    if (relay) relay->next = &writer;
    for_each_quad(scene, region, relay ? static_cast<QuadSink&>(*relay) : writer);
  } catch (...) {
    prepared.quads.clear();  // the last one may be unfinished
    throw;
  }
  prepared.background = premultiplied_pixel(scene.background, scene.color_space);
}

void prepare(const Scene& scene, const Region& region, Prepared& prepared) {
  prepare(scene, region, prepared, nullptr);
}

Prepared prepare(const Scene& scene, const Region& region) {
  Prepared prepared;
  prepare(scene, region, prepared);
  return prepared;
}

Prepared prepare(const Scene& scene) { return prepare(scene, scene.canvas()); }

}  // namespace tileref
