// Keyed things. A mid grey is only 0.87 from magenta, where the key would eat it, so these are
// painted dark and a little green, and the material's tint gives them their colour.
#include "paint/sheets.h"

namespace paint {
namespace {

const Ink kIron{{0.07, 0.09, 0.08}, 2, 0.5}, kCloth{{0.1, 0.13, 0.11}, 5, 0.6, {8, 60}},
    kWood{{0.22, 0.27, 0.15}, 1.5, 0.6, {4, 40}}, kGlass{{0.6, 0.72, 0.14}, 12, 0.3};

void lantern(Canvas& canvas) {
  const Shape glass = polygon({{36, 50}, {92, 50}, {82, 112}, {46, 112}});
  canvas.fill(glass, kGlass);
  canvas.fill(outline(glass, 6) | line({54, 50}, {57, 112}, 3) | line({74, 50}, {71, 112}, 3),
              kIron);
  canvas.fill(outline(disc({64, 12}, 8), 5) | box(55, 19, 18, 12, 3), kIron);
  canvas.fill(polygon({{54, 28}, {74, 28}, {102, 53}, {26, 53}}), kIron);
  canvas.fill(box(42, 110, 44, 8, 2) | box(58, 114, 12, 13, 3), kIron);
}

void barrel(Canvas& canvas) {
  const Shape body = disc({-76, 70}, 188) & disc({204, 70}, 188) & box(0, 14, 128, 113);
  canvas.fill(body, kIron);
  for (int i = 0; i < 7; ++i) {
    canvas.wash(body & box(15.5f + i * 14, 0, 13, 128), [&](vec2 p) {
      const float round = 0.35f + ramp(0, -44, disc({64, p.y}, 50).distance(p)) * 0.75f;
      return kWood.color * round * (0.5f + billows(p / kWood.grain_size, i));
    });
  }
  for (const float y : {16, 40, 92, 116}) canvas.fill(body & box(0, y, 128, 8), kIron);
}

void crate(Canvas& canvas) {
  canvas.fill(box(8, 15, 112, 112), kIron);
  for (int x = 12; x < 116; x += 21) canvas.fill(box(x, 18, 19, 106), {kWood.color * 0.65f, 1});
  for (const Shape& batten : {line({22, 113}, {106, 29}, 15), outline(box(16, 23, 96, 96), 15)}) {
    canvas.fill(outline(batten, 3), kIron);
    canvas.fill(batten, kWood);
  }
  for (int i = 0; i < 4; ++i) canvas.fill(disc({i % 2 ? 16 : 112, i < 2 ? 23 : 119}, 2.5), kIron);
}

void bracket(Canvas& canvas) {
  canvas.fill(box(2, 4, 8, 84, 2) | line({6, 16}, {116, 16}, 7) | disc({119, 16}, 6), kIron);
  canvas.fill(outline(disc({86, 96}, 78), 5) & box(4, 16, 90, 66), kIron);
  canvas.fill(outline(disc({22, 32}, 11), 4), kIron);
}

void sign(Canvas& canvas) {
  canvas.fill(line({34, 2}, {34, 30}, 4) | line({94, 2}, {94, 30}, 4), kIron);
  const Shape board = box(16, 24, 96, 56, 5) | (disc({64, 76}, 48) & box(0, 60, 128, 68));
  canvas.fill(board, {kWood.color * 0.6f});
  canvas.fill(outline(board, 6), kIron);
  canvas.fill(disc({64, 72}, 29) - disc({77, 65}, 25), {kGlass.color * 0.8f, 2});
}

void railing(Canvas& canvas) {
  for (const float y : {52, 114}) canvas.fill(line({-9, y}, {137, y}, 6), kIron);
  for (const float x : {16, 48, 80, 112}) {
    canvas.fill(line({x, 30}, {x, 130}, 5) | polygon({{x, 12}, {x + 7, 36}, {x - 7, 36}}), kIron);
    canvas.fill(outline(disc({x, 68}, 14), 3.5), kIron);
  }
}

void post(Canvas& canvas) {
  canvas.fill(polygon({{48, 30}, {80, 30}, {86, 120}, {42, 120}}), {kIron.color, 9});
  canvas.fill(disc({64, 22}, 19), {kIron.color, 7});
  canvas.fill(box(41, 38, 46, 9, 4) | box(34, 112, 60, 20, 6), kIron);
}

void pots(Canvas& canvas) {
  for (const vec2 top : {vec2(24, 66), vec2(64, 44), vec2(104, 74)}) {
    canvas.fill(box(top.x - 11, top.y, 22, 99) | box(top.x - 15, top.y, 30, 11, 3), kCloth);
  }
}

void cat(Canvas& canvas) {
  canvas.fill(disc({62, 104}, 25) | line({64, 98}, {76, 66}, 30) | line({84, 80}, {85, 124}, 11) |
                  disc({80, 46}, 17) | polygon({{65, 20}, {80, 34}, {63, 44}}) |
                  polygon({{95, 20}, {97, 44}, {80, 34}}) |
                  (outline(disc({40, 98}, 25), 8) & box(0, 78, 44, 50)),
              kIron);
}

void lamplighter(Canvas& canvas) {
  canvas.fill(line({56, 96}, {47, 124}, 7) | line({64, 96}, {73, 124}, 7) |
                  line({47, 125}, {53, 125}, 5) | line({73, 125}, {81, 125}, 5),
              kIron);
  canvas.fill(polygon({{55, 48}, {68, 48}, {76, 102}, {56, 107}, {34, 100}}), kCloth);
  canvas.fill(line({66, 58}, {78, 70}, 8) | line({78, 70}, {89, 64}, 6), kCloth);
  canvas.fill(polygon({{55, 44}, {68, 44}, {77, 66}, {60, 73}, {42, 68}}), kCloth);
  canvas.fill(disc({63, 38}, 7), kCloth);
  canvas.fill(line({51, 35}, {76, 32}, 3) | polygon({{54, 18}, {69, 16}, {70, 33}, {56, 34}}),
              kIron);
  canvas.fill(line({87, 126}, {92, 8}, 2.6) | line({92, 8}, {98, 3}, 3.5), kIron);
}

// Links from `from` to `to` that hang `sag` below the straight line.
void links(Canvas& canvas, vec2 from, vec2 to, float sag, int count) {
  const auto at = [&](float i) {
    const float t = i / count;
    return from + t * (to - from) + vec2(0, 4 * sag * t * (1 - t));
  };
  for (int i = 0; i < count; i += 2) {
    canvas.fill(outline(line(at(i + 0.25f), at(i + 0.75f), 12), 5), kIron);
  }
  for (int i = -1; i <= count; i += 2) canvas.fill(line(at(i), at(i + 1), 6), kIron);
}

}  // namespace

void props(Canvas& canvas, int frame) {
  std::vector{
      lantern, barrel, crate, bracket, sign, railing, post, cat, lamplighter, pots}[frame](canvas);
}

void chain(Canvas& canvas, int /*frame*/) { links(canvas, {12, 0}, {12, 32}, 0, 2); }

void swag(Canvas& canvas, int /*frame*/) { links(canvas, {0, 10}, {512, 10}, 72, 32); }

}  // namespace paint
