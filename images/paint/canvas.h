// Painting with signed distance shapes. Lengths are in texels, y down. Light comes from straight
// above, so that a frame still looks right when the shader mirrors it.
#pragma once

#include <tileref/scene/image.h>

#include <functional>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>
#include <vector>

namespace paint {

using glm::vec2, glm::vec3, glm::vec4;

// All three run from 0 to 1. `noise` has a feature per unit, and `billows` adds finer octaves.
float chance(int a, int b, int c = 0);
float noise(vec2 p, int seed);
float billows(vec2 p, int seed);

// 0 at `from` and 1 at `to`, eased.
float ramp(float from, float to, float x);

struct Shape {
  std::function<float(vec2)> distance;  // negative inside
};
Shape box(float x, float y, float width, float height, float radius = 0);
Shape arch(float x, float y, float width, float height);
Shape disc(vec2 centre, float radius);
Shape line(vec2 from, vec2 to, float width);
Shape polygon(const std::vector<vec2>& corners);  // convex, clockwise
Shape outline(const Shape& shape, float width);
Shape operator|(const Shape& a, const Shape& b);
Shape operator&(const Shape& a, const Shape& b);
Shape operator-(const Shape& a, const Shape& b);

struct Ink {
  vec3 color;
  float bevel = 2;  // the depth of the rounded rim
  float grain = 0.4;
  vec2 grain_size{12, 12};
};

// Brightness at `p`: above 1 on the rim that faces up, below 1 on the others.
float relief(const Shape& shape, vec2 p, float bevel);

struct Canvas {
  int width, height;
  std::vector<vec4> texels = std::vector<vec4>(width * height, vec4(0));  // premultiplied

  // `color` has straight alpha.
  void wash(const std::function<vec4(vec2)>& color);
  void wash(const Shape& shape, const std::function<vec3(vec2)>& color);
  void fill(const Shape& shape, const Ink& ink);
  void shadow(const Shape& shape, float blur, float strength);

  // With straight alpha, onto a clear part of `sheet`.
  void copy_to(tileref::Image& sheet, int left, int top) const;
};

// Lays the frames out row by row, and makes the folder if need be.
void save_sheet(const std::filesystem::path& path, int frames, int columns,
                const std::function<Canvas(int)>& paint_frame);

}  // namespace paint
