// Private: the grid and terrain draws of a scene file. Paths are relative to the scene's folder.
#pragma once

#include <tileref/scene/scene.h>

#include <map>

#include "file/fields.h"

namespace tileref {

/// Draws that name the same layer of the same file share its grid.
struct GridFiles {
  std::filesystem::path folder;
  std::map<std::pair<std::filesystem::path, std::string>, std::shared_ptr<const Grid>> loaded;
};

GridLayer read_grid_layer(const JsonField& draw, const Material& material, GridFiles& files);
TerrainMap read_terrain_map(const JsonField& draw, GridFiles& files, SheetCache& sheets);

}  // namespace tileref
