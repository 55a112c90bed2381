// Tiled and LDtk levels, in one form and without their pixels. Places are in the map's pixels, y
// down. <tileref/scene/map_picture.h> draws them.
#pragma once

#include <tileref/tilemap/blend.h>
#include <tileref/tilemap/grid.h>

#include <filesystem>
#include <glm/vec4.hpp>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tileref {

/// sRGB and straight alpha, from 0 to 1.
using MapColor = glm::dvec4;

/// The top bits of a Tiled cell. On a hexagonal map, kTileTransposed turns the tile by 60°.
inline constexpr std::uint32_t kTileFlippedX = 1U << 31, kTileFlippedY = 1U << 30,
                               kTileTransposed = 1U << 29, kTileTurned120 = 1U << 28,
                               kTileFlags = 15U << 28;

struct MapImage {
  std::filesystem::path path;  ///< as this program would open it; empty if there is no file
  std::string bytes;           ///< the image, where it is stored in the map
  glm::ivec2 size{0};          ///< what the map says it is, or 0
  std::optional<MapColor> transparent;  ///< pixels of just this colour are left out
};

struct MapTileset {
  struct Frame {
    TileId tile = 0;
    int milliseconds = 0;
  };
  struct Tile {
    std::optional<MapImage> image;  ///< in a collection of images
    CellRect part;                  ///< of that image, in pixels; a side of 0 is the image's
    std::vector<Frame> animation;
  };

  std::string name;
  std::optional<MapImage> image;  ///< cut into tiles that are numbered from 0, row by row
  glm::ivec2 tile_size{0};        ///< in a collection, the largest
  int margin = 0, spacing = 0;
  glm::dvec2 offset{0};
  /// The point of a tile object that its position gives, as shares of its size.
  std::optional<glm::dvec2> object_anchor;
  bool fits_cell = false;     ///< its tiles take the size of the map's cells
  bool keeps_aspect = false;  ///< a resized tile is not distorted
  std::map<TileId, Tile> tiles;
  bool built_in = false;  ///< one of the editor's own, whose art is not in any file
  std::string error;      ///< why its file could not be read; drawing from it is then an Error
};

/// A layer's cells, less the long stretches of air, so that a sparse map costs what it holds.
struct MapCells {
  struct Run {
    int y = 0, x = 0, count = 0;
    std::uint32_t first = 0;  ///< its first cell in `ids`
  };
  std::vector<Run> runs;  ///< by y, then x
  std::vector<TileId> ids;

  /// Adds a rectangle of cells, given row by row. After the last, call sort.
  void add(const CellRect& area, std::vector<TileId> cells);
  /// Throws Error if two rectangles fill the same cell.
  void sort();
  /// The smallest rectangle that holds every full cell.
  CellRect bounds() const;
  /// The same in whole blocks of 16 cells, which is how Tiled keeps and sizes a layer.
  CellRect block_bounds() const;

  std::span<const TileId> ids_of(const Run& run) const {
    return std::span(ids).subspan(run.first, run.count);
  }
};

/// A part of an image, or a flat colour, at a free position. LDtk levels are made of these.
struct MapPiece {
  int image = -1;  ///< in Map::images; -1 for none
  Box source;      ///< in that image's pixels
  Box copy;        ///< where one copy of the source lies
  Box area;        ///< what is painted: the copy is repeated or cropped to fill it
  MapColor color{1};
  bool flip_x = false, flip_y = false;
};

/// A tile object, an entity, or, with neither a tileset nor pieces, a shape or text.
struct MapObject {
  std::string name;
  bool visible = true;
  std::shared_ptr<const MapTileset> tileset;
  TileId tile = 0;         ///< within the tileset, with kTileFlags
  glm::dvec2 position{0};  ///< before MapGeometry::project
  glm::dvec2 size{0};      ///< 0 for the tile's own; a negative side mirrors it
  double rotation = 0;     ///< degrees clockwise about its position
  double opacity = 1;
  std::vector<MapPiece> pieces;
  std::string error;  ///< why its template could not be read; drawing it is then an Error
};

/// Groups are folded in: `visible`, `offset` and `color` include those of the enclosing groups.
struct MapLayer {
  enum class Kind : std::uint8_t { tiles, objects, image };

  Kind kind = Kind::tiles;
  std::string name;
  std::vector<std::string> groups;  ///< the names of those around it, outermost first
  bool visible = true;
  glm::dvec2 offset{0};
  MapColor color{1};  ///< its tint times its opacity
  Blend blend = Blend::over;
  std::map<std::string, std::string> properties;  ///< Tiled's custom strings and numbers

  /// Tiled's global ids with kTileFlags. From LDtk: IntGrid values, or 1 + the top tile's id.
  MapCells cells;
  CellRect area;  ///< the cells that the layer has, full or not
  glm::ivec2 cell_size{0};

  std::vector<MapObject> objects;  ///< in drawing order

  std::optional<MapImage> image;
  bool repeat_x = false, repeat_y = false;

  std::vector<MapPiece> pieces;  ///< what an LDtk layer shows, in drawing order
};

/// Where a map's cells lie.
struct MapGeometry {
  enum class Orientation : std::uint8_t { orthogonal, isometric, staggered, hexagonal, oblique };

  Orientation orientation = Orientation::orthogonal;
  glm::ivec2 size{0};  ///< in cells
  glm::ivec2 cell_size{1};
  bool infinite = false;
  bool draws_leftward = false, draws_upward = false;
  bool staggers_x = false, staggers_even = false;
  int hex_side = 0;
  glm::ivec2 skew{0};  ///< of an oblique map: x per row, y per column

  /// The bottom left corner of the box around a cell, from which its tile hangs.
  glm::dvec2 foot_of(glm::ivec2 cell) const;
  /// Cells are drawn in the order of these pairs, x first.
  glm::ivec2 rank_of(glm::ivec2 cell) const;
  /// Where an object's position is seen.
  glm::dvec2 project(glm::dvec2 position) const;
  /// The pixels around a rectangle of cells.
  Box box_of(const CellRect& cells) const;
};

/// A Tiled map or an LDtk level.
struct Map {
  struct TilesetUse {
    TileId first_id = 1;
    std::shared_ptr<const MapTileset> tileset;
  };

  std::filesystem::path path;
  std::string name;        ///< the file's stem, or the level's identifier
  glm::dvec2 position{0};  ///< in its world
  Box bounds;              ///< around its cells, before `position` and any layer's offset
  MapGeometry geometry;
  std::optional<MapColor> background;
  std::vector<TilesetUse> tilesets;  ///< by first_id
  std::vector<MapImage> images;      ///< of its pieces
  std::vector<MapLayer> layers;      ///< bottom first

  /// The last tileset that starts at or before a global id; null if there is none.
  const TilesetUse* tileset_of(TileId id) const;
};

/// What one file shows: a Tiled map, the maps of a Tiled world, or levels of an LDtk project.
struct World {
  enum class Format : std::uint8_t { tiled_map, tiled_world, ldtk };

  Format format = Format::tiled_map;
  std::vector<Map> maps;                  ///< bottom first; at least one
  std::optional<MapColor> background;     ///< between the maps
  std::vector<std::string> other_worlds;  ///< of an LDtk project, if none was chosen
};

struct WorldOptions {
  /// An LDtk level's identifier or iid, or the stem of a Tiled world's map; empty for all.
  std::string level;
  /// One of an LDtk project's worlds; by default the one with `level`, or else the first.
  std::string world;
  /// False leaves out Tiled's objects, and takes only the name of a tileset in another file.
  bool reads_tilesets = true;

  bool operator==(const WorldOptions&) const = default;
};

/// Reads a Tiled map (XML or JSON), a Tiled .world or an LDtk project, with the tilesets, templates
/// and levels that it names. It opens no image. Throws Error("file: place: cause"), also past a
/// limit of docs/limits.md. A tileset or template that cannot be read only gets its `error`.
World load_world(const std::filesystem::path& path, const WorldOptions& options = {});

/// Whether the file is meant for load_world, going by its extension and, for .json, its keys.
bool is_map_file(const std::filesystem::path& path);

}  // namespace tileref
