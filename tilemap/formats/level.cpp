#include <fmt/core.h>
#include <tileref/tilemap/level.h>

#include <utility>

#include "tilemap/files.h"
#include "tilemap/formats/map_readers.h"

namespace tileref {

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

void save_grid(const std::filesystem::path& path, const Grid& grid) {
  if (grid.bounds().empty()) throw Error(path.string() + ": the grid to save has no cells");
  if (has_map_extension(path)) {
    Level level;
    level.layers.push_back({.name = "grid", .grid = grid});
    save_level(path, level);
  } else {
    write_file(path, to_csv(grid));
  }
}

}  // namespace tileref
