#include <fmt/core.h>
#include <tileref/tilemap/level.h>

#include <utility>

#include "tilemap/files.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

bool is_tiled_json(const std::filesystem::path& path) {
  const std::string extension = lowercase(path.extension().string());
  return extension == ".json" || extension == ".tmj";
}

std::string layer_names(const Level& level) {
  std::string names;
  for (const LevelLayer& layer : level.layers) {
    names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", layer.name);
  }
  return names.empty() ? "none" : names;
}

}  // namespace

const Grid& Level::grid(std::string_view name) const {
  for (const LevelLayer& layer : layers) {
    if (layer.name == name) return layer.grid;
  }
  throw Error(fmt::format("no tile layer is named \"{}\"; there are {}", name, layer_names(*this)));
}

Grid& Level::grid(std::string_view name) {
  return const_cast<Grid&>(std::as_const(*this).grid(name));
}

Grid load_grid(const std::filesystem::path& path, std::string_view layer) {
  if (!is_tiled_json(path)) {
    if (!layer.empty()) {
      throw Error(fmt::format("{}: a text grid has no layer \"{}\"", path.string(), layer));
    }
    return parse_grid(read_file(path), path.string());
  }
  Level level = load_level(path);
  return with_context(path.string(), [&] {
    if (!layer.empty()) return std::move(level.grid(layer));
    if (level.layers.size() == 1) return std::move(level.layers[0].grid);
    throw Error("name the tile layer to read; there are " + layer_names(level));
  });
}

void save_grid(const std::filesystem::path& path, const Grid& grid) {
  if (grid.bounds().empty()) throw Error(path.string() + ": the grid to save has no cells");
  if (is_tiled_json(path)) {
    Level level;
    level.layers.push_back({.name = "grid", .grid = grid});
    save_level(path, level);
  } else {
    write_file(path, to_csv(grid));
  }
}

}  // namespace tileref
