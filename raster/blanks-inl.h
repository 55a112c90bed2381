// Finds, from a level's block ranges, the parts of a tile that can only come out blank: empty
// texels, or background that the key removes. Most of a prop's cell is one or the other.
#if defined(TILEREF_BLANKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_BLANKS_INL
#undef TILEREF_BLANKS_INL
#else
#define TILEREF_BLANKS_INL
#endif

#include "raster/key-inl.h"
#include "raster/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

class Blanks {
 public:
  /// For a tile that is not transposed, whose first taps are on texel columns `left` to `right`.
  template <class Space>
  HWY_NOINLINE void find(const records::Paint& paint, const TileLevel& tile, int left, int right) {
    const MipLevel& level = tile.level();
    first_column_ = left >> kBits;
    const int columns = block_of_second_tap(right, tile.cell().u) - first_column_ + 1;
    const int top = tile.lowest_texel_row() >> kBits,
              bottom = block_of_second_tap(tile.highest_texel_row(), tile.cell().v);
    known_ = columns <= kMostColumns &&
             bottom - top < BinPixels::kHeight;  // else they outnumber the pixels
    if (!known_) return;
    const Space space;
    Key key(paint);
    const bool keyed = paint.key_mode != records::kKeyOff;
    for (int column = 0; column < columns; column += kLanes) {
      Ints first = ints(kMaxSheetSide), last = ints(-1);
      for (int row = top; row <= bottom; ++row) {
        const int block = row * level.block_columns() + first_column_ + column;
        const Ints high = load(&level.block_high[block]);
        // Never both: between an empty texel and the background lie colours that the key keeps.
        const Mask blank =
            keyed ? key.removes_all(space.unpack(load(&level.block_low[block])), space.unpack(high))
                  : hn::Eq(hn::ShiftRight<24>(high), hn::Zero(kInts));
        first = hn::IfThenElse(blank, first, hn::Min(first, ints(row)));
        last = hn::IfThenElse(blank, last, ints(row));
      }
      store(first, first_row_ + column);
      store(last, last_row_ + column);
    }
  }

  /// Narrows a strip's rows to those from its first texel that may show to its last.
  HWY_INLINE void trim(const TileLevel& tile, const StripTaps& taps, Rows& rows) const {
    if (!known_) return;
    auto [left, right] = std::minmax(taps.first_texel, taps.last_texel);
    int first = kMaxSheetSide, last = -1;
    for (int column = left >> kBits; column <= block_of_second_tap(right, tile.cell().u);
         ++column) {
      first = std::min(first, first_row_[column - first_column_]);
      last = std::max(last, last_row_[column - first_column_]);
    }
    rows = last < first ? Rows{} : tile.rows_on((first << kBits) - 1, ((last + 1) << kBits) - 1);
  }

 private:
  static constexpr int kBits = MipLevel::kBlockBits, kMostColumns = BinPixels::kWidth;

  static int block_of_second_tap(int texel, const records::CellAxis& axis) {
    return std::min(texel + 1, axis.last >> 16) >> kBits;
  }

  // For each column of blocks, the rows of its first and last block that is not blank.
  alignas(64) int first_row_[kMostColumns], last_row_[kMostColumns];
  int first_column_;
  bool known_ = false;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
