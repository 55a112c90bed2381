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

#include "stages/places-inl.h"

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
  static_assert(5 * kLanes < MipStorage::kPadding);
  if (windows == 1) return use(Windows<1>(offsets, lowest));
  if (windows == 2) return use(Windows<2>(offsets, lowest));
  if (windows == 3) return use(Windows<3>(offsets, lowest));
  if (windows <= 5) return use(Windows<5>(offsets, lowest));
  use([&](const std::uint32_t* row)
          HWY_ATTR { return as_ints(hn::GatherIndex(kWords, row, offsets)); });
}

// The taps of one strip along u.
struct StripTaps {
  Ints offsets;  // in the level's array
  Pairs weight;
  int first_texel, last_texel;

  HWY_INLINE StripTaps(const records::CellAxis& axis, Ints within, int width, bool mirrored,
                       int weight_mask) {
    Taps taps = find_taps(axis, edges_of(axis), within, everywhere_if(mirrored), weight_mask);
    int lanes[kLanes];
    store(taps.texel, lanes);
    first_texel = lanes[0];
    last_texel = lanes[width - 1];
    offsets = hn::IfThenElse(first_lanes(width), taps.texel, ints(first_texel));
    if (axis.stride != 1) offsets = offsets * ints(axis.stride);
    weight = as_pairs(hn::IfThenElseZero(first_lanes(width), as_ints(taps.weight)));
  }
};

// One mip level of one tile.
class TileLevel {
 public:
  /// Finds the texel rows for `count` pixel rows.
  HWY_INLINE void begin(const Prepared& prepared, const records::Cell& cell, const int* within,
                        int count, bool mirrored, int weight_mask) {
    cell_ = &cell;
    level_ = prepared.levels[cell.level];
    count_ = count;
    has_slots_ = false;
    Ints any_weight = hn::Zero(kInts);
    for (int y = 0; y < count; y += kLanes) {
      Taps taps = find_taps(cell.v, edges_of(cell.v), load(within + y), everywhere_if(mirrored),
                            weight_mask);
      store(taps.texel, texel_row_ + y);
      store(taps.weight, weight_ + y);
      any_weight |= hn::IfThenElseZero(first_lanes(count - y), as_ints(taps.weight));
    }
    rows_are_whole_ = all(hn::Eq(any_weight, hn::Zero(kInts)));
  }

  const records::Cell& cell() const { return *cell_; }
  const MipLevel& level() const { return *level_; }
  int lowest_texel_row() const { return std::min(texel_row_[0], texel_row_[count_ - 1]); }
  int highest_texel_row() const { return std::max(texel_row_[0], texel_row_[count_ - 1]); }

  /// The pixel rows whose upper taps are on texel rows `lowest` to `highest`.
  HWY_INLINE Rows rows_on(int lowest, int highest) const {
    int above = 0, below = 0;
    for (int y = 0; y < count_; y += kLanes) {
      above += hn::CountTrue(
          kInts, hn::And(first_lanes(count_ - y), hn::Lt(load(texel_row_ + y), ints(lowest))));
      below += hn::CountTrue(
          kInts, hn::And(first_lanes(count_ - y), hn::Gt(load(texel_row_ + y), ints(highest))));
    }
    return texel_row_[0] <= texel_row_[count_ - 1] ? Rows{above, count_ - below}
                                                   : Rows{below, count_ - above};
  }

  /// Whether every pixel of the strip is one texel.
  HWY_INLINE bool is_unfiltered(const StripTaps& taps) const {
    return rows_are_whole_ && all(hn::Eq(as_ints(taps.weight), hn::Zero(kInts)));
  }

  /// Calls visit(texels) with each pixel row's first taps, still packed.
  template <class Visit>
  HWY_INLINE void for_each_packed_row(const StripTaps& taps, const Visit& visit) const {
    const std::uint32_t* texels = level_->texels.data();
    const int stride = cell_->v.stride, count = count_;
    read_with(taps, [&](const auto& read) HWY_ATTR {
      for (int y = 0; y < count; ++y) visit(read(texels + texel_row_[y] * stride));
    });
  }

  template <class Space>
  HWY_NOINLINE void filter_rows(const StripTaps& taps, Rows rows) {
    if (!has_slots_) assign_slots();
    const int next = cell_->u.stride;
    const int first = std::min(slot_[rows.first], slot_[rows.end - 1]),
              end = std::max(slot_[rows.first], slot_[rows.end - 1]) + 2;
    const Pairs across = taps.weight;
    const auto texels = Space::texels_of(*level_);
    read_with(taps, [&](const auto& read) HWY_ATTR {
      for (int slot = first; slot < end; ++slot) {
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
  template <class Use>
  HWY_INLINE void read_with(const StripTaps& taps, const Use& use) const {
    with_reader(taps.offsets, taps.first_texel * cell_->u.stride, taps.last_texel * cell_->u.stride,
                use);
  }

  // A slot holds a filtered texel row. Either every row in the range gets one, or, when the tile is
  // drawn so small that some are skipped, each pixel row gets two.
  HWY_INLINE void assign_slots() {
    has_slots_ = true;
    const int lowest = lowest_texel_row(), range = highest_texel_row() - lowest + 2, count = count_;
    const Ints stride = ints(cell_->v.stride), last = ints(cell_->v.last >> 16);
    if (range <= 2 * count) {
      for (int y = 0; y < count; y += kLanes) store(load(texel_row_ + y) - ints(lowest), slot_ + y);
      for (int slot = 0; slot < range; slot += kLanes)
        store(hn::Min(lanes_from(lowest + slot), last) * stride, slot_offset_ + slot);
      return;
    }
    for (int y = 0; y < count; y += kLanes) {
      const Ints upper = load(texel_row_ + y);
      store(hn::ShiftLeft<1>(lanes_from(y)), slot_ + y);
      hn::StoreInterleaved2(upper * stride, hn::Min(upper + ints(1), last) * stride, kInts,
                            slot_offset_ + 2 * y);
    }
  }

  Colors filtered_[2 * BinPixels::kHeight];
  alignas(64) int texel_row_[kPaddedRows], weight_[kPaddedRows], slot_[kPaddedRows],
      slot_offset_[2 * kPaddedRows];
  const records::Cell* cell_;
  const MipLevel* level_;
  int count_;
  bool rows_are_whole_, has_slots_;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
