// Private: tile.glsl as the member functions of a C++ class.
#pragma once

#include <tileref/prepare/detail/blend_stage.h>

namespace tileref::records {

class Shader : public BlendStage {
 public:
  /// Colours, each after a stage such as kSampled.
  using Trace = std::vector<std::pair<int, ivec4>>;

  explicit Shader(const Prepared& prepared, Trace* trace = nullptr)
      : BlendStage(prepared.color_space), prepared_(prepared), trace_(trace) {}

  const Paint& paint_at(int index) const { return prepared_.paints[index]; }
  const Cell& cell_at(int index) const { return prepared_.cells[index]; }
  const Outline& outline_at(int index) const { return prepared_.outlines[index]; }
  const Projection& projection_at(int index) const { return prepared_.projections[index]; }
  uint texel_at(int level, int index) const { return prepared_.levels[level]->texels[index]; }
  ivec4 watch(int stage, ivec4 color) const {
    if (trace_) trace_->emplace_back(stage, color);
    return color;
  }

#include "../../../../tile.glsl"

 private:
  const Prepared& prepared_;
  Trace* trace_;
};

}  // namespace tileref::records
