#include <tileref/scene/prepare.h>

#include <algorithm>
#include <cmath>

#include "scene/portable_math.h"
#include "scene/prepare/cells.h"
#include "scene/prepare/footprint.h"
#include "scene/prepare/lod.h"
#include "scene/prepare/paint.h"
#include "scene/prepare/projection.h"
#include "scene/prepare/quads.h"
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

class RecordWriter final : public QuadSink {
 public:
  RecordWriter(const Region& canvas, Prepared& prepared)
      : canvas_(canvas), prepared_(prepared), cells_(prepared) {}

  void use(const Material& material, int draw, bool only_tiling_changed) override {
    material_ = &material;
    draw_ = draw;
    if (only_tiling_changed) return;
    paint_ = kNone;
    retexture(material, draw);
  }

  void retexture(const Material& material, int /*draw*/) override {
    material_ = &material;
    layout_ = SheetLayout(material);
    mips_ = MipChoice(material);
  }

  void add(const Mapping& mapping, const Tiling& tiling) override {
    const Footprint footprint(mapping, canvas_);
    const Region& bounds = footprint.bounds();
    if (intersection(bounds, prepared_.region).empty()) return;
    if (prepared_.quads.size() == kMaxQuads) throw Error("the frame has over 33 million quads");

    const Material& material = *material_;
    if (paint_ == kNone)
      paint_ = append(prepared_.paints, make_paint(material, prepared_.color_space));
    const AxisScale u = scale_for(tiling.tiles.x), v = scale_for(tiling.tiles.y);
    records::Quad quad{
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
        .draw = draw_};

    CellRequest request{.frame_base = tiling.frame_base,
                        .stretch_shift = {u.stretch_shift, v.stretch_shift},
                        .transpose = material.transpose};
    if (mapping.is_affine()) {
      quad.u.place = footprint.gradient(mapping.u * u.length, kTieBreak);
      quad.v.place = footprint.gradient(mapping.v * v.length, kTieBreak);
      const int lod = mips_.lod(mapping, tiling.tiles);
      quad.lod = lod % kOne;
      request.first_level = lod / kOne;
      request.level_count = quad.lod == 0 ? 1 : 2;
    } else {
      records::Projection projection =
          project(mapping, footprint, {u.length, v.length}, mips_.texels(tiling.tiles), quad);
      projection.lod_limit = mips_.lowest() * kOne;
      projection.lod_nearest = material.mipmap == Mipmap::nearest;
      quad.projection = append(prepared_.projections, projection);
      request.level_count = mips_.lowest() + 1;
    }
    quad.cells = cells_.find(material.base_color_texture, layout_, request);
    prepared_.quads.push_back(quad);
  }

 private:
  Region canvas_;
  Prepared& prepared_;
  CellTable cells_;

  const Material* material_ = nullptr;
  int draw_ = 0;
  SheetLayout layout_;
  MipChoice mips_;
  int paint_ = kNone;  // until a quad needs it
};

}  // namespace

void Prepared::check_frame(ConstImageView frame) const { validate_frame(frame, region); }

void prepare(const Scene& scene, const Region& region, Prepared& prepared) {
  const auto clear = [](auto&... tables) { (tables.clear(), ...); };
  clear(prepared.quads, prepared.paints, prepared.cells, prepared.outlines, prepared.projections,
        prepared.levels, prepared.sheets);
  prepared.region = region;
  prepared.color_space = scene.color_space;
  RecordWriter writer(scene.canvas(), prepared);
  for_each_quad(scene, region, writer);
  prepared.background = premultiplied_pixel(scene.background, scene.color_space);
}

Prepared prepare(const Scene& scene, const Region& region) {
  Prepared prepared;
  prepare(scene, region, prepared);
  return prepared;
}

Prepared prepare(const Scene& scene) { return prepare(scene, scene.canvas()); }

}  // namespace tileref
