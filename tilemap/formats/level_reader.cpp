// The tile layers of a Tiled JSON map as a Level.
#include <fmt/core.h>
#include <tileref/tilemap/level.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "tilemap/formats/json.h"
#include "tilemap/formats/level_properties.h"
#include "tilemap/formats/tile_data.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;

struct MapTileset {
  std::string name;
  TileId first_gid = 1;
  TileId last_gid = kMaxTiledId;
  std::optional<LevelTileset> sheet;
};

glm::ivec2 read_size(const JsonField& object, const char* width, const char* height) {
  return {object.at(width).integer(1, kMaxGridSide), object.at(height).integer(1, kMaxGridSide)};
}

double number_or_zero(const JsonField& object, const char* name) {
  const auto field = object.find(name);
  return field ? field->number() : 0;
}

std::string string_or_empty(const JsonField& object, const char* name) {
  const auto field = object.find(name);
  return field ? field->string() : "";
}

double number_in(const JsonField& property) {
  const JsonField value = property.at("value");
  if (!value.is_string()) return value.number();
  const std::string& text = value.string();
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) value.fail_expecting("a number");
  return number;
}

std::vector<MapTileset> read_tilesets(const JsonField& map, const fs::path& folder) {
  std::vector<MapTileset> tilesets;
  const auto list = map.find("tilesets");
  for (std::size_t i = 0; list && i < list->size(); ++i) {
    const JsonField field = (*list)[i];
    MapTileset tileset;
    tileset.first_gid =
        field.at("firstgid").integer(i ? tilesets.back().first_gid : 1, kMaxTiledId);
    if (i) tilesets.back().last_gid = tileset.first_gid - 1;
    // Tiled offers a tileset's name as its file's name when the user moves it out of the map.
    const auto source = field.find("source");
    tileset.name =
        source ? fs::path(source->string()).stem().string() : string_or_empty(field, "name");
    if (const auto image = field.find("image"); image && field.find("imagewidth")) {
      tileset.sheet = {(folder / image->string()).lexically_normal(),
                       {field.at("imagewidth").integer(0, kMaxGridSide),
                        field.at("imageheight").integer(0, kMaxGridSide)},
                       read_size(field, "tilewidth", "tileheight")};
    }
    tilesets.push_back(tileset);
  }
  return tilesets;
}

void read_gids(const JsonField& layer, std::span<TileId> gids) {
  const JsonField data = layer.at("data");
  if (data.is_string()) {
    const std::string compression = string_or_empty(layer, "compression");
    with_context(
        data, [&] { decode_tile_data(data.string(), tile_compression_named(compression), gids); });
  } else {
    if (data.size() != gids.size()) {
      data.fail(fmt::format("has {} cells, not {}", data.size(), gids.size()));
    }
    for (std::size_t i = 0; i < gids.size(); ++i) {
      gids[i] = data[i].integer(0, std::numeric_limits<TileId>::max());
    }
  }
  for (TileId& gid : gids) gid &= kMaxTiledId;
}

void count_within(const MapTileset& tileset, Grid& grid, const JsonField& layer) {
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) {
      TileId& id = grid.row(y)[x];
      if (id == kAir) continue;
      if (id < tileset.first_gid || id > tileset.last_gid) {
        layer.fail(fmt::format("the tile at ({}, {}) is not from this layer's tileset, \"{}\"", x,
                               y, tileset.name));
      }
      id -= tileset.first_gid - 1;
    }
  }
}

class LevelReader {
 public:
  LevelReader(const JsonField& map, const fs::path& folder)
      : tile_size_(read_size(map, "tilewidth", "tileheight")),
        tilesets_(read_tilesets(map, folder)) {}

  // `offset` is that of the enclosing groups, in Tiled's pixels.
  void read_layers(const JsonField& parent, glm::dvec2 offset, Level& level) {
    const JsonField layers = parent.at("layers");
    for (std::size_t i = 0; i < layers.size(); ++i) {
      const JsonField layer = layers[i];
      const glm::dvec2 shifted =
          offset + glm::dvec2(number_or_zero(layer, "offsetx"), number_or_zero(layer, "offsety"));
      const std::string type = layer.at("type").string();
      if (type == "group" && layer.find("layers")) read_layers(layer, shifted, level);
      if (type == "tilelayer") level.layers.push_back(read_tile_layer(layer, shifted));
    }
  }

 private:
  const MapTileset& tileset_named(const JsonField& name) const {
    for (const MapTileset& tileset : tilesets_) {
      if (tileset.name == name.string()) return tileset;
    }
    name.fail_expecting("the name of one of the map's tilesets");
  }

  LevelLayer read_tile_layer(const JsonField& field, glm::dvec2 offset) {
    glm::dvec2 cell_size = tile_size_, origin(0);
    const MapTileset* tileset = nullptr;
    const auto properties = field.find("properties");
    for (std::size_t i = 0; properties && properties->is_array() && i < properties->size(); ++i) {
      const JsonField property = (*properties)[i];
      const std::string name = property.at("name").string();
      if (name == kTilesetProperty) tileset = &tileset_named(property.at("value"));
      for (const int axis : {0, 1}) {
        if (name == kCellSizeProperties[axis]) cell_size[axis] = number_in(property);
        if (name == kOriginProperties[axis]) origin[axis] = number_in(property);
      }
    }
    origin += offset * (cell_size / tile_size_);

    const glm::ivec2 size = read_size(field, "width", "height");
    cells_ += std::int64_t{size.x} * size.y;
    if (cells_ > kMaxGridCells) {
      field.fail(fmt::format("the layers pass the limit of {} cells in all", kMaxGridCells));
    }
    LevelLayer layer{string_or_empty(field, "name"),
                     with_context(field, [&] { return Grid(size.x, size.y, cell_size, origin); })};
    read_gids(field, layer.grid.ids());
    if (tileset) {
      count_within(*tileset, layer.grid, field);
      layer.tileset = tileset->sheet;
    }
    return layer;
  }

  glm::dvec2 tile_size_;
  std::vector<MapTileset> tilesets_;
  std::int64_t cells_ = 0;
};

}  // namespace

Level load_level(const fs::path& path) {
  const JsonFile file(path);
  const JsonField& map = file.root();
  if (!map.find("layers")) map.fail("not a Tiled map: it has no \"layers\"");
  if (const auto field = map.find("orientation"); field && field->string() != "orthogonal") {
    field->fail_expecting("\"orthogonal\", as a grid's cells are rectangles");
  }
  if (const auto field = map.find("infinite"); field && field->boolean()) {
    field->fail("a grid has a fixed size; turn off Infinite in Tiled's Map Properties");
  }
  Level level;
  LevelReader(map, path.parent_path()).read_layers(map, {0, 0}, level);
  return level;
}

}  // namespace tileref
