#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/tilemap/detail/level_file.h>
#include <tileref/tilemap/detail/map_readers.h>
#include <tileref/tilemap/level.h>

#include <utility>

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDefaultLayerName = "grid";

// The layer that load_grid would read, or a new one on top if there is none.
LevelLayer& layer_to_replace(Level& level, std::string_view wanted) {
  std::vector<std::string> names;
  for (LevelLayer& layer : level.layers) {
    const LevelFile& file = *layer.source.file;
    const bool is_ambiguous = wanted.empty() && level.layers.size() > 1;
    if (!is_ambiguous && answers_to(wanted, file.map, *file.layers[layer.source.layer].stored)) {
      return layer;
    }
    names.push_back(layer.name);
  }
  if (wanted.empty() && !names.empty()) {
    throw Error("name the tile layer to replace; there are " + quoted_list(names));
  }
  level.layers.push_back({.name = std::string(wanted.empty() ? kDefaultLayerName : wanted)});
  return level.layers.back();
}

}  // namespace

const Grid& Level::grid(std::string_view name) const {
  std::vector<std::string> names;
  for (const LevelLayer& layer : layers) {
    if (layer.name == name) return layer.grid;
    names.push_back(layer.name);
  }
  throw Error(fmt::format("no tile layer is named \"{}\"; there are {}", name, quoted_list(names)));
}

Grid& Level::grid(std::string_view name) {
  return const_cast<Grid&>(std::as_const(*this).grid(name));
}

void save_grid(const fs::path& path, const Grid& grid, std::string_view layer) {
  if (grid.bounds().empty()) throw Error(path.string() + ": the grid to save has no cells");
  if (!has_map_extension(path)) {
    check_no_layer(path, layer);
    return write_file(path, to_csv(grid));
  }
  std::error_code missing;
  const bool has_map = fs::is_regular_file(path, missing) && !fs::is_empty(path, missing);
  Level level = has_map ? load_level(path) : Level();
  with_context(path.string(), [&] { layer_to_replace(level, layer).grid = grid; });
  save_level(path, level);
}

}  // namespace tileref
