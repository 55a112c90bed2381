// Private: the shaders that draw from a Heap. Each is records.glsl, heap.glsl and tile.glsl inside
// one of the hosts in gpu/hosts/.
#pragma once

#include <string>
#include <vector>

namespace tileref {

/// GLSL that needs `uvec4 heap_at(int)`, giving words 4n to 4n + 3, to come before it. It defines
/// `uint draw_pixel(ivec2 pixel, int first, int count, uint under)`.
std::string heap_shader_source();

/// GLSL ES 3.00, less its #version and precision statements.
std::string vertex_shader_source();
std::string fragment_shader_source();

/// A whole shader, in Vulkan's GLSL.
std::string compute_shader_source();

struct RecordLayout {
  struct Word {
    std::string path;  ///< such as "u.place.start_low"
    std::string type;  ///< "int" or "uint"
  };

  std::string name;
  std::vector<Word> words;
};

/// The structs of records.glsl and heap.glsl.
std::vector<RecordLayout> record_layouts();

}  // namespace tileref
