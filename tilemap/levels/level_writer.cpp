// A Level is saved by editing the map that it was loaded from, or else a blank one, so that all
// that a Level cannot hold stays as it was.
#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/base/detail/text.h>

#include <algorithm>
#include <glm/common.hpp>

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

// None for a name that says nothing of the format, but ends as the loaded map's does.
std::optional<MapFormat> format_of(const fs::path& path, const LevelFile* loaded) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".tmx" || extension == ".xml") return MapFormat::tmx;
  if (extension == ".tmj" || extension == ".json") return MapFormat::json;
  if (loaded && loaded->path.extension() == path.extension()) return std::nullopt;
  throw Error("a level's name must end in .tmj, .json, .tmx or .xml; save_grid writes CSV");
}

// Checks the layers, and returns the file that they are all from, if any.
const LevelFile* check_layers(const Level& level) {
  const LevelFile* file = level.source.file.get();
  std::int64_t cells = 0;
  for (const LevelLayer& layer : level.layers) {
    if (layer.grid.bounds().empty())
      throw Error(fmt::format("layer \"{}\" has no cells", layer.name));
    cells += std::ssize(layer.grid.ids());
    const LevelFile* source = layer.source.file.get();
    if (!file) file = source;
    if (!source || source == file || (source->path == file->path && source->text == file->text))
      continue;
    throw Error(fmt::format(
        "layer \"{}\" is from another map ({}), and would lose its tilesets, flips and settings; "
        "reset its source to save only its grid, tileset and art",
        layer.name, source->map.path.string()));
  }
  if (cells > kMaxGridCells) {
    throw Error(fmt::format("the layers have over {} cells in all", kMaxGridCells));
  }
  if (!file && level.layers.empty()) throw Error("the level has no layers");
  return file;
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
    const bool is_all_ours =
        file.layers.size() == file.map.layers.size() &&
        std::ranges::all_of(file.layers, [](const auto& layer) { return layer.ids.own; });
    const bool follows = is_all_ours && drawn && drawn != drawn_tile_size(file.layers);
    return follows ? *drawn : file.map.geometry.cell_size;
  }
  const glm::dvec2 cell = level.layers[0].grid.cell_size();
  const bool is_pixels = cell == glm::clamp(glm::round(cell), kSmallestSide, kLargestSide);
  return drawn.value_or(is_pixels ? glm::ivec2(cell) : glm::ivec2(kUsualSide));
}

// The map grows to hold new layers, and also shrinks if a layer was resized.
void write_geometry(const LevelEdit& edit) {
  glm::ivec2 all(0), grown = edit.file.map.geometry.size;
  bool is_resized = false;
  for (const LayerEdit& layer : edit.layers) {
    all = glm::max(all, layer.gids.bounds().max);
    if (!layer.before) grown = glm::max(grown, layer.gids.bounds().max);
    is_resized |= layer.before && layer.gids.bounds() != layer.old_gids.bounds();
  }
  const auto write = [&](const char* name, int value) {
    if (edit.map.number(name) != value) edit.map.set(name, value);
  };
  write("width", is_resized ? all.x : grown.x);
  write("height", is_resized ? all.y : grown.y);
  write("tilewidth", edit.tile_size.x);
  write("tileheight", edit.tile_size.y);
}

void apply(const Level& level, LevelEdit edit) {
  // Tiled has one encoding for the whole map, and takes it from the last layer.
  const std::vector<LayerPath> stored = layers_in({edit.map}, "layer");
  const CellEncoding usual = stored.empty() ? CellEncoding() : stored.back().back().cell_encoding();
  arrange_layers(level, edit);
  for (const LayerEdit& layer : edit.layers) write_placement(edit, layer);
  arrange_tilesets(edit);
  write_geometry(edit);
  for (const LayerEdit& layer : edit.layers) {
    with_context(fmt::format("layer \"{}\"", layer.layer->name), [&] { write_art(edit, layer); });
    if (layer.gids == layer.old_gids) continue;
    layer.element.set_cells(layer.gids, layer.area.min,
                            layer.before ? layer.element.cell_encoding() : usual);
  }
}

// Only the reader knows chunks, so a map cannot be converted until they are joined.
void join_chunks(const LevelFile& file, MapElement map) {
  for (std::size_t i = 0; const LayerPath& path : layers_in({map}, "layer")) {
    const MapLayer& stored = *file.layers[i++].stored;
    if (!path.back().has_chunks()) continue;
    path.back().set_cells(gids_of(stored), stored.area.min, path.back().cell_encoding());
  }
}

std::string level_text(const Level& level, const fs::path& path) try {
  const LevelFile blank{.text = kBlankMap}, *loaded = check_layers(level);
  const LevelFile& file = loaded ? *loaded : blank;
  const std::optional<MapFormat> format = format_of(path, loaded);
  const fs::path from = file.path.parent_path(), folder = fs::absolute(path).parent_path();

  MapDocument document(file.text);
  // Before converting, as only TMX says which members of a class are files.
  if (loaded && from != folder) document.mend_paths(from, folder);
  if (format && format != document.format()) {
    join_chunks(file, document.root());
    document.convert();
  }
  apply(level, {file, folder, document.root(), tile_size_for(level, file)});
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
