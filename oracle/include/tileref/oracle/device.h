#pragma once

#include <tileref/scene/engine.h>

namespace tileref {

/// Where a GPU rounds while it blends.
enum class Blending {
  floats,          ///< only the result, after each draw
  rough_srgb,      ///< the same, with approximate sRGB conversions
  bytes,           ///< the premultiplied source and each product, too
  straight_bytes,  ///< the same, with a source of straight colour
  unrounded,       ///< nothing until the frame is finished
  other,           ///< none of these, but the frame stays near what floats give
};

/// The ways in which correct GPUs and engines differ. One device draws the whole of a frame.
struct Device {
  int subpixel_bits = 8;  ///< 4 to 8, or 0 if vertices are not snapped
  /// Which of two quads gets a pixel whose centre is on the edge between them.
  bool left_edges_in = true, top_edges_in = true;
  Blending blending = Blending::floats;
  VertexColors vertex_colors = VertexColors::floats;
  /// Mip 1 may be off by one byte value, and smaller mips by two.
  bool other_mips = false;
  /// Maps are drawn as `render` draws them, and not as a quad for each tile.
  bool map_pictures = false;

  bool operator==(const Device&) const = default;
};

}  // namespace tileref
