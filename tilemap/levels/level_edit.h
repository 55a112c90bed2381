// Private: the steps by which save_level brings a map's document into line with a Level.
#pragma once

#include <tileref/tilemap/detail/level_file.h>

#include "documents/map_element.h"

namespace tileref {

struct LayerEdit {
  const LevelLayer* layer = nullptr;
  /// What it was loaded from, or stands in for; null if it is new.
  const LevelFile::Layer* before = nullptr;
  MapElement element;
  glm::dvec2 offset{0};  ///< in pixels, with those of its groups

  bool keeps_tileset() const { return before && before->tileset == layer->tileset; }
  bool has_global_ids() const { return keeps_tileset() && !before->own; }
};

struct LevelEdit {
  const LevelFile& file;
  std::filesystem::path folder;  ///< that it is being saved in
  MapElement map;
  glm::ivec2 tile_size;  ///< the map's, once saved
  std::vector<LayerEdit> layers;
};

/// Adds, removes and moves tile layers until they are the level's, and lists them in `edit.layers`.
void arrange_layers(const Level& level, LevelEdit& edit);

/// How the level's ids become the global ids of the saved map.
struct GidPlan {
  /// For each layer, the first id of its own tileset; 0 if it has none.
  std::vector<TileId> first_ids;
  /// For each of the file's tilesets, how far it moved.
  std::vector<TileId> shifts;

  /// A global id of the file's, with or without flips, after those moves.
  TileId moved(const Map& map, TileId gid) const;
};

/// Adds, changes and moves tilesets until each layer has its own with room for its ids. Tile
/// objects follow their tilesets; cells are left to the caller.
GidPlan arrange_tilesets(const LevelEdit& edit);

// Each writes only the properties that would otherwise load wrongly.
void write_placement(const LevelEdit& edit, const LayerEdit& layer);
void write_art(const LevelEdit& edit, const LayerEdit& layer);

}  // namespace tileref
