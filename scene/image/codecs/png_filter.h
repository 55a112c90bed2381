// Private: PNG's row filters.
#pragma once

#include <tileref/scene/image.h>

#include <array>
#include <vector>

namespace tileref {

/// With the format's own numbers.
enum class PngFilter : std::uint8_t { none = 0, sub = 1, up = 2, average = 3, paeth = 4 };

class PngRowFilter {
 public:
  /// The rows as PNG stores them, each after its filter's number. The first row refers to no row
  /// above it. The result is valid until the next call.
  std::span<const std::uint8_t> apply(ConstImageView rows, int channels, PngFilter filter);

 private:
  std::vector<std::uint8_t> filtered_, packed_;
};

/// Undoes the filters of an 8-bit image, a band of rows at a time from the top.
class PngUnfilter {
 public:
  static constexpr int kRows = 32, kMaxWidth = 1 << 16;
  /// For each filter, 255 in the four bytes of each row that uses it.
  using Masks = std::array<std::array<std::uint8_t, 4 * kRows>, 5>;

  PngUnfilter(int width, int channels);
  /// `stored` must have a readable byte after the rows. False if a filter's number is unknown.
  bool apply(const std::uint8_t* stored, ImageView rows);

 private:
  // Pixel x of the band's row y is in diagonal x + y + 2, at y + 1. At 0 is the row above the band.
  using Diagonal = std::array<std::uint32_t, kRows + 1>;

  std::vector<Diagonal> diagonals_;
  int channels_;
};

}  // namespace tileref
