// tile.glsl's blend, for over and add, on vectors.
#if defined(TILEREF_BLEND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_BLEND_INL
#undef TILEREF_BLEND_INL
#else
#define TILEREF_BLEND_INL
#endif

#include "raster/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// Where a vector of pixels goes.
struct Site {
  std::int16_t pixel;  // its index in the bin
  std::int16_t lanes;  // that are drawn
  std::int16_t x, y;   // whatever the quad's path needs to find its light and its pool

  static Site of(int pixel, int lanes, int x, int y) {
    return std::bit_cast<Site>(std::uint64_t{static_cast<std::uint32_t>(x | y << 16)} << 32 |
                               (pixel | lanes << 16));
  }
};

// No channel exceeds its alpha, so the sum passes kFull by at most a rounding.
HWY_INLINE Colors over(const Colors& c, const Colors& under) {
  const Pairs alpha = c.alpha();
  Colors kept = reduce(under, hn::Neg(alpha + mul15(alpha, pairs(128))));
  return {c.red_blue + kept.red_blue, c.green_alpha + kept.green_alpha};
}

HWY_INLINE Colors at_most_full(const Colors& c) {
  return {hn::Min(c.red_blue, pairs(kFull)), hn::Min(c.green_alpha, pairs(kFull))};
}

HWY_INLINE void blend(Gamma /*space*/, bool additive, const Colors& c, int lanes,
                      std::uint32_t* target) {
  const Ints under = load(target);
  const auto added = [&]() HWY_ATTR {  // bytes are whole steps, so rounding can come before the sum
    const Ints light = Gamma::pack(c) & ints(0x00FFFFFF);
    return as_ints(hn::SaturatedAdd(hn::BitCast(kBytes, under), hn::BitCast(kBytes, light)));
  };
  store(hn::IfThenElse(first_lanes(lanes),
                       additive ? added() : Gamma::pack(over(c, Gamma::unpack(under))), under),
        target);
}

constexpr int kMostBlended = 96;

// Each blends up to kMostBlended vectors, whose drawn lanes must not overlap.
HWY_INLINE void blend_all(Gamma space, bool additive, const Colors* colors, const Site* sites,
                          int count, std::uint32_t* pixels) {
  for (int i = 0; i < count; ++i)
    blend(space, additive, colors[i], sites[i].lanes, pixels + sites[i].pixel);
}

// Decoding and encoding are most of the work, so each is one run of look-ups.
HWY_NOINLINE void blend_all(Linear space, bool additive, const Colors* colors, const Site* sites,
                            int count, std::uint32_t* pixels) {
  alignas(64) int channels[kMostBlended * 3 * kLanes];
  Ints alphas[kMostBlended];
  const auto channel = [&](int i, int which) { return channels + (3 * i + which) * kLanes; };
  for (int i = 0; i < count; ++i) {
    const Ints under = load(pixels + sites[i].pixel);
    store(under & ints(255), channel(i, 0));
    store(hn::ShiftRight<8>(under) & ints(255), channel(i, 1));
    store(hn::ShiftRight<16>(under) & ints(255), channel(i, 2));
    alphas[i] = hn::ShiftRight<1>(under) & ints(kFull << 16);
  }
  look_up(space.srgb.decode.data(), channels, 3 * count);
  for (int i = 0; i < count; ++i) {
    Colors under{as_pairs(load(channel(i, 0)) | hn::ShiftLeft<16>(load(channel(i, 2)))),
                 as_pairs(load(channel(i, 1)) | alphas[i])};
    Colors sum = at_most_full(
        additive ? Colors{hn::SaturatedAdd(under.red_blue, colors[i].red_blue),
                          hn::SaturatedAdd(under.green_alpha, colors[i].green_alpha & pairs(-1, 0))}
                 : over(colors[i], under));
    store(as_ints(sum.red_blue) & ints(0xFFFF), channel(i, 0));
    store(as_ints(sum.green_alpha) & ints(0xFFFF), channel(i, 1));
    store(hn::ShiftRight<16>(as_ints(sum.red_blue)), channel(i, 2));
    alphas[i] = hn::ShiftLeft<8>(as_ints(mul15(sum.green_alpha, pairs(0, 256))));
  }
  look_up(reinterpret_cast<const std::uint8_t*>(space.srgb.encode.data()), channels, 3 * count);
  for (int i = 0; i < count; ++i) {
    const Ints blended = load(channel(i, 0)) | hn::ShiftLeft<8>(load(channel(i, 1))) |
                         hn::ShiftLeft<16>(load(channel(i, 2))) | alphas[i];
    std::uint32_t* target = pixels + sites[i].pixel;
    store(hn::IfThenElse(first_lanes(sites[i].lanes), blended, load(target)), target);
  }
}

// Blends vectors one by one in the gamma space, and gathers them for blend_all in the linear one.
template <class Space>
class Blender {
 public:
  Blender(bool additive, BinPixels& bin) : additive_(additive), pixels_(bin.words) {}

  HWY_INLINE void add(const Colors& c, Site site) {
    if constexpr (Space::kIsLinear) {
      colors_[count_] = c;
      sites_[count_] = site;
      if (++count_ == kEnough) finish();
    } else {
      blend(Space(), additive_, c, site.lanes, pixels_ + site.pixel);
    }
  }

  HWY_INLINE void finish() {
    if constexpr (Space::kIsLinear)
      blend_all(Space(), additive_, colors_, sites_, std::exchange(count_, 0), pixels_);
  }

 private:
  static constexpr int kEnough = Space::kIsLinear ? 16 : 1;

  Colors colors_[kEnough];
  Site sites_[kEnough];
  int count_ = 0;
  bool additive_;
  std::uint32_t* pixels_;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
