// A Level is saved by editing the map that it was loaded from, or else a blank one, so that all
// that a Level cannot hold stays as it was.
#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/map_readers.h>

#include <algorithm>
#include <glm/common.hpp>

#include "documents/map_document.h"
#include "levels/level_edit.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBlankMap = R"({
 "infinite": false,
 "nextobjectid": 1,
 "orientation": "orthogonal",
 "renderorder": "right-down",
 "type": "map",
 "version": "1.8"
}
)";

// Empty for a name that says nothing of the format.
std::optional<MapFormat> format_of(const fs::path& path) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".tmx" || extension == ".xml") return MapFormat::tmx;
  if (extension == ".tmj" || extension == ".json") return MapFormat::json;
  if (!has_map_extension(path)) return std::nullopt;
  throw Error(fmt::format("cannot write {} files; use .tmj or .tmx", extension));
}

// A level that was put together from loaded layers belongs to the file of the first.
const LevelFile* file_of(const Level& level) {
  if (level.source.file) return level.source.file.get();
  for (const LevelLayer& layer : level.layers) {
    if (layer.source.file) return layer.source.file.get();
  }
  return nullptr;
}

void check_sizes(const Level& level) {
  std::int64_t cells = 0;
  for (const LevelLayer& layer : level.layers) {
    if (layer.grid.bounds().empty())
      throw Error(fmt::format("layer \"{}\" has no cells", layer.name));
    cells += std::ssize(layer.grid.ids());
  }
  if (cells > kMaxGridCells) {
    throw Error(fmt::format("the layers have over {} cells in all", kMaxGridCells));
  }
}

// Of the first tileset, or else the first art.
template <class Layers>
std::optional<glm::ivec2> drawn_tile_size(const Layers& layers) {
  for (const auto& layer : layers) {
    if (layer.tileset) return layer.tileset->tile_size;
  }
  for (const auto& layer : layers) {
    if (layer.art) return layer.art->tile_size;
  }
  return std::nullopt;
}

// How large Tiled shows a cell, in pixels.
glm::ivec2 tile_size_for(const Level& level, const LevelFile& file) {
  constexpr double kSmallestSide = 4, kLargestSide = 4096;
  constexpr int kUsualSide = 32;
  const std::optional<glm::ivec2> drawn = drawn_tile_size(level.layers);
  if (!file.path.empty()) {
    // It follows a change of tiles, unless that would shift objects, images or other tiles.
    const bool is_all_ours = file.layers.size() == file.map.layers.size() &&
                             std::ranges::all_of(file.layers, &LevelFile::Layer::own);
    const bool follows = is_all_ours && drawn && drawn != drawn_tile_size(file.layers);
    return follows ? *drawn : file.map.geometry.cell_size;
  }
  const glm::dvec2 cell = level.layers[0].grid.cell_size();
  const bool is_pixels = cell == glm::clamp(glm::round(cell), kSmallestSide, kLargestSide);
  return drawn.value_or(is_pixels ? glm::ivec2(cell) : glm::ivec2(kUsualSide));
}

// It grows to hold new layers, and also shrinks if a layer was resized.
glm::ivec2 map_size_for(const LevelEdit& edit) {
  glm::ivec2 all(0), grown = edit.file.map.geometry.size;
  bool is_resized = false;
  for (const LayerEdit& layer : edit.layers) {
    const glm::ivec2 size = layer.layer->grid.bounds().max;
    all = glm::max(all, size);
    if (!layer.before) {
      grown = glm::max(grown, size);
    } else {
      is_resized |= size != layer.before->stored->area.max - layer.before->stored->area.min;
    }
  }
  return is_resized ? all : grown;
}

void write_geometry(const LevelEdit& edit) {
  const auto write = [&](const char* name, int value) {
    if (edit.map.number(name) != value) edit.map.set(name, value);
  };
  const glm::ivec2 size = map_size_for(edit);
  write("width", size.x);
  write("height", size.y);
  write("tilewidth", edit.tile_size.x);
  write("tileheight", edit.tile_size.y);
}

// With their flips. Empty for a new layer.
Grid stored_gids(const LayerEdit& layer) {
  if (!layer.before) return {};
  const MapLayer& stored = *layer.before->stored;
  Grid gids(stored.area.width(), stored.area.height());
  for (const MapCells::Run& run : stored.cells.runs) {
    const glm::ivec2 start = glm::ivec2(run.x, run.y) - stored.area.min;
    std::ranges::copy(stored.cells.ids_of(run), gids.row(start.y).begin() + start.x);
  }
  return gids;
}

void write_cells(const LevelEdit& edit, const LayerEdit& layer, const GidPlan& plan,
                 TileId first_id, const CellEncoding& usual) {
  const Grid &grid = layer.layer->grid, stored = stored_gids(layer);
  const TileId stored_first = layer.before && layer.before->own ? layer.before->own->first_id : 1;
  Grid gids(grid.width(), grid.height());
  for (int y = 0; y < grid.height(); ++y) {
    const std::span<TileId> row = gids.row(y);
    for (int x = 0; x < grid.width(); ++x) {
      const TileId id = grid.at(x, y), old = stored.at(x, y), old_gid = old & kMaxTiledId;
      if (id != kAir) row[x] = first_id ? first_id - 1 + id : plan.moved(edit.file.map, id);
      if (id == (old_gid == kAir ? kAir : old_gid - stored_first + 1)) row[x] |= old & kTileFlags;
    }
  }
  if (gids == stored) return;
  layer.element.set_cells(gids, layer.before ? layer.element.cell_encoding() : usual);
}

// Tiled has one for the whole map, and takes it from the last layer.
CellEncoding usual_encoding(MapElement map) {
  CellEncoding encoding;
  for (const LayerPath& path : layers_in(map)) {
    if (path.back().kind() == "layer") encoding = path.back().cell_encoding();
  }
  return encoding;
}

void apply(const Level& level, LevelEdit edit) {
  const CellEncoding usual = usual_encoding(edit.map);
  const auto for_each_layer = [&](const auto& write) {
    for (std::size_t i = 0; i < edit.layers.size(); ++i) {
      with_context(fmt::format("layer \"{}\"", level.layers[i].name), [&] { write(i); });
    }
  };
  arrange_layers(level, edit);
  write_geometry(edit);
  for_each_layer([&](std::size_t i) { write_placement(edit, edit.layers[i]); });
  const GidPlan plan = arrange_tilesets(edit);
  for_each_layer([&](std::size_t i) {
    write_art(edit, edit.layers[i]);
    write_cells(edit, edit.layers[i], plan, plan.first_ids[i], usual);
  });
}

std::string level_text(const Level& level, const fs::path& path) try {
  const std::optional<MapFormat> format = format_of(path);
  const LevelFile blank{.text = kBlankMap}, *loaded = file_of(level);
  const LevelFile& file = loaded ? *loaded : blank;
  if (!loaded && level.layers.empty()) throw Error("the level has no layers");
  check_sizes(level);

  MapDocument document(file.text);
  const MapMove move{file.path.parent_path(), full_path(path).parent_path()};
  // Before converting, as only TMX says which members of a class are files.
  std::error_code missing;
  if (loaded && move.from != move.to && !fs::equivalent(move.from, move.to, missing)) {
    document.mend_paths(move);
  }
  if (format) document.convert_to(*format);
  apply(level, {file, move.to, document.root(), tile_size_for(level, file)});
  return document.text();
} catch (const OrderedJson::exception& error) {
  // The reader checks only the parts of a map that it uses.
  throw Error(fmt::format("the map holds a value that Tiled would not write: {}", error.what()));
}

}  // namespace

void save_level(const fs::path& path, const Level& level) {
  const StandardFloats standard;
  write_file(path, with_context(path.string(), [&] { return level_text(level, path); }));
}

}  // namespace tileref
