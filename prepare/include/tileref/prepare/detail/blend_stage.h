// Private: blend.glsl as the member functions of a C++ class.
#pragma once

#include <tileref/prepare/prepare.h>
#include <tileref/scene/detail/srgb.h>

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

namespace tileref::records {

using glm::abs, glm::clamp, glm::max, glm::min, glm::sqrt;
using glm::ivec2, glm::ivec4, glm::uvec2, glm::uvec4;

static_assert(kFull == kFullLight);

class BlendStage {
 public:
  explicit BlendStage(ColorSpace space)
      : srgb_(space == ColorSpace::linear ? &srgb_tables() : nullptr) {}

  bool is_linear() const { return srgb_ != nullptr; }
  int srgb_decode(int byte) const { return srgb_->decode[byte]; }
  int srgb_encode(int light) const { return srgb_->encoded(light); }

#include "../../../../blend.glsl"

 private:
  const SrgbTables* srgb_;
};

}  // namespace tileref::records
