// Private: the mean colour of any part of a repeated image, in a time that does not depend on the
// part's size. It is a summed-area table (Crow, 1984).
#pragma once

#include <tileref/scene/color.h>
#include <tileref/tilemap/grid.h>

#include <glm/vec4.hpp>

namespace tileref {

class ImageSums {
 public:
  /// Of premultiplied pixels. A large image is summed in blocks, which then count as one colour
  /// each.
  ImageSums(ConstImageView image, ColorSpace space);

  /// As the shader holds a colour. In `part`, one copy of the image is a unit square.
  glm::dvec4 mean(const Box& part) const;

 private:
  /// From the corner of the first copy to a point that is not before it.
  glm::dvec4 sum_to(glm::dvec2 point) const;
  glm::dvec4 sum_in_copy(glm::dvec2 point) const;

  glm::ivec2 size_, block_, count_;
  std::vector<glm::dvec4> sums_;  // up to each corner of a block, row by row
};

}  // namespace tileref
