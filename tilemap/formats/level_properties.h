// Private: the custom properties with which a Tiled layer holds what Tiled has no field for.
// Saved levels depend on these names.
#pragma once

#include <array>

namespace tileref {

/// Tiled's tile size is in whole pixels, one for the map, and its origin is zero. These are
/// written as strings, because Tiled rounds floats when it saves.
inline constexpr std::array kCellSizeProperties = {"tileref.cell_width", "tileref.cell_height"};
inline constexpr std::array kOriginProperties = {"tileref.origin_x", "tileref.origin_y"};

/// The name of the tileset that the layer's ids count within. Tiled renumbers global ids on saving.
inline constexpr const char* kTilesetProperty = "tileref.tileset";

}  // namespace tileref
