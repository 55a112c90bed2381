#pragma once

#include <tileref/prepare/prepare.h>

#include <functional>
#include <string>

namespace tileref {

struct TestBackend {
  std::function<void(const Prepared&, ImageView)> draw;
  /// Through tile_float.glsl; only a GPU back end has it.
  std::function<Image(const Scene&)> draw_float;
  std::string device;
};

/// "reference", "fast"; OpenGL on "llvmpipe" or "softpipe"; Vulkan on "lavapipe" or "swiftshader";
/// or "default_gl" or "default_vulkan" for the machine's own GPU. Throws Error if it cannot be had.
/// Opening a driver ends the use of any earlier one for the same API.
TestBackend open_test_backend(const std::string& name);

}  // namespace tileref
