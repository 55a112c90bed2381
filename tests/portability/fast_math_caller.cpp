// Stands for a game built with fast math. It leaves copies of glm's functions for the linker, which
// would hand them to the libraries too if they called any.
#include <tileref/scene/scene.h>

#include <glm/gtc/quaternion.hpp>

namespace tileref {

glm::dvec3 use_glm(const Plane& plane, glm::dvec2 point) {
  const glm::dmat3 turn = glm::transpose(glm::mat3_cast(glm::normalize(plane.rotation)));
  const glm::dvec3 side = glm::cross(plane.position, turn * turn * plane.scale) / point.x;
  return glm::mix(side, plane.scale, glm::dot(side, side)) * glm::length(point / point.y);
}

}  // namespace tileref
