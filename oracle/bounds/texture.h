// Private: sheets as a GPU holds them.
#pragma once

#include <deque>
#include <map>

#include "bounds/faults.h"
#include "bounds/interval.h"

namespace tileref::bounds {

class Texture {
 public:
  Texture(Sheet sheet, ColorSpace scene_space, const Faults& faults);

  const MipLevel& level(int index) const {
    return straight_mips_.empty() ? sheet_.level(index, made_in_) : straight_mips_[index];
  }
  int level_count() const { return sheet_.level_count(); }
  /// The linear value of each sRGB byte; null in the gamma space.
  const double* light() const { return light_; }
  /// Holds every texel of every mip.
  const Colors& range() const { return range_; }

 private:
  Sheet sheet_;
  ColorSpace made_in_;
  const double* light_ = nullptr;
  Colors range_ = Colors::none();
  std::deque<MipLevel> straight_mips_;
  std::deque<std::vector<std::uint32_t>> straight_texels_;
};

/// A texel in the working space. `light` is as in Texture.
inline Vec4 decode(std::uint32_t word, const double* light) {
  if (!light) return to_floats(word);
  const auto channel = [&](int shift) {
    return static_cast<float>(light[word >> shift & 255] * 255);
  };
  return Vec4{channel(0), channel(8), channel(16), static_cast<float>(word >> 24)};
}

/// A scene's quads and sheets on a GPU that has these faults.
class Pipeline {
 public:
  explicit Pipeline(const QuadList& list, const Faults& faults = {});

  const QuadList& list() const { return list_; }
  const Faults& faults() const { return faults_; }
  const Texture& texture_of(const Sheet& sheet) const { return textures_.at(sheet); }

 private:
  const QuadList& list_;
  Faults faults_;
  std::map<Sheet, Texture> textures_;
};

}  // namespace tileref::bounds
