// A Level as a Tiled JSON map.
#include <fmt/core.h>
#include <tileref/tilemap/level.h>

#include <algorithm>
#include <glm/common.hpp>
#include <nlohmann/json.hpp>

#include "tilemap/files.h"
#include "tilemap/formats/level_properties.h"
#include "tilemap/formats/map_readers.h"
#include "tilemap/formats/tile_data.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// The global ids of one tileset. Tiled refuses ids that have none, so layers without an image
// share a tileset of no tiles.
struct GidRange {
  std::optional<LevelTileset> tileset;
  std::string name;
  std::int64_t first = 0;
  std::int64_t count = 1;
};

glm::ivec2 tiles_in(const LevelTileset& tileset) { return tileset.image_size / tileset.tile_size; }

void check_layer(const LevelLayer& layer) {
  if (layer.grid.bounds().empty())
    throw Error(fmt::format("layer \"{}\" has no cells", layer.name));
  if (!layer.tileset) return;
  const auto& [image, image_size, tile_size] = *layer.tileset;
  if (image.empty() || std::min(tile_size.x, tile_size.y) < 1 || image_size.x < tile_size.x ||
      image_size.y < tile_size.y) {
    throw Error(
        fmt::format("layer \"{}\": a tileset needs an image of at least one tile", layer.name));
  }
}

template <class Ranges>
auto find_range(Ranges& ranges, const LevelLayer& layer) {
  return std::find_if(ranges.begin(), ranges.end(),
                      [&](const GidRange& range) { return range.tileset == layer.tileset; });
}

std::vector<GidRange> assign_gids(const Level& level) {
  std::vector<GidRange> ranges;
  for (const LevelLayer& layer : level.layers) {
    if (find_range(ranges, layer) == ranges.end()) {
      GidRange range{.tileset = layer.tileset, .name = "ids"};
      if (layer.tileset) {
        range.name = layer.tileset->image.stem().string();
        range.count = std::int64_t{tiles_in(*layer.tileset).x} * tiles_in(*layer.tileset).y;
      }
      const auto has_same_name = [&](const GidRange& other) { return other.name == range.name; };
      while (std::any_of(ranges.begin(), ranges.end(), has_same_name)) range.name += '+';
      ranges.push_back(range);
    }
    const std::span<const TileId> ids = layer.grid.ids();
    std::int64_t& count = find_range(ranges, layer)->count;
    count = std::max<std::int64_t>(count, *std::max_element(ids.begin(), ids.end()));
  }
  std::int64_t used = 0;
  for (GidRange& range : ranges) {
    range.first = used + 1;
    used += range.count;
    if (used > kMaxTiledId) {
      throw Error(fmt::format("ids reach {}, but Tiled's end at {}", used, kMaxTiledId));
    }
  }
  return ranges;
}

// How large Tiled shows a cell, in pixels.
glm::ivec2 shown_tile_size(const Level& level) {
  for (const LevelLayer& layer : level.layers) {
    if (layer.tileset) return layer.tileset->tile_size;
  }
  const glm::dvec2 cell = level.layers[0].grid.cell_size();
  const bool is_pixels = cell == glm::clamp(glm::round(cell), 4.0, 4096.0);
  return is_pixels ? glm::ivec2(cell) : glm::ivec2(32);
}

Json tileset_json(const GidRange& range, glm::ivec2 map_tile_size, const fs::path& folder) {
  const glm::ivec2 tile_size = range.tileset ? range.tileset->tile_size : map_tile_size;
  const glm::ivec2 tiles = range.tileset ? tiles_in(*range.tileset) : glm::ivec2(0);
  Json json = {{"firstgid", range.first},
               {"name", range.name},
               {"tilewidth", tile_size.x},
               {"tileheight", tile_size.y},
               {"columns", tiles.x},
               {"tilecount", tiles.x * tiles.y},
               {"margin", 0},
               {"spacing", 0}};
  if (range.tileset) {
    const fs::path image = fs::absolute(range.tileset->image).lexically_normal();
    json["image"] = image.lexically_proximate(folder).generic_string();
    json["imagewidth"] = range.tileset->image_size.x;
    json["imageheight"] = range.tileset->image_size.y;
  }
  return json;
}

Json layer_json(const LevelLayer& layer, std::size_t id, const GidRange& range) {
  const Grid& grid = layer.grid;
  Json properties = Json::array();
  const auto add = [&](const char* name, const auto& value) {
    properties.push_back({{"name", name}, {"type", "string"}, {"value", fmt::format("{}", value)}});
  };
  for (const int axis : {0, 1}) add(kCellSizeProperties[axis], grid.cell_size()[axis]);
  for (const int axis : {0, 1}) add(kOriginProperties[axis], grid.origin()[axis]);
  add(kTilesetProperty, range.name);

  std::vector<std::uint32_t> gids(grid.ids().begin(), grid.ids().end());
  for (std::uint32_t& gid : gids) gid += gid == kAir ? 0 : std::uint32_t(range.first - 1);
  return {{"type", "tilelayer"},
          {"id", id},
          {"name", layer.name},
          {"x", 0},
          {"y", 0},
          {"width", grid.width()},
          {"height", grid.height()},
          {"opacity", 1},
          {"visible", true},
          {"properties", properties},
          {"encoding", "base64"},
          {"compression", "zlib"},
          {"data", encode_tile_data(gids)}};
}

std::string level_text(const Level& level, const fs::path& folder) {
  if (level.layers.empty()) throw Error("the level has no layers");
  CellRect bounds;
  std::int64_t cells = 0;
  for (const LevelLayer& layer : level.layers) {
    check_layer(layer);
    bounds = bounds.joined(layer.grid.bounds());
    cells += std::ssize(layer.grid.ids());
  }
  if (cells > kMaxGridCells) {
    throw Error(fmt::format("the layers have over {} cells in all", kMaxGridCells));
  }
  const std::vector<GidRange> ranges = assign_gids(level);
  const glm::ivec2 tile_size = shown_tile_size(level);
  Json map = {{"type", "map"},
              {"version", "1.8"},
              {"orientation", "orthogonal"},
              {"renderorder", "right-down"},
              {"infinite", false},
              {"width", bounds.width()},
              {"height", bounds.height()},
              {"tilewidth", tile_size.x},
              {"tileheight", tile_size.y},
              {"nextlayerid", level.layers.size() + 1},
              {"nextobjectid", 1}};
  for (const GidRange& range : ranges) {
    map["tilesets"].push_back(tileset_json(range, tile_size, folder));
  }
  for (std::size_t id = 1; const LevelLayer& layer : level.layers) {
    map["layers"].push_back(layer_json(layer, id++, *find_range(ranges, layer)));
  }
  try {
    return map.dump(1) + '\n';
  } catch (const Json::type_error&) {
    throw Error("a layer's name or an image's path is not UTF-8");
  }
}

}  // namespace

void save_level(const fs::path& path, const Level& level) {
  const std::string extension = lowercase(path.extension().string());
  if (has_map_extension(path) && extension != ".json" && extension != ".tmj") {
    throw Error(fmt::format("{}: cannot write {} files; use .tmj", path.string(), extension));
  }
  write_file(path, with_context(path.string(), [&] {
               return level_text(level, fs::absolute(path).lexically_normal().parent_path());
             }));
}

}  // namespace tileref
