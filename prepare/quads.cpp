#include <tileref/prepare/detail/quads.h>

#include <fmt/core.h>
#include <tileref/base/detail/prefetch.h>
#include <tileref/scene/detail/engines.h>
#include <tileref/scene/detail/properties.h>
#include <tileref/scene/detail/validate.h>

#include <cmath>
#include <glm/common.hpp>

#include "emitter.h"

namespace tileref {
namespace {

// Decides most rects outside a band or a tile without reading their material. NaN does not miss.
[[gnu::always_inline]] inline bool misses(const Draw& draw, const Region& region) {
  const auto* rect = std::get_if<Rect>(&draw.shape);
  if (!rect || draw.transform) return false;
  const double width = std::abs(rect->width), height = std::abs(rect->height);
  const auto apart = [&](double start, double side, double reach, int first, int count) {
    const double gap = std::abs(start + side / 2 - (first + count / 2.0)) - count / 2.0;
    return gap > (rect->angle == 0 ? reach : width + height) * 0.500001 + 1 && gap < 1e30;
  };
  return apart(rect->y, rect->height, height, region.y, region.height) ||
         apart(rect->x, rect->width, width, region.x, region.width);
}

[[gnu::flatten]] bool are_equal(const Material& a, const Material& b) { return a == b; }

void emit(const Rect& rect, const Material& material, QuadEmitter& out) {
  out.add(map_rect(rect), Tiling(material));
}

void emit(const Plane& plane, const Material& material, QuadEmitter& out) {
  out.add(map_plane(plane, out.scene()), Tiling(material));
}

}  // namespace

Region QuadEmitter::region() const {
  const Region shown = intersection(region_, draw().clip.value_or(region_));
  if (shown.empty()) return {};
  if (!draw().transform) return shown;
  constexpr double kFar = kMaxCanvasSide - 1;  // so that the sides fit an int
  glm::dvec2 low(kFar), high(-kFar);
  for (const int x : {shown.x, shown.x + shown.width}) {
    for (const int y : {shown.y, shown.y + shown.height}) {
      const glm::dvec2 corner = untransformed({x, y}, *draw().transform);
      if (!std::isfinite(corner.x + corner.y)) return {};
      low = glm::min(low, corner);
      high = glm::max(high, corner);
    }
  }
  const glm::ivec2 first = glm::floor(glm::clamp(low, -kFar, kFar)),
                   end = glm::ceil(glm::clamp(high, -kFar, kFar));
  return {first.x, first.y, end.x - first.x, end.y - first.y};
}

const Material& QuadEmitter::adapted(const Material& material) {
  if (scene_.engine == Engine::none) return material;
  adapted_ = material;
  adapt_to_engine(scene_.engine, adapted_);
  return adapted_;
}

void QuadEmitter::use(const Material& material) {
  const bool only_tiling_changed = take_tiling_of(material) && are_equal(*last_, material);
  if (!only_tiling_changed) {
    validate_ranges(material);
    validate_frames(material);
    last_ = material;
  }
  sink_.use(adapted(material), draw_, only_tiling_changed);
}

void QuadEmitter::retexture(const Material& material) {
  last_.reset();
  sink_.retexture(adapted(material), draw_);
}

bool QuadEmitter::take_tiling_of(const Material& material) {
  if (!last_) return false;
  last_->tiles_x = material.tiles_x;
  last_->tiles_y = material.tiles_y;
  last_->tile_origin = material.tile_origin;
  last_->frame_base = material.frame_base;
  last_->seed = material.seed;
  return kTileCount.contains(material.tiles_x) && kTileCount.contains(material.tiles_y) &&
         material.frame_base >= 0 &&
         material.frame_base <= last_->frames_x * last_->frames_y - last_->variants;
}

void for_each_quad(const Scene& scene, const Region& region, QuadSink& sink) {
  validate_canvas(scene);
  QuadEmitter out(scene, region, sink);
  for (std::size_t i = 0; i < scene.draws.size(); ++i) {
    const Draw& draw = scene.draws[i];
    if (i + 2 * kPrefetchAhead < scene.draws.size()) {
      prefetch(scene.draws[i + 2 * kPrefetchAhead].shape);
      prefetch(scene.draws[i + 2 * kPrefetchAhead].clip);
      if (const Draw& soon = scene.draws[i + kPrefetchAhead]; !misses(soon, region))
        prefetch(soon.material);
    }
    if (misses(draw, region)) continue;
    try {
      out.begin_draw(static_cast<int>(i));
      out.use(draw.material);
      validate_shape(draw, scene);
      if (draw.ignore && !sink.takes_ignored_draws()) continue;
      std::visit([&](const auto& shape) { emit(shape, draw.material, out); }, draw.shape);
    } catch (const Error& error) {
      throw Error(fmt::format("draws[{}]: {}", i, error.what()));
    }
  }
}

}  // namespace tileref
