// Private: what a Level remembers of its file, and the steps by which save_level brings that
// file's document into line with the Level.
#pragma once

#include <tileref/tilemap/detail/level_properties.h>

#include "documents/map_document.h"

namespace tileref {

/// It points into itself, so it is only ever shared.
struct LevelFile {
  /// A tile layer as it was loaded.
  struct Layer {
    const MapLayer* stored = nullptr;
    IdRange ids;
    std::optional<LevelTileset> tileset;
    std::optional<LevelArt> art;
  };

  std::filesystem::path path;  ///< absolute
  std::string text;
  Map map;
  std::vector<Layer> layers;
  /// By first id: at least as many as the tileset has tiles, or 0 if that is not known.
  std::map<TileId, std::int64_t> tile_counts;
};

struct LayerEdit {
  const LevelLayer* layer = nullptr;
  /// What it was loaded from, or stands in for; null if it is new.
  const LevelFile::Layer* before = nullptr;
  MapElement element;
  glm::dvec2 offset{0};  ///< in pixels, with those of its groups
  CellRect area;         ///< as loaded
  Grid old_gids, gids;   ///< as loaded and as saved, with their flips
};

struct LevelEdit {
  const LevelFile& file;
  std::filesystem::path folder;  ///< that it is being saved in
  MapElement map;
  glm::ivec2 tile_size;  ///< the map's, once saved
  std::vector<LayerEdit> layers;
};

/// The name of the tileset that the layer's ids count within. Tiled renumbers global ids on saving.
inline constexpr const char* kTilesetProperty = "tileref.tileset";

/// The embedded tileset of one image, if it is one.
std::optional<LevelTileset> sheet_of(const MapTileset& tileset);

/// Adds, removes and moves tile layers until they are the level's, and lists them in `edit.layers`.
void arrange_layers(const Level& level, LevelEdit& edit);

/// Adds, changes and moves tilesets until each layer has its own with room for its ids, and sets
/// the layers' `gids`. Tile objects follow their tilesets.
void arrange_tilesets(LevelEdit& edit);

// Each writes only the properties that would otherwise load wrongly.
void write_placement(const LevelEdit& edit, const LayerEdit& layer);
void write_art(const LevelEdit& edit, const LayerEdit& layer);

}  // namespace tileref
