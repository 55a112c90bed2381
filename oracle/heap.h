// Private: a prepared frame as one array of words, and the GLSL that draws from it. This is all
// that a GPU back end needs, whatever its API.
#pragma once

#include <tileref/scene/prepare.h>

#include <cstdint>
#include <string>
#include <vector>

namespace tileref {

/// heap.glsl describes the layout.
struct Heap {
  explicit Heap(const Prepared& prepared);

  std::vector<std::uint32_t> words;
  /// The most quads in any one bin.
  int longest_list = 0;
};

/// GLSL that needs `uvec4 heap_at(int)`, giving words 4n to 4n + 3, to come before it. It defines
/// `uint draw_pixel(ivec2 pixel, int first, int count, uint under)`.
std::string heap_shader_source();

}  // namespace tileref
