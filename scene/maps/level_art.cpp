#include "maps/level_art.h"

#include <fmt/core.h>
#include <tileref/base/detail/file_finder.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/layers.h>
#include <tileref/tilemap/detail/level_properties.h>

#include <algorithm>

namespace tileref {
namespace {

using Kind = LevelArt::Kind;

constexpr MapColor kShadowColor{0, 0, 0.1, 0.25};

// Twelve hues, in an order that keeps neighbouring ids far apart.
constexpr Rgba kIdColors[] = {{94, 140, 214, 255}, {226, 158, 74, 255},  {92, 176, 110, 255},
                              {204, 92, 104, 255}, {150, 116, 204, 255}, {214, 204, 96, 255},
                              {78, 184, 190, 255}, {208, 120, 184, 255}, {146, 104, 76, 255},
                              {164, 200, 96, 255}, {70, 84, 160, 255},   {170, 176, 186, 255}};

class Expander {
 public:
  Expander(const MapLayer& layer, const IdRange& ids) : layer_(layer), ids_(ids) {}

  PlainLayers expand(const Map& map, const std::optional<LevelArt>& art, SheetCache& sheets) && {
    if (!art) {
      add_colors();
    } else if (art->kind == Kind::sprites) {
      add_sprites(*art, sheets);
    } else if (art->kind == Kind::terrain || art->kind == Kind::features) {
      add_terrain(*art);
    } else {
      add_autotiles(*art);
    }
    tileset_->name = art ? art->path.filename().string() : "";
    tileset_->tile_size = art ? art->tile_size : glm::ivec2(1);
    if (art && art->shadow > 0) add_shadow(art->shadow);
    add_foreign_tiles(map);
    return std::move(result_);
  }

 private:
  MapLayer& plain_layer(std::size_t index) {
    while (result_.layers.size() <= index) {
      result_.layers.push_back(
          {.offset = layer_.offset, .color = layer_.color, .blend = layer_.blend});
    }
    return result_.layers[index];
  }

  void add_colors() {
    constexpr int kCount = std::size(kIdColors);
    result_.stands_in = true;
    tileset_->image = {.bytes = encode_png({kIdColors, kCount, 1})};
    std::vector<TileId> ids(grid_.ids().begin(), grid_.ids().end());
    for (TileId& id : ids) id = id == kAir ? kAir : (id - 1) % kCount + 1;
    plain_layer(0).cells.add(layer_.area, std::move(ids));
  }

  void add_autotiles(const LevelArt& art) {
    const Autotile scheme = art.kind == Kind::cardinal16 ? Autotile::cardinal16
                            : art.kind == Kind::blob47   ? Autotile::blob47
                                                         : Autotile::dual16;
    tileset_->image = {.path = art.path};
    if (scheme == Autotile::dual16) plain_layer(0).offset -= glm::dvec2(layer_.cell_size) / 2.0;
    const AutotileLayer tiles(grid_, scheme, art.beyond);
    std::vector<TileId> ids(tiles.frames().begin(), tiles.frames().end());
    for (TileId& id : ids) id = id == kNoFrame ? kAir : id + 1;
    plain_layer(0).cells.add({layer_.area.min, layer_.area.min + tiles.bounds().max},
                             std::move(ids));
  }

  // One of the three lists of a terrain folder, with each of its images as a tile.
  TerrainSet terrain_set(const LevelArt& art) {
    const std::vector<std::string> none, ground{"unused"};
    TerrainSet set(art.kind == Kind::terrain ? art.names : ground,
                   art.kind == Kind::features ? art.names : none,
                   art.kind == Kind::sprites ? art.names : none);
    FileFinder finder(art.path / "");
    for (TileId id = 0; const std::string& file : set.files())
      tileset_->tiles[id++].image = {.path = finder.find(file)};
    return set;
  }

  // The first piece of every cell makes one layer, the second another, and so on.
  void add_terrain(const LevelArt& art) {
    const TerrainSet set = terrain_set(art);
    const bool is_terrain = art.kind == Kind::terrain;
    const Grid air = is_terrain ? Grid() : Grid(grid_.width(), grid_.height());
    const TerrainGrids grids = is_terrain ? TerrainGrids{grid_} : TerrainGrids{air, &grid_};
    for (int y = 0; y < grid_.height(); ++y) {
      std::vector<std::vector<TileId>> rows;
      for (int x = 0; x < grid_.width(); ++x) {
        for (std::size_t i = 0; const TerrainPiece& piece : set.pieces(grids, x, y)) {
          if (rows.size() == i) rows.emplace_back(grid_.width());
          rows[i++][x] = piece.image + 1;
        }
      }
      const glm::ivec2 start = layer_.area.min + glm::ivec2(0, y);
      for (std::size_t i = 0; i < rows.size(); ++i)
        plain_layer(i).cells.add({start, start + glm::ivec2(grid_.width(), 1)}, std::move(rows[i]));
    }
  }

  void add_sprites(const LevelArt& art, SheetCache& sheets) {
    const TerrainSet set = terrain_set(art);
    const Grid air(grid_.width(), grid_.height());
    const glm::dvec2 cell = layer_.cell_size;
    std::map<TileId, glm::dvec2> sizes;  // in cells
    tileset_->object_anchor = {0, 0};
    for (int y = 0; y < grid_.height(); ++y) {
      for (int x = 0; x < grid_.width(); ++x) {
        for (const TerrainPiece& piece : set.pieces({air, nullptr, &grid_}, x, y)) {
          const TileId tile = piece.image;
          glm::dvec2& size = sizes[tile];
          if (size.x == 0) {
            const Sheet sheet = sheets.load(*tileset_->tiles[tile].image);
            size = glm::dvec2(sheet.width(), sheet.height()) / glm::dvec2(art.tile_size);
          }
          const glm::dvec2 corner =
              glm::dvec2(layer_.area.min + glm::ivec2(x, y)) + TerrainArt::sprite_corner(size);
          plain_layer(0).objects.push_back(
              {.tileset = tileset_, .tile = tile, .position = corner * cell, .size = size * cell});
        }
      }
    }
  }

  // The lowest layer again, underneath.
  void add_shadow(double cells) {
    MapLayer shadow = plain_layer(0);
    shadow.offset += cells * glm::dvec2(layer_.cell_size);
    shadow.color *= kShadowColor;
    result_.layers.insert(result_.layers.begin(), std::move(shadow));
  }

  // On top, as objects that hang where their cells would.
  void add_foreign_tiles(const Map& map) {
    std::vector<MapObject>& tiles = plain_layer(result_.layers.size()).objects;
    std::map<const Map::TilesetUse*, std::shared_ptr<MapTileset>> tilesets;
    for (const MapCells::Run& run : layer_.cells.runs) {
      for (int x = run.x; x < run.x + run.count; ++x) {
        const TileId gid = layer_.cells.ids_of(run)[x - run.x], id = gid & kMaxTiledId;
        if (id == kAir || ids_.id_of(id) != kAir) continue;
        const Map::TilesetUse* use = map.tileset_of(id);
        if (!use)
          throw Error(fmt::format("tile id {} at ({}, {}): it is in no tileset", id, x, run.y));
        std::shared_ptr<MapTileset>& tileset = tilesets[use];
        if (!tileset) tileset = std::make_shared<MapTileset>(*use->tileset);
        tileset->object_anchor = {0, 1};
        tiles.push_back({.tileset = tileset,
                         .tile = gid - use->first_id,
                         .position = map.geometry.foot_of({x, run.y}),
                         .size = tileset->fits_cell ? layer_.cell_size : glm::ivec2(0)});
      }
    }
    const glm::dvec2 order(map.geometry.draws_leftward ? -1 : 1,
                           map.geometry.draws_upward ? -1 : 1);
    std::ranges::sort(tiles, {}, [&](const MapObject& tile) {
      return std::pair(order.y * tile.position.y, order.x * tile.position.x);
    });
  }

  const MapLayer& layer_;
  const IdRange& ids_;
  const Grid grid_ = grid_of(layer_, ids_);
  std::shared_ptr<MapTileset> tileset_ =
      std::make_shared<MapTileset>(MapTileset{.fits_cell = true});
  PlainLayers result_{.tileset = tileset_};
};

}  // namespace

std::optional<PlainLayers> plain_layers_of(const Map& map, const MapLayer& layer,
                                           SheetCache& sheets) {
  if (layer.cells.runs.empty()) return std::nullopt;
  return with_context(error_place(map, layer), [&]() -> std::optional<PlainLayers> {
    IdRange ids = id_range_of(map, layer);
    const std::optional<LevelArt> art = art_of(map, layer);
    if (!art && !(ids.own && is_blank(*ids.own->tileset))) return std::nullopt;
    if (art && ids.is_global && !art->names.empty()) ids.end = art->names.size() + 1;
    return Expander(layer, ids).expand(map, art, sheets);
  });
}

}  // namespace tileref
