#include "paint/canvas.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace paint {

float chance(int a, int b, int c) {
  std::uint32_t h = a * 0x8DA6B343u + b * 0xD8163841u + c * 0xCB1AB31Fu + 1;
  for (int round = 0; round < 2; ++round) h = (h ^ (h >> 15)) * 0x2C1B3C6Du;
  return (h >> 8) / 16777216.f;
}

float noise(vec2 p, int seed) {
  const int x = std::floor(p.x), y = std::floor(p.y);
  const auto along = [&](int row) {
    return glm::mix(chance(x, row, seed), chance(x + 1, row, seed), ramp(x, x + 1, p.x));
  };
  return glm::mix(along(y), along(y + 1), ramp(y, y + 1, p.y));
}

float billows(vec2 p, int seed) {
  return 0.48f * noise(p, seed) + 0.27f * noise(p * 2.1f, seed + 1) +
         0.16f * noise(p * 4.3f, seed + 2) + 0.09f * noise(p * 8.9f, seed + 3);
}

float ramp(float from, float to, float x) { return glm::smoothstep(from, to, x); }

Shape box(float x, float y, float width, float height, float radius) {
  return {[=, half = vec2(width, height) / 2.f](vec2 p) {
    const vec2 q = glm::abs(p - vec2(x, y) - half) - half + radius;
    return glm::length(glm::max(q, 0.f)) + std::min(std::max(q.x, q.y), 0.f) - radius;
  }};
}

Shape arch(float x, float y, float width, float height) {
  return box(x, y, width, height + width, width / 2) &
         box(x - 99, y - 99, width + 198, height + 99);
}

Shape disc(vec2 centre, float radius) {
  return {[=](vec2 p) { return glm::distance(p, centre) - radius; }};
}

Shape line(vec2 from, vec2 to, float width) {
  return {[=, along = to - from](vec2 p) {
    const float t = std::clamp(glm::dot(p - from, along) / glm::dot(along, along), 0.f, 1.f);
    return glm::distance(p, from + t * along) - width / 2;
  }};
}

Shape polygon(const std::vector<vec2>& corners) {
  return {[=](vec2 p) {
    float distance = -1e9;
    vec2 from = corners.back();
    for (const vec2 to : corners) {
      const vec2 outward = glm::normalize(vec2(to.y - from.y, from.x - to.x));
      distance = std::max(distance, glm::dot(p - from, outward));
      from = to;
    }
    return distance;
  }};
}

Shape outline(const Shape& shape, float width) {
  return {[=](vec2 p) { return std::abs(shape.distance(p)) - width / 2; }};
}
Shape operator|(const Shape& a, const Shape& b) {
  return {[=](vec2 p) { return std::min(a.distance(p), b.distance(p)); }};
}
Shape operator&(const Shape& a, const Shape& b) {
  return {[=](vec2 p) { return std::max(a.distance(p), b.distance(p)); }};
}
Shape operator-(const Shape& a, const Shape& b) {
  return {[=](vec2 p) { return std::max(a.distance(p), -b.distance(p)); }};
}

float relief(const Shape& shape, vec2 p, float bevel) {
  const float up = shape.distance(p - vec2(0, 0.5)) - shape.distance(p + vec2(0, 0.5));
  return 1 + ramp(-bevel - 1, 0, shape.distance(p)) * (0.75f * up - 0.25f);
}

void Canvas::wash(const std::function<vec4(vec2)>& color) {
  for (int i = 0; i < width * height; ++i) {
    const int x = i % width, y = i / width;
    const vec4 source = color(vec2(x, y) + 0.5f);
    texels[i] = glm::mix(texels[i], vec4(vec3(source), 1), source.a);
  }
}

void Canvas::wash(const Shape& shape, const std::function<vec3(vec2)>& color) {
  wash([&](vec2 p) {
    const float cover = ramp(0.7, -0.7, shape.distance(p));
    return cover > 0 ? vec4(color(p), cover) : vec4(0);
  });
}

void Canvas::fill(const Shape& shape, const Ink& ink) {
  wash(shape, [&](vec2 p) {
    const float wear = 1 + ink.grain * (2 * billows(p / ink.grain_size, 0) - 1);
    return ink.color * wear * relief(shape, p, ink.bevel);
  });
}

void Canvas::shadow(const Shape& shape, float blur, float strength) {
  wash([&](vec2 p) { return vec4(0, 0, 0, strength * ramp(blur, -blur, shape.distance(p))); });
}

void Canvas::copy_to(tileref::Image& sheet, int left, int top) const {
  // Steps of 3 do not show under the grain, and make the files much smaller.
  const auto to_byte = [](float value) -> std::uint8_t {
    return 3 * std::lround(std::clamp(value, 0.f, 1.f) * 85);
  };
  for (int i = 0; i < width * height; ++i) {
    const vec4 texel = texels[i];
    if (to_byte(texel.a) == 0) continue;
    const vec3 color = vec3(texel) / texel.a;
    sheet.at(left + i % width, top + i / width) = {to_byte(color.r), to_byte(color.g),
                                                   to_byte(color.b), to_byte(texel.a)};
  }
}

void save_sheet(const std::filesystem::path& path, int frames, int columns,
                const std::function<Canvas(int)>& paint_frame) {
  tileref::Image sheet;
  for (int frame = 0; frame < frames; ++frame) {
    const Canvas canvas = paint_frame(frame);
    const int rows = (frames + columns - 1) / columns;
    if (frame == 0) sheet = tileref::Image(canvas.width * columns, canvas.height * rows);
    canvas.copy_to(sheet, frame % columns * canvas.width, frame / columns * canvas.height);
  }
  std::filesystem::create_directories(path.parent_path());
  tileref::save_image(sheet, path);
}

}  // namespace paint
