#include "maps/level_art.h"

#include <fmt/core.h>
#include <tileref/base/detail/file_finder.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/layers.h>
#include <tileref/tilemap/detail/level_file.h>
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

bool has_empty_tileset(const Map& map, const MapLayer& layer) {
  const auto name = layer.properties.find(kTilesetProperty);
  return name != layer.properties.end() &&
         std::ranges::any_of(map.tilesets, [&](const Map::TilesetUse& use) {
           return use.tileset->name == name->second && is_bare(*use.tileset);
         });
}

class Expander {
 public:
  Expander(const MapLayer& layer, const LevelLayer& level) : layer_(layer), grid_(level.grid) {
    result_.tileset = tileset_;
  }

  PlainLayers expand(const std::optional<LevelArt>& art, SheetCache& sheets) && {
    if (!art) {
      add_colors();
      return std::move(result_);
    }
    tileset_->name = art->path.filename().string();
    tileset_->tile_size = art->tile_size;
    if (art->kind == Kind::sprites) {
      add_sprites(*art, sheets);
    } else if (art->kind == Kind::terrain || art->kind == Kind::features) {
      add_terrain(*art);
    } else {
      add_autotiles(*art);
    }
    if (art->shadow > 0) add_shadow(art->shadow);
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

  void add_row(std::size_t index, int y, std::vector<TileId> ids) {
    const glm::ivec2 start = layer_.area.min + glm::ivec2(0, y);
    const CellRect row{start, start + glm::ivec2(ids.size(), 1)};
    plain_layer(index).cells.add(row, std::move(ids));
  }

  void add_colors() {
    constexpr int kCount = std::size(kIdColors);
    result_.stands_in = true;
    tileset_->image = {.bytes = encode_png({kIdColors, kCount, 1})};
    tileset_->tile_size = {1, 1};
    for (int y = 0; y < grid_.height(); ++y) {
      std::vector<TileId> ids(grid_.row(y).begin(), grid_.row(y).end());
      for (TileId& id : ids) id = id == kAir ? kAir : (id - 1) % kCount + 1;
      add_row(0, y, std::move(ids));
    }
  }

  void add_autotiles(const LevelArt& art) {
    const Autotile scheme = art.kind == Kind::cardinal16 ? Autotile::cardinal16
                            : art.kind == Kind::blob47   ? Autotile::blob47
                                                         : Autotile::dual16;
    tileset_->image = {.path = art.path};
    if (scheme == Autotile::dual16) plain_layer(0).offset -= glm::dvec2(layer_.cell_size) / 2.0;
    const AutotileLayer tiles(grid_, scheme, art.beyond);
    for (int y = 0; y < tiles.bounds().height(); ++y) {
      std::vector<TileId> ids(tiles.bounds().width());
      for (int x = 0; x < std::ssize(ids); ++x)
        ids[x] = tiles.at(x, y) == kNoFrame ? kAir : tiles.at(x, y) + 1;
      add_row(0, y, std::move(ids));
    }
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
      for (std::size_t i = 0; i < rows.size(); ++i) add_row(i, y, std::move(rows[i]));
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

  const MapLayer& layer_;
  const Grid& grid_;
  std::shared_ptr<MapTileset> tileset_ =
      std::make_shared<MapTileset>(MapTileset{.fits_cell = true});
  PlainLayers result_;
};

}  // namespace

std::optional<PlainLayers> plain_layers_of(const Map& map, const MapLayer& layer,
                                           SheetCache& sheets) {
  if (layer.cells.runs.empty()) return std::nullopt;
  if (!layer.properties.contains(kArtProperty) && !has_empty_tileset(map, layer))
    return std::nullopt;
  const LevelLayer level = to_level_layer(map, layer);
  return with_context(fmt::format("{}: layer \"{}\"", map.path.string(), layer.name),
                      [&] { return Expander(layer, level).expand(level.art, sheets); });
}

}  // namespace tileref
