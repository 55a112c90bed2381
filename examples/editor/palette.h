// What a level is made of. Levels store these by number, so add to each list only at its end.
#pragma once

#include <tileref/tilemap/terrain.h>

#include <array>
#include <string>
#include <vector>

namespace editor {

enum class Layer { terrain, roads, walls, props };
inline constexpr std::array kLayers = {Layer::terrain, Layer::roads, Layer::walls, Layer::props};
inline constexpr std::array kLayerNames = {"terrain", "roads", "walls", "props"};

enum Terrain : tileref::TileId { kWater = 1, kSand, kGrass, kSnow };
enum Road : tileref::TileId { kRoad = 1, kBridge };
enum Prop : tileref::TileId { kOak = 1, kPine, kBush, kRock, kFlowers, kHouse, kWell, kChest };

/// Id k of a layer is its k-th name.
inline const std::vector<std::string>& names_in(Layer layer) {
  static const std::vector<std::string> names[] = {
      {"Water", "Sand", "Grass", "Snow"},
      {"Road", "Bridge"},
      {"Wall"},
      {"Oak", "Pine", "Bush", "Rock", "Flowers", "House", "Well", "Chest"}};
  return names[int(layer)];
}

struct Brush {
  Layer layer = Layer::walls;
  tileref::TileId id = 1;

  bool operator==(const Brush&) const = default;
};

/// The same names as a terrain folder has them, where a prop is a file.
inline std::vector<std::string> art_names_in(Layer layer) {
  std::vector<std::string> names = names_in(layer);
  if (layer != Layer::props) return names;
  for (std::string& name : names) name.insert(0, "Props/").append(".png");
  return names;
}

inline tileref::TerrainSet terrain_set() {
  return tileref::TerrainSet(art_names_in(Layer::terrain), art_names_in(Layer::roads),
                             art_names_in(Layer::props));
}

/// Beside a level, "walls.png" is the one tile that Tiled shows.
inline constexpr const char* kWallSheet = "walls_blob47.png";
inline constexpr double kWallShadow = 0.125;  ///< in cells

// The sheets, in texels. The walls are blob47; the font is one row, from ' ' to '~'.
inline constexpr int kTile = 64;
inline constexpr int kWallColumns = 8, kWallRows = 6;
inline constexpr int kGlyphWidth = 9, kGlyphHeight = 18, kGlyphCount = 95;
inline constexpr int kIconSide = 24, kIconCount = 10;

}  // namespace editor
