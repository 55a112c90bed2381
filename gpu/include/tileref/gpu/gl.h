#pragma once

#include <tileref/prepare/prepare.h>

#include <memory>
#include <string>

namespace tileref {

// Both renderers make a headless OpenGL ES 3 context of their own through EGL, and throw Error if
// they cannot. They take a hardware GPU before a software driver, unless LIBGL_ALWAYS_SOFTWARE is
// set; GALLIUM_DRIVER picks among Mesa's. A context that the calling thread had current is current
// again after each call.

/// Runs tile.glsl, and gives the same bytes as the CPU back ends.
class GlRenderer {
 public:
  GlRenderer();
  ~GlRenderer();

  /// Fills `frame`, which has the prepared region's size, with premultiplied RGBA8.
  void draw(const Prepared& prepared, ImageView frame);
  /// The driver's name and version.
  std::string device() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct GlFloatHooks;

/// Runs tile_float.glsl as a game would: a program for each material, instanced quads, the
/// hardware's sampler and blender. Its bytes are near the exact ones, and differ between drivers.
class GlFloatRenderer {
 public:
  /// Compiles and uploads everything. The canvas must fit one of the driver's textures.
  explicit GlFloatRenderer(const Scene& scene);
  ~GlFloatRenderer();

  /// Clears, draws and waits for the driver to finish.
  void draw();
  /// The frame last drawn, premultiplied.
  Image read() const;
  std::string device() const;

 private:
  friend struct GlFloatHooks;
  GlFloatRenderer(const Scene& scene, const GlFloatHooks& hooks);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tileref
