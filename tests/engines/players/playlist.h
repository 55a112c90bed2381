// What the C++ players share. playlist.py describes the file that they read.
#pragma once

#include <stb/stb_easy_font.h>

#include <cmath>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace playlist {

constexpr int kWidth = 128;
constexpr int kHeight = 96;

struct Rect {
  int x, y, width, height;
};

struct Pair {
  float x, y;
};

struct Sprite {
  std::string sheet, filter;
  Rect source;
  Pair centre, scale;
  float degrees;
  bool flip_x, flip_y;
  std::uint8_t color[4];
  bool additive;
  Pair parent_position, parent_scale;
  Rect clip;
};

inline std::istream& operator>>(std::istream& in, Rect& rect) {
  return in >> rect.x >> rect.y >> rect.width >> rect.height;
}

inline std::istream& operator>>(std::istream& in, Pair& pair) { return in >> pair.x >> pair.y; }

inline Sprite read_sprite(std::istream& in) {
  Sprite sprite{};
  in >> sprite.sheet >> sprite.filter >> sprite.source >> sprite.centre >> sprite.scale >>
      sprite.degrees >> sprite.flip_x >> sprite.flip_y;
  for (std::uint8_t& channel : sprite.color) {
    double value = 0;
    in >> value;
    channel = static_cast<std::uint8_t>(std::lround(value * 255));
  }
  in >> sprite.additive >> sprite.parent_position >> sprite.parent_scale >> sprite.clip;
  return sprite;
}

// The strokes of a text's letters, since neither engine comes with a font.
inline std::vector<Rect> read_text(std::istream& in) {
  struct Vertex {
    float x, y, z;
    std::uint32_t color;
  };
  Pair at{};
  std::string word;
  in >> at >> word;
  Vertex quads[256][4];
  const int count = stb_easy_font_print(at.x, at.y, word.data(), nullptr, quads, sizeof quads);
  std::vector<Rect> strokes;
  for (int i = 0; i < count; ++i) {
    const Vertex& first = quads[i][0];
    const Vertex& last = quads[i][2];
    strokes.push_back({int(first.x), int(first.y), int(last.x - first.x), int(last.y - first.y)});
  }
  return strokes;
}

template <class Player>
void play(Player& player) {
  std::ifstream in("playlist.txt");
  player.clear();
  for (std::string word; in >> word;) {
    if (word == "sprite") {
      player.draw(read_sprite(in));
    } else if (word == "text") {
      for (const Rect& stroke : read_text(in)) player.fill(stroke);
    } else if (in >> word) {
      player.save(word);
      player.clear();
    }
  }
}

}  // namespace playlist
