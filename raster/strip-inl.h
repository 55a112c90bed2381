// Filtering one tile of an aligned quad, in strips one vector wide.
//
// A strip's columns have the same taps on every row. So each texel row that the strip crosses is
// filtered across once, with loads and permutes in place of gathers, and a pixel row is then one
// lerp between two of them.
#if defined(TILEREF_STRIP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_STRIP_INL
#undef TILEREF_STRIP_INL
#else
#define TILEREF_STRIP_INL
#endif

#include "raster/places-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

constexpr int kPaddedRows = BinPixels::kHeight + kLanes;

// Reads the texels at some offsets, which span no more than kCount vectors.
template <int kCount>
class Windows {
 public:
  Windows(Ints offsets, int lowest) : lowest_(lowest) {
    const Ints from_lowest = offsets - ints(lowest);
    lanes_ = hn::IndicesFromVec(kInts, from_lowest & ints(kLanes - 1));
    for (int i = 1; i < kCount; ++i) beyond_[i] = hn::Gt(from_lowest, ints(i * kLanes - 1));
  }

  HWY_INLINE Ints operator()(const std::uint32_t* row) const {
    Ints texels = hn::TableLookupLanes(load(row + lowest_), lanes_);
    for (int i = 1; i < kCount; ++i) {
      texels = hn::IfThenElse(
          beyond_[i], hn::TableLookupLanes(load(row + lowest_ + i * kLanes), lanes_), texels);
    }
    return texels;
  }

 private:
  decltype(hn::IndicesFromVec(kInts, Ints())) lanes_;
  Mask beyond_[kCount];
  int lowest_;
};

// Calls `use` with the cheapest function that reads these offsets from a row. They must rise or
// fall steadily from `first` to `last`.
template <class Use>
HWY_INLINE void with_reader(Ints offsets, int first, int last, const Use& use) {
  const int lowest = std::min(first, last), windows = std::abs(last - first) / kLanes + 1;
  static_assert(4 * kLanes < MipLevel::kPadding);
  if (windows == 1) return use(Windows<1>(offsets, lowest));
  if (windows == 2) return use(Windows<2>(offsets, lowest));
  if (windows <= 4) return use(Windows<4>(offsets, lowest));
  use([&](const std::uint32_t* row)
          HWY_ATTR { return as_ints(hn::GatherIndex(kWords, row, offsets)); });
}

// One mip level of one tile.
class TileLevel {
 public:
  /// Finds the texel rows for `count` pixel rows.
  void begin_tile(const Prepared& prepared, const records::Cell& cell, const int* within, int count,
                  bool mirrored, int weight_mask) {
    cell_ = &cell;
    level_ = prepared.levels[cell.level];
    weight_mask_ = weight_mask;
    Ints any_weight = hn::Zero(kInts);
    for (int y = 0; y < count; y += kLanes) {
      const Taps taps = find_taps(cell.v, edges_of(cell.v), load(within + y),
                                  everywhere_if(mirrored), weight_mask);
      store(taps.texel, texel_row_ + y);
      store(taps.weight, weight_ + y);
      any_weight |= hn::IfThenElseZero(first_lanes(count - y), as_ints(taps.weight));
    }
    rows_are_whole_ = all(hn::Eq(any_weight, hn::Zero(kInts)));
    assign_slots(count);
  }

  /// Finds the taps of a strip `width` pixels wide.
  HWY_INLINE void begin_strip(Ints within, int width, bool mirrored) {
    const Taps taps =
        find_taps(cell_->u, edges_of(cell_->u), within, everywhere_if(mirrored), weight_mask_);
    const Ints offsets = taps.texel * ints(cell_->u.stride);
    int lanes[kLanes];
    store(offsets, lanes);
    first_offset_ = lanes[0];
    last_offset_ = lanes[width - 1];
    offsets_ = hn::IfThenElse(first_lanes(width), offsets, ints(first_offset_));
    across_ = as_pairs(hn::IfThenElseZero(first_lanes(width), as_ints(taps.weight)));
  }

  /// Whether every pixel of the strip is one texel.
  HWY_INLINE bool is_unfiltered() const {
    return rows_are_whole_ && all(hn::Eq(as_ints(across_), hn::Zero(kInts)));
  }

  /// Calls visit(y, texels) with each pixel row's first taps, still packed.
  template <class Visit>
  HWY_INLINE void for_each_packed_row(int count, const Visit& visit) const {
    const std::uint32_t* texels = level_->texels.data();
    const int stride = cell_->v.stride;
    with_reader(offsets_, first_offset_, last_offset_, [&](const auto& read) HWY_ATTR {
      for (int y = 0; y < count; ++y) visit(y, read(texels + texel_row_[y] * stride));
    });
  }

  template <class Space>
  HWY_NOINLINE void filter_rows() {
    const MipLevel& level = *level_;
    const int next = cell_->u.stride, count = slot_count_;
    const Pairs across = across_;
    const auto texels = Space::texels_of(level);
    with_reader(offsets_, first_offset_, last_offset_, [&](const auto& read) HWY_ATTR {
      for (int slot = 0; slot < count; ++slot) {
        const int row = slot_offset_[slot];
        filtered_[slot] = lerp15(texels.read(read, row), texels.read(read, row + next), across);
      }
    });
  }

  /// The strip's colours on pixel row y, after filter_rows.
  HWY_INLINE Colors sample_cell(int y) const {
    const Colors* upper = filtered_ + slot_[y];
    return lerp15(upper[0], upper[1], as_pairs(ints(weight_[y])));
  }

 private:
  // A slot holds a filtered texel row. Either every row in the range gets one, or, when the tile is
  // drawn so small that some are skipped, each pixel row gets two.
  void assign_slots(int count) {
    const int lowest = std::min(texel_row_[0], texel_row_[count - 1]);
    const int range = std::abs(texel_row_[count - 1] - texel_row_[0]) + 2;
    const bool dense = range <= 2 * count;
    slot_count_ = dense ? range : 2 * count;
    const Ints stride = ints(cell_->v.stride), last = ints(cell_->v.last >> 16);
    for (int y = 0; y < count; y += kLanes) {
      store(dense ? load(texel_row_ + y) - ints(lowest) : hn::ShiftLeft<1>(hn::Iota(kInts, y)),
            slot_ + y);
    }
    if (dense) {
      for (int slot = 0; slot < range; slot += kLanes) {
        store(hn::Min(hn::Iota(kInts, lowest + slot), last) * stride, slot_offset_ + slot);
      }
      return;
    }
    for (int y = 0; y < count; y += kLanes) {
      const Ints upper = load(texel_row_ + y);
      hn::StoreInterleaved2(upper * stride, hn::Min(upper + ints(1), last) * stride, kInts,
                            slot_offset_ + 2 * y);
    }
  }

  Colors filtered_[2 * BinPixels::kHeight];
  Ints offsets_;
  Pairs across_;
  int texel_row_[kPaddedRows], weight_[kPaddedRows], slot_[kPaddedRows];
  int slot_offset_[2 * kPaddedRows];
  const records::Cell* cell_;
  const MipLevel* level_;
  int weight_mask_, slot_count_, first_offset_, last_offset_;
  bool rows_are_whole_;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
