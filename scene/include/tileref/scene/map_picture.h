// Tiled and LDtk levels as draws:
//
//   Scene scene = map_scene(load_map("level.tmx"), {.fit = 512});
#pragma once

#include <tileref/scene/scene.h>
#include <tileref/scene/sheet_cache.h>
#include <tileref/tilemap/map.h>

#include <memory>
#include <string>
#include <vector>

namespace tileref {

/// What to draw of a map. Names match in any letter case, and a group's stands for its layers.
struct MapOptions {
  std::vector<std::string> hide_layers, show_layers;  ///< if any is to be shown, only those are
  std::vector<std::string> hide_objects, show_objects;
  bool ignore_visibility = false;  ///< draws the layers that the file hides
  bool hide_tile_layers = false, hide_object_layers = false, hide_image_layers = false;
  bool hide_background = false;  ///< leaves out the colours behind maps and levels
  bool fit_content = false;      ///< bounds() is then the box around what is drawn

  bool operator==(const MapOptions&) const = default;
};

/// A world with its images, ready to draw. It never changes, so threads may share it.
class MapPicture {
 public:
  /// Decodes the images that are drawn, in parallel. Throws an Error that names a tile, an image or
  /// a template that is drawn but missing.
  MapPicture(World world, const MapOptions& options, SheetCache& sheets);
  ~MapPicture();

  /// In the world's pixels: the canvas that Tiled gives it, unless it fits its content.
  const Box& bounds() const;
  /// The first map's.
  glm::ivec2 cell_size() const;
  /// What belongs behind it, which it does not draw itself; transparent if the file gives nothing.
  Color background() const;
  /// For the user, a line each: the shapes left out, names that matched nothing, other worlds.
  const std::vector<std::string>& notes() const;

  struct Contents;

 private:
  friend struct MapContents;
  std::unique_ptr<Contents> contents_;
};

/// load_world as a picture. `part` picks an LDtk level or world, or one map of a Tiled world.
std::shared_ptr<const MapPicture> load_map(const std::filesystem::path& path,
                                           const MapOptions& options = {},
                                           const WorldOptions& part = {});

/// How large map_scene draws. Each overrides those before it.
struct MapScale {
  double scale = 1;
  int tile_size = 0;  ///< pixels for a cell's width, and for its height
  int fit = 0;        ///< shrinks it, if need be, to fit a square with this side
};

/// A scene of just the picture, on its background. A scaled side is truncated, but at least 1.
/// Throws Error if the scale is not positive or a side passes kMaxCanvasSide.
Scene map_scene(std::shared_ptr<const MapPicture> picture, const MapScale& scale = {});

}  // namespace tileref
