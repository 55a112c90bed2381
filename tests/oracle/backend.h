#pragma once

#include <tileref/scene/prepare.h>

#include <functional>
#include <string>

namespace tileref {

struct TestBackend {
  std::function<void(const Prepared&, ImageView)> draw;
  /// Through tile_float.glsl; only a GPU back end has it.
  std::function<Image(const Scene&)> draw_float;
};

/// "reference", "fast", "llvmpipe", "softpipe", or "default_gl" for the machine's own GPU. Throws
/// Error if it cannot be had. Opening a GL driver ends the use of any earlier one.
TestBackend open_test_backend(const std::string& name);

}  // namespace tileref
