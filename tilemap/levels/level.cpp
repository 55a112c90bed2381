// A map's tile layers as grids, and finding one by its name.
#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/tilemap/detail/map_readers.h>
#include <tileref/tilemap/detail/tiled_node.h>

#include <algorithm>
#include <set>
#include <utility>

#include "levels/level_edit.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;

struct Candidate {
  /// As errors list it, and then after the names of its level or its groups.
  std::vector<std::string> names;
  const Map* map = nullptr;
  const MapLayer* layer = nullptr;
};

std::vector<Candidate> tile_layers_of(std::span<const Map> maps) {
  std::vector<Candidate> layers;
  for (const Map& map : maps) {
    for (const MapLayer& layer : map.layers) {
      if (layer.kind != MapLayer::Kind::tiles) continue;
      std::string groups;
      for (const std::string& group : layer.groups) groups += group + '/';
      const std::string level = map.name + '/', path = groups + layer.name;
      layers.push_back({{layer.name, level + layer.name, path, level + path}, &map, &layer});
      if (maps.size() > 1) std::swap(layers.back().names[0], layers.back().names[1]);
    }
  }
  return layers;
}

[[noreturn]] void fail_listing(const std::string& cause, const std::vector<Candidate>& layers) {
  std::vector<std::string> names;
  names.reserve(layers.size());
  for (const Candidate& layer : layers) names.push_back(layer.names[0]);
  throw Error(cause + "; there are " + quoted_list(names));
}

// `wanted` as the layers spell it.
std::string spelling_of(std::string_view wanted, const std::vector<Candidate>& layers) {
  const std::string key = folded(wanted);
  std::set<std::string> loose;
  for (const Candidate& layer : layers) {
    for (const std::string& name : layer.names) {
      if (name == wanted) return name;
      if (folded(name) == key) loose.insert(name);
    }
  }
  if (loose.size() < 2) return loose.empty() ? std::string(wanted) : *loose.begin();
  throw Error(fmt::format("\"{}\" matches {}, which differ only in letter case or Unicode form",
                          wanted, quoted_list({loose.begin(), loose.end()})));
}

// Its index, or none. Of a map's layers that share a name, the lowest is meant. Any layer of a file
// answers to no name.
std::optional<std::size_t> find_layer(std::string_view wanted, const std::vector<Candidate>& layers,
                                      const std::string& verb = "read") {
  const std::string name = spelling_of(wanted, layers);
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const bool is_any = name.empty() && layers[i].map;
    if (!is_any && std::ranges::count(layers[i].names, name) == 0) continue;
    if (!found) found = i;
    if (i != *found && (is_any || layers[i].map != layers[*found].map))
      fail_listing("name the tile layer to " + verb, layers);
  }
  return found;
}

std::size_t existing_layer(std::string_view wanted, const std::vector<Candidate>& layers) {
  if (const auto found = find_layer(wanted, layers)) return *found;
  fail_listing(fmt::format("no tile layer is named \"{}\"", wanted), layers);
}

bool is_text_grid(const fs::path& path, std::string_view layer) {
  if (has_map_extension(path) || layer.empty()) return !has_map_extension(path);
  throw Error(fmt::format("{}: a text grid has no layer \"{}\"", path.string(), layer));
}

std::int64_t count_tiles(const TiledNode& tileset, bool is_in_map = true) try {
  if (is_in_map && tileset.has("source"))
    return count_tiles(TiledFile(tileset.path("source")).root(), false);
  std::int64_t count = tileset.integer("tilecount", 0, INT32_MAX, 0);
  if (const std::optional<MapImage> image = tileset.image(); image && count == 0) {
    count = (image->size.x / tileset.integer("tilewidth", 1, kMaxGridSide)) *
            (image->size.y / tileset.integer("tileheight", 1, kMaxGridSide));
  }
  tileset.each("tile", "tiles", [&](const TiledNode& tile) {
    count = std::max(count, tile.integer("id", 0, kMaxTiledId) + 1);
  });
  return count;
} catch (const Error&) {
  return 0;  // a level can be edited without its art
}

}  // namespace

std::string error_place(const Map& map, const MapLayer& layer) {
  return fmt::format("{}: layer \"{}\"", map.path.string(), layer.name);
}

const Grid& Level::grid(std::string_view name) const {
  const auto exact = std::ranges::find(layers, name, &LevelLayer::name);
  if (exact != layers.end()) return exact->grid;  // as a game may ask for each cell
  std::vector<Candidate> candidates;
  for (const LevelLayer& layer : layers) candidates.push_back({{layer.name}});
  return layers[existing_layer(name, candidates)].grid;
}

Grid& Level::grid(std::string_view name) {
  return const_cast<Grid&>(std::as_const(*this).grid(name));
}

std::optional<LevelTileset> sheet_of(const MapTileset& tileset) {
  if (!tileset.image || tileset.image->size.x <= 0) return std::nullopt;
  return LevelTileset{tileset.image->path, tileset.image->size, tileset.tile_size};
}

bool has_bare_ids(const LevelLayer& layer) {
  if (layer.tileset || !layer.source.file) return !layer.tileset;
  const LevelFile::Layer& loaded = layer.source.file->layers.at(layer.source.layer);
  return loaded.tileset ||
         (loaded.ids.own ? is_blank(*loaded.ids.own->tileset) : !loaded.ids.is_global);
}

Level load_level(const fs::path& path) {
  const StandardFloats standard;
  const auto file = std::make_shared<LevelFile>(LevelFile{fs::absolute(path), read_text(path)});
  const TiledFile parsed(path, file->text);
  measure_tiled_map(parsed.root());
  const Map& map = file->map = TiledReader(/*reads_tilesets=*/false).read_map(parsed.root());
  const auto refuse = [&](const char* cause) { throw Error(path.string() + ": " + cause); };
  if (map.geometry.orientation != MapGeometry::Orientation::orthogonal) {
    refuse("orientation: expected \"orthogonal\", as a grid's cells are rectangles");
  }
  if (map.geometry.infinite) {
    refuse("infinite: a grid has a fixed size; turn off Infinite in Tiled's Map Properties");
  }
  parsed.root().each("tileset", "tilesets", [&](const TiledNode& tileset) {
    file->tile_counts[tileset.integer("firstgid", 1, kMaxTiledId)] = count_tiles(tileset);
  });
  Level level{.source = {file}};
  for (const MapLayer& stored : map.layers) {
    if (stored.kind != MapLayer::Kind::tiles) continue;
    with_context(error_place(map, stored), [&] {
      const IdRange ids = id_range_of(map, stored);
      const auto sheet = ids.own ? sheet_of(*ids.own->tileset) : std::nullopt;
      const auto art = art_of(map, stored);
      level.layers.push_back(
          {stored.name, grid_of(stored, ids), sheet, art, {file, file->layers.size()}});
      file->layers.push_back({&stored, ids, sheet, art});
    });
  }
  return level;
}

Grid load_grid(const fs::path& path, std::string_view layer) {
  if (is_text_grid(path, layer)) return parse_grid(read_text(path), path.string());
  const World world = load_world(path, {.reads_tilesets = false});
  const std::vector<Candidate> layers = tile_layers_of(world.maps);
  const Candidate& found =
      layers[with_context(path.string(), [&] { return existing_layer(layer, layers); })];
  return with_context(error_place(*found.map, *found.layer),
                      [&] { return grid_of(*found.layer, id_range_of(*found.map, *found.layer)); });
}

void save_grid(const fs::path& path, const Grid& grid, std::string_view layer) {
  if (grid.bounds().empty()) throw Error(path.string() + ": the grid to save has no cells");
  if (is_text_grid(path, layer)) return write_file(path, to_csv(grid));
  const std::string name(layer.empty() ? "grid" : layer);
  std::error_code missing;
  if (!fs::is_regular_file(path, missing) || fs::is_empty(path, missing))
    return save_level(path, {{{name, grid}}});
  Level level = load_level(path);
  const Map& map = level.source.file->map;
  with_context(path.string(), [&] {
    const auto found = find_layer(layer, tile_layers_of({&map, 1}), "replace");
    if (!found) level.layers.push_back({name, Grid(0, 0, map.geometry.cell_size)});
    // A grid that was never placed, as one from CSV, lies on the layer it replaces or the lowest.
    const bool is_placed = grid.cell_size() != glm::dvec2(1) || grid.origin() != glm::dvec2(0);
    const Grid& model = is_placed ? grid : level.layers[found.value_or(0)].grid;
    const glm::dvec2 cell_size = model.cell_size(), origin = model.origin();
    (level.layers[found.value_or(level.layers.size() - 1)].grid = grid).place(cell_size, origin);
  });
  save_level(path, level);
}

}  // namespace tileref
