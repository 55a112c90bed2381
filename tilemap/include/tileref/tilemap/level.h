// Grids in files: CSV and typed text for one grid, and Tiled's JSON map format for several.
// Errors read "file: place: cause", and a failed save leaves the old file as it was.
#pragma once

#include <tileref/tilemap/grid.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tileref {

/// The sheet that Tiled shows for a layer, with id k as its k-th tile, row by row.
struct LevelTileset {
  /// As this program would open it. The file stores it relative to itself.
  std::filesystem::path image;
  glm::ivec2 image_size{0};  ///< in pixels
  glm::ivec2 tile_size{0};   ///< in pixels

  bool operator==(const LevelTileset&) const = default;
};

/// How a layer is drawn when its tiles depend on their neighbours, which Tiled cannot show.
struct LevelArt {
  /// The last three are the layers of a terrain folder.
  enum class Kind : std::uint8_t { cardinal16, blob47, dual16, terrain, features, sprites };

  Kind kind = Kind::blob47;
  /// The autotile sheet or the terrain folder, as this program would open it.
  std::filesystem::path path;
  glm::ivec2 tile_size{0};  ///< of the art for one cell, in pixels
  /// In a terrain folder, id k is the k-th of these, as TerrainSet takes them.
  std::vector<std::string> names;
  Beyond beyond = Beyond::air;  ///< for autotiling
  double shadow = 0;            ///< how far right and down it casts one, in cells; up to 1

  bool operator==(const LevelArt&) const = default;
};

struct LevelLayer {
  std::string name;
  Grid grid;
  std::optional<LevelTileset> tileset;
  /// A picture of the level uses this in place of the tileset.
  std::optional<LevelArt> art;

  bool operator==(const LevelLayer&) const = default;
};

struct Level {
  /// Bottom first.
  std::vector<LevelLayer> layers;

  /// The first layer of that name. Throws an Error that lists the names if there is none.
  Grid& grid(std::string_view name);
  const Grid& grid(std::string_view name) const;

  bool operator==(const Level&) const = default;
};

/// Tiled keeps the top four bits of a cell for flips, and numbers all tilesets in one range.
inline constexpr TileId kMaxTiledId = (TileId{1} << 28) - 1;

/// Writes a Tiled JSON map, with zlib-compressed layers. Throws Error if there is no layer, a layer
/// has no cells, or the ids of all tilesets together pass kMaxTiledId.
void save_level(const std::filesystem::path& path, const Level& level);

/// Reads the tile layers of a finite, orthogonal Tiled map, JSON or TMX; objects, image layers and
/// flips are left out. A layer that save_level did not write gets Tiled's global tile ids.
Level load_level(const std::filesystem::path& path);

/// Reads a tile layer of any Tiled map or world or LDtk project, and any other file as parse_grid
/// does. `layer` is needed if there are several: "Walls", "Group/Walls" or "Level_1/Walls". An LDtk
/// layer gives its IntGrid values, or else 1 + the id of each cell's top tile.
Grid load_grid(const std::filesystem::path& path, std::string_view layer = {});

/// Writes a .json or .tmj file as a level of one layer, and any other as CSV, which holds no cell
/// size or origin. Throws Error if the grid has no cells.
void save_grid(const std::filesystem::path& path, const Grid& grid);

/// Reads rows of ids, or a picture in `#`, `.` and digits; docs/grids.md lists the forms. `name`
/// starts each error message.
Grid parse_grid(std::string_view text, std::string_view name = "grid");

/// One line for each row, with commas between the ids.
std::string to_csv(const Grid& grid);

}  // namespace tileref
