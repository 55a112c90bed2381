#include <tileref/prepare/detail/quads.h>

#include <fmt/core.h>
#include <tileref/base/detail/prefetch.h>
#include <tileref/prepare/detail/blits.h>
#include <tileref/scene/detail/properties.h>
#include <tileref/scene/detail/validate.h>

#include <bit>
#include <cmath>

#include "emitter.h"

namespace tileref {
namespace {

// Decides most rects outside a band or a tile without reading their material. NaN does not miss.
bool misses(const Draw& draw, const Region& region) {
  const auto* rect = std::get_if<Rect>(&draw.shape);
  if (!rect) return false;
  const double width = std::abs(rect->width), height = std::abs(rect->height);
  const auto apart = [&](double start, double side, double reach, int first, int count) {
    const double gap = std::abs(start + side / 2 - (first + count / 2.0)) - count / 2.0;
    return gap > (rect->angle == 0 ? reach : width + height) * 0.500001 + 1 && gap < 1e30;
  };
  return apart(rect->y, rect->height, height, region.y, region.height) ||
         apart(rect->x, rect->width, width, region.x, region.width);
}

// Nonzero if they differ. With a branch for each member, comparing took longer than copying a tile.
template <class Value>
std::uint64_t difference(const Value& a, const Value& b) {
  if constexpr (std::is_same_v<Value, Color>) {
    const auto bits = [](float low, float high) {
      return std::bit_cast<std::uint64_t>(std::array{low, high});
    };
    return (bits(a.r, a.g) ^ bits(b.r, b.g)) | (bits(a.b, a.a) ^ bits(b.b, b.a)) |
           (a.is_srgb ^ b.is_srgb);
  } else if constexpr (std::is_same_v<Value, double>) {
    return std::bit_cast<std::uint64_t>(a) ^ std::bit_cast<std::uint64_t>(b);
  } else {
    return a != b;
  }
}

[[gnu::flatten]] bool same_but_for_tiling(const Material& a, const Material& b) {
  std::uint64_t differences = 0;
  for_each_property(
      a, [&]<class Value>(const char* /*name*/, const Value& value, const auto&... /*rule*/) {
        const std::size_t offset =
            reinterpret_cast<const char*>(&value) - reinterpret_cast<const char*>(&a);
        const auto is = [&](const auto&... members) {
          return ((static_cast<const void*>(&members) == &value) || ...);
        };
        if (!is(a.tiles_x, a.tiles_y, a.tile_origin, a.frame_base, a.seed))
          differences |= difference(
              value, *reinterpret_cast<const Value*>(reinterpret_cast<const char*>(&b) + offset));
      });
  return differences == 0;
}

void emit(const Rect& rect, const Material& material, QuadEmitter& out) {
  out.add(map_rect(rect), Tiling(material));
}

void emit(const Plane& plane, const Material& material, QuadEmitter& out) {
  out.add(map_plane(plane, out.scene()), Tiling(material));
}

// Takes the draws that are the first one but for their place and frame, as a game's tiles are, and
// returns how many it has got past. The first is in use.
std::size_t emit_like_tiles(std::span<const Draw> draws, QuadEmitter& out) {
  const auto tile_of = [](const Draw& draw) {
    const auto* rect = std::get_if<Rect>(&draw.shape);
    return rect && rect->angle == 0 ? rect : nullptr;
  };
  const Rect* first = tile_of(draws[0]);
  BlitWriter* blits = first ? out.blits_of({first->width, first->height}) : nullptr;
  if (!blits) return 0;
  const Region region = out.region();
  // A draw nearer than this is checked, as it is by the other back ends.
  const double above = region.y - first->height - 4, below = region.y + region.height + 4;
  for (const Draw& draw : draws) {
    const Rect* rect = tile_of(draw);
    const Material& m = draw.material;
    if (rect && rect->width == first->width && rect->height == first->height) {
      if ((rect->y < above || rect->y > below) && std::abs(rect->x) + std::abs(rect->y) < 1e29)
        continue;
      if (m.tiles_x == 1 && m.tiles_y == 1 && out.is_last_but_for_tiling(m) &&
          blits->add({rect->x, rect->y}, m.frame_base))
        continue;
    }
    return &draw - draws.data();
  }
  return draws.size();
}

}  // namespace

void check_quad_count(std::size_t count) {
  constexpr std::size_t kMaxQuads = std::size_t{1} << 23;
  if (count > kMaxQuads) throw Error("the frame has over 8 million quads; draw it in regions");
}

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
bool QuadEmitter::is_last_but_for_tiling(const Material& material) const {
  return last_ && same_but_for_tiling(*last_, material) && kTileCount.contains(material.tiles_x) &&
         kTileCount.contains(material.tiles_y) && material.frame_base >= 0 &&
         material.frame_base <= material.frames_x * material.frames_y - material.variants;
}

void for_each_quad(const Scene& scene, const Region& region, QuadSink& sink) {
  validate_region(region, scene);
  QuadEmitter out(scene, region, sink);
  for (std::size_t i = 0; i < scene.draws.size(); ++i) {
    const Draw& draw = scene.draws[i];
    if (i + 2 * kPrefetchAhead < scene.draws.size()) {
      prefetch(scene.draws[i + 2 * kPrefetchAhead].shape);
      if (const Draw& soon = scene.draws[i + kPrefetchAhead]; !misses(soon, region))
        prefetch(soon.material);
    }
    if (misses(draw, region)) continue;
    try {
      out.begin_draw(static_cast<int>(i));
      out.use(draw.material);
      validate_shape(draw, scene);
      if (const std::size_t taken = emit_like_tiles(std::span(scene.draws).subspan(i), out)) {
        i += taken - 1;
      } else {
        std::visit([&](const auto& shape) { emit(shape, draw.material, out); }, draw.shape);
      }
    } catch (const Error& error) {
      throw Error(fmt::format("draws[{}]: {}", i, error.what()));
    }
  }
}

}  // namespace tileref
