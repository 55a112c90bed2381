// Private: what a Level remembers of the file that it came from.
#pragma once

#include <tileref/tilemap/level.h>
#include <tileref/tilemap/map.h>

namespace tileref {

/// It points into itself, so it is only ever shared.
struct LevelFile {
  /// A tile layer as it was loaded.
  struct Layer {
    const MapLayer* stored = nullptr;
    /// The tileset that its ids count within; null if they are Tiled's global ids.
    const Map::TilesetUse* own = nullptr;
    std::optional<LevelTileset> tileset;
    std::optional<LevelArt> art;
  };

  std::filesystem::path path;  ///< absolute
  std::string text;
  Map map;
  std::vector<Layer> layers;
};

/// Tiled refuses ids that have no tileset, so layers without an image share an empty one.
inline constexpr const char* kBareTilesetName = "ids";
bool is_bare(const MapTileset& tileset);

/// The embedded tileset of one image, if it is one.
std::optional<LevelTileset> sheet_of(const MapTileset& tileset);

/// Throws Error if the layer has the property and it is not a number.
double number_property(const MapLayer& layer, const char* name, double fallback);

/// What a layer's offset and first cell add to the origin in its properties.
glm::dvec2 origin_shift(const MapLayer& layer, glm::dvec2 cell_size);

/// A layer answers to its name, and to that name after those of its level or its groups. Every
/// layer answers to no name.
bool answers_to(std::string_view wanted, const Map& map, const MapLayer& layer);

/// Throws Error if a layer is named, as a text grid has none.
void check_no_layer(const std::filesystem::path& text_grid, std::string_view layer);

}  // namespace tileref
