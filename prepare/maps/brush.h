// Private: puts a stamp's texels on the pixels under them, as the shader would.
#pragma once

#include <tileref/prepare/detail/blend_stage.h>

namespace tileref {

class Brush {
 public:
  using Word = std::uint32_t;  // premultiplied RGBA8

  /// `color` is the tint and opacity, in sRGB.
  Brush(ColorSpace space, Blend blend, const glm::vec4& color);

  Word put(Word texel, Word under);
  /// `stride` leads from one texel to the next, and `opaque` promises that all of them are.
  void put_row(const Word* texels, std::int64_t stride, bool opaque, std::span<Word> row);
  /// Between two texels; the weight of the second is in 256ths.
  Word mix(Word first, Word second, Word weight);

 private:
  records::BlendStage stage_;
  records::Paint paint_;
  glm::uvec4 gains_;  // in 16 bits, premultiplied
  bool is_white_;
  bool works_on_bytes_;  // `over` in the gamma space, which needs no unpacking
};

}  // namespace tileref
