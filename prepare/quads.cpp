#include <tileref/prepare/detail/quads.h>

#include <fmt/core.h>
#include <tileref/base/detail/prefetch.h>
#include <tileref/scene/detail/engines.h>
#include <tileref/scene/detail/properties.h>
#include <tileref/scene/detail/sprite_runs.h>
#include <tileref/scene/detail/validate.h>

#include <cmath>
#include <glm/common.hpp>
#include <span>

#include "emitter.h"

namespace tileref {
namespace {

// Decides most rects outside a band or a tile without reading their material. NaN does not miss.
[[gnu::always_inline]] inline bool misses(const Rect& rect, const Region& region) {
  const double width = std::abs(rect.width), height = std::abs(rect.height);
  const auto apart = [&](double start, double side, double reach, int first, int count) {
    const double gap = std::abs(start + side / 2 - (first + count / 2.0)) - count / 2.0;
    return (gap > (rect.angle == 0 ? reach : width + height) * 0.500001 + 1) & (gap < 1e30);
  };
  return apart(rect.y, rect.height, height, region.y, region.height) |
         apart(rect.x, rect.width, width, region.x, region.width);
}

[[gnu::always_inline]] inline bool misses(const Draw& draw, const Region& region) {
  const auto* rect = std::get_if<Rect>(&draw.shape);
  return rect && !draw.transform && misses(*rect, region);
}

// Of the properties that a sprite has. The rest of the material is known to be valid.
void validate_changes(const Material& m, Changes changes) {
  if (changes.tint) validate_tint(m.base_color);
  const bool has_frames = m.frame_base >= 0 && m.frame_base <= m.frames_x * m.frames_y - m.variants;
  if (!has_frames) validate_ranges(m);
  if (!has_frames || changes.art) validate_frames(m);
}

// `next` is a SpriteInstance or a Material.
template <class Look>
Changes look_changes(const Look& next, const Material& last) {
  return {
      .tint = next.base_color != last.base_color,
      .art = next.flip_x != last.flip_x || next.flip_y != last.flip_y || next.source != last.source,
      .other = false};
}

[[gnu::flatten]] bool are_equal(const Material& a, const Material& b) { return a == b; }

void emit(const Rect& rect, const Material& material, QuadEmitter& out) {
  out.add(map_rect(rect), Tiling(material));
}

// Whether a sprite is in view cannot be predicted, so a batch of them is sifted with no branch.
void emit(const Sprites& sprites, const Material& material, QuadEmitter& out) {
  constexpr std::size_t kBatch = 64;
  const Region region = out.region();
  Material look = material;
  for (std::size_t first = 0; first < sprites.size(); first += kBatch) {
    std::array<const SpriteInstance*, kBatch> shown;
    std::size_t count = 0;
    for (const SpriteInstance& sprite :
         std::span(sprites).subspan(first, std::min(kBatch, sprites.size() - first))) {
      shown[count] = &sprite;
      count += !misses(sprite.rect, region);
    }
    for (const SpriteInstance* sprite : std::span(shown).first(count)) {
      const Changes changes = look_changes(*sprite, look);
      copy_look(*sprite, look);
      try {
        validate_changes(look, changes);
        validate_rect(sprite->rect);
      } catch (const Error& error) {
        throw Error(fmt::format("sprites[{}]: {}", sprite - sprites.data(), error.what()));
      }
      if (changes.any()) out.use(look, changes);
      out.add(map_rect(sprite->rect), Tiling(look));
    }
  }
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

void QuadEmitter::pass_on(const Material& material, Changes changes) {
  if (scene_.engine == Engine::none) return sink_.use(material, draw_, changes);
  if (changes.other || material.base_color_texture != adapted_.base_color_texture) {
    adapted_ = material;
  } else {
    copy_look(material, adapted_);
    adapted_.transpose = material.transpose;
  }
  adapt_to_engine(scene_.engine, adapted_);
  sink_.use(adapted_, draw_, changes);
}

void QuadEmitter::use(const Material& material) {
  const Changes changes = changes_to(material);
  if (changes.other) {
    validate_ranges(material);
    validate_frames(material);
    last_ = material;
  } else {
    validate_changes(material, changes);
  }
  pass_on(material, changes);
}

void QuadEmitter::use(const Material& material, Changes changes) {
  last_.reset();
  pass_on(material, changes);
}

Changes QuadEmitter::changes_to(const Material& m) {
  if (!last_ || !kTileCount.contains(m.tiles_x) || !kTileCount.contains(m.tiles_y)) return {};
  const Changes changes = look_changes(m, *last_);
  copy_look(m, *last_);
  last_->tiles_x = m.tiles_x;
  last_->tiles_y = m.tiles_y;
  last_->tile_origin = m.tile_origin;
  last_->seed = m.seed;
  return are_equal(*last_, m) ? changes : Changes();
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
