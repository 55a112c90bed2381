#include <cmath>

#include "editor/art.h"

namespace editor {
namespace {

using namespace paint;

const Ink kWood{.color = {0.47, 0.31, 0.19}, .grain = 0.2, .grain_size = {3, 14}};
const Ink kStone{.color = {0.62, 0.62, 0.66}, .bevel = 5, .grain = 0.25};
const Ink kRoofTiles{.color = {0.76, 0.34, 0.25}, .grain = 0.2, .grain_size = {4, 4}};
const Ink kGold{.color = {0.95, 0.76, 0.28}, .bevel = 1, .grain = 0};

// A dark line around each part keeps it readable when it is drawn small.
void part(Canvas& canvas, const Shape& shape, const Ink& ink) {
  canvas.wash(outline(shape, 2.6), [&](vec2) { return ink.color * 0.4f; });
  canvas.fill(shape, ink);
}

Canvas with_shadow(int width, int height, float radius) {
  Canvas canvas{width, height};
  const Shape round = disc({0, 0}, radius);
  const vec2 foot(width / 2.f, height - 4 - radius / 2.5f);
  canvas.shadow({[&](vec2 p) { return round.distance((p - foot) * vec2(1, 2.5)); }}, 4, 0.3);
  return canvas;
}

void foliage(Canvas& canvas, vec2 centre, float radius, vec3 color) {
  const auto clump = [&](int i) {
    return centre + 0.55f * radius * vec2(std::sin(0.9f * i), std::cos(0.9f * i));
  };
  Shape crown = disc(centre, 0.6f * radius);
  for (int i = 0; i < 7; ++i) crown = crown | disc(clump(i), 0.45f * radius);
  Ink leaves{.color = color, .bevel = radius / 4, .grain = 0.35, .grain_size = {5, 5}};
  part(canvas, crown, leaves);
  leaves.color *= 1.22f;
  leaves.bevel = radius / 8;
  for (const int i : {3, 4, 2, 5}) {
    canvas.fill(disc((clump(i) + centre) / 2.f - vec2(0, radius / 6), 0.33f * radius), leaves);
  }
}

Canvas oak() {
  Canvas canvas = with_shadow(88, 108, 28);
  part(canvas, polygon({{39, 60}, {49, 60}, {52, 95}, {36, 95}}), kWood);
  foliage(canvas, {44, 43}, 39, {0.24, 0.50, 0.22});
  return canvas;
}

Canvas pine() {
  Canvas canvas = with_shadow(72, 112, 24);
  part(canvas, box(31, 80, 10, 20, 2), kWood);
  for (int tier = 0; tier < 4; ++tier) {
    const float base = 86 - 17 * tier, half = 30 - 5 * tier;
    part(
        canvas,
        polygon({{36, base - 42 + 4 * tier}, {36 + half, base}, {36, base + 4}, {36 - half, base}}),
        {vec3(0.14, 0.40, 0.29) * (1 + 0.08f * tier), 4, 0.35, {3, 8}});
  }
  return canvas;
}

Canvas bush() {
  Canvas canvas = with_shadow(kTile, kTile, 25);
  foliage(canvas, {32, 32}, 23, {0.27, 0.52, 0.24});
  for (const vec2 at : {vec2(22, 34), vec2(36, 40), vec2(42, 27), vec2(28, 22)}) {
    canvas.fill(disc(at, 2.8), {{0.72, 0.30, 0.62}, 1, 0});
  }
  return canvas;
}

Canvas rock() {
  Canvas canvas = with_shadow(kTile, kTile, 27);
  part(canvas, polygon({{8, 42}, {15, 21}, {32, 13}, {47, 23}, {52, 45}, {38, 52}, {16, 51}}),
       kStone);
  part(canvas, polygon({{39, 50}, {44, 40}, {54, 40}, {59, 51}, {48, 56}}), kStone);
  return canvas;
}

Canvas flowers() {
  Canvas canvas{kTile, kTile};
  const vec3 colors[] = {{1, 1, 0.97}, {0.98, 0.62, 0.76}, {0.66, 0.70, 1}};
  for (int i = 0;
       const vec2 at : {vec2(16, 16), vec2(44, 13), vec2(31, 31), vec2(13, 44), vec2(50, 43)}) {
    canvas.fill(line(at, at + vec2(1, 12), 2.5), {{0.22, 0.44, 0.2}, 1, 0});
    for (int petal = 0; petal < 5; ++petal) {
      const vec2 step(std::sin(1.257f * petal), std::cos(1.257f * petal));
      canvas.wash(disc(at + 4.f * step, 3), [&](vec2) { return colors[i % 3]; });
    }
    canvas.fill(disc(at, 2.4), kGold);
    ++i;
  }
  return canvas;
}

Canvas house() {
  Canvas canvas = with_shadow(96, 104, 43);
  part(canvas, box(14, 50, 68, 44, 1), {{0.94, 0.88, 0.74}, 2, 0.08});
  part(canvas, arch(39, 67, 18, 27), kWood);
  for (const float x : {21, 63}) part(canvas, box(x, 69, 12, 12, 1), kGold);
  for (int course = 0; course < 5; ++course) {
    const float base = 60 - 9 * course, left = 5 + 3 * course;
    part(canvas,
         polygon({{left + 3, base - 10}, {93 - left, base - 10}, {96 - left, base}, {left, base}}),
         kRoofTiles);
  }
  part(canvas, box(62, 5, 12, 21, 1), kStone);
  return canvas;
}

Canvas well() {
  Canvas canvas = with_shadow(kTile, 80, 27);
  part(canvas, box(10, 42, 44, 30, 12), kStone);
  part(canvas, box(17, 46, 30, 12, 6), {{0.16, 0.38, 0.60}, 0, 0});
  for (const float x : {11, 48}) part(canvas, box(x, 22, 5, 30), kWood);
  canvas.fill(line({32, 24}, {32, 48}, 2), kWood);
  part(canvas, polygon({{14, 8}, {50, 8}, {60, 27}, {4, 27}}), kRoofTiles);
  return canvas;
}

Canvas chest() {
  Canvas canvas = with_shadow(kTile, kTile, 27);
  const Ink boards{{0.62, 0.39, 0.20}, 3, 0.25, {14, 3}};
  part(canvas, box(11, 30, 42, 23, 2), boards);
  part(canvas, box(10, 15, 44, 19, 6), boards);
  for (const float x : {16, 43}) canvas.fill(box(x, 15, 5, 38), kGold);
  part(canvas, box(28, 29, 8, 11, 2), kGold);
  return canvas;
}

}  // namespace

Canvas prop(Prop kind) {
  return std::array{oak, pine, bush, rock, flowers, house, well, chest}.at(kind - 1)();
}

// It fills its canvas, so that what is seen is the box that collides.
Canvas walker() {
  Canvas canvas{48, 48};
  part(canvas, box(1.3, 1.3, 45.4, 45.4, 9), {{0.98, 0.16, 0.22}, 4, 0});
  for (const float x : {16, 32}) {
    canvas.wash(disc({x, 19}, 6.5), [](vec2) { return vec3(1); });
    canvas.wash(disc({x, 20}, 3.2), [](vec2) { return vec3(0.1); });
  }
  canvas.wash(disc({24, 31}, 7) & box(0, 31, 48, 9), [](vec2) { return vec3(0.35, 0.03, 0.08); });
  return canvas;
}

}  // namespace editor
