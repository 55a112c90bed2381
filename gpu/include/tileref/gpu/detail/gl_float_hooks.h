// Private: ways to change what GlFloatRenderer does, to see what a check makes of a mistake.
#pragma once

#include <tileref/gpu/gl.h>

#include <functional>

namespace tileref {

/// Each is optional, and is called with the renderer's context current.
struct GlFloatHooks {
  /// Gets each program's text: its material's constants, then tile_float.glsl.
  std::function<void(std::string& source)> edit_shader;
  /// The sheet's texture is bound.
  std::function<void(const Sheet& sheet)> after_upload;
  std::function<void()> after_setup;

  GlFloatRenderer renderer_of(const Scene& scene) const { return {scene, *this}; }
};

}  // namespace tileref
