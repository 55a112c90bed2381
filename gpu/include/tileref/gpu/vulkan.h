#pragma once

#include <tileref/prepare/prepare.h>

#include <memory>
#include <string>
#include <string_view>

namespace tileref {

// Both renderers open a Vulkan 1.0 device of their own, with no window or extension, and throw
// Error if they cannot. They take a discrete GPU before an integrated one, and either before a
// software driver. The loader's variable VK_ICD_FILENAMES narrows the choice.

/// Runs tile.glsl, and gives the same bytes as the CPU back ends.
class VulkanRenderer {
 public:
  VulkanRenderer();
  /// Runs your own build of an export's compute shader, such as tile.hlsl. `spirv` holds the bytes
  /// of a valid module.
  explicit VulkanRenderer(std::string_view spirv);
  ~VulkanRenderer();

  /// Fills `frame`, which has the prepared region's size, with premultiplied RGBA8.
  void draw(const Prepared& prepared, ImageView frame);
  /// The device's name and Vulkan version.
  std::string device() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs tile_float.glsl as a game would: a pipeline for each material, instanced quads, the
/// hardware's sampler and blender. Its bytes are near the exact ones, and differ between drivers.
class VulkanFloatRenderer {
 public:
  /// Compiles and uploads everything. The canvas must fit one of the driver's images.
  explicit VulkanFloatRenderer(const Scene& scene);
  ~VulkanFloatRenderer();

  /// Clears, draws and waits for the driver to finish.
  void draw();
  /// The frame last drawn, premultiplied. Throws Error if none has been.
  Image read() const;
  std::string device() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tileref
