// The sky, the air, the water, and the town that the fog will thin.
#include <cmath>

#include "paint/sheets.h"

namespace paint {
namespace {

const Ink kWall{{0.11, 0.14, 0.19}, 1.5, 0}, kRoof{{0.16, 0.21, 0.29}, 2, 0.3, {60, 14}},
    kUnlit{{0.04, 0.06, 0.09}, 0, 0}, kLit{{1, 0.68, 0.25}, 0, 0};

void house(Canvas& canvas, float x, float width, int seed) {
  const float eaves = 110 + 110 * chance(seed, 0), ridge = eaves - 40 - 34 * chance(seed, 1);
  const float hip = width * (chance(seed, 2) < 0.55f ? 0.49f : 0.2f), right = x + width;
  const float stack = x + 8 + (width - 42) * chance(seed, 3), top = ridge - 22 * chance(seed, 4);
  for (int pot = 0; pot < 2 + seed % 2; ++pot) {
    canvas.fill(box(stack + 2 + pot * 8, top - 8 - 8 * chance(seed, pot, 1), 5, 20), kWall);
  }
  canvas.fill(box(stack, top, 24, 120) | box(stack - 2, top, 28, 5), kWall);
  canvas.fill(box(x + 3, eaves, width - 6, 400),
              {kWall.color * (0.8f + chance(seed, 5) / 2), 1, 0});
  canvas.fill(box(x + 3, eaves, width - 6, 6), kUnlit);
  canvas.fill(polygon({{x + hip, ridge}, {right - hip, ridge}, {right, eaves}, {x, eaves}}), kRoof);
  canvas.fill(arch(x + width / 2 - 5, eaves - 24, 10, 16), chance(seed, 6) < 0.3f ? kLit : kUnlit);
  const int columns = width / 27;
  for (int y = eaves + 18; y < 350; y += 40) {
    canvas.fill(box(x + 3, y + 27, width - 6, 3), kWall);
    for (int i = 0; i < columns; ++i) {
      const float middle = x + width / 2 + (i - (columns - 1) / 2.f) * 23,
                  pick = chance(seed, i, y);
      const Shape bars = box(middle - 0.5f, y, 1, 20) | box(middle - 9, y + 8, 18, 1);
      if (pick < 0.8f) canvas.fill(box(middle - 5, y, 10, 18) - bars, pick < 0.15f ? kLit : kUnlit);
    }
  }
}

}  // namespace

void skyline(Canvas& canvas, int frame) {
  const float split = 84 + 88 * chance(frame, 7);
  canvas.fill(box(-9, 225, 280, 200), kWall);
  house(canvas, 0, split, 2 * frame);
  house(canvas, split, 256 - split, 2 * frame + 1);
}

// Frame 0 has a clock, and 1 is a mill chimney.
void tower(Canvas& canvas, int frame) {
  if (frame == 1) {
    canvas.fill(polygon({{52, 8}, {76, 8}, {88, 520}, {40, 520}}), kWall);
    for (const float y : {14, 30, 130}) canvas.fill(box(48 - y / 50, y, 32 + y / 25, 7), kWall);
    return;
  }
  canvas.fill(line({64, 4}, {64, 60}, 2) | line({54, 14}, {76, 14}, 3), kWall);
  canvas.fill(polygon({{64, 24}, {94, 140}, {34, 140}}), kRoof);
  canvas.fill(box(36, 138, 56, 60) - arch(44, 150, 15, 34) - arch(69, 150, 15, 34), kWall);
  for (const float x : {22, 106})
    canvas.fill(polygon({{x, 146}, {x + 8, 198}, {x - 8, 198}}), kRoof);
  canvas.fill(box(24, 280, 80, 240) | box(16, 194, 96, 92), kWall);
  for (const float y : {192, 280, 360}) canvas.fill(box(12 + y / 80, y, 104 - y / 40, 7), kRoof);
  for (const float x : {38, 59, 80}) canvas.fill(arch(x, 302, 10, 44), kUnlit);
  canvas.fill(disc({64, 239}, 31), {{1, 0.85, 0.5}, 0, 0.1});
  canvas.fill(outline(disc({64, 239}, 24), 1.5) | line({64, 239}, {58, 217}, 3) |
                  line({64, 239}, {52, 230}, 4),
              kUnlit);
}

void moon(Canvas& canvas, int /*frame*/) {
  canvas.wash(disc({96, 96}, 92), [](vec2 p) {
    return vec3(0.97f - 0.17f * ramp(0.42, 0.62, billows(p / 52.f, 14)) -
                0.1f * billows(p / 12.f, 1));
  });
}

// White, to be stretched into cloud, mist, smoke or soot. It thins out toward every edge.
void clouds(Canvas& canvas, int frame) {
  canvas.wash([&](vec2 p) {
    const float swirl = 0.8f * noise(p / 40.f, frame + 50);
    const float rim = ramp(0, -46, box(0, 0, 256, 128, 50).distance(p));
    return vec4(1, 1, 1, ramp(0.25, 0.8, billows(p / vec2(44, 24) + swirl, frame * 9) * rim));
  });
}

// A plume that starts near the bottom right corner, and widens as the wind takes it to the left.
void smoke(Canvas& canvas, int /*frame*/) {
  canvas.wash([](vec2 p) {
    const float rise = 1 - p.y / 128, middle = 244 - 190 * rise * rise,
                width = 5 + 85 * rise * rise + 14 * rise;
    const float body =
        ramp(width, 0, std::abs(p.x - middle)) * ramp(1, 0.4, rise) * ramp(0, 40, p.x);
    return vec4(1, 1, 1, ramp(0.08, 0.75, body * billows(p / vec2(22, 15), 4)));
  });
}

void ripples(Canvas& canvas, int /*frame*/) {
  canvas.wash([](vec2 p) {
    return vec4(1, 1, 1, ramp(0.3, 0.85, noise(vec2(p.x / 12, p.y / 2 + noise(p / 9.f, 1)), 2)));
  });
}

}  // namespace paint
