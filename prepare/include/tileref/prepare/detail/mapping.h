// Private: where a shape lies on the canvas, still in real numbers.
#pragma once

#include <tileref/scene/scene.h>
#include <array>

#include <glm/ext/matrix_double4x3.hpp>
#include <glm/ext/vector_double2.hpp>
#include <optional>

namespace tileref {

/// From the canvas to a quad: with p = (x - anchor.x, y - anchor.y, 1), a point has the coordinates
/// (u.p, v.p) / w.p, and is on the quad where both are in [0, 1) and w.p is positive. Working from
/// an anchor on the quad keeps the precision the same anywhere on the canvas.
struct Mapping {
  glm::dvec2 anchor;
  glm::dvec3 u, v;
  glm::dvec3 w{0, 0, 1};  // just this where the map is affine

  bool is_affine() const { return w.x == 0 && w.y == 0; }
  bool is_aligned() const { return is_affine() && u.y == 0 && v.x == 0; }
  /// Four rows, whose products with p are not negative on the quad.
  std::array<glm::dvec3, 4> edges() const { return {u, w - u, v, w - v}; }
  /// On the canvas, as (x w, y w, w), at (u, v) = (0, 0), (1, 0), (0, 1) and (1, 1). A corner
  /// behind the camera has a negative w.
  glm::dmat4x3 corners() const;
};

// Each gives nothing for a shape that shows no area.
std::optional<Mapping> map_rect(const Rect& rect);
std::optional<Mapping> map_plane(const Plane& plane, const Scene& scene);
std::optional<Mapping> transformed(const Mapping& mapping, const Transform& transform);

/// The point that the transform takes to `point`. It is not finite if there is no such one.
glm::dvec2 untransformed(glm::dvec2 point, const Transform& transform);

}  // namespace tileref
