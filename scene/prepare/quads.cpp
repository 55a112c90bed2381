#include "scene/prepare/quads.h"

#include <fmt/core.h>

#include "scene/prepare/emitter.h"
#include "scene/properties.h"
#include "scene/validate.h"

namespace tileref {
namespace {

void validate_region(const Region& region, const Scene& scene) {
  if (region.x < 0 || region.y < 0 || region.empty() || region.width > scene.width - region.x ||
      region.height > scene.height - region.y) {
    throw Error(fmt::format("region {},{},{},{} is not a part of the {}x{} canvas", region.x,
                            region.y, region.width, region.height, scene.width, scene.height));
  }
}

void emit(const Rect& rect, const Material& material, QuadEmitter& out) {
  out.add(map_rect(rect), Tiling(material));
}

void emit(const Plane& plane, const Material& material, QuadEmitter& out) {
  out.add(map_plane(plane, out.scene()), Tiling(material));
}

}  // namespace

void QuadEmitter::use(const Material& material) {
  const bool only_tiling_changed = is_last_but_for_tiling(material);
  if (!only_tiling_changed) {
    validate_ranges(material);
    validate_frames(material);
    last_ = material;
  }
  sink_.use(material, draw_, only_tiling_changed);
}

void QuadEmitter::retexture(const Material& material) {
  last_.reset();
  sink_.retexture(material, draw_);
}

// A run of sprites then needs no full check, and shares its records.
bool QuadEmitter::is_last_but_for_tiling(const Material& material) {
  if (!last_ || !kTileCount.contains(material.tiles_x) || !kTileCount.contains(material.tiles_y) ||
      material.frame_base < 0 ||
      material.frame_base > last_->frames_x * last_->frames_y - last_->variants) {
    return false;
  }
  last_->tiles_x = material.tiles_x;
  last_->tiles_y = material.tiles_y;
  last_->tile_origin = material.tile_origin;
  last_->frame_base = material.frame_base;
  last_->seed = material.seed;
  return *last_ == material;
}

void for_each_quad(const Scene& scene, const Region& region, QuadSink& sink) {
  validate_canvas(scene);
  validate_region(region, scene);
  QuadEmitter out(scene, region, sink);
  for (std::size_t i = 0; i < scene.draws.size(); ++i) {
    try {
      const Draw& draw = scene.draws[i];
      out.begin_draw(static_cast<int>(i));
      out.use(draw.material);
      validate_shape(draw, scene);
      std::visit([&](const auto& shape) { emit(shape, draw.material, out); }, draw.shape);
    } catch (const Error& error) {
      throw Error(fmt::format("draws[{}]: {}", i, error.what()));
    }
  }
}

}  // namespace tileref
