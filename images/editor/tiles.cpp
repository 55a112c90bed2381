#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>

#include "editor/art.h"

namespace editor {
namespace {

using namespace paint;

constexpr float kSide = kTile, kTurn = 6.2831853;
constexpr int kNorth = 1, kEast = 2, kSouth = 4, kWest = 8;

// From -1 to 1, with `counts` features across and down a tile, and no seam between tiles.
float tiling_noise(vec2 p, glm::ivec2 counts, int seed) {
  const vec2 q = p / kSide * vec2(counts);
  const int x = int(q.x), y = int(q.y);
  const auto along = [&](int row) {
    return glm::mix(chance(x % counts.x, row % counts.y, seed),
                    chance((x + 1) % counts.x, row % counts.y, seed), ramp(x, x + 1, q.x));
  };
  return 2 * glm::mix(along(y), along(y + 1), ramp(y, y + 1, q.y)) - 1;
}

vec3 ground_color(Terrain terrain, vec2 p) {
  const float mottle = tiling_noise(p, {6, 6}, int(terrain)), grit = tiling_noise(p, {32, 32}, 9);
  switch (terrain) {
    case kWater: {
      const float glint = ramp(0.6, 0.85, tiling_noise(p, {5, 16}, 3));
      return vec3(0.19, 0.47, 0.69) + 0.008f * mottle + glint * vec3(0.07, 0.08, 0.07);
    }
    case kSand:
      return vec3(0.90, 0.80, 0.57) * (1 + 0.012f * mottle + 0.03f * grit);
    case kGrass: {
      const float blades = tiling_noise(p, {26, 13}, 5);
      return vec3(0.42, 0.65, 0.30) * (1 + 0.018f * mottle + 0.075f * blades * std::abs(blades));
    }
    case kSnow:
      return vec3(0.93, 0.95, 0.98) + (0.012f * mottle + 0.008f * grit) * vec3(1.5, 1, 0.3);
  }
  return {};
}

// The lower terrain, `out` texels from the higher one's edge.
vec3 fringe_color(Terrain terrain, Terrain lower, vec2 p, float out) {
  vec3 color = ground_color(lower, p);
  if (lower == kWater) {
    color = glm::mix(color, vec3(0.40, 0.74, 0.82), ramp(11, 4, out));
    color = glm::mix(color, vec3(0.93, 0.98, 1), ramp(5.5, 4, out));
  } else {
    color *= 1 - 0.16f * ramp(7, 2, out);
  }
  const vec3 rim = terrain == kSand    ? vec3(0.76, 0.64, 0.43)
                   : terrain == kGrass ? vec3(0.28, 0.48, 0.22)
                                       : vec3(0.70, 0.78, 0.90);
  return glm::mix(color, rim, ramp(3, 1.8, out));
}

// Stones in staggered courses: a brightness, dark in the joints.
float stonework(vec2 p, vec2 stone, int seed) {
  const int row = int(p.y / stone.y);
  const float x = std::fmod(p.x + row % 2 * stone.x / 2, kSide);
  const Shape shape = box(0.7, 0.7, stone.x - 1.4f, stone.y - 1.4f, 2);
  const vec2 within = glm::mod(vec2(x, p.y), stone);
  const float face =
      0.92f + 0.14f * chance(int(x / stone.x), row, seed) - 0.08f * within.y / stone.y;
  return glm::mix(face, 0.68f, ramp(-0.7, 0.7, shape.distance(within))) +
         0.025f * tiling_noise(p, {21, 21}, seed);
}

}  // namespace

Canvas ground(Terrain terrain) {
  Canvas canvas{kTile, kTile};
  canvas.wash([&](vec2 p) { return vec4(ground_color(terrain, p), 1); });
  return canvas;
}

// An overlay paints the lower terrain over the cell's edge. Every border is kDepth deep where it
// leaves the cell, so that any two pieces meet.
Canvas border(Terrain terrain, Terrain lower, std::string_view overlay) {
  constexpr float kDepth = 12, kRadius = 18;
  const bool is_outer = overlay.starts_with("outer"), is_inner = overlay.starts_with("inner");
  const bool is_corner = is_outer || is_inner;
  const bool at_bottom = is_corner ? overlay[6] == 'b' : overlay == "bottom";
  const bool at_right = is_corner ? overlay[7] == 'r' : overlay == "right";
  const auto depth = [&](float along) {
    const float angle = kTurn * along / kSide;
    return kDepth + 1.3f * std::sin(angle) + (terrain == kSand ? 0.5f : 1.1f) * std::sin(3 * angle);
  };
  Canvas canvas{kTile, kTile};
  canvas.wash([&](vec2 p) {
    const vec2 from_edge(at_right ? kSide - p.x : p.x, at_bottom ? kSide - p.y : p.y);
    const vec2 inland = from_edge - vec2(depth(p.y), depth(p.x));
    float out = overlay == "left" || overlay == "right" ? -inland.x : -inland.y;
    if (is_inner) out = kDepth - glm::length(from_edge);
    if (is_outer) {
      if (std::max(from_edge.x, from_edge.y) > kSide / 2) return vec4(0);
      out = glm::length(glm::max(kRadius - inland, 0.f)) - kRadius;
    }
    return vec4(fringe_color(terrain, lower, p, out), ramp(-0.8, 0.8, out));
  });
  return canvas;
}

Canvas road(Road kind, std::string_view shape) {
  static const std::map<std::string_view, int> sides_of = {{"horizontal", kEast | kWest},
                                                           {"vertical", kNorth | kSouth},
                                                           {"corner_tr", kNorth | kEast},
                                                           {"corner_br", kSouth | kEast},
                                                           {"corner_bl", kSouth | kWest},
                                                           {"corner_tl", kNorth | kWest},
                                                           {"intersection_top", 15 - kSouth},
                                                           {"intersection_right", 15 - kWest},
                                                           {"intersection_bottom", 15 - kNorth},
                                                           {"intersection_left", 15 - kEast},
                                                           {"crossroads", 15}};
  const vec2 centre(kSide / 2), steps[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
  Shape way = disc(centre, 1);
  for (int side = 0; side < 4; ++side) {
    if (sides_of.at(shape) >> side & 1) way = way | line(centre, centre + kSide * steps[side], 38);
  }
  Canvas canvas{kTile, kTile};
  if (kind == kRoad) {
    canvas.shadow(way, 4, 0.3);
    canvas.wash(way, [&](vec2 p) { return vec3(0.78, 0.68, 0.54) * stonework(p, {12.8, 8}, 2); });
    return canvas;
  }
  canvas.shadow({[&](vec2 p) { return way.distance(p - vec2(2, 6)); }}, 3, 0.3);
  canvas.wash(way, [&](vec2 p) {
    const vec2 off_centre = glm::abs(p - centre);
    const bool runs_down =
        shape == "vertical" || (shape != "horizontal" && off_centre.y > off_centre.x);
    const float along = (runs_down ? p.y : p.x) / 8;
    const float gap = ramp(0.7, 0.95, glm::fract(along));
    return vec3(0.72, 0.51, 0.30) * (0.92f + 0.16f * chance(int(along), 1) - 0.4f * gap);
  });
  canvas.fill(outline(way, 5), {.color = {0.47, 0.31, 0.19}, .grain = 0});
  return canvas;
}

// The wall is what the open neighbours leave. Its top stops short of the south edge, to show a
// face.
Canvas wall(int blob_mask) {
  constexpr float kInset = 2, kFace = 24;
  const vec2 steps[] = {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}};
  Shape body = box(-kSide, -kSide, 3 * kSide, 3 * kSide), top = body;
  for (int neighbour = 0; neighbour < 8; ++neighbour) {
    if (blob_mask >> neighbour & 1) continue;
    const vec2 at = steps[neighbour] * kSide - kInset;
    const float side = kSide + 2 * kInset;
    body = body - box(at.x, at.y, side, side);
    top = top - box(at.x, at.y - kFace, side, side + kFace);
  }
  Canvas canvas{kTile, kTile};
  canvas.wash(body, [&](vec2 p) {
    return vec3(0.47, 0.46, 0.53) * stonework(p, {16, 8}, 4) * (1 - 0.25f * ramp(42, 64, p.y)) *
           (1 - 0.4f * ramp(-2.5, -1, body.distance(p)));
  });
  canvas.wash(top, [&](vec2 p) {
    const float inside = -top.distance(p);
    const vec3 paving =
        vec3(0.66, 0.65, 0.69) * stonework(p, {32, 16}, 6) * (1 - 0.2f * ramp(13, 8, inside));
    const vec3 parapet = vec3(0.82, 0.81, 0.82) * (1 + 0.04f * tiling_noise(p, {16, 16}, 7));
    return glm::mix(paving, parapet, ramp(9, 7.5, inside)) * (1 - 0.55f * ramp(2.5, 1, inside));
  });
  return canvas;
}

}  // namespace editor
