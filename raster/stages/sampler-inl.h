// Sampling where every pixel of a vector has taps of its own.
#if defined(TILEREF_SAMPLER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_SAMPLER_INL
#undef TILEREF_SAMPLER_INL
#else
#define TILEREF_SAMPLER_INL
#endif

#include "stages/places-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// The 2x2 texels of one pixel in each 128-bit block: those of pixels `pixel`, pixel + 4 and so on.
template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const std::uint32_t* upper, const std::uint32_t* lower,
                                  const int* offsets, int pixel) {
  constexpr hn::Half<D> kHalf;
  if constexpr (hn::MaxLanes(D()) == 4) {
    const auto two = [&](const std::uint32_t* row)
                         HWY_ATTR { return hn::LoadU(kHalf, row + offsets[pixel]); };
    return hn::Combine(d, two(lower), two(upper));
  } else {
    return hn::Combine(d, load_blocks(kHalf, upper, lower, offsets, pixel + hn::MaxLanes(kHalf)),
                       load_blocks(kHalf, upper, lower, offsets, pixel));
  }
}

// The four taps of every pixel: top left, top right, bottom left, bottom right. Two 64-bit loads a
// pixel and a transpose take a third of the time of four gathers on Zen 5.
HWY_INLINE std::array<Ints, 4> load_taps(const std::uint32_t* texels, int width,
                                         const int* offsets) {
  constexpr hn::Repartition<std::uint64_t, decltype(kInts)> kWide;
  const auto blocks = [&](int pixel) HWY_ATTR {
    return load_blocks(kWords, texels, texels + width, offsets, pixel);
  };
  const Words a = blocks(0), b = blocks(1), c = blocks(2), d = blocks(3);
  const auto ab_top = hn::BitCast(kWide, hn::InterleaveLower(kWords, a, b)),
             ab_bottom = hn::BitCast(kWide, hn::InterleaveUpper(kWords, a, b));
  const auto cd_top = hn::BitCast(kWide, hn::InterleaveLower(kWords, c, d)),
             cd_bottom = hn::BitCast(kWide, hn::InterleaveUpper(kWords, c, d));
  return {as_ints(hn::InterleaveLower(kWide, ab_top, cd_top)),
          as_ints(hn::InterleaveUpper(kWide, ab_top, cd_top)),
          as_ints(hn::InterleaveLower(kWide, ab_bottom, cd_bottom)),
          as_ints(hn::InterleaveUpper(kWide, ab_bottom, cd_bottom))};
}

// Where a run of pixels falls in its tiles, before any mip level is chosen.
struct TileSpots {
  Ints u_within, v_within;
  Pick pick;
};

// One mip level of a quad's cells.
class LevelSampler {
 public:
  static constexpr int kMaxVectors = 32;

  void begin(const Prepared& prepared, const records::Quad& quad, int level) {
    const records::Paint& paint = prepared.paints[quad.paint];
    variants_ = static_cast<int>(paint.variants);
    cells_ = &prepared.cells[quad.cells + level * variants_];
    level_ = prepared.levels[cells_->level];
    weight_mask_ = paint.weight_mask;
    v_mirrored_ = quad.v.mirror;
    if (variants_ == 1 || variants_ > kLanes) return;
    for (int i = 0; i < variants_; ++i) {
      for (int field = 0; field < kEdgeFields; ++field)
        by_variant_[field][i] = *field_of(cells_[i], field);
    }
  }

  /// Samples `count` vectors. Finding all their taps first lets the loads run back to back.
  template <class Space>
  HWY_NOINLINE void sample_cells(const TileSpots* spots, int count, Colors* colors) const {
    alignas(64) int offsets[kMaxVectors][kLanes];
    Pairs across[kMaxVectors], down[kMaxVectors];
    const records::Cell cell = *cells_;
    for (int i = 0; i < count; ++i) {
      auto [u_edges, v_edges] = edges(spots[i].pick.variant);
      Taps u = find_taps(cell.u, u_edges, spots[i].u_within, spots[i].pick.mirrored, weight_mask_);
      Taps v =
          find_taps(cell.v, v_edges, spots[i].v_within, everywhere_if(v_mirrored_), weight_mask_);
      store(
          dot(as_pairs(u.texel | hn::ShiftLeft<16>(v.texel)), pairs(cell.u.stride, cell.v.stride)),
          offsets[i]);
      across[i] = u.weight;
      down[i] = v.weight;
    }
    const auto texels = Space::texels_of(*level_);
    const int width = level_->width;
    const bool transposed = cell.u.stride != 1;
    for (int i = 0; i < count; ++i) {
      auto taps = texels.read_four([&](const std::uint32_t* words)
                                       HWY_ATTR { return load_taps(words, width, offsets[i]); });
      if (transposed) std::swap(taps[1], taps[2]);
      colors[i] =
          lerp15(lerp15(taps[0], taps[1], across[i]), lerp15(taps[2], taps[3], across[i]), down[i]);
    }
  }

 private:
  static constexpr int kEdgeFields = 6;

  static const int* field_of(const records::Cell& cell, int field) {
    const records::CellAxis& axis = field < 3 ? cell.u : cell.v;
    return field % 3 == 0 ? &axis.origin : field % 3 == 1 ? &axis.first : &axis.last;
  }

  HWY_INLINE std::array<CellEdges, 2> edges(Ints variant) const {
    const auto collect = [](const auto& field) HWY_ATTR {
      return std::array<CellEdges, 2>{
          {{field(0), field(1), field(2)}, {field(3), field(4), field(5)}}};
    };
    if (variants_ == 1) return {edges_of(cells_->u), edges_of(cells_->v)};
    if (variants_ <= kLanes) {
      const auto lanes = hn::IndicesFromVec(kInts, variant);
      return collect([&](int field) HWY_ATTR {
        return hn::TableLookupLanes(load(by_variant_[field]), lanes);
      });
    }
    const Ints words = variant * ints(sizeof(records::Cell) / sizeof(int));
    return collect([&](int field) HWY_ATTR {
      return hn::GatherIndex(kInts, field_of(*cells_, field), words);
    });
  }

  alignas(64) int by_variant_[kEdgeFields][kLanes];
  const records::Cell* cells_;
  const MipLevel* level_;
  int variants_, weight_mask_;
  bool v_mirrored_;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
