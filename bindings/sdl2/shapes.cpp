#include "shapes.h"

#include <fmt/core.h>
#include <tileref/base/detail/portable_math.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace tileref::sdl2 {
namespace {

constexpr double kSamePlace = 1e-3;  // in pixels or texels: the noise of floats

glm::dvec2 point_of(SDL_FPoint point) { return {point.x, point.y}; }

Draw parallelogram(glm::dvec2 corner, glm::dvec2 along_u, glm::dvec2 along_v) {
  if (along_u.y == 0 && along_v.x == 0)
    return {.shape = Rect{corner.x, corner.y, along_u.x, along_v.y}};
  return {.shape = Rect{0, 0, 1, 1},
          .transform = Transform{along_u.x, along_u.y, along_v.x, along_v.y, corner.x, corner.y}};
}

Draw ignored(Draw draw, const char* name) {
  draw.ignore = true;
  draw.material_name = name;
  return draw;
}

// Bresenham's line: a cell for each step along the longer axis, with halves rounded toward the end.
void add_slanted_line(glm::i64vec2 from, glm::i64vec2 to, bool has_end, std::vector<Draw>& draws) {
  constexpr std::int64_t kFarthest = 1 << 16;  // from the origin; no target is that large
  const glm::i64vec2 length = glm::abs(to - from), way = glm::sign(to - from);
  const std::int64_t steps = std::max(length.x, length.y),
                     divisor = std::max<std::int64_t>(steps, 1);
  for (std::int64_t step = 0; step < steps + has_end; ++step) {
    const glm::i64vec2 at = from + way * ((2 * step * length + divisor) / (2 * divisor));
    if (std::max(std::abs(at.x), std::abs(at.y)) < kFarthest)
      draws.push_back({.shape = Rect{1.0 * at.x, 1.0 * at.y, 1, 1}});
  }
}

void add_line(glm::dvec2 from, glm::dvec2 to, bool has_end, std::vector<Draw>& draws) {
  if (from.x != to.x && from.y != to.y)
    return add_slanted_line(glm::round(from), glm::round(to), has_end, draws);
  glm::dvec2 corner = glm::min(from, to), size = glm::abs(to - from) + 1.0;
  if (!has_end) {
    size -= glm::abs(glm::sign(to - from));
    corner += glm::dvec2(glm::lessThan(to, from));
  }
  draws.push_back({.shape = Rect{corner.x, corner.y, size.x, size.y}});
}

// Wide enough for any way of drawing it.
Draw band_around(glm::dvec2 from, glm::dvec2 to) {
  constexpr double kReach = 1.5;
  const glm::dvec2 along = kReach * (from == to ? glm::dvec2(1, 0) : glm::normalize(to - from));
  const glm::dvec2 across(-along.y, along.x);
  return parallelogram(from + 0.5 - along - across, to - from + 2.0 * along, 2.0 * across);
}

bool draws_lines_as_points() {
  const char* hint = SDL_GetHint(SDL_HINT_RENDER_LINE_METHOD);
  const int method = hint ? SDL_atoi(hint) : 0;
  return method != 2 && method != 3;  // the driver's own lines, and triangles
}

bool is_same(const SDL_Vertex& a, const SDL_Vertex& b) {
  return point_of(a.position) == point_of(b.position) &&
         point_of(a.tex_coord) == point_of(b.tex_coord);
}

// The texels from one corner of a quad to the opposite one.
void show_texels(glm::dvec2 from, glm::dvec2 to, glm::dvec2 size, Material& material) {
  const glm::dvec2 side = glm::max(glm::abs(to - from), kSamePlace);  // all may be at one point
  const glm::dvec2 corner = glm::min(glm::min(from, to), size - side);
  material.source = {corner.x, corner.y, side.x, side.y};
  material.flip_x = to.x < from.x;
  material.flip_y = to.y < from.y;
}

std::optional<Draw> quad_of(std::span<const SDL_Vertex, 6> vertices, glm::dvec2 texture_size) {
  const Color color = color_of(vertices[0].color);
  std::vector<SDL_Vertex> shared, own;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (color_of(vertices[i].color) != color) return std::nullopt;
    const auto other = vertices.subspan(i < 3 ? 3 : 0, 3);
    const auto is_this = [&](const SDL_Vertex& vertex) { return is_same(vertex, vertices[i]); };
    (std::ranges::any_of(other, is_this) ? shared : own).push_back(vertices[i]);
  }
  if (own.size() != 2 || is_same(shared[0], shared[1])) return std::nullopt;

  const auto is_near = [](glm::dvec2 a, glm::dvec2 b) { return glm::distance(a, b) < kSamePlace; };
  const auto texel_of = [&](const SDL_Vertex& vertex) {
    return point_of(vertex.tex_coord) * texture_size;
  };
  const glm::dvec2 corner = point_of(own[0].position), first = texel_of(own[0]),
                   last = texel_of(own[1]);
  for (const auto& [u_end, v_end] : {std::pair(shared[0], shared[1]), {shared[1], shared[0]}}) {
    const glm::dvec2 along_u = point_of(u_end.position) - corner,
                     along_v = point_of(v_end.position) - corner;
    if (!is_near(corner + along_u + along_v, point_of(own[1].position)) ||
        !is_near(texel_of(u_end), {last.x, first.y}) ||
        !is_near(texel_of(v_end), {first.x, last.y}))
      continue;
    Draw draw = parallelogram(corner, along_u, along_v);
    draw.material.base_color = color;
    if (texture_size.x > 0) show_texels(first, last, texture_size, draw.material);
    return draw;
  }
  return std::nullopt;
}

// The rectangle on the triangle's longest side. It holds the triangle, with twice its area.
Draw box_around(std::span<const SDL_Vertex, 3> triangle) {
  std::array<glm::dvec2, 3> at;
  std::ranges::transform(triangle, at.begin(), point_of, &SDL_Vertex::position);
  while (glm::distance(at[0], at[1]) <
         std::max(glm::distance(at[1], at[2]), glm::distance(at[2], at[0])))
    std::rotate(at.begin(), at.begin() + 1, at.end());
  const glm::dvec2 base = at[1] - at[0], side = at[2] - at[0];
  if (base == glm::dvec2(0)) return {};
  const glm::dvec2 along = glm::normalize(base), normal(-along.y, along.x);
  const double height = glm::dot(side, normal);
  const glm::dvec2 up = height < 0 ? -normal : normal;
  constexpr double kMargin = 0.125;  // for snapping, which moves the box's corners otherwise
  return parallelogram(at[0] - (along + up) * kMargin, base + along * (2 * kMargin),
                       up * (std::abs(height) + 2 * kMargin));
}

}  // namespace

Color color_of(SDL_Color color) {
  return Color(fmt::format("#{:02x}{:02x}{:02x}{:02x}", color.r, color.g, color.b, color.a));
}

std::vector<Draw> point_shapes(SDL_FPoint point) {
  constexpr double kNearTie = 1.0 / 16;  // of a pixel: the coarsest grid that GL allows
  const glm::dvec2 at = point_of(point);
  const glm::dvec2 is_tie(glm::lessThan(glm::abs(glm::fract(at) - 0.5), glm::dvec2(kNearTie)));
  std::vector<Draw> draws{{.shape = Rect{at.x, at.y, 1, 1}}};
  if (is_tie == glm::dvec2(0)) return draws;
  const glm::dvec2 corner = at - is_tie / 2.0, size = is_tie + 1.0;
  draws.push_back(ignored({.shape = Rect{corner.x, corner.y, size.x, size.y}}, "a point on a tie"));
  return draws;
}

std::optional<Draw> ignored_part(const Draw& draw, const Region& texels) {
  const Material& m = draw.material;
  const glm::dvec2 start(m.source->x, m.source->y), size(m.source->width, m.source->height);
  const glm::dvec2 first = glm::dvec2(texels.x, texels.y) - start;
  const glm::dvec2 end = first + glm::dvec2(texels.width, texels.height);
  // As shares of the rect. A filter reaches a texel further.
  const glm::dvec2 low = glm::max((first - 1.0) / size, 0.0),
                   high = glm::min((end + 1.0) / size, 1.0);
  if (low.x >= high.x || low.y >= high.y) return std::nullopt;
  const Rect& r = std::get<Rect>(draw.shape);
  const Rect part{r.x + r.width * (m.flip_x ? 1 - high.x : low.x),
                  r.y + r.height * (m.flip_y ? 1 - high.y : low.y), r.width * (high.x - low.x),
                  r.height * (high.y - low.y)};
  return ignored({.shape = part, .transform = draw.transform, .clip = draw.clip},
                 "texels that only the driver knows");
}

std::vector<Draw> line_shapes(std::span<const SDL_FPoint> points) {
  std::vector<Draw> draws;
  const bool is_known = draws_lines_as_points();
  for (std::size_t i = 1; i < points.size(); ++i) {
    const glm::dvec2 from = point_of(points[i - 1]), to = point_of(points[i]);
    // A line's end is the next one's start, so only the last has one, unless it closes a loop.
    const bool has_end = i + 1 == points.size() && (draws.empty() || to != point_of(points[0]));
    if (!is_known) {
      draws.push_back(ignored(band_around(from, to), "a line"));
    } else if (from != to || has_end) {
      add_line(from, to, has_end, draws);
    }
  }
  return draws;
}

Transform turn_about(const SDL_FRect& rect, glm::dvec2 centre, double angle) {
  const glm::dvec2 right = direction_at(angle), down(-right.y, right.x);
  const glm::dvec2 pivot = glm::dvec2(rect.x, rect.y) + centre;
  const glm::dvec2 shift = pivot - right * pivot.x - down * pivot.y;
  return {right.x, right.y, down.x, down.y, shift.x, shift.y};
}

std::vector<Draw> triangle_shapes(std::span<const SDL_Vertex> vertices, glm::ivec2 texture_size) {
  std::vector<Draw> draws;
  while (vertices.size() >= 3) {
    const auto quad =
        vertices.size() >= 6 ? quad_of(vertices.first<6>(), texture_size) : std::nullopt;
    draws.push_back(quad ? *quad : ignored(box_around(vertices.first<3>()), "a triangle"));
    vertices = vertices.subspan(quad ? 6 : 3);
  }
  return draws;
}

}  // namespace tileref::sdl2
