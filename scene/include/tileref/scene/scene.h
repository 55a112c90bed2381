#pragma once

#include <tileref/base/error.h>
#include <tileref/scene/color.h>
#include <tileref/scene/engine.h>
#include <tileref/scene/layers.h>
#include <tileref/scene/map_view.h>
#include <tileref/scene/material.h>
#include <tileref/scene/sheet_cache.h>

#include <filesystem>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double3.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tileref {

/// The longest side of a canvas. One too large for memory is drawn region by region.
inline constexpr int kMaxCanvasSide = 1 << 30;

/// Of Draw::texel_error. A few layers of rounding come to no more.
inline constexpr int kMaxTexelError = 8;

/// A quad in pixels, y down. A negative side mirrors it.
struct Rect {
  double x = 0, y = 0, width = 0, height = 0;
  double angle = 0;  ///< degrees clockwise about its centre
};

/// A rect, with the properties in which sprites commonly differ. They take the place of the
/// material's own.
struct SpriteInstance {
  Rect rect;
  int frame_base = 0;
  Color base_color{1, 1, 1};
  bool flip_x = false, flip_y = false;
  std::optional<SourceRect> source;
};

/// Rects of one material. They give the pixels that a draw for each would, in a fifth of the memory
/// and in less time. Reports count each as a draw, as without_sprites does.
using Sprites = std::vector<SpriteInstance>;

/// A unit square in XZ, centred on the origin with u along +X and v along +Z, placed in the world.
struct Plane {
  glm::dvec3 position{0, 0, 0};
  glm::dquat rotation{1, 0, 0, 0};  ///< glm's order is w, x, y, z; any length but 0
  glm::dvec3 scale{1, 1, 1};
};

/// Looks down -Z with +Y up. Set one of fov_y and ortho_height.
struct Camera {
  glm::dvec3 position{0, 0, 0};
  glm::dquat rotation{1, 0, 0, 0};
  std::optional<double> fov_y;         ///< degrees, between 0 and 180
  std::optional<double> ortho_height;  ///< world units from the canvas's top to its bottom
};

/// As in a 2D canvas: the point (p, q) goes to (a p + c q + x, b p + d q + y).
struct Transform {
  double a = 1, b = 0, c = 0, d = 1, x = 0, y = 0;

  bool operator==(const Transform&) const = default;
};

struct Draw {
  Material material;
  std::variant<Rect, Plane, GridLayer, TerrainMap, MapView, Sprites> shape;
  std::string material_name;           ///< for reports; it changes no pixel
  std::optional<Transform> transform;  ///< moves the shape on the canvas
  std::optional<Region> clip;          ///< the only pixels of the canvas that it may change
  /// It draws nothing, and `check` does not judge what it covers, unless a later draw hides that.
  bool ignore = false;
  /// For `check`, of a sheet that the GPU drew itself: how many byte values its texels may be off.
  int texel_error = 0;
};

/// A canvas and what is drawn on it, in order. Values are checked when it is prepared or drawn.
struct Scene {
  int width = 0, height = 0;
  Color background{0, 0, 0};
  ColorSpace color_space = ColorSpace::gamma;
  std::optional<Camera> camera;  ///< planes need one
  std::vector<Draw> draws;
  /// Rounds colours as that engine does, and draws maps as plain quads. For its way of sampling,
  /// start each material from default_material(engine).
  Engine engine = Engine::none;
  /// The most samples in a pixel of a frame that is checked, up to 16; by default the engine's.
  std::optional<int> samples;

  Region canvas() const { return {0, 0, width, height}; }
};

inline constexpr std::size_t kLeastSpriteRun = 256;

/// The same pixels, with Sprites for each run of kLeastSpriteRun or more rects that could be one.
Scene with_sprites(Scene scene);
/// The same pixels, with a draw for each sprite.
Scene without_sprites(Scene scene);

/// Reads a scene file and the images that it names, and gives it as with_sprites would. Throws
/// Error, naming the file and the field.
Scene load_scene(const std::filesystem::path& path);
Scene load_scene(const std::filesystem::path& path, SheetCache& sheets);

/// Writes a scene file that draws the same pixels, with its images beside it under names made from
/// their content. No file but `path` is replaced, and that one last and in one step. Throws Error,
/// with nothing written, if the scene is not valid or holds a MapView.
void save_scene(const Scene& scene, const std::filesystem::path& path);

}  // namespace tileref
