// Private: PNG's row filters.
#pragma once

#include <tileref/scene/image.h>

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

}  // namespace tileref
