// The editor's art, seen from above and a little to the south. Tiles are kTile texels a side.
#pragma once

#include <string_view>

#include "editor/palette.h"
#include "paint/canvas.h"

namespace editor {

// tiles.cpp. `overlay` and `shape` are the ends of TerrainSet's file names, such as "outer_tl".
paint::Canvas ground(Terrain terrain);
paint::Canvas border(Terrain terrain, Terrain lower, std::string_view overlay);
paint::Canvas road(Road kind, std::string_view shape);
paint::Canvas wall(int blob_mask);

// props.cpp
paint::Canvas prop(Prop kind);
paint::Canvas walker();

}  // namespace editor
