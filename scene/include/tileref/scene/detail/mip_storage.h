// Private: the memory behind a MipLevel, laid out for vector loads.
#pragma once

#include <tileref/scene/sheet.h>

#include <vector>

namespace tileref {

struct MipStorage {
  /// Each array ends with a spare row and this many more words, so that loads need no edge case.
  static constexpr int kPadding = 128;

  PixelVector<std::uint32_t> texels;
  /// In the linear space only: the texels decoded to 15 bits, two channels a word, red or green
  /// low.
  PixelVector<std::uint32_t> red_blue, green_alpha;

  /// The least and the greatest of each byte in each block of 8x8 texels, row by row.
  static constexpr int kBlockBits = 3;
  std::vector<std::uint32_t> block_low, block_high;
  int block_columns = 0;
  /// The same for the whole level.
  std::uint32_t low = 0, high = 0;
};

}  // namespace tileref
