// Private: the grid and terrain draws of a scene file. Paths are relative to `folder`.
#pragma once

#include <tileref/scene/scene.h>

#include "scene/file/fields.h"

namespace tileref {

GridLayer read_grid_layer(const JsonField& draw, const Material& material,
                          const std::filesystem::path& folder);
TerrainMap read_terrain_map(const JsonField& draw, const std::filesystem::path& folder,
                            SheetCache& sheets);

}  // namespace tileref
