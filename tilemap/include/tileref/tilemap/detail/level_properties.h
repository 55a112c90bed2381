// Private: the custom properties with which a Tiled layer holds what Tiled has no field for.
#pragma once

#include <tileref/tilemap/level.h>
#include <tileref/tilemap/map.h>

namespace tileref {

/// A LevelArt's path, which has the type "file", and its names, one to a line.
inline constexpr const char *kArtProperty = "tileref.art", *kArtNamesProperty = "tileref.art_names";

/// The global ids that a layer's grid holds, counted from 1. Any other tile in it is foreign.
struct IdRange {
  TileId first = 1, end = kMaxTiledId + 1;
  bool is_global = true;                 ///< the layer names no tileset
  const Map::TilesetUse* own = nullptr;  ///< null too if the one that it names is lost

  /// Air for a foreign tile.
  TileId id_of(TileId gid) const {
    gid &= kMaxTiledId;
    return gid >= first && gid < end ? gid - first + 1 : kAir;
  }
};

/// Whether it is known to have no tiles. Tiled refuses ids that have no tileset at all.
bool is_blank(const MapTileset& tileset);

IdRange id_range_of(const Map& map, const MapLayer& layer);
/// The layer's global ids, with their flips.
Grid gids_of(const MapLayer& layer);
// These throw an Error that names a property with a wrong value.
Grid grid_of(const MapLayer& layer, const IdRange& ids);
std::optional<LevelArt> art_of(const Map& map, const MapLayer& layer);

/// `file: layer "name"`, to start an error with.
std::string error_place(const Map& map, const MapLayer& layer);

}  // namespace tileref
