// Private: quads that only copy their texels, which the rasterizer takes a row at a time.
//
// A quad costs more to sort, cull and set up than a small tile does to copy. So a tile that lies on
// whole pixels, at a whole zoom, with nothing done to its texels, is 8 bytes here.
#pragma once

#include <tileref/prepare/prepare.h>

#include <span>

#include "paint_stages.h"

namespace tileref {

struct Blit {
  int left;                  // on the canvas
  std::uint32_t texel : 31;  // its first, in the level
  bool opaque : 1;
};

/// Tiles of one size, sheet and paint, from left to right, none of which overlap.
struct BlitRow {
  const MipLevel* level;
  int paint;
  int top, width, height;  // in pixels
  int zoom;
  std::size_t first, end;  // among all the frame's tiles
};

/// Memory is reused from frame to frame.
class Blits {
 public:
  static constexpr int kMaxZoom = 64;

  /// `prepared` must outlive the calls to `add`.
  void begin(const Prepared& prepared);
  /// The one way in: takes the quad if the shader would give its texels back unchanged. It goes on
  /// the end of the last row if it fits there and `may_join`, and else starts a row.
  bool add(const records::Quad& quad, Stages stages, bool may_join);

  const std::vector<BlitRow>& rows() const { return rows_; }
  /// Those that reach the columns from `left` to before `right`, which must overlap the row.
  std::span<const Blit> tiles_between(const BlitRow& row, int left, int right) const;

 private:
  /// What was found of a cell, for quads of one shape.
  struct Copy {
    std::uint32_t shape = 0;
    int zoom = 0;  // or 0 if they are not blits
    Blit tile;
  };

  Copy find_copy(const records::Quad& quad) const;

  const Prepared* prepared_ = nullptr;
  std::vector<BlitRow> rows_;
  std::vector<Blit> tiles_;
  const records::Quad* shaped_ = nullptr;  // the first quad of the latest shape
  std::uint32_t shapes_ = 0;
  std::vector<Copy> copies_;  // for each cell
};

}  // namespace tileref
