// Private: a prepared frame as one array of words. With a shader from heap_shader.h, this is all
// that a GPU back end needs, whatever its API.
#pragma once

#include <tileref/prepare/prepare.h>
#include <tileref/raster/detail/bins.h>

#include <cstdint>
#include <vector>

namespace tileref {

/// heap.glsl describes the layout.
struct Heap {
  /// Reuses the memory of the frame before.
  void fill(const Prepared& prepared);

  std::vector<std::uint32_t> words;  ///< a multiple of four
  /// The most quads in any one bin.
  int longest_list = 0;
  Bins bins;
};

/// Short passes keep clear of GPU watchdogs, and of the silent limit of 65,535 loop turns that
/// llvmpipe and lavapipe have.
inline constexpr int kBlockSide = 1024, kQuadsPerPass = 256;

template <class Visit>
void for_each_block(ConstImageView frame, const Visit& visit) {
  for (int y = 0; y < frame.height; y += kBlockSide) {
    for (int x = 0; x < frame.width; x += kBlockSide)
      visit(intersection({x, y, kBlockSide, kBlockSide}, {0, 0, frame.width, frame.height}));
  }
}

}  // namespace tileref
