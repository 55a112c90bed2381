#pragma once

#include <tileref/scene/image.h>

#include <cstddef>
#include <filesystem>
#include <span>

namespace tileref {

enum class ChannelOrder { rgba, bgra };

/// How a captured frame's bytes lie, at four to a pixel.
struct RawLayout {
  int width = 0, height = 0;
  ChannelOrder order = ChannelOrder::rgba;
  std::size_t stride = 0;  ///< bytes from one row to the next; 0 for no padding
  bool bottom_up = false;  ///< the last row comes first, as from glReadPixels
};

/// The frame as RGBA, top row first. The last row's padding is optional; any other length that
/// does not fit the layout is an Error.
Image read_raw(std::span<const std::byte> bytes, const RawLayout& layout);
Image load_raw(const std::filesystem::path& path, const RawLayout& layout);

}  // namespace tileref
