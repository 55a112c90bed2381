// What is fixed to the near houses: timber framing, windows and doors.
#include <glm/common.hpp>

#include "paint/sheets.h"

namespace paint {
namespace {

const Ink kPlaster{{0.62, 0.6, 0.55}, 0, 0.45, {30, 60}}, kOak{{0.21, 0.15, 0.12}, 2, 0.6, {5, 24}},
    kDressed{{0.27, 0.27, 0.3}, 2.5}, kBar{{0.09, 0.06, 0.05}, 1};

void beam(Canvas& canvas, const Shape& shape) {
  canvas.shadow(shape, 7, 0.6);
  canvas.fill(shape, kOak);
}

vec3 lamplight(vec2 p, vec2 lamp, float reach) {
  const float near = ramp(reach, 0, disc(lamp, 0).distance(p) + 24 * billows(p / 14.f, 2) - 12);
  return glm::mix(vec3(0.72, 0.3, 0.08), vec3(1, 0.86, 0.5), near);
}

}  // namespace

void timber(Canvas& canvas, int frame) {
  canvas.fill(box(-9, -9, 120, 220), kPlaster);
  if (frame == 1) beam(canvas, line({0, 136}, {96, 6}, 11));
  if (frame >= 2) beam(canvas, line({0, 136}, {96, 190}, 9) | line({96, 136}, {0, 190}, 9));
  if (frame == 3) beam(canvas, line({48, 0}, {48, 136}, 10));
  beam(canvas, box(-9, 130, 120, 11));
  beam(canvas, outline(box(0, 4, 96, 184), 14));
}

void gable(Canvas& canvas, int /*frame*/) {
  const Shape wall = polygon({{216, 34}, {412, 258}, {20, 258}});
  canvas.fill(wall, kPlaster);
  for (const float x : {120, 168, 264, 312}) beam(canvas, line({x, 0}, {x, 256}, 11) & wall);
  for (const float y : {116, 236}) beam(canvas, line({0, y}, {432, y}, 12) & wall);
  const Shape verge = line({216, 34}, {16, 256}, 22) | line({216, 34}, {416, 256}, 22);
  canvas.wash(wall & outline(verge, 26), [](vec2) { return vec3(0.1); });
  canvas.fill(verge, kOak);
  for (int i = 0; i < 28; ++i) {
    const int step = 13 - i / 2;
    const vec2 down(i % 2 ? 14.6 : -14.6, 16.2), top = vec2(216, 22) + down * float(step);
    canvas.fill(line(top, top + down + vec2(0, -3), 9), {{0.36, 0.38, 0.42}});
  }
  canvas.fill(polygon({{216, -8}, {222, 30}, {216, 84}, {210, 30}}) | disc({216, 14}, 6), kOak);
}

// Frames 0 to 3 are casements and 4 to 7 arched; the first two of each are lit.
void windows(Canvas& canvas, int frame) {
  const bool arched = frame >= 4, lit = frame % 4 < 2;
  const Shape glass = arched ? arch(22, 20, 52, 96) : box(20, 30, 56, 86);
  canvas.shadow(box(12, 116, 72, 20), 7, 0.6);
  canvas.shadow(outline(glass, 20), 7, 0.7);
  canvas.fill(outline(glass, 17), arched ? kDressed : kOak);
  canvas.wash(glass, [&](vec2 p) {
    const float pane = 0.8f + 0.25f * chance((p.x + 6) / 18, (p.y - 6) / 22, frame);
    const float sheen = ramp(0.3, 0.9, noise(vec2((p.x + p.y * 0.6f) / 14), frame));
    return pane * (lit ? lamplight(p, {42 + frame % 2 * 12, 94}, 80)
                       : vec3(0.06, 0.09, 0.14) * (1 + sheen * ramp(130, 20, p.y) * 1.6f));
  });
  if (frame % 2) {
    const Shape drapes = glass - disc({48, 108}, 20) - polygon({{48, 10}, {70, 100}, {26, 100}});
    canvas.fill(drapes, {lit ? vec3(0.62, 0.22, 0.08) : vec3(0.13, 0.14, 0.19), 0, 0.7, {6, 90}});
  }
  for (const float x : {39, 57}) canvas.fill(line({x, 0}, {x, 120}, 2.5) & glass, kBar);
  for (const float y : {50, 72, 94}) canvas.fill(line({0, y}, {96, y}, 3) & glass, kBar);
  canvas.fill(outline(glass, 4), kBar);
  if (arched) canvas.fill(polygon({{40, 5}, {56, 5}, {53, 22}, {43, 22}}), kDressed);
  canvas.fill(box(7, 116, 82, 10, 2), {lit ? vec3(0.45, 0.31, 0.2) : kDressed.color, 3});
}

// Frame 0 stands ajar on a lit room, and 1 is shut.
void doors(Canvas& canvas, int frame) {
  const Shape way = arch(26, 26, 108, 190), surround = arch(8, 8, 144, 200);
  canvas.shadow(surround, 8, 0.8);
  canvas.fill(surround, {vec3(0.08)});
  for (int i = 0; i < 5; ++i) {
    canvas.fill(surround & box(0, 81 + 25 * i, 160, 23.5), kDressed);
    const auto spoke = [](float k) { return vec2(80 + 40 * k * (1 + k * k * k * k / 4), -10); };
    canvas.fill(
        surround & box(0, 0, 160, 79.5) & polygon({{80, 80}, spoke(i - 2.47f), spoke(i - 1.53f)}),
        kDressed);
  }
  canvas.wash(way, [](vec2 p) { return lamplight(p, {104, 130}, 130); });
  const Shape leaf = way & box(0, frame ? 0 : 78, frame ? 160 : 84, 220);
  canvas.fill(leaf, kBar);
  for (int x = 26; x < 134; x += 18) {
    canvas.fill(leaf & box(x, 0, 17, 220), {{0.3, 0.19, 0.11}, 1, 0.7, {4, 50}});
  }
  for (const float y : {98, 172}) canvas.fill(leaf & box(0, y, 160, 7), {vec3(0.11)});
  canvas.fill(outline(disc({70, 138}, 6), 2.5) | (outline(way, 6) & box(0, 0, 160, 208)), kBar);
  canvas.fill(way & box(0, 74, 160, 8), kBar);
  for (const vec2 end : {vec2(30, 46), vec2(62, 24), vec2(98, 24), vec2(130, 46)}) {
    if (frame == 0) canvas.fill(way & line({80, 78}, end, 3), kBar);
  }
  canvas.fill(box(2, 202, 156, 14, 3), {kDressed.color * 1.2f, 4});
}

}  // namespace paint
