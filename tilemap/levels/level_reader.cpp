// A map's tile layers as grids.
#include <fmt/format.h>
#include <tileref/base/detail/file_finder.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/level_file.h>
#include <tileref/tilemap/detail/level_properties.h>
#include <tileref/tilemap/detail/map_readers.h>
#include <tileref/tilemap/level.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include <tileref/tilemap/detail/tiled_node.h>

namespace tileref {
namespace {

namespace fs = std::filesystem;

std::string text_property(const MapLayer& layer, const char* name) {
  const auto property = layer.properties.find(name);
  return property == layer.properties.end() ? "" : property->second;
}

int choice_property(const MapLayer& layer, const char* name,
                    std::span<const std::string_view> choices) {
  const std::string text = text_property(layer, name);
  const auto found = std::ranges::find(choices, lowercase(text));
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  throw Error(fmt::format("{}: expected one of \"{}\", not \"{:.60}\"", name,
                          fmt::join(choices, "\", \""), text));
}

// The tileset that the layer's ids count within, if it names one.
const Map::TilesetUse* own_tileset(const Map& map, const MapLayer& layer) {
  const auto name = layer.properties.find(kTilesetProperty);
  if (name == layer.properties.end()) return nullptr;
  for (const Map::TilesetUse& use : map.tilesets) {
    if (use.tileset->name == name->second) return &use;
  }
  throw Error(fmt::format("{}: expected the name of one of the map's tilesets, not \"{:.60}\"",
                          kTilesetProperty, name->second));
}

Grid placed_grid(const MapLayer& layer) {
  glm::dvec2 cell_size, origin;
  for (const int axis : {0, 1}) {
    cell_size[axis] = number_property(layer, kCellSizeProperties[axis], layer.cell_size[axis]);
    origin[axis] = number_property(layer, kOriginProperties[axis], 0);
  }
  origin += origin_shift(layer, cell_size);
  return {layer.area.width(), layer.area.height(), cell_size, origin};
}

std::optional<LevelArt> art_of(const Map& map, const MapLayer& layer) {
  const std::string path = text_property(layer, kArtProperty);
  if (path.empty()) return std::nullopt;
  LevelArt art{.kind = LevelArt::Kind(choice_property(layer, kArtKindProperty, kArtKindNames)),
               .path = FileFinder(map.path).find(path),
               .shadow = number_property(layer, kShadowProperty, 0)};
  if (!(art.shadow >= 0 && art.shadow <= 1))
    throw Error(fmt::format("{}: expected 0 to 1, not {}", kShadowProperty, art.shadow));
  if (layer.properties.contains(kBeyondProperty))
    art.beyond = Beyond(choice_property(layer, kBeyondProperty, kBeyondNames));
  for (const int axis : {0, 1}) {
    const char* name = kArtTileSizeProperties[axis];
    const double side = number_property(layer, name, layer.cell_size[axis]);
    if (!(side >= 1 && side <= kMaxGridSide && side == std::floor(side)))
      throw Error(fmt::format("{}: expected a whole number of pixels, not {}", name, side));
    art.tile_size[axis] = static_cast<int>(side);
  }
  std::istringstream names(text_property(layer, kArtNamesProperty));
  for (std::string name; std::getline(names >> std::ws, name);)
    art.names.push_back(name.substr(0, name.find_last_not_of(" \t\r") + 1));
  return art;
}

Map read_map(const TiledNode& root) {
  measure_tiled_map(root);
  return TiledReader(/*reads_tilesets=*/false).read_map(root);
}

bool holds_tiles(const MapLayer& layer) { return layer.kind == MapLayer::Kind::tiles; }

}  // namespace

double number_property(const MapLayer& layer, const char* name, double fallback) {
  const auto property = layer.properties.find(name);
  if (property == layer.properties.end()) return fallback;
  const std::string& text = property->second;
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size()) return number;
  throw Error(fmt::format("{}: expected a number, not \"{:.60}\"", name, text));
}

bool answers_to(std::string_view wanted, const Map& map, const MapLayer& layer) {
  std::string groups;
  for (const std::string& group : layer.groups) groups += group + '/';
  return wanted.empty() || wanted == layer.name || wanted == groups + layer.name ||
         wanted == map.name + '/' + layer.name || wanted == map.name + '/' + groups + layer.name;
}

glm::dvec2 origin_shift(const MapLayer& layer, glm::dvec2 cell_size) {
  return layer.offset * (cell_size / glm::dvec2(layer.cell_size)) +
         glm::dvec2(layer.area.min) * cell_size;
}

std::optional<LevelTileset> sheet_of(const MapTileset& tileset) {
  if (!tileset.image || tileset.image->size.x <= 0) return std::nullopt;
  return LevelTileset{tileset.image->path, tileset.image->size, tileset.tile_size};
}

bool is_bare(const MapTileset& tileset) {
  const std::string& name = tileset.name;
  // One in another file has only its name here, and so no tile size.
  return name.substr(0, name.find('+')) == kBareTilesetName && tileset.tile_size.x > 0 &&
         !tileset.image && tileset.tiles.empty();
}

bool has_bare_ids(const LevelLayer& layer) {
  if (layer.tileset) return false;
  if (!layer.source.file) return true;
  const LevelFile::Layer& loaded = layer.source.file->layers.at(layer.source.layer);
  return loaded.tileset || (loaded.own && is_bare(*loaded.own->tileset));
}

LevelLayer to_level_layer(const Map& map, const MapLayer& layer) {
  return with_context(fmt::format("{}: layer \"{}\"", map.path.string(), layer.name), [&] {
    LevelLayer result{.name = layer.name, .grid = placed_grid(layer), .art = art_of(map, layer)};
    const Map::TilesetUse* own = own_tileset(map, layer);
    for (const MapCells::Run& run : layer.cells.runs) {
      const glm::ivec2 start = glm::ivec2(run.x, run.y) - layer.area.min;
      for (int x = start.x; TileId id : layer.cells.ids_of(run)) {
        id &= kMaxTiledId;
        if (own && id != kAir && map.tileset_of(id) != own) {
          throw Error(fmt::format("the tile at ({}, {}) is not from this layer's tileset, \"{}\"",
                                  x, start.y, own->tileset->name));
        }
        result.grid.row(start.y)[x++] = own && id != kAir ? id - own->first_id + 1 : id;
      }
    }
    if (own) result.tileset = sheet_of(*own->tileset);
    return result;
  });
}

Level load_level(const fs::path& path) {
  const StandardFloats standard;
  const auto file = std::make_shared<LevelFile>();
  file->text = read_text(path);
  file->path = fs::absolute(path).lexically_normal();
  const Map& map = file->map = read_map(TiledFile(path, file->text).root());
  const auto refuse = [&](const char* cause) { throw Error(path.string() + ": " + cause); };
  if (map.geometry.orientation != MapGeometry::Orientation::orthogonal) {
    refuse("orientation: expected \"orthogonal\", as a grid's cells are rectangles");
  }
  if (map.geometry.infinite) {
    refuse("infinite: a grid has a fixed size; turn off Infinite in Tiled's Map Properties");
  }
  Level level{.source = {file}};
  for (const MapLayer& stored : map.layers) {
    if (!holds_tiles(stored)) continue;
    LevelLayer& layer = level.layers.emplace_back(to_level_layer(map, stored));
    layer.source = {file, file->layers.size()};
    file->layers.push_back({&stored, own_tileset(map, stored), layer.tileset, layer.art});
  }
  return level;
}

void check_no_layer(const fs::path& text_grid, std::string_view layer) {
  if (layer.empty()) return;
  throw Error(fmt::format("{}: a text grid has no layer \"{}\"", text_grid.string(), layer));
}

Grid load_grid(const fs::path& path, std::string_view layer) {
  if (!has_map_extension(path)) {
    check_no_layer(path, layer);
    return parse_grid(read_text(path), path.string());
  }
  const World world = load_world(path, {.reads_tilesets = false});
  std::vector<std::string> names;
  std::vector<std::pair<const Map*, const MapLayer*>> found;
  for (const Map& map : world.maps) {
    for (const MapLayer& candidate : map.layers) {
      if (!holds_tiles(candidate)) continue;
      names.push_back((world.maps.size() > 1 ? map.name + '/' : "") + candidate.name);
      if (answers_to(layer, map, candidate)) found.emplace_back(&map, &candidate);
    }
  }
  // Of a map's layers that share a name, the lowest is meant.
  if (found.size() == 1 ||
      (!found.empty() && !layer.empty() && found.front().first == found.back().first)) {
    return to_level_layer(*found[0].first, *found[0].second).grid;
  }
  throw Error(fmt::format("{}: {}; there are {}", path.string(),
                          found.empty() && !layer.empty()
                              ? fmt::format("no tile layer is named \"{}\"", layer)
                              : "name the tile layer to read",
                          quoted_list(names)));
}

}  // namespace tileref
