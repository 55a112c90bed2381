// Private: tile.glsl as the member functions of a C++ class.
#pragma once

#include <tileref/scene/prepare.h>

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "scene/srgb.h"

namespace tileref::records {

using glm::abs, glm::clamp, glm::max, glm::min, glm::sqrt;
using glm::ivec2, glm::ivec4, glm::uvec2, glm::uvec4;

class Shader {
 public:
  explicit Shader(const Prepared& prepared)
      : prepared_(prepared),
        srgb_(prepared.color_space == ColorSpace::linear ? &srgb_tables() : nullptr) {}

  const Paint& paint_at(int index) const { return prepared_.paints[index]; }
  const Cell& cell_at(int index) const { return prepared_.cells[index]; }
  const Outline& outline_at(int index) const { return prepared_.outlines[index]; }
  const Projection& projection_at(int index) const { return prepared_.projections[index]; }
  uint texel_at(int level, int index) const { return prepared_.levels[level]->texels[index]; }
  bool is_linear() const { return srgb_ != nullptr; }
  int srgb_decode(int byte) const { return srgb_->decode[byte]; }
  int srgb_encode(int light) const { return srgb_->encoded(light); }

#include "reference/tile.glsl"

 private:
  const Prepared& prepared_;
  const SrgbTables* srgb_;
};

}  // namespace tileref::records
