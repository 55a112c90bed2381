// Rows of tiles that are copied, at a whole zoom. No vector reaches outside the bin, so they may go
// straight to the frame.
#if defined(TILEREF_BLIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_BLIT_INL
#undef TILEREF_BLIT_INL
#else
#define TILEREF_BLIT_INL
#endif

#include "paths/copy-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// One tile's part in a piece. Each call takes a strip one vector wide, `x` from the tile's left.
template <class Space, Copy kCopy>
struct TileCopy {
  const BlitPiece& piece;
  const std::uint32_t* texels;  // the tile's first
  int left;                     // from the part's left

  HWY_INLINE void whole_strip(int x) const {
    const std::ptrdiff_t from_step = piece.row.level->width, to_step = piece.stride;
    const std::uint32_t* from = texels + (piece.part.y - piece.row.top) * from_step + x;
    std::uint32_t* to = piece.pixels + (left + x);
    for (int y = piece.part.height; y > 0; --y, from += from_step, to += to_step)
      put(load(from), first_lanes(kLanes), true, to);
  }

  /// The vector starts `lead` pixels before the strip, which is `count` wide.
  HWY_INLINE void any_strip(int x, int lead, int count) const {
    const int zoom = piece.row.zoom, skipped = piece.part.y - piece.row.top;
    // Exact for up to kMaxZoom + kLanes, and far cheaper than dividing vectors.
    const Ints columns = hn::ShiftRight<16>(lanes_from(x % zoom - lead) * ints(0x10000 / zoom + 1));
    const auto order = hn::IndicesFromVec(kInts, hn::Max(columns, hn::Zero(kInts)));
    const Mask lanes = hn::AndNot(first_lanes(lead), first_lanes(lead + count));
    const std::ptrdiff_t from_step = piece.row.level->width, to_step = piece.stride;
    const std::uint32_t* from = texels + skipped / zoom * from_step + x / zoom;
    std::uint32_t* to = piece.pixels + (left + x - lead);
    Ints zoomed = hn::TableLookupLanes(load(from), order);
    for (int y = piece.part.height, repeats = zoom - skipped % zoom; y > 0; --y, to += to_step) {
      if (repeats-- == 0) {
        zoomed = hn::TableLookupLanes(load(from += from_step), order);
        repeats = zoom - 1;
      }
      put(zoomed, lanes, count == kLanes, to);
    }
  }

  HWY_INLINE void put(Ints v, Mask lanes, bool has_all_lanes, std::uint32_t* to) const {
    if (kCopy == Copy::opaque && has_all_lanes) return store(v, to);
    put_texels<Space, kCopy>(piece.paint, v, lanes, to);
  }
};

template <class Space>
HWY_NOINLINE void blit(const BlitPiece& piece) {
  const Region part = piece.part;
  const int width = piece.row.width, zoom = piece.row.zoom, last_vector = piece.bin_right - kLanes;
  TILEREF_ASSERT(zoom >= 1 && zoom <= Blits::kMaxZoom && part.x + part.width <= piece.bin_right);
  const std::uint32_t* const sheet = piece.row.level->texels.data();
  for (const Blit tile : piece.tiles) {
    const int first = std::max(part.x - tile.left, 0),
              end = std::min(part.x + part.width - tile.left, width);
    const auto copy_with = [&](const auto& copy) HWY_ATTR {
      int x = first;
      for (; zoom == 1 && x + kLanes <= end; x += kLanes) copy.whole_strip(x);
      for (; x < end; x += kLanes)
        copy.any_strip(x, std::max(tile.left + x - last_vector, 0), std::min(end - x, kLanes));
    };
    const Copy copy = copy_for<Space>(piece.paint, tile.opaque);
    const std::uint32_t* texels = sheet + tile.texel;
    if (copy == Copy::opaque)
      copy_with(TileCopy<Space, Copy::opaque>{piece, texels, tile.left - part.x});
    if (copy == Copy::over)
      copy_with(TileCopy<Space, Copy::over>{piece, texels, tile.left - part.x});
    if (copy == Copy::any) copy_with(TileCopy<Space, Copy::any>{piece, texels, tile.left - part.x});
  }
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
