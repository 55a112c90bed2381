// Private: a scene as runs of instances of tile_float.glsl, whatever the API.
#pragma once

#include <tileref/scene/scene.h>

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <string>
#include <vector>

namespace tileref {

/// The shader's vertex inputs. The canvas's top row is at clip y = -1.
struct FloatInstance {
  glm::mat3 to_clip;
  glm::vec2 tiles;
  glm::ivec4 tiling;
};

struct FloatBatch {
  std::string constants;  // to go before the shader
  Sheet sheet;
  Filter filter;
  bool mipmapped;
  bool opaque;  // so blending can be off
  int first_instance, instance_count;
};

struct FloatBatches {
  explicit FloatBatches(const Scene& scene);

  std::vector<FloatInstance> instances;
  std::vector<FloatBatch> batches;
};

}  // namespace tileref
