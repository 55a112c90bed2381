// Private: where a multisampling GPU tests coverage.
#pragma once

#include <glm/ext/vector_int2.hpp>
#include <span>

namespace tileref::bounds {

/// Vulkan's standard sample locations, which Direct3D also demands, for 2, 4, 8 or 16 samples. They
/// are in sixteenths of a pixel from its top left.
inline std::span<const glm::ivec2> sample_pattern(int samples) {
  static const glm::ivec2 kPatterns[] = {
      {12, 12}, {4, 4},                                                            // 2
      {6, 2},   {14, 6}, {2, 10}, {10, 14},                                        // 4
      {9, 5},   {7, 11}, {13, 9}, {5, 3},   {3, 13}, {1, 7},   {11, 15}, {15, 1},  // 8
      {9, 9},   {7, 5},  {5, 10}, {12, 7},  {3, 6},  {10, 13}, {13, 11}, {11, 3},  // 16
      {6, 14},  {8, 1},  {4, 2},  {2, 12},  {0, 8},  {15, 4},  {14, 15}, {1, 0}};
  return std::span(kPatterns).subspan(samples - 2, samples);
}

}  // namespace tileref::bounds
