// Private: tile.glsl as the member functions of a C++ class.
#pragma once

#include <tileref/prepare/detail/blend_stage.h>

namespace tileref::records {

class Shader : public BlendStage {
 public:
  explicit Shader(const Prepared& prepared)
      : BlendStage(prepared.color_space), prepared_(prepared) {}

  const Paint& paint_at(int index) const { return prepared_.paints[index]; }
  const Cell& cell_at(int index) const { return prepared_.cells[index]; }
  const Outline& outline_at(int index) const { return prepared_.outlines[index]; }
  const Projection& projection_at(int index) const { return prepared_.projections[index]; }
  uint texel_at(int level, int index) const { return prepared_.levels[level]->texels[index]; }

#include "../../../../tile.glsl"

 private:
  const Prepared& prepared_;
};

}  // namespace tileref::records
