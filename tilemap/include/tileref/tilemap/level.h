// Grids in files: CSV and typed text for one grid, and Tiled's maps for several.
// Errors read "file: place: cause", and a failed save leaves the old file as it was.
#pragma once

#include <tileref/tilemap/grid.h>

#include <filesystem>
#include <memory>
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

struct LevelFile;

/// The file that a level or a layer was loaded from, with all that a Level does not hold. Only
/// load_level sets it, and it plays no part in `==`. Reset a layer's to put it in another map.
struct LevelSource {
  std::shared_ptr<const LevelFile> file;
  std::size_t layer = 0;  ///< among the file's tile layers

  bool operator==(const LevelSource& /*other*/) const { return true; }
};

struct LevelLayer {
  std::string name;
  Grid grid;
  std::optional<LevelTileset> tileset;
  /// A picture of the level uses this in place of the tileset.
  std::optional<LevelArt> art;
  LevelSource source;

  bool operator==(const LevelLayer&) const = default;
};

struct Level {
  /// Bottom first.
  std::vector<LevelLayer> layers;
  LevelSource source;

  /// The first layer of that name, or else of the one name that differs only in letter case or
  /// Unicode normalization. Throws an Error that lists the names if there is none.
  Grid& grid(std::string_view name);
  const Grid& grid(std::string_view name) const;

  bool operator==(const Level&) const = default;
};

/// Whether a layer has no tiles to show. One with no LevelTileset may yet have them in its file: in
/// a collection of images, in a tileset that is a file of its own, or by global ids.
bool has_bare_ids(const LevelLayer& layer);

/// Tiled keeps the top four bits of a cell for flips, and numbers all tilesets in one range.
inline constexpr TileId kMaxTiledId = (TileId{1} << 28) - 1;

/// Writes a Tiled map: TMX to a .tmx or .xml file, and JSON to a .tmj or .json one. A loaded level
/// is written as the map that it came from, with its edits, and with paths mended if it moves.
/// Throws Error for any other extension but the loaded map's, a new level with no layer, a layer
/// with no cells, ids of all tilesets that together pass kMaxTiledId, and as docs/grids.md lists.
void save_level(const std::filesystem::path& path, const Level& level);

/// Reads the tile layers of a finite, orthogonal Tiled map, JSON or TMX, and keeps the rest for
/// save_level. A layer that save_level did not make gets Tiled's global tile ids, without flips.
Level load_level(const std::filesystem::path& path);

/// Reads a tile layer of any Tiled map or world or LDtk project, and any other file as parse_grid
/// does. `layer` is needed if there are several: "Walls", "Group/Walls" or "Level_1/Walls". An LDtk
/// layer gives its IntGrid values, or else 1 + the id of each cell's top tile.
Grid load_grid(const std::filesystem::path& path, std::string_view layer = {});

/// Writes a layer of a Tiled map, or to any other name CSV, which holds no cell size or origin. In
/// a map that exists it replaces the layer that load_grid would read, or adds one, and keeps the
/// rest; a grid that was never placed takes the map's placement. Throws Error if the grid has no
/// cells, if the map has several tile layers and none is named, or if load_level refuses it.
void save_grid(const std::filesystem::path& path, const Grid& grid, std::string_view layer = {});

/// Reads rows of ids, or a picture in `#`, `.` and digits; docs/grids.md lists the forms. `name`
/// starts each error message.
Grid parse_grid(std::string_view text, std::string_view name = "grid");

/// One line for each row, with commas between the ids.
std::string to_csv(const Grid& grid);

}  // namespace tileref
