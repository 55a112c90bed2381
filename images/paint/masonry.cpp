// Courses of brick, stone and slate. Any frame meets any other of its row, mirrored or not: a
// course either has a joint on the frame's edge, or a block across it that all frames share.
#include <cmath>

#include "paint/sheets.h"

namespace paint {
namespace {

struct Bond {
  float length, height;  // of a block
  float jitter;          // how far a joint may stray, as a share of the length
  float radius, bevel;
  float lap = 0;  // the shadow of the course above
};
constexpr Bond kBrick{32, 12, 0.15, 2, 1.5}, kStone{48, 24, 0.5, 4, 3},
    kSlate{19.2, 16, 0.3, 4, 1, 0.75}, kCobble{24, 24, 0.5, 10, 8}, kCoping{96, 96, 0, 5, 4};

vec3 courses(const Bond& bond, vec2 p, float width, int seed) {
  const int row = p.y / bond.height, count = std::lround(width / bond.length), odd = row % 2;
  const auto joint = [&](int i) {
    const bool on_edge = !odd && i % count == 0;
    const float stray = on_edge ? 0 : bond.jitter * (chance(i, row, seed) - 0.5f);
    return (i - 0.5f * odd + stray) * bond.length;
  };
  int i = 0;
  while (joint(i + 1) < p.x) ++i;
  const float top = row * bond.height;
  const Shape block = box(joint(i) + 0.6f, top + 0.6f, joint(i + 1) - joint(i) - 1.2f,
                          bond.height - 1.2f, bond.radius);
  const bool shared = odd && i % count == 0;
  const float tone = shared ? 0.5f : 0.32f + 0.36f * chance(i, row, seed + 99);
  const float wear = 0.65f + 0.7f * billows(p / 13.f, seed * 31 + i + row * 7);
  const float chips = 2.6f * (billows(p / 9.f, seed) - 0.45f);
  const float face = ramp(0.8, -0.8, block.distance(p) + chips);
  const float lap = 1 - bond.lap * ramp(bond.height, 0, p.y - top);
  return vec3(std::lerp(0.2f, tone * wear * relief(block, p, bond.bevel), face) * lap);
}

}  // namespace

void masonry(Canvas& canvas, int frame) {
  const Bond bond = std::vector{kBrick, kStone, kCobble, kCoping}[frame / 8];
  canvas.wash([&](vec2 p) { return vec4(courses(bond, p, canvas.width, frame), 1); });
}

void viaduct(Canvas& canvas, int /*frame*/) {
  const Shape opening = arch(42, 70, 300, 400);
  canvas.wash(box(-9, -9, 402, 402) - opening, [](vec2 p) { return courses(kStone, p, 384, 5); });
  canvas.shadow((arch(12, 38, 360, 184) - opening), 1, 0.75);
  const auto ring = [](float step, float radius) {
    const float angle = step * 3.14159265f / 19;
    return vec2(192, 220) - radius * vec2(std::cos(angle), std::sin(angle));
  };
  for (int i = 0; i < 19; ++i) {
    const float outer = i == 9 ? 198 : 186 - i % 2 * 6, from = i + 0.02f, to = i + 0.98f;
    canvas.fill(polygon({ring(from, 146), ring(from, outer), ring(to, outer), ring(to, 146)}),
                {vec3(0.5f + 0.2f * chance(i, 1)), 3});
  }
  for (const float x : {-52, 332}) {
    canvas.shadow(box(x + 12, 230, 80, 14), 6, 0.6);
    canvas.fill(box(x, 218, 104, 16, 3), {vec3(0.62), 3});
    canvas.fill(box(x + 2, 356, 100, 32, 4), {vec3(0.5), 4});
  }
}

void roof(Canvas& canvas, int /*frame*/) {
  const Shape slope = polygon({{84, 12}, {588, 12}, {668, 156}, {4, 156}});
  canvas.wash(slope, [](vec2 p) {
    return courses(kSlate, p, 672, 3) * (0.4f + 1.2f * billows(p / vec2(70, 140), 8));
  });
  canvas.fill(outline(slope, 7), {vec3(0.45)});
  for (int x = 84; x < 588; x += 28) canvas.fill(box(x, 4, 28, 12, 4), {vec3(0.55)});
}

}  // namespace paint
