#include "workload_sheets.h"

#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace tileref {
namespace {

using Rgb = glm::dvec3;  // from 0 to 255
using Point = glm::dvec2;

Rgba with_grain(Rgb color, double strength, Random& random) {
  const glm::ivec3 c(glm::clamp(color + random.uniform(-2, 2) * strength, 0.0, 255.0));
  return {static_cast<std::uint8_t>(c.r), static_cast<std::uint8_t>(c.g),
          static_cast<std::uint8_t>(c.b), 255};
}

bool in_box(Point p, Point low, Point high, double corner_radius = 0) {
  return glm::distance(p, glm::clamp(p, low + corner_radius, high - corner_radius)) <=
         corner_radius;
}

bool in_ellipse(Point p, Point centre, Point radii) {
  return glm::length((p - centre) / radii) < 1;
}

// A spike that widens from `tip` down to the row `base`.
bool in_spike(Point p, Point tip, double base, double slope) {
  return p.y < base && std::abs(p.x - tip.x) < (p.y - tip.y) * slope;
}

// `p` runs to 512 across a cell.
Rgb prop_at(int frame, Point p) {
  const Rgb iron{58, 62, 60}, wood{104, 78, 40}, flame{250, 200, 70}, magenta{255, 0, 255};
  if (frame == 0) {
    for (double y = 25; y < 600; y += 96) {
      if (in_ellipse(p, {256, y}, {50, 65}) && !in_ellipse(p, {256, y}, {26, 41})) return iron;
    }
  } else if (frame == 1) {
    if (in_box(p, {178, 216}, {334, 444})) return flame;
    if (in_box(p, {152, 190}, {360, 470}) || in_box(p, {244, 20}, {268, 130}) ||
        in_spike(p, {256, 100}, 190, 1.47))
      return iron;
  } else if (frame == 2) {
    if (in_box(p, {96, 170}, {416, 198}) || in_box(p, {96, 400}, {416, 428})) return iron;
    if (in_box(p, {96, 90}, {416, 500}, 110)) return wood;
  } else {
    const bool leg = in_spike(p, {259, 315}, 505, 0.58) && !in_spike(p, {259, 367}, 505, 0.58);
    if (leg || (p.y >= 260 && in_ellipse(p, {259, 260}, {165, 120}))) return iron;
    if (in_spike(p, {184, 110}, 260, 0.25) || in_spike(p, {264, 30}, 260, 0.3) ||
        in_spike(p, {340, 120}, 260, 0.2))
      return flame;
  }
  return magenta;
}

}  // namespace

Sheet paint_masonry(Random& random) {
  std::array<double, 256> tones{};
  for (double& tone : tones) tone = random.uniform(0.7, 1.15);
  Image image(256, 128);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const int course = y / 16, along = x + course % 2 * 16;
      const Rgb brick =
          (y < 64 ? Rgb(132, 104, 88) : Rgb(104, 108, 112)) * tones[course * 16 + along / 32];
      const bool mortar = !in_box({along % 32, y % 16}, {0.5, 0.5}, {30.5, 14.5}, 3);
      image.at(x, y) = with_grain(mortar ? Rgb(38, 34, 32) : brick, 8, random);
    }
  }
  return Sheet(std::move(image));
}

Sheet paint_props(Random& random) {
  Image image(1024, 256);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      Rgb sum(0);
      for (const Point sample : {Point(0.5, 0.5), {1.5, 0.5}, {0.5, 1.5}, {1.5, 1.5}}) {
        sum += prop_at(x / 256, Point(x % 256, y) * 2.0 + sample);
      }
      image.at(x, y) = with_grain(sum / 4.0, 3, random);
    }
  }
  return Sheet(std::move(image));
}

Sheet paint_pixel_art(Random& random) {
  std::array<Rgb, 256> colors{};
  for (Rgb& color : colors)
    color = Rgb{random.uniform(54, 214), random.uniform(54, 214), random.uniform(54, 214)};
  Image image(256, 256);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      image.at(x, y) = with_grain(colors[y / 16 * 16 + x / 16], 7, random);
      if (y >= 128 && !in_ellipse({x % 16, y % 16}, {7.5, 7.5}, {6.5, 6.5})) image.at(x, y).a = 0;
    }
  }
  return Sheet(std::move(image));
}

}  // namespace tileref
