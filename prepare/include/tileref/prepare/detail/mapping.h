// Private: where a shape lies on the canvas, still in real numbers.
#pragma once

#include <tileref/scene/scene.h>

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
};

// Each gives nothing for a shape that shows no area.
std::optional<Mapping> map_rect(const Rect& rect);
std::optional<Mapping> map_plane(const Plane& plane, const Scene& scene);

}  // namespace tileref
