// Reading and writing a layer's custom properties. Saved levels depend on their names.
#include <fmt/format.h>
#include <tileref/base/detail/file_finder.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/map_readers.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "levels/level_edit.h"

namespace tileref {
namespace {

// Tiled's tile size is in whole pixels, one for the map, and its origin is zero. These are written
// as strings, because Tiled rounds floats when it saves.
constexpr std::array kCellSize = {"tileref.cell_width", "tileref.cell_height"};
constexpr std::array kOrigin = {"tileref.origin_x", "tileref.origin_y"};

constexpr std::array kArtSize = {"tileref.art_tile_width", "tileref.art_tile_height"};
constexpr const char *kArtKind = "tileref.art_kind", *kBeyond = "tileref.beyond",
                     *kShadow = "tileref.shadow";
constexpr std::array kKindNames = {"cardinal16", "blob47",   "dual16",
                                   "terrain",    "features", "sprites"};
constexpr std::array kBeyondNames = {"air", "full"};

std::string text_property(const MapLayer& layer, const char* name) {
  const auto property = layer.properties.find(name);
  return property == layer.properties.end() ? "" : property->second;
}

[[noreturn]] void fail_expecting(const MapLayer& layer, const char* name, std::string_view what) {
  throw Error(
      fmt::format("{}: expected {}, not \"{:.60}\"", name, what, text_property(layer, name)));
}

double number_property(const MapLayer& layer, const char* name, double fallback) {
  if (!layer.properties.contains(name)) return fallback;
  const double number = parse_number(text_property(layer, name));
  if (std::isnan(number)) fail_expecting(layer, name, "a number");
  return number;
}

int choice_property(const MapLayer& layer, const char* name, std::span<const char* const> choices) {
  const auto found =
      std::find(choices.begin(), choices.end(), lowercase(text_property(layer, name)));
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  fail_expecting(layer, name, "one of " + quoted_list({choices.begin(), choices.end()}));
}

// What a layer's offset and first cell add to the origin in its properties.
glm::dvec2 origin_shift(const MapLayer& layer, glm::dvec2 cell_size) {
  return layer.offset * (cell_size / glm::dvec2(layer.cell_size)) +
         glm::dvec2(layer.area.min) * cell_size;
}

const Map::TilesetUse* named_tileset(const Map& map, const MapLayer& layer) {
  const auto name = layer.properties.find(kTilesetProperty);
  for (const Map::TilesetUse& use : map.tilesets) {
    if (name != layer.properties.end() && use.tileset->name == name->second) return &use;
  }
  return nullptr;
}

// Tiled leaves the property as it is when the user renames a tileset or moves it to another file.
// Nobody can paint from a blank tileset, so the cells of one outweigh any others.
const Map::TilesetUse* renamed_tileset(const Map& map, const MapLayer& layer) {
  std::map<const Map::TilesetUse*, std::int64_t> cells;
  for (const Map::TilesetUse& use : map.tilesets) cells[&use] = 0;
  for (const TileId gid : layer.cells.ids) ++cells[map.tileset_of(gid & kMaxTiledId)];
  // This also erases null, as `layer` is among them.
  for (const MapLayer& other : map.layers) cells.erase(named_tileset(map, other));
  const auto likeliest = std::ranges::max_element(cells, {}, [](const auto& entry) {
    return std::pair(entry.second > 0 && is_blank(*entry.first->tileset), entry.second);
  });
  return !cells.empty() && (likeliest->second > 0 || cells.size() == 1) ? likeliest->first
                                                                        : nullptr;
}

// Each is checked by reading it back. Those that have their default value are left out.
std::map<std::string, std::string> properties_of(const LevelArt& art) {
  if (art.path.empty()) throw Error("it has no path");
  if (std::size_t(art.kind) >= kKindNames.size() ||
      std::size_t(art.beyond) >= kBeyondNames.size()) {
    throw Error("its kind or its beyond is none of those listed");
  }
  MapLayer layer{.properties = {{kArtProperty, "."}, {kArtKind, kKindNames[int(art.kind)]}}};
  auto& properties = layer.properties;
  if (!art.names.empty())
    properties[kArtNamesProperty] = fmt::to_string(fmt::join(art.names, "\n"));
  if (art.beyond != Beyond::air) properties[kBeyond] = kBeyondNames[int(art.beyond)];
  if (art.shadow != 0) properties[kShadow] = fmt::to_string(art.shadow);
  for (const int axis : {0, 1}) properties[kArtSize[axis]] = fmt::to_string(art.tile_size[axis]);
  const bool lacks_names = art.kind >= LevelArt::Kind::terrain && art.names.empty();
  if (lacks_names || art_of({}, layer).value_or(LevelArt()).names != art.names) {
    fail_expecting(layer, kArtNamesProperty, "a line for each id, with no space at either end");
  }
  return properties;
}

// Whether the property would load as `value` if it were left alone, once `shift` is added.
bool holds(const LayerEdit& layer, const char* name, double value, double fallback,
           double shift = 0) {
  return value ==
         shift + (layer.before ? number_property(*layer.before->stored, name, fallback) : fallback);
}

}  // namespace

bool is_blank(const MapTileset& tileset) {
  // One in a file that was not read has only its name, and so no tile size.
  return tileset.tile_size.x > 0 && !tileset.image && tileset.tiles.empty();
}

IdRange id_range_of(const Map& map, const MapLayer& layer) {
  if (!layer.properties.contains(kTilesetProperty)) return {};
  const Map::TilesetUse* own = named_tileset(map, layer);
  if (!own) own = renamed_tileset(map, layer);
  if (!own) return {.end = 1, .is_global = false};
  return {own->first_id, own == &map.tilesets.back() ? kMaxTiledId + 1 : own[1].first_id, false,
          own};
}

Grid gids_of(const MapLayer& layer) {
  Grid gids(layer.area.width(), layer.area.height());
  for (const MapCells::Run& run : layer.cells.runs) {
    const glm::ivec2 start = glm::ivec2(run.x, run.y) - layer.area.min;
    std::ranges::copy(layer.cells.ids_of(run), gids.row(start.y).begin() + start.x);
  }
  return gids;
}

Grid grid_of(const MapLayer& layer, const IdRange& ids) {
  glm::dvec2 cell_size(0), origin(0);
  for (const int axis : {0, 1}) {
    cell_size[axis] = number_property(layer, kCellSize[axis], layer.cell_size[axis]);
    origin[axis] = number_property(layer, kOrigin[axis], 0);
  }
  Grid grid = gids_of(layer);
  grid.place(cell_size, origin + origin_shift(layer, cell_size));
  for (TileId& id : grid.ids()) id = ids.id_of(id);
  return grid;
}

std::optional<LevelArt> art_of(const Map& map, const MapLayer& layer) {
  const std::string path = text_property(layer, kArtProperty);
  if (path.empty()) return std::nullopt;
  LevelArt art{.kind = LevelArt::Kind(choice_property(layer, kArtKind, kKindNames)),
               .path = FileFinder(map.path).find(path),
               .shadow = number_property(layer, kShadow, 0)};
  if (art.shadow < 0 || art.shadow > 1) fail_expecting(layer, kShadow, "0 to 1");
  if (layer.properties.contains(kBeyond))
    art.beyond = Beyond(choice_property(layer, kBeyond, kBeyondNames));
  for (const int axis : {0, 1}) {
    const double side = number_property(layer, kArtSize[axis], layer.cell_size[axis]);
    if (side < 1 || side > kMaxGridSide || side != std::floor(side))
      fail_expecting(layer, kArtSize[axis], fmt::format("1 to {} whole pixels", kMaxGridSide));
    art.tile_size[axis] = static_cast<int>(side);
  }
  std::istringstream names(text_property(layer, kArtNamesProperty));
  for (std::string name; std::getline(names >> std::ws, name);)
    art.names.push_back(name.substr(0, name.find_last_not_of(" \t\r") + 1));
  return art;
}

// A new layer gets all four, so that it keeps its place if the map's tile size is changed in Tiled.
void write_placement(const LevelEdit& edit, const LayerEdit& layer) {
  const glm::dvec2 size = layer.layer->grid.cell_size(), origin = layer.layer->grid.origin();
  const glm::dvec2 shift =
      origin_shift({.offset = layer.offset, .area = layer.area, .cell_size = edit.tile_size}, size);
  for (const int axis : {0, 1}) {
    if (layer.before && holds(layer, kCellSize[axis], size[axis], edit.tile_size[axis])) continue;
    layer.element.set_property(kCellSize[axis], fmt::to_string(size[axis]));
  }
  for (const int axis : {0, 1}) {
    if (layer.before && holds(layer, kOrigin[axis], origin[axis], 0, shift[axis])) continue;
    layer.element.set_property(kOrigin[axis], fmt::to_string(origin[axis] - shift[axis]));
  }
}

void write_art(const LevelEdit& edit, const LayerEdit& layer) {
  const std::optional<LevelArt>& art = layer.layer->art;
  if (art != (layer.before ? layer.before->art : std::nullopt)) {
    std::map<std::string, std::string> wanted;
    if (art) wanted = with_context("art", [&] { return properties_of(*art); });
    for (const char* name :
         {kArtProperty, kArtKind, kArtNamesProperty, kBeyond, kShadow, kArtSize[0], kArtSize[1]}) {
      if (!wanted.contains(name)) layer.element.remove_property(name);
    }
    if (art) layer.element.set_property(kArtProperty, reference_to(art->path, edit.folder), "file");
    for (const char* name : {kArtKind, kArtNamesProperty, kBeyond, kShadow}) {
      if (wanted.contains(name)) layer.element.set_property(name, wanted[name]);
    }
  }
  for (const int axis : {0, 1}) {
    if (!art || holds(layer, kArtSize[axis], art->tile_size[axis], edit.tile_size[axis])) continue;
    layer.element.set_property(kArtSize[axis], fmt::to_string(art->tile_size[axis]));
  }
}

}  // namespace tileref
