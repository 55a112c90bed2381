#include <tileref/prepare/detail/mapping.h>

#include <tileref/base/detail/portable_math.h>

#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace tileref {
namespace {

constexpr double kLeastArea = 1e-9;  // square pixels

// The parallelogram whose sides are `along_u` and `along_v`.
std::optional<Mapping> map_affine(glm::dvec2 centre, glm::dvec2 along_u, glm::dvec2 along_v) {
  const double area = along_u.x * along_v.y - along_u.y * along_v.x;
  if (!(std::abs(area) >= kLeastArea && std::isfinite(area))) return std::nullopt;
  return Mapping{centre,
                 {along_v.y / area, -along_v.x / area, 0.5},
                 {-along_u.y / area, along_u.x / area, 0.5}};
}

// Right angles as quaternions leave 1e-16 where 0 is meant, which would make a plane that faces
// the camera a perspective one.
glm::dvec3 without_noise(glm::dvec3 unit) {
  for (int i = 0; i < 3; ++i) unit[i] = std::abs(unit[i]) < 1e-14 ? 0 : unit[i];
  return unit;
}

glm::dmat2 linear_part(const Transform& t) { return {t.a, t.b, t.c, t.d}; }

}  // namespace

glm::dmat4x3 Mapping::corners() const {
  const glm::dmat4x3 on_quad(0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1);
  glm::dmat4x3 found = glm::inverse(glm::transpose(glm::dmat3(u, v, w))) * on_quad;
  for (int i = 0; i < 4; ++i) found[i] += glm::dvec3(anchor, 0) * found[i].z;
  return found;
}

std::optional<Mapping> map_rect(const Rect& rect) {
  if (rect.angle == 0) {
    if (std::abs(rect.width * rect.height) < kLeastArea) return std::nullopt;
    return Mapping{{rect.x, rect.y}, {1 / rect.width, 0, 0}, {0, 1 / rect.height, 0}};
  }
  const glm::dvec2 right = direction_at(rect.angle);
  return map_affine({rect.x + rect.width / 2, rect.y + rect.height / 2}, right * rect.width,
                    glm::dvec2(-right.y, right.x) * rect.height);
}

std::optional<Mapping> map_plane(const Plane& plane, const Scene& scene) {
  const Camera& camera = *scene.camera;
  const glm::dmat3 to_view = glm::transpose(glm::mat3_cast(glm::normalize(camera.rotation)));
  const glm::dmat3 axes = to_view * glm::mat3_cast(glm::normalize(plane.rotation));
  const glm::dvec3 to_screen{1, -1, -1};  // y down, z away from the camera
  const glm::dvec3 along_u = without_noise(axes[0]) * plane.scale.x * to_screen;
  const glm::dvec3 along_v = without_noise(axes[2]) * plane.scale.z * to_screen;
  const glm::dvec3 centre = to_view * (plane.position - camera.position) * to_screen;

  const glm::dvec2 middle = glm::dvec2(scene.width, scene.height) / 2.0;
  const auto flat_at = [&](double zoom) {
    return map_affine(middle + glm::dvec2(centre) * zoom, glm::dvec2(along_u) * zoom,
                      glm::dvec2(along_v) * zoom);
  };
  if (camera.ortho_height) return flat_at(scene.height / *camera.ortho_height);
  const glm::dvec2 half_fov = direction_at(*camera.fov_y / 2);
  const double focal = middle.y * half_fov.x / half_fov.y;
  if (along_u.z == 0 && along_v.z == 0) {
    return centre.z > 0 ? flat_at(focal / centre.z) : std::nullopt;
  }

  // The rows of the inverse of (along_u, along_v, centre), each times the same positive number.
  const glm::dvec3 normal = glm::cross(along_u, along_v);
  const double volume = glm::dot(normal, centre);
  const bool edge_on = !(std::abs(volume) > 1e-14 * glm::length(normal) * glm::length(centre));
  if (edge_on) return std::nullopt;
  const glm::dvec3 per_pixel = glm::dvec3(1, 1, focal) / volume;
  const glm::dvec3 w = normal * per_pixel;
  return Mapping{middle, glm::cross(along_v, centre) * per_pixel + w / 2.0,
                 glm::cross(centre, along_u) * per_pixel + w / 2.0, w};
}

std::optional<Mapping> transformed(const Mapping& mapping, const Transform& transform) {
  const glm::dmat2 forward = linear_part(transform), back = glm::inverse(forward);
  const auto row_of = [&](const glm::dvec3& row) {
    return glm::dvec3(glm::dvec2(row) * back, row.z);
  };
  const Mapping moved{forward * mapping.anchor + glm::dvec2(transform.x, transform.y),
                      row_of(mapping.u), row_of(mapping.v), row_of(mapping.w)};
  const double inverse_area = std::abs(moved.u.x * moved.v.y - moved.u.y * moved.v.x);
  const bool shows =
      mapping.is_affine() ? inverse_area <= 1 / kLeastArea : std::isfinite(inverse_area);
  return shows ? std::optional(moved) : std::nullopt;
}

glm::dvec2 untransformed(glm::dvec2 point, const Transform& transform) {
  return glm::inverse(linear_part(transform)) * (point - glm::dvec2(transform.x, transform.y));
}

}  // namespace tileref
