// Private: sheets as a GPU holds them.
#pragma once

#include "bounds/faults.h"
#include "bounds/interval.h"

namespace tileref::bounds {

/// A scene's quads on a GPU that has these faults.
class Pipeline {
 public:
  explicit Pipeline(const QuadList& list, const Faults& faults = {})
      : list_(list), faults_(faults) {}

  const QuadList& list() const { return list_; }
  const Faults& faults() const { return faults_; }

 private:
  const QuadList& list_;
  Faults faults_;
};

/// A material's sheet. It refers to the material.
class Texture {
 public:
  Texture(const Material& material, const Pipeline& pipeline);

  const MipLevel& level(int index) const {
    return index == 0 ? first_level_ : sheet_.level(index, made_in_, {alpha_});
  }
  int level_count() const { return sheet_.level_count(); }
  /// The linear value of each sRGB byte; null in the gamma space.
  const double* light() const { return light_; }
  /// Holds every texel of every mip.
  const Colors& range() const { return range_; }

 private:
  const Sheet& sheet_;
  ColorSpace made_in_;
  Alpha alpha_;
  const MipLevel& first_level_;
  const double* light_ = nullptr;
  Colors range_;
};

/// A texel in the working space. `light` is as in Texture.
inline Vec4 decode(std::uint32_t word, const double* light) {
  if (!light) return to_floats(word);
  const auto channel = [&](int shift) {
    return static_cast<float>(light[word >> shift & 255] * 255);
  };
  return Vec4{channel(0), channel(8), channel(16), static_cast<float>(word >> 24)};
}

}  // namespace tileref::bounds
