// Private: which mips a material reads.
#pragma once

#include <tileref/prepare/detail/mapping.h>

namespace tileref {

class MipChoice {
 public:
  MipChoice() = default;
  explicit MipChoice(const Material& material);

  /// The smallest mip that may be read: a cell there is still a texel across.
  int lowest() const { return lowest_; }
  /// The texels of mip 0 along u and v of a quad of so many tiles.
  glm::dvec2 texels(glm::dvec2 tiles) const { return tile_texels_ * tiles; }
  /// The level of detail of an affine quad, in 15 bits.
  int lod(const Mapping& mapping, glm::dvec2 tiles) const;

 private:
  glm::dvec2 tile_texels_{};
  int lowest_ = 0;
  bool nearest_ = false;
};

}  // namespace tileref
