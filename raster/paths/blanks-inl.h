// Finds, from a level's block ranges, the parts of a tile that can only come out blank: empty
// texels, or background that the key removes. Most of a prop's cell is one or the other.
#if defined(TILEREF_BLANKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_BLANKS_INL
#undef TILEREF_BLANKS_INL
#else
#define TILEREF_BLANKS_INL
#endif

#include "paths/strip-inl.h"
#include "stages/key-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

class Blanks {
 public:
  /// For a cell that is not transposed, where first taps are on these texels.
  template <class Space>
  HWY_NOINLINE void find(const records::Paint& paint, const records::Cell& cell,
                         const MipLevel& level, const Region& texels) {
    first_column_ = texels.x >> kBits;
    const int columns = columns_ =
        block_of_second_tap(texels.x + texels.width - 1, cell.u) - first_column_ + 1;
    const int top = texels.y >> kBits,
              bottom = block_of_second_tap(texels.y + texels.height - 1, cell.v);
    known_ = columns <= kMostColumns &&
             bottom - top < BinPixels::kHeight;  // else they outnumber the pixels
    if (!known_) return;
    const Space space;
    Key key(paint);
    const bool keyed = Stages(paint).has(Stage::key);
    for (int column = 0; column < columns; column += kLanes) {
      Ints first = ints(kMaxSheetSide), last = ints(-1);
      for (int row = top; row <= bottom; ++row) {
        const int block = row * level.storage->block_columns + first_column_ + column;
        const Ints high = load(&level.storage->block_high[block]);
        // Never both: between an empty texel and the background lie colours that the key keeps.
        const Mask blank =
            keyed ? key.removes_all(space.unpack(load(&level.storage->block_low[block])),
                                    space.unpack(high))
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

  /// Narrows the texels that were searched to a box around the first taps that may show.
  Region trimmed(const Region& texels) const {
    if (!known_) return texels;
    int left = kMaxSheetSide, right = -1, top = kMaxSheetSide, bottom = -1;
    for (int column = 0; column < columns_; ++column) {
      if (last_row_[column] < 0) continue;
      left = std::min(left, first_column_ + column);
      right = first_column_ + column;
      top = std::min(top, first_row_[column]);
      bottom = std::max(bottom, last_row_[column]);
    }
    constexpr int kSide = 1 << kBits;
    return intersection(texels, {left * kSide - 1, top * kSide - 1, (right - left + 1) * kSide + 1,
                                 (bottom - top + 1) * kSide + 1});
  }

 private:
  static constexpr int kBits = MipStorage::kBlockBits, kMostColumns = BinPixels::kWidth;

  static int block_of_second_tap(int texel, const records::CellAxis& axis) {
    return std::min(texel + 1, axis.last >> 16) >> kBits;
  }

  // For each column of blocks, the rows of its first and last block that is not blank.
  alignas(64) int first_row_[kMostColumns], last_row_[kMostColumns];
  int first_column_, columns_;
  bool known_ = false;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
