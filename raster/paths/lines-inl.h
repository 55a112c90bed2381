// What is constant along the rows or the columns of an aligned quad.
#if defined(TILEREF_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_LINES_INL
#undef TILEREF_LINES_INL
#else
#define TILEREF_LINES_INL
#endif

#include "stages/fragments-inl.h"
#include "stages/places-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// The TileCoords of a part's columns, or of its rows. Tiles start anywhere, so reads go up to a
// vector past the end; those lanes are never used.
template <int kLength>
struct CoordLine {
  HWY_INLINE CoordLine(const records::Axis& axis, std::uint64_t first, std::uint64_t step,
                       int length)
      : count(length) {
    TILEREF_ASSERT(length > 0 && length <= kLength);
    Stepper stepper(step);
    for (int i = 0; i < length; i += kLanes) {
      TileCoord coord = repeat(axis, stepper.evaluate(first + step * i));
      store(coord.tile, tile + i);
      store(coord.within, within + i);
      store(coord.high, high + i);
    }
  }

  HWY_INLINE int end_of_tile(int start) const {
    if (tile[start] == tile[count - 1]) return count;
    for (int i = start;; i += kLanes) {
      const auto lane = hn::FindFirstTrue(kInts, hn::Ne(load(tile + i), ints(tile[start])));
      if (lane >= 0) return i + static_cast<int>(lane);
    }
  }

  HWY_INLINE void find_pool_shares(const records::Axis& axis) {
    for (int i = 0; i < count; i += kLanes)
      store(off_centre(unit_of(axis, load(high + i))), pool_share + i);
  }

  alignas(64) int tile[kLength + kLanes], within[kLength + kLanes], high[kLength],
      pool_share[kLength + kLanes];
  int count;
};

// A Destination's x and y count from the part's top left.
class AlignedSurface {
 public:
  HWY_INLINE AlignedSurface(const Piece& piece, BinPixels& bin)
      : columns(piece.quad.u, Slope(piece.quad.u.place).at(piece.part.x - piece.quad.left, 0),
                Slope(piece.quad.u.place).per_x, piece.part.width),
        rows(piece.quad.v, Slope(piece.quad.v.place).at(0, piece.part.y - piece.quad.top),
             Slope(piece.quad.v.place).per_y, piece.part.height),
        first_pixel_(static_cast<int>(bin.at(piece.part.x, piece.part.y) - bin.words)) {
    if (!piece.stages.has(Stage::pool)) return;
    columns.find_pool_shares(piece.quad.u);
    rows.find_pool_shares(piece.quad.v);
  }

  /// Keeps adjust(light) for each row.
  template <class Adjust>
  HWY_INLINE void light_rows(const Piece& piece, const Adjust& adjust) {
    const records::Paint& paint = piece.paint();
    for (int y = 0; y < rows.count; y += kLanes) {
      Light light = adjust(piece.stages.has(Stage::sky_light)
                               ? light_at(paint, unit_of(piece.quad.v, load(rows.high + y)))
                               : even_light(paint));
      store(light.gain.red_blue, light_[0] + y);
      store(light.gain.green_alpha, light_[1] + y);
      store(light.glow.red_blue, light_[2] + y);
      store(light.glow.green_alpha, light_[3] + y);
    }
  }

  HWY_INLINE Light light_of_row(int y) const {
    const auto word = [&](int i) HWY_ATTR { return as_pairs(ints(light_[i][y])); };
    return {{word(0), word(1)}, {word(2), word(3)}};
  }
  HWY_INLINE Ints squared_radius_at(int x, int y) const {
    return load(columns.pool_share + x) + ints(rows.pool_share[y]);
  }
  HWY_INLINE int pixel_at(int x, int y) const { return first_pixel_ + y * BinPixels::kStride + x; }

  HWY_INLINE Light light_of(Destination to) const { return light_of_row(to.y); }
  HWY_INLINE Ints squared_radius_of(Destination to) const { return squared_radius_at(to.x, to.y); }

  CoordLine<BinPixels::kWidth> columns;
  CoordLine<BinPixels::kHeight> rows;

 private:
  alignas(64) int light_[4][BinPixels::kHeight];
  int first_pixel_;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
