// Draws of a whole grid. They share the grid with the game, so an edit shows in the next frame, and
// only the cells in view cost time.
#pragma once

#include <tileref/scene/sheet_cache.h>
#include <tileref/tilemap/autotile.h>
#include <tileref/tilemap/terrain.h>

#include <memory>
#include <optional>

namespace tileref {

/// Each full cell shows frame `frame_base` + id - 1 of the draw's material, once. Variants and
/// mirroring follow the cell's position. top_light and shade_bottom fall only on cells whose edge
/// faces air.
struct GridLayer {
  std::shared_ptr<const Grid> grid;
  /// In pixels; by default the grid's own.
  std::optional<glm::dvec2> origin, cell;
  /// The frame is then `frame_base` + the scheme's frame, with no variants and no mirroring.
  std::optional<Autotile> autotile;
  Beyond beyond = Beyond::air;
  /// Takes every id but air as 1.
  bool solid = false;
};

/// The images of a terrain folder.
class TerrainArt {
 public:
  /// Throws an Error that names a missing or damaged file.
  TerrainArt(TerrainSet set, const std::filesystem::path& folder, SheetCache* cache = nullptr);
  /// From one sheet for each of set.files().
  TerrainArt(TerrainSet set, std::vector<Sheet> sheets);

  const TerrainSet& set() const { return set_; }
  const Sheet& sheet(int image) const { return sheets_[image]; }
  /// In texels: the size of the lowest terrain's base image.
  glm::dvec2 tile_size() const { return tile_size_; }
  /// The size of the widest and the tallest sprite, in cells.
  glm::dvec2 largest_sprite() const { return largest_sprite_; }
  /// Where a sprite of this size starts, from its cell's top left. Both are in cells.
  static glm::dvec2 sprite_corner(glm::dvec2 size);

 private:
  void measure();

  TerrainSet set_;
  std::vector<Sheet> sheets_;
  glm::dvec2 tile_size_{}, largest_sprite_{};
};

/// Ranked terrains with their borders, features and sprites. The draw's material gives the filter,
/// key, tint, fog and blend. A sprite keeps its size relative to the tiles and is centred on its
/// cell; one taller than the cell stands on the cell's bottom edge.
struct TerrainMap {
  std::shared_ptr<const TerrainArt> art;
  std::shared_ptr<const Grid> grid;
  /// In pixels; by default the grid's own.
  std::optional<glm::dvec2> origin, cell;
  /// Optional, and of the same size as `grid`.
  std::shared_ptr<const Grid> features, sprites;
};

}  // namespace tileref
