#include "suite/sheets.h"

#include <array>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace tileref {
namespace {

using Texel = glm::ivec4;

const Texel kMagenta{255, 0, 255, 255};

Texel cell_color(int cell) {
  constexpr std::array<std::array<int, 3>, 8> kColors = {{{200, 50, 30},
                                                          {20, 160, 190},
                                                          {210, 180, 20},
                                                          {50, 40, 180},
                                                          {40, 170, 60},
                                                          {170, 60, 140},
                                                          {30, 70, 80},
                                                          {210, 130, 100}}};
  const auto [r, g, b] = kColors[cell];
  return {r, g, b, 255};
}

// x and y run from 0 to 31.
Texel letter(int cell, int x, int y) {
  const auto in = [&](int left, int top, int right, int bottom) {
    return x >= left && x < right && y >= top && y < bottom;
  };
  if (in(6, 4, 12, 26) || in(6, 4, 26, 10) || in(6, 14, 20, 18)) return {240, 235, 215, 255};
  return cell_color(cell) + Texel(x, y, 31 - x, 0);
}

Texel letters(int x, int y) { return letter(y / 32 * 4 + x / 32, x % 32, y % 32); }

Texel odd(int x, int y) {
  const int across = (2 * x + 1) * 48 / 50, down = (2 * y + 1) * 32 / 35;
  return letter(down / 32 * 3 + across / 32, across % 32, down % 32);
}

Texel blocks(int x, int y) { return cell_color(y / 16 * 4 + x / 16); }

Texel pixels(int x, int y) { return cell_color((x + 3 * y) % 8) + Texel(5 * y, 5 * x, 0, 0); }

Texel octaves(int x, int y) {
  const auto chequer = [&](int octave) { return (x ^ y) >> octave & 1; };
  return {30 + 70 * chequer(0) + 120 * chequer(3), 20 + 150 * chequer(1) + y,
          20 + 150 * chequer(2) + x, 255};
}

Texel ramps(int x, int y) {
  Texel texel(y < 8 ? glm::ivec3(x * 255 / 63) : glm::ivec3(12), 255);
  if (y >= 8) texel[y / 8 - 1] = x * 255 / 63;
  return texel;
}

Texel glass(int x, int y) {
  const int alpha = std::clamp((x - 3) * 11, 0, 255);
  if (y >= 24) return x < 16 ? Texel(0, 255, 0, 0) : Texel(230, 60, 40, 255);
  return {glm::ivec3(cell_color(y / 8)) + 40, alpha};
}

Texel props(int x, int y) {
  if (x >= 64) return x % 8 < 4 && y >= 8 && y < 56 ? Texel(30, 130, 90, 255) : kMagenta;
  const auto within = [&](int centre_x, int centre_y, int radius) {
    return (x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y) < radius * radius;
  };
  return within(32, 34, 26) && !within(24, 26, 9) ? Texel(40 + x, 110 + y, 50, 255) : kMagenta;
}

Texel fades(int x, int y) {
  const std::array<Texel, 4> ends = {
      {{0, 200, 40, 255}, {0, 20, 10, 255}, {230, 255, 60, 255}, {0, 220, 230, 255}}};
  return (kMagenta * (63 - x) + ends[y / 8] * x) / 63;
}

Texel cut_out(int x, int y) { return {glm::ivec3(pixels(x, y)), (x / 2 + y / 2) % 2 * 255}; }

SuiteSheets paint_sheets() {
  SuiteSheets sheets;
  const auto paint = [&](const char* name, int width, int height, Texel (*texel_at)(int, int)) {
    Image image(width, height);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const glm::vec<4, std::uint8_t> texel = texel_at(x, y);
        image.at(x, y) = {texel.r, texel.g, texel.b, texel.a};
      }
    }
    return sheets.names.emplace(Sheet(std::move(image)), name).first->first;
  };
  sheets.letters = paint("letters", 128, 64, letters);
  sheets.odd = paint("odd", 50, 35, odd);
  sheets.blocks = paint("blocks", 64, 32, blocks);
  sheets.pixels = paint("pixels", 8, 8, pixels);
  sheets.octaves = paint("octaves", 64, 64, octaves);
  sheets.ramps = paint("ramps", 64, 32, ramps);
  sheets.glass = paint("glass", 32, 32, glass);
  sheets.props = paint("props", 128, 64, props);
  sheets.fades = paint("fades", 64, 32, fades);
  sheets.cut_out = paint("cut_out", 8, 8, cut_out);
  return sheets;
}

}  // namespace

const SuiteSheets& suite_sheets() {
  static const SuiteSheets sheets = paint_sheets();
  return sheets;
}

}  // namespace tileref
