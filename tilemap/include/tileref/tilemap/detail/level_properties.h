// Private: the custom properties with which a Tiled layer holds what Tiled has no field for.
// Saved levels depend on these names.
#pragma once

#include <tileref/tilemap/level.h>
#include <tileref/tilemap/map.h>

#include <array>
#include <string_view>

namespace tileref {

/// Tiled's tile size is in whole pixels, one for the map, and its origin is zero. These are
/// written as strings, because Tiled rounds floats when it saves.
inline constexpr std::array kCellSizeProperties = {"tileref.cell_width", "tileref.cell_height"};
inline constexpr std::array kOriginProperties = {"tileref.origin_x", "tileref.origin_y"};

/// The name of the tileset that the layer's ids count within. Tiled renumbers global ids on saving.
inline constexpr const char* kTilesetProperty = "tileref.tileset";

/// A LevelArt. Its path is a property of the type "file", and its names are one to a line.
inline constexpr const char *kArtProperty = "tileref.art", *kArtKindProperty = "tileref.art_kind",
                            *kArtNamesProperty = "tileref.art_names",
                            *kBeyondProperty = "tileref.beyond",
                            *kShadowProperty = "tileref.shadow";
inline constexpr std::array kArtTileSizeProperties = {"tileref.art_tile_width",
                                                      "tileref.art_tile_height"};
inline constexpr std::array<std::string_view, 6> kArtKindNames = {
    "cardinal16", "blob47", "dual16", "terrain", "features", "sprites"};
inline constexpr std::array<std::string_view, 2> kBeyondNames = {"air", "full"};

/// A tile layer with what these properties say of it. Throws an Error that names the layer.
LevelLayer to_level_layer(const Map& map, const MapLayer& layer);

}  // namespace tileref
