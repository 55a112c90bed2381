#include <fmt/core.h>
#include <tileref/scene/prepare.h>

#include <cstdlib>

#include "scene/prepare/paint.h"
#include "scene/prepare/quad_writer.h"
#include "scene/validate.h"

namespace tileref {
namespace {

void validate_region(const Region& region, const Scene& scene) {
  if (region.x < 0 || region.y < 0 || region.width < 1 || region.height < 1 ||
      region.width > scene.width - region.x || region.height > scene.height - region.y) {
    throw Error(fmt::format("region {},{},{},{} is not a part of the {}x{} canvas", region.x,
                            region.y, region.width, region.height, scene.width, scene.height));
  }
}

void write(const Rect& rect, const Material& material, const Scene& /*scene*/, QuadWriter& writer) {
  if (const auto mapping = map_rect(rect)) writer.add(*mapping, Tiling(material));
}

void write(const Plane& plane, const Material& material, const Scene& scene, QuadWriter& writer) {
  if (const auto mapping = map_plane(plane, scene)) writer.add(*mapping, Tiling(material));
}

}  // namespace

void Prepared::check_frame(ConstImageView frame) const {
  if (!frame.pixels || frame.width != region.width || frame.height != region.height ||
      std::abs(frame.stride) < std::ptrdiff_t{4} * frame.width) {
    throw Error(fmt::format("cannot draw {}x{} pixels into a {}frame of {}x{} with a stride of {} bytes",
                            region.width, region.height, frame.pixels ? "" : "null ", frame.width,
                            frame.height, frame.stride));
  }
}

void prepare(const Scene& scene, const Region& region, Prepared& prepared) {
  validate_canvas(scene);
  validate_region(region, scene);
  prepared.region = region;
  prepared.color_space = scene.color_space;
  prepared.background = premultiplied_pixel(scene.background, scene.color_space);
  [](auto&... tables) { (tables.clear(), ...); }(prepared.quads, prepared.paints, prepared.cells,
    prepared.outlines, prepared.projections, prepared.levels, prepared.sheets);

  QuadWriter writer(scene.canvas(), prepared);
  for (std::size_t i = 0; i < scene.draws.size(); ++i) {
    const Draw& draw = scene.draws[i];
    try {
      writer.begin_draw(static_cast<int>(i));
      writer.use(draw.material);
      validate_shape(draw, scene);
      std::visit([&](const auto& shape) { write(shape, draw.material, scene, writer); }, draw.shape);
    } catch (const Error& error) {
      prepared.quads.clear();  // the last one may be unfinished
      throw Error(fmt::format("draws[{}]: {}", i, error.what()));
    }
  }
}

Prepared prepare(const Scene& scene, const Region& region) {
  Prepared prepared;
  prepare(scene, region, prepared);
  return prepared;
}

Prepared prepare(const Scene& scene) { return prepare(scene, scene.canvas()); }

}  // namespace tileref
