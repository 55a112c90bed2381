#include "bounds/geometry.h"

#include <tileref/base/detail/portable_math.h>
#include <tileref/prepare/detail/footprint.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace tileref::bounds {
namespace {

// The largest framebuffer that Direct3D 11 demands. A larger canvas is drawn region by region.
constexpr int kLargestViewport = 16384;
// Of a vertex on the screen, as a share of the viewport's side plus its distance from it. It is
// rounded three or four times on the way.
constexpr double kVertexNoise = 0x1p-22;
constexpr double kFarOutside = 0x1.8p30;  // in pixels: past any canvas, and within an int
constexpr double kThin = 3;               // pixels
constexpr int kAround[] = {0, 1, 3, 2};   // Mapping::corners, clockwise

bool is_upright(const Mapping& m) {
  return m.is_aligned() || (m.is_affine() && m.u.x == 0 && m.v.y == 0);
}

double slope_of(const glm::dvec3& row) { return std::abs(row.x) + std::abs(row.y); }

// The lowest and the highest that a position may be after a trip to clip space and back. Round
// numbers mostly come back unchanged, which a bound on the error cannot tell. Engines make the trip
// in several ways. Only the most exact is allowed for a thin quad, or it could vanish almost
// anywhere.
glm::dvec2 through_floats(double position, int side, bool is_flipped, bool is_thin) {
  const float half = 0.5F * static_cast<float>(side), scale = 1 / half;
  const auto pixels = static_cast<float>(position);
  const std::array clips = {static_cast<float>(position / half - 1), pixels * scale - 1,
                            std::fma(pixels, scale, -1.0F)};
  glm::dvec2 found(position);
  for (const float clip : std::span(clips).first(is_thin ? 1 : clips.size())) {
    const double back = is_flipped ? side - double{half - clip * half} : half + clip * half;
    found = {std::min(found.x, back), std::max(found.y, back)};
  }
  return found;
}

}  // namespace

Region viewport_of(const Scene& scene, const Region& region) {
  return std::max(scene.width, scene.height) <= kLargestViewport ? scene.canvas() : region;
}

Geometry::Geometry(const Mapping& exact, bool may_be_cut, const Precision& precision,
                   const Region& viewport)
    : precision_(precision), viewport_(viewport), mapping_(exact), is_upright_(is_upright(exact)) {
  const glm::dmat4x3 corners = exact.corners();
  const glm::dvec2 start(viewport.x, viewport.y), size(viewport.width, viewport.height);
  double outside = 0;
  bool is_behind = false;
  for (int i = 0; i < 4; ++i) {
    const glm::dvec2 past =
        glm::abs(glm::dvec2(corners[i]) / corners[i].z - start - size / 2.0) - size / 2.0;
    outside = corners[i].z > 0 ? std::max({outside, past.x, past.y}) : kFarOutside;
    is_behind |= corners[i].z < 0;
  }
  const double extent = std::max(size.x, size.y) + (exact.is_affine() ? outside : 0);
  noise_ = precision.vertex + (precision.float_vertices ? kVertexNoise * extent : 0);
  // Where the corners go is not known if they are made by clipping.
  is_shifted_ = precision.snap > precision.interpolation;
  error_ = precision.interpolation + precision.vertex + kFloatNoise * extent +
           (is_shifted_ ? precision.snap / 2 : 0);
  const bool is_clipped = outside > 0;
  if (is_upright_) {
    place_upright(corners, may_be_cut || (is_clipped && !precision.snaps_behind_camera), viewport);
  } else {
    place_slanted(corners, may_be_cut || is_clipped);
  }
  if (precision.cracks) find_cracks(exact);
  if (is_behind && precision.snaps_behind_camera) snap_triangles(corners, extent);
}

double Geometry::snapped(double position) const {
  const double step = precision_.snap;
  return step > 0 && std::abs(position) < kFarOutside
             ? static_cast<double>(round_to_int(position / step)) * step
             : position;
}

bool Geometry::is_in_doubt(glm::dvec2 vertex) const {
  return snapped(vertex.x - noise_) != snapped(vertex.x + noise_) ||
         snapped(vertex.y - noise_) != snapped(vertex.y + noise_);
}

void Geometry::place_upright(const glm::dmat4x3& corners, bool may_be_cut, const Region& viewport) {
  const glm::dvec2 start = corners[0], end = corners[3];
  const auto first_pixel_past = [&](double edge, int axis, int way) {
    constexpr double kExact = 0x1p24;  // takes a double's noise off a round number
    edge = static_cast<double>(round_to_int(std::clamp(edge, -kFarOutside, kFarOutside) * kExact)) /
           kExact;
    const int corner = axis == 0 ? viewport.x : viewport.y;
    const bool is_plain_float = precision_.snap == 0 && precision_.float_vertices &&
                                precision_.vertex == 0 && edge - std::floor(edge) == 0.5;
    const Device& device = precision_.device;
    const double moved =
        is_plain_float
            ? corner + through_floats(edge - corner, axis == 0 ? viewport.width : viewport.height,
                                      axis == 1 && !device.top_edges_in,
                                      std::abs(end[axis] - start[axis]) < kThin)[way]
            : snapped(edge + (way ? noise_ : -noise_));
    const double pixel = moved - 0.5 - precision_.coverage_offset[axis];
    return static_cast<int>((axis == 0 ? device.left_edges_in : device.top_edges_in)
                                ? ceil_to_int(pixel)
                                : floor_to_int(pixel) + 1);
  };
  for (const int axis : {0, 1}) {
    for (const int way : {0, 1}) {
      first_[axis][way] = first_pixel_past(std::min(start[axis], end[axis]), axis, way);
      end_[axis][way] = first_pixel_past(std::max(start[axis], end[axis]), axis, way);
    }
  }

  const glm::dvec2 from(snapped(start.x), snapped(start.y)), to(snapped(end.x), snapped(end.y));
  if (!is_shifted_ || may_be_cut || is_in_doubt(start) || is_in_doubt(end) || from.x == to.x ||
      from.y == to.y)
    return;
  const glm::dvec3 across(1 / (to.x - from.x), 0, 0), down(0, 1 / (to.y - from.y), 0);
  mapping_ = mapping_.is_aligned() ? Mapping{from, across, down} : Mapping{from, down, across};
  error_ -= precision_.snap / 2;
  is_shifted_ = false;
}

void Geometry::place_slanted(const glm::dmat4x3& corners, bool is_clipped) {
  if (!is_clipped && precision_.snap > 0) {
    std::array<glm::dvec2, 4> at;
    std::array<bool, 4> doubtful{};
    for (int i = 0; i < 4; ++i) {
      const glm::dvec2 vertex = glm::dvec2(corners[kAround[i]]) / corners[kAround[i]].z;
      at[i] = {snapped(vertex.x), snapped(vertex.y)};
      doubtful[i] = is_in_doubt(vertex);
    }
    origin_ = at[0];
    int turns = 0;
    for (int i = 0; i < 4; ++i) {
      const glm::dvec2 from = at[i] - origin_, along = at[(i + 1) % 4] - at[i];
      const glm::dvec3 row(-along.y, along.x, along.y * from.x - along.x * from.y);
      const double turn = glm::dot(row, glm::dvec3(at[(i + 2) % 4] - origin_, 1));
      // A corner in doubt must not be able to fold the quad.
      if (std::abs(turn) > 2 * slope_of(row) * (precision_.snap + noise_))
        turns += turn > 0 ? 1 : -1;
      const double doubt = doubtful[i] || doubtful[(i + 1) % 4] ? precision_.snap + noise_ : 0;
      edges_[i] = {turn > 0 ? row : -row, doubt * slope_of(row)};
    }
    if (std::abs(turns) == 4) return;
  }
  // A clipped or folded quad's edges are only known to be near the exact ones.
  origin_ = mapping_.anchor - precision_.coverage_offset;
  const auto rows = mapping_.edges();
  for (int i = 0; i < 4; ++i)
    edges_[i] = {rows[i], (precision_.snap / 2 + noise_) * slope_of(rows[i])};
}

// Attributes are then extrapolated from the corners behind the camera, which magnifies their snap.
void Geometry::snap_triangles(const glm::dmat4x3& corners, double extent) {
  std::array<glm::dmat4x3, 2> ways;  // with the coordinates in doubt going down, and up
  for (int i = 0; i < 4; ++i) {
    const glm::dvec2 vertex = glm::dvec2(corners[i]) / corners[i].z;
    if (!(glm::length(vertex) < kFarOutside)) return;
    const glm::dvec2 noise = kVertexNoise * (extent + glm::abs(vertex));
    for (const int way : {0, 1}) {
      const glm::dvec2 moved = way ? vertex + noise : vertex - noise;
      const glm::dvec2 at(snapped(moved.x), snapped(moved.y));
      ways[way][i] = glm::dvec3(at - mapping_.anchor, 1) * corners[i].z;
    }
  }
  for (const glm::dmat4x3& way : std::span(ways).first(ways[0] == ways[1] ? 1 : 2)) {
    for (const int left_out : {2, 1, 3, 0}) {
      glm::dmat3 on_canvas, on_quad;
      for (int i = 0; i < 3; ++i) {
        const int corner = i + (i >= left_out);
        on_canvas[i] = way[corner];
        on_quad[i] = {corner & 1, corner >> 1, 1};
      }
      const glm::dmat3 rows = glm::transpose(on_quad * glm::inverse(on_canvas));
      triangles_.push_back({mapping_.anchor, rows[0], rows[1], rows[2]});
    }
  }
  error_ -= precision_.snap / 2;
}

// A triangle may join any two corners of the clipped quad, or points where a diagonal is clipped.
std::vector<glm::dvec3> Geometry::triangle_edges(const Mapping& exact) const {
  const Region& viewport = viewport_;
  Mapping m = exact;
  const glm::dvec2 start(viewport.x, viewport.y);
  m.anchor -= start;
  Footprint footprint(m, {0, 0, viewport.width, viewport.height});
  if (m.is_aligned()) footprint.find_corners({0, 0, viewport.width, viewport.height});
  const auto corners = footprint.corners();
  std::vector<glm::dvec3> points(corners.begin(), corners.end());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const glm::dvec3 &from = corners[i], &to = corners[(i + 1) % corners.size()];
    for (const glm::dvec3& diagonal : {m.u - m.v, m.u + m.v - m.w}) {
      const double share = glm::dot(diagonal, from) / glm::dot(diagonal, from - to);
      if (share > kFloatNoise && share < 1 - kFloatNoise)
        points.push_back(glm::mix(from, to, share));
    }
  }
  for (glm::dvec3& point : points) point += glm::dvec3(exact.anchor, 0);
  std::vector<glm::dvec3> lines;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const glm::dvec3& other : std::span(points).first(i))
      lines.push_back(glm::cross(points[i], other));
  }
  return lines;
}

void Geometry::find_cracks(const Mapping& exact) {
  for (const glm::dvec3& line : triangle_edges(exact)) {
    // Floats hold slopes of 0 and 1 exactly.
    const double across = std::abs(line.x), down = std::abs(line.y);
    if (std::min({across, down, std::abs(across - down)}) > noise_)
      cracks_.push_back(line / slope_of(line));
  }
}

bool Geometry::may_split(int x, int y) const {
  return precision_.samples > 1 &&
         std::ranges::any_of(triangle_edges(mapping_), [&](const glm::dvec3& line) {
           return std::abs(glm::dot(line, {x + 0.5, y + 0.5, 1})) < kPixelReach * slope_of(line);
         });
}

bool Geometry::is_on_crack(int x, int y) const {
  return std::ranges::any_of(cracks_, [&](const glm::dvec3& line) {
    return std::abs(glm::dot(line, {x + 0.5, y + 0.5, 1})) <= noise_;
  });
}

// Snapping moves upright edges that meet the same way, and slanted ones each its own way.
Cover Geometry::cover_at(glm::dvec2 point) const {
  const glm::dvec3 p(point - mapping_.anchor, 1);
  const double doubt = is_upright_ ? 0 : precision_.snap / 2 + noise_;
  Cover found{kAllCases};
  for (const glm::dvec3& row : mapping_.edges()) {
    const double inward = glm::dot(row, p), reach = doubt * slope_of(row);
    if (inward < -reach) return {};
    found.sure &= inward >= reach;
  }
  return found;
}

// Whether some points within kPixelReach of the pixel's centre may be on the quad, and others not.
bool Geometry::crosses(int x, int y) const {
  const glm::dvec3 p(x + 0.5 - mapping_.anchor.x, y + 0.5 - mapping_.anchor.y, 1);
  bool is_near_edge = false;
  for (const glm::dvec3& row : mapping_.edges()) {
    const double inward = glm::dot(row, p), reach = kPixelReach * slope_of(row);
    if (inward < -reach) return false;
    is_near_edge |= inward <= reach;
  }
  return is_near_edge;
}

const Mapping& Geometry::mapping_at(int x, int y, int cut) const {
  if (triangles_.empty()) return mapping_;
  const glm::dvec3 p(x + 0.5 - mapping_.anchor.x, y + 0.5 - mapping_.anchor.y, 1);
  const double u = glm::dot(mapping_.u, p), v = glm::dot(mapping_.v, p);
  const bool is_first = cut % 2 == 0 ? u > v : u + v < glm::dot(mapping_.w, p);
  return triangles_[2 * cut + !is_first];
}

Cover Geometry::cover_slanted(int x, int y) const {
  const glm::dvec3 p(x + 0.5 - origin_.x, y + 0.5 - origin_.y, 1);
  // A plane's far corners lose their low bits in the clipper.
  const double clipping = mapping_.is_affine() || edges_[0].row != mapping_.u
                              ? 0
                              : kFloatNoise * std::abs(glm::dot(mapping_.w, p));
  const Device& device = precision_.device;
  Cover found{kAllCases};
  for (const auto& [row, snapping] : edges_) {
    const double inward = glm::dot(row, p), doubt = snapping + clipping;
    if (inward > doubt) continue;
    if (inward < -doubt) return {};
    const bool is_in =
        row.x != 0 ? (row.x > 0) == device.left_edges_in : (row.y > 0) == device.top_edges_in;
    if (doubt == 0 && !is_in) return {};
    found.sure &= doubt == 0;
  }
  return found;
}

void mark_edges(const Mapping& mapping, const Region& bounds, double reach, const Region& block,
                std::span<std::uint32_t> rows) {
  if (mapping.is_aligned() && mapping.u.z == 0 && mapping.v.z == 0) {  // a shortcut for most rects
    const auto is_clear = [&](double side) {
      return std::abs(side) < kFarOutside &&
             std::abs(side - static_cast<double>(round_to_int(side))) < 0.5 - reach;
    };
    const glm::dvec2 start = mapping.anchor,
                     end = start + 1.0 / glm::dvec2(mapping.u.x, mapping.v.y);
    if (is_clear(start.x) && is_clear(start.y) && is_clear(end.x) && is_clear(end.y)) return;
  }
  const Region part = intersection(bounds, block);
  const glm::dvec3 corner(glm::dvec2(part.x, part.y) + 0.5 - mapping.anchor, 1);
  const glm::dvec2 last(part.width - 1, part.height - 1);
  for (const glm::dvec3& row : mapping.edges()) {
    const double near = reach * slope_of(row), first = glm::dot(row, corner);
    const glm::dvec2 change = glm::dvec2(row) * last;
    if (std::abs(first + (change.x + change.y) / 2) >
        near + (std::abs(change.x) + std::abs(change.y)) / 2)
      continue;
    const auto columns_at = [&](double value) -> std::uint32_t {
      if (row.x == 0) return std::abs(value) <= near ? ~0U : 0;
      const double middle = -value / row.x, half = near / std::abs(row.x);
      const std::int64_t from = ceil_to_int(std::clamp(middle - half, 0.0, last.x + 1));
      const std::int64_t to = floor_to_int(std::clamp(middle + half, -1.0, last.x)) + 1;
      return from < to ? (std::uint64_t{1} << to) - (std::uint64_t{1} << from) : 0;
    };
    if (row.y == 0 && columns_at(first) == 0) continue;
    for (int y = 0; y < part.height; ++y)
      rows[part.y - block.y + y] |= columns_at(first + row.y * y) << (part.x - block.x);
  }
}

}  // namespace tileref::bounds
