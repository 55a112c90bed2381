// Private: the vector code, behind an ordinary header.
#pragma once

#include <tileref/base/detail/assert.h>
#include <tileref/prepare/prepare.h>
#include <tileref/scene/detail/mip_storage.h>

#include <cstdint>
#include <string>
#include <vector>

#include "paint_stages.h"
#include "paths/blits.h"

namespace tileref {

/// The pixels of one bin while it is drawn. Its rows are padded, so a vector may overhang them.
struct BinPixels {
  static constexpr int kWidthBits = 8, kHeightBits = 6;
  static constexpr int kWidth = 1 << kWidthBits, kHeight = 1 << kHeightBits;
  static constexpr int kMaxLanes = 16;
  static constexpr int kStride = kWidth + kMaxLanes;
  /// Hidden pixels are tracked in runs of this many, a bit for each in a row's word.
  static constexpr int kRun = kWidth / 32;

  /// The canvas pixel (x, y).
  std::uint32_t* at(int x, int y) { return words + (y - region.y) * kStride + (x - region.x); }
  ImageView view() {
    return {reinterpret_cast<Rgba*>(words), region.width, region.height, kStride * sizeof(Rgba)};
  }

  Region region;
  alignas(64) std::uint32_t words[kStride * kHeight];
};

/// The pixels of one row of a bin that a quad covers, counted from the bin's left.
struct RowSpan {
  std::int16_t left, right;
  std::uint32_t hidden;  // the runs that need not be drawn
};

/// A range of pixel rows.
struct Rows {
  int first, end;
};

/// A quad's part in one bin.
struct Piece {
  const Prepared& prepared;
  const records::Quad& quad;
  Stages stages;  // of its paint
  Region part;
  const RowSpan* rows;  // for each row of the part, if the quad has an outline
  int dark_from;        // the radius from which its pool changes no pixel
  bool opaque;          // each pixel ends up the same whatever was under it

  const records::Paint& paint() const { return prepared.paints[quad.paint]; }
  const MipLevel& first_level() const { return *prepared.levels[prepared.cells[quad.cells].level]; }
  bool has_one_texel() const { return first_level().width == 1 && first_level().height == 1; }
};

/// A part of a row of blits, in one bin.
struct BlitPiece {
  const BlitRow& row;
  std::span<const Blit> tiles;
  const records::Paint& paint;
  ColorSpace color_space;
  Region part;
  std::uint32_t* pixels;  // the part's top left
  std::ptrdiff_t stride;  // in pixels
  int bin_right;          // the kMaxLanes pixels before it may be read and written back
};

inline bool is_one_tile(const records::Quad& quad) {
  return (quad.u.last >> quad.u.tile_shift | quad.v.last >> quad.v.tile_shift) == 0;
}

/// The texels of its level that a cell's taps may read.
inline Region texels_of(const records::Cell& cell) {
  const bool transposed = cell.u.stride != 1;
  const records::CellAxis &x = transposed ? cell.v : cell.u, &y = transposed ? cell.u : cell.v;
  return {x.first >> 16, y.first >> 16, ((x.last - x.first) >> 16) + 1,
          ((y.last - y.first) >> 16) + 1};
}

/// Whether some of the level's texels may come out as nothing.
inline bool may_have_blanks(Stages stages, const MipLevel& level) {
  if (!stages.within(kVectorStages)) return false;
  // The key sees premultiplied colours, of which a straight level's ranges say nothing.
  if (stages.has(Stage::key)) return level.opaque || !stages.has(Stage::premultiply);
  return !level.opaque;
}

/// Where there are no vectors, draw_blits and stream are null.
struct Kernel {
  std::string instruction_set;
  /// May also write the few pixels to the right of the part.
  void (*fill)(const Region& part, std::uint32_t pixel, BinPixels&);
  void (*draw)(const Piece&, BinPixels&);
  void (*draw_blits)(const BlitPiece&);
  /// Copies the bin to a frame that is too large for the cache, without reading what was there.
  void (*stream)(BinPixels&, ImageView target);
  /// Narrows some texels of the quad's first cell to a box around the first taps that may show.
  Region (*trim_texels)(const Prepared&, const records::Quad&, const Region& texels);
};

/// Those that run on this machine, best first.
const std::vector<Kernel>& kernels();

/// A Gradient in native words.
struct Slope {
  Slope() = default;
  explicit Slope(const records::Gradient& g)
      : start(join(g.start_low, g.start_high)),
        per_x(join(g.per_x_low, g.per_x_high)),
        per_y(join(g.per_y_low, g.per_y_high)) {}
  static std::uint64_t join(std::uint64_t low, std::uint64_t high) { return high << 32 | low; }
  std::uint64_t at(int x, int y) const { return start + per_x * x + per_y * y; }

  std::uint64_t start, per_x, per_y;
};

}  // namespace tileref
