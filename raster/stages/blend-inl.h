// tile.glsl's blend, on vectors.
#if defined(TILEREF_BLEND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_BLEND_INL
#undef TILEREF_BLEND_INL
#else
#define TILEREF_BLEND_INL
#endif

#include "stages/modes-inl.h"
#include "stages/spaces-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// Where a vector of pixels goes.
struct Destination {
  std::int16_t pixel;  // its index in the bin
  std::int16_t lanes;  // that are drawn
  std::int16_t x, y;   // whatever the quad's path needs to find its light and its pool

  static Destination of(int pixel, int lanes, int x, int y) {
    return std::bit_cast<Destination>(std::uint64_t{static_cast<std::uint32_t>(x | y << 16)} << 32 |
                                      (pixel | lanes << 16));
  }
};

// No channel exceeds its alpha, so the sum passes kFull by at most a rounding.
HWY_INLINE Colors over(const Colors& c, const Colors& under) {
  Colors kept = reduce(under, hn::Neg(as_weight(c.alpha())));
  return {c.red_blue + kept.red_blue, c.green_alpha + kept.green_alpha};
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
HWY_INLINE void blend_all(Gamma space, bool additive, const Colors* colors,
                          const Destination* destinations, int count, std::uint32_t* pixels) {
  for (int i = 0; i < count; ++i)
    blend(space, additive, colors[i], destinations[i].lanes, pixels + destinations[i].pixel);
}

// Decoding and encoding are most of the work. Each is a short loop of its own, in which two vectors
// of pixels share one of greens.
HWY_NOINLINE void blend_all(Linear /*space*/, bool additive, const Colors* colors,
                            const Destination* destinations, int count, std::uint32_t* pixels) {
  Pairs channels[kMostBlended / 2 * 3], alphas[kMostBlended];
  const auto for_each_two = [&](const auto& visit) HWY_ATTR {
    Pairs* three = channels;
    for (int i = 0; i < count; i += 2, three += 3) visit(i, std::min(i + 1, count - 1), three);
  };
  const int channel_count = (count + 1) / 2 * 3;

  for_each_two([&](int a, int b, Pairs* three) HWY_ATTR {
    const Pairs first = as_pairs(load(pixels + destinations[a].pixel)),
                second = as_pairs(load(pixels + destinations[b].pixel));
    three[0] = hn::ShiftLeft<8>(first);
    three[1] = hn::ShiftLeft<8>(second);
    three[2] = low_halves(first, second) & pairs(0xFF00);
    alphas[a] = Gamma::unpack(as_ints(first)).green_alpha;
    alphas[b] = Gamma::unpack(as_ints(second)).green_alpha;
  });
  for (int i = 0; i < channel_count; ++i) channels[i] = srgb_decode(channels[i]);
  for_each_two([&](int a, int b, Pairs* three) HWY_ATTR {
    const auto blended = [&](int i, Pairs red_blue, Pairs green) HWY_ATTR {
      Colors c = colors[i], under{red_blue, hn::OddEven(alphas[i], green)};
      return additive ? Colors{hn::SaturatedAdd(under.red_blue, c.red_blue),
                               hn::SaturatedAdd(under.green_alpha, c.green_alpha & pairs(-1, 0))}
                      : over(c, under);
    };
    Colors first = blended(a, three[0], three[2]),
           second = blended(b, three[1], high_half(three[2]));
    three[0] = first.red_blue;
    three[1] = second.red_blue;
    three[2] = low_halves(first.green_alpha, second.green_alpha);
    alphas[b] = second.green_alpha;
    alphas[a] = first.green_alpha;
  });
  for (int i = 0; i < channel_count; ++i) channels[i] = srgb_encode(channels[i]);
  for_each_two([&](int a, int b, const Pairs* three) HWY_ATTR {
    const auto put = [&](int i, Pairs red_blue, Pairs green) HWY_ATTR {
      std::uint32_t* target = pixels + destinations[i].pixel;
      store(hn::IfThenElse(first_lanes(destinations[i].lanes),
                           Linear::join(red_blue, green, alphas[i]), load(target)),
            target);
    };
    put(b, three[1], high_half(three[2]));
    put(a, three[0], three[2]);
  });
}

template <class Space>
HWY_NOINLINE void blend_all_by_mode(const records::Paint& paint, const Colors* colors,
                                    const Destination* destinations, int count,
                                    std::uint32_t* pixels) {
  Colors under[kMostBlended];
  for (int i = 0; i < count; ++i) under[i] = Space::unpack(load(pixels + destinations[i].pixel));
  blend_by_mode(paint, colors, under, count);
  for (int i = 0; i < count; ++i) {
    std::uint32_t* target = pixels + destinations[i].pixel;
    store(hn::IfThenElse(first_lanes(destinations[i].lanes), Space::pack(under[i]), load(target)),
          target);
  }
}

template <class Space>
HWY_INLINE void blend_all(const records::Paint& paint, const Colors* colors,
                          const Destination* destinations, int count, std::uint32_t* pixels) {
  if (paint.blend >= records::kPlus)
    return blend_all_by_mode<Space>(paint, colors, destinations, count, pixels);
  blend_all(Space(), paint.additive, colors, destinations, count, pixels);
}

enum class Mix { over, add, by_mode };

HWY_INLINE Mix mix_of(const records::Paint& paint) {
  return paint.blend >= records::kPlus ? Mix::by_mode : paint.additive ? Mix::add : Mix::over;
}

// Blends vectors one by one where that is quick, and otherwise gathers them for blend_all.
template <class Space>
class Blender {
 public:
  /// `mix` is the paint's. A caller that gives a constant has no branch in its loop.
  Blender(const records::Paint& paint, Mix mix, BinPixels& bin)
      : paint_(paint),
        pixels_(bin.words),
        is_direct_(!Space::kIsLinear && mix != Mix::by_mode),
        additive_(mix == Mix::add) {}

  HWY_INLINE void add(const Colors& c, int pixel, int lanes) {
    if (is_direct_) return blend(Gamma(), additive_, c, lanes, pixels_ + pixel);
    colors_[count_] = c;
    destinations_[count_] = Destination::of(pixel, lanes, 0, 0);
    if (++count_ == kEnough) finish();
  }

  HWY_INLINE void finish() {
    if (count_ > 0)
      blend_all<Space>(paint_, colors_, destinations_, std::exchange(count_, 0), pixels_);
  }

 private:
  static constexpr int kEnough = 32;

  Colors colors_[kEnough];
  Destination destinations_[kEnough];
  const records::Paint& paint_;
  std::uint32_t* pixels_;
  int count_ = 0;
  const bool is_direct_, additive_;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
