// Private: a scene as runs of instances of tile_float.glsl, whatever the API.
#pragma once

#include <tileref/scene/scene.h>

#include <glm/mat4x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace tileref {

inline constexpr const char* kFloatShader =
#include "tile_float.glsl.inc"
    ;

/// The shader's vertex inputs. The canvas's top row is at clip y = -1.
struct FloatInstance {
  glm::mat4x3 corners;  // (x, y, w) at (u, v) = (0, 0), (1, 0), (0, 1) and (1, 1)
  glm::vec2 tiles;
  glm::ivec4 tiling;
};

struct FloatTexture {
  Sheet sheet;
  Alpha alpha;

  bool operator<(const FloatTexture& other) const {
    return std::tie(sheet, alpha) < std::tie(other.sheet, other.alpha);
  }
};

struct FloatSampler {
  Filter filter;
  bool mipmapped, wraps;

  auto operator<=>(const FloatSampler&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct FloatBatch {
  std::string constants;  // to go before the shader
  FloatTexture texture;
  FloatSampler sampler;
  Region scissor;
  bool opaque;  // so blending can be off
  int first_instance, instance_count;
};

struct FloatBatches {
  explicit FloatBatches(const Scene& scene);

  std::vector<FloatInstance> instances;
  std::vector<FloatBatch> batches;
};

/// For the programs, textures and samplers that batches share.
template <class Key, class Value, class Make>
const Value& made_once(std::map<Key, Value>& made, const Key& key, const Make& make) {
  const auto found = made.find(key);
  return found != made.end() ? found->second : made.emplace(key, make()).first->second;
}

}  // namespace tileref
