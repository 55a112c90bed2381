// Private: quads that only copy their texels, which the rasterizer takes a row at a time.
//
// A quad costs more to sort, cull and set up than a small tile does to copy. So a tile that lies on
// whole pixels, at a whole zoom, with nothing done to its texels, is 8 bytes here.
#pragma once

#include <tileref/prepare/prepare.h>

#include <optional>
#include <span>

#include "paint_stages.h"

namespace tileref {

struct Blit {
  int left;                  // on the canvas
  std::uint32_t texel : 31;  // its first, in the level
  bool opaque : 1;
};

struct BlitLook {
  const MipLevel* level;
  int paint;
  int width, height;  // in pixels
  int zoom;
  bool operator==(const BlitLook&) const = default;
};

struct BlitTile {
  BlitLook look;
  Blit tile;
};

/// Tiles of one look, from left to right, none of which overlap.
struct BlitRow : BlitLook {
  int top;
  std::size_t first, end;  // among all the frame's tiles
};

/// Memory is reused from frame to frame.
class Blits {
 public:
  static constexpr int kMaxZoom = 64;

  /// `prepared` must outlive the calls to `convert`.
  void begin(const Prepared& prepared);
  /// The one way in: the quad as a blit, if the shader would give its texels back unchanged.
  std::optional<BlitTile> convert(const records::Quad& quad, Stages stages) const;
  /// It goes on the end of the last row if it fits there and `may_join`. Returns whether it did.
  bool add(const BlitTile& blit, int left, int top, bool may_join) {
    const bool joins = may_join && rows_.back().top == top && blit.look == rows_.back() &&
                       left >= tiles_.back().left + blit.look.width;
    if (!joins) rows_.push_back({blit.look, top, tiles_.size()});
    tiles_.emplace_back(blit.tile).left = left;
    rows_.back().end = tiles_.size();
    return joins;
  }

  const std::vector<BlitRow>& rows() const { return rows_; }
  const Blit& first_tile(const BlitRow& row) const { return tiles_[row.first]; }
  /// Those that reach the columns from `left` to before `right`, which must overlap the row.
  std::span<const Blit> tiles_between(const BlitRow& row, int left, int right) const;

 private:
  const Prepared* prepared_ = nullptr;
  std::vector<BlitRow> rows_;
  std::vector<Blit> tiles_;
};

}  // namespace tileref
