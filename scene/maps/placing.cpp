#include "maps/placing.h"

#include <fmt/core.h>
#include <tileref/base/detail/portable_math.h>
#include <tileref/scene/detail/properties.h>

#include <utility>

namespace tileref {
namespace {

using Orientation = MapGeometry::Orientation;

// A piece along one axis: at most a part of a copy, and then copies from their start.
struct Stretch {
  double from, to;                // on the map
  double source_from, source_to;  // as shares of the source
  double repeats;
};

std::vector<Stretch> stretches_of(const MapPiece& piece, int axis) {
  constexpr double kNoise = 1e-9;
  const double start = piece.copy.min[axis], length = piece.copy.max[axis] - start;
  const double low = piece.area.min[axis], high = piece.area.max[axis];
  const double first = (low - start) / length, last = (high - start) / length;
  const double next = std::ceil(first - kNoise);
  const double joint = next - first > kNoise ? std::min(start + next * length, high) : low;
  std::vector<Stretch> stretches;
  if (joint > low)
    stretches.push_back({low, joint, first - next + 1, std::min(last - next + 1, 1.0), 1});
  if (const double copies = last - next; copies > kNoise) {
    stretches.push_back({joint, high, 0, std::min(copies, 1.0), copies > 1 + kNoise ? copies : 1});
  }
  for (Stretch& stretch : stretches) {
    if (!(axis == 0 ? piece.flip_x : piece.flip_y)) continue;
    stretch = {stretch.from, stretch.to, 1 - stretch.source_to, 1 - stretch.source_from,
               stretch.repeats};
  }
  return stretches;
}

// Where Tiled starts to look for an isometric layer's cells: the top left of their blocks, less the
// most that the tiles of its tilesets could reach past a cell to the right and down.
glm::dvec2 search_corner(const StampLayer& layer, std::span<const TileId> used) {
  double side = 0;
  glm::dvec2 offset(0);
  for (const TileId id : used) {
    const Art& art = layer.art_of(id);
    const glm::dvec2 size = glm::max(art.size(), glm::dvec2(art.tileset->tile_size));
    if (!art.tileset->fits_cell) side = std::max({side, size.x, size.y});
    offset = glm::max(offset, art.tileset->offset);
  }
  offset.x = std::max(offset.x + side - layer.geometry.cell_size.x, 0.0);
  return layer.geometry.box_of(layer.cells.block_bounds()).min - offset;
}

// Tiled steps from row to row of an isometric layer by half a cell rounded down. So with an odd
// side, each row is off the true lattice by an amount that depends on the row that it starts from.
void round_as_tiled_does(StampLayer& layer, std::span<const TileId> used) {
  const MapGeometry& geometry = layer.geometry;
  const glm::dvec2 size = geometry.cell_size, half = glm::floor(size / 2.0),
                   corner = search_corner(layer, used);
  const glm::dvec2 across = (corner - geometry.project({0, 0})) / size;
  glm::ivec2 cell =
      glm::clamp(glm::floor(glm::dvec2(across.y + across.x, across.y - across.x)), -0x1p29, 0x1p29);
  glm::dvec2 foot = glm::dvec2(cell.x - cell.y, cell.x + cell.y) * size / 2.0 +
                    geometry.project({0, 0}) + glm::dvec2(-half.x, size.y);
  const bool backs_up = foot.y - corner.y > half.y, is_left = corner.x - foot.x < half.x;
  if (backs_up) {
    --cell[is_left ? 0 : 1];
    foot += glm::dvec2(is_left ? -half.x : half.x, -half.y);
  }
  const bool goes_left = backs_up != is_left;
  for (int row = 0; row < 2; ++row) {
    layer.nudges[(cell.x ^ cell.y) & 1] =
        glm::dvec2(std::trunc(foot.x), foot.y) - geometry.foot_of(cell);
    ++cell[goes_left ? 1 : 0];
    foot += glm::dvec2(goes_left ? -half.x : half.x, size.y / 2);
  }
}

// Right angles become flips, so that such an object meets the pixels as a flipped tile does.
Stamp without_right_angles(Stamp stamp) {
  const double quarters = glm::mod(stamp.angle, 360.0) / 90;
  if (quarters != std::floor(quarters)) return stamp;
  stamp.angle = 0;
  for (int i = 0; i < quarters; ++i) {  // a quarter turn is a transpose and then a flip
    stamp.transpose = !stamp.transpose;
    stamp.flip_x = !std::exchange(stamp.flip_y, stamp.flip_x);
    const glm::dvec2 turned(stamp.size.y, stamp.size.x);
    stamp.corner += (stamp.size - turned) / 2.0;
    stamp.size = turned;
  }
  return stamp;
}

class Placer {
 public:
  Placer(const Box& bounds, ArtStore& store, StampLayer& out)
      : bounds_(bounds), store_(store), out_(out) {}

  void add_layer(const MapLayer& layer, const Map& map) {
    out_.name = layer.name;
    out_.color = layer.color;
    out_.blend = layer.blend;
    out_.geometry = map.geometry;
    out_.offset += layer.offset;
    add_pieces(layer.pieces, map);
    if (layer.image) add_image(layer, *layer.image);
    for (const MapObject& object : layer.objects) {
      if (object.tileset) add_tile_object(object);
      add_pieces(object.pieces, map);
    }
  }

  void add_background(const Box& area, const MapColor& color) {
    add_piece({.copy = area, .area = area, .color = color}, {});
  }

 private:
  void add_piece(const MapPiece& piece, const Sheet& sheet) {
    if (is_empty(piece.area) || is_empty(piece.copy)) return;
    const glm::dvec2 sheet_size(sheet.width(), sheet.height());
    const Box source = sheet ? piece.source : Box{{0, 0}, {1, 1}};
    const Box allowed = grown({{0, 0}, sheet_size}, glm::dvec2(1e-6));
    if (is_empty(source) || joined(source, allowed) != allowed) {
      throw Error(fmt::format("the tile at ({}, {}) to ({}, {}) is outside its image of {}x{}",
                              source.min.x, source.min.y, source.max.x, source.max.y, sheet.width(),
                              sheet.height()));
    }
    // On a grid of 1/65536, sums are exact, and a whole texel that came out a hair off is whole.
    const auto texel = [&](double x, double y) {
      const glm::dvec2 at = source.min + glm::dvec2(x, y) * (source.max - source.min);
      return glm::clamp(glm::round(at * 0x1p16) / 0x1p16, glm::dvec2(0), sheet_size);
    };
    for (const Stretch& y : stretches_of(piece, 1)) {
      for (const Stretch& x : stretches_of(piece, 0)) {
        const Box part{texel(x.source_from, y.source_from), texel(x.source_to, y.source_to)};
        if (is_empty(part)) continue;
        if (!kTileCount.contains(std::max(x.repeats, y.repeats))) {
          throw Error(fmt::format("an image repeats over {:.0f} times", kTileCount.high));
        }
        out_.stamps.push_back({.art = &store_.part(sheet, sheet ? part : source),
                               .corner = glm::dvec2(x.from, y.from) + out_.offset,
                               .size = {x.to - x.from, y.to - y.from},
                               .repeats = {x.repeats, y.repeats},
                               .color = out_.color * glm::vec4(piece.color),
                               .blend = out_.blend,
                               .flip_x = piece.flip_x,
                               .flip_y = piece.flip_y,
                               .pixelated = true});
      }
    }
  }

  void add_pieces(const std::vector<MapPiece>& pieces, const Map& map) {
    for (const MapPiece& piece : pieces) {
      add_piece(piece, piece.image < 0 ? Sheet() : store_.whole(map.images[piece.image], {}).sheet);
    }
  }

  void add_image(const MapLayer& layer, const MapImage& image) {
    const Art& art = store_.whole(image, {});
    const Box own{{0, 0}, art.size()}, canvas = moved(bounds_, -out_.offset);
    const glm::bvec2 repeats(layer.repeat_x, layer.repeat_y);
    add_piece(
        {.source = own,
         .copy = own,
         .area = {glm::mix(own.min, canvas.min, repeats), glm::mix(own.max, canvas.max, repeats)}},
        art.sheet);
  }

  void add_tile_object(const MapObject& object) {
    const Art& art = store_.tile(*object.tileset, object.tile & ~kTileFlags, {});
    const Orientation orientation = out_.geometry.orientation;
    const glm::dvec2 size = glm::mix(art.size(), glm::abs(object.size),
                                     glm::bvec2(object.size.x != 0, object.size.y != 0));
    const glm::dvec2 anchor = object.tileset->object_anchor.value_or(
        glm::dvec2(orientation == Orientation::isometric ? 0.5 : 0, 1));
    Stamp stamp = hang_tile(art, object.tile, (glm::dvec2(0, 1) - anchor) * size, size,
                            orientation == Orientation::hexagonal);
    for (const int axis : {0, 1}) {
      if (object.size[axis] >= 0) continue;
      stamp.corner[axis] = -stamp.corner[axis] - stamp.size[axis];
      (axis == 0 ? stamp.flip_x : stamp.flip_y) ^= true;
    }
    if (object.rotation != 0) {
      const glm::dvec2 turn = direction_at(object.rotation),
                       centre = stamp.corner + stamp.size / 2.0;
      stamp.corner = turn * centre.x + glm::dvec2(-turn.y, turn.x) * centre.y - stamp.size / 2.0;
      stamp.angle += object.rotation;
    }
    stamp.corner += out_.geometry.project(object.position) + out_.offset;
    stamp.color = out_.color * glm::vec4(1, 1, 1, object.opacity);
    stamp.blend = out_.blend;
    out_.stamps.push_back(without_right_angles(stamp));
  }

  Box bounds_;
  ArtStore& store_;
  StampLayer& out_;
};

}  // namespace

void place_layer(LayerPlan& plan, const Box& bounds, ArtStore& store, StampLayer& out) {
  const Map& map = *plan.map;
  out.stamps.clear();
  out.offset = map.position;
  Placer placer(bounds, store, out);
  if (plan.layer) {
    with_context(plan.name, [&] { placer.add_layer(*plan.layer, map); });
  } else if (map.background) {
    placer.add_background(map.bounds, *map.background);
  }
  std::vector<Box> boxes;
  boxes.reserve(out.stamps.size());
  for (const Stamp& stamp : out.stamps) boxes.push_back(stamp.box());
  out.index = BoxIndex(boxes);

  if (!plan.layer || plan.used.empty() || out.palette) return;
  out.cells = std::move(plan.layer->cells);
  out.palette = plan.palette;
  for (const TileId id : plan.used) {
    out.reach = joined(out.reach, out.stamp_of(id, {0, 0}).box());
  }
  if (map.geometry.orientation == Orientation::isometric) round_as_tiled_does(out, plan.used);
}

}  // namespace tileref
