// tile.glsl's tint, painted light and fog, on vectors.
#if defined(TILEREF_LIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_LIGHT_INL
#undef TILEREF_LIGHT_INL
#else
#define TILEREF_LIGHT_INL
#endif

#include "stages/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

struct Light {
  Colors gain, glow;
};

// What light_at gives everywhere without Stage::sky_light.
HWY_INLINE Light even_light(const records::Paint& paint) {
  return {with_alpha(paint.tint, paint.opacity), with_alpha(paint.glow, 0)};
}

// The two curves of v that light_at is made of, as `reduce` takes them.
struct SkyTerms {
  Pairs underside;  // in the low half, with alpha's in the high one
  Pairs band;
};

HWY_INLINE SkyTerms sky_terms(const records::Paint& paint, Ints v_unit) {
  const Ints below_sky = v_unit ^ ints(paint.v_up ? 0 : (1 << 30) - 1);
  const Ints near_sky =
      hn::ShiftLeftSame(hn::Min(below_sky, ints((1 << 30) >> paint.band_shift)), paint.band_shift);
  const Pairs depth = as_pairs(hn::ShiftRight<15>(below_sky));
  return {hn::Neg(mul15(pairs(paint.shade), mul15(depth, depth))),
          hn::Neg(spread<0>(
              smooth15(as_pairs(hn::Min(mul_high(near_sky, ints(paint.to_band)), ints(kOne))))))};
}

HWY_INLINE Light light_from(const records::Paint& paint, const SkyTerms& terms) {
  const auto glow = [&](Pairs even, Pairs top) HWY_ATTR {
    const Pairs band = hn::Min(reduce(top, terms.band), pairs(kUnitGain >> paint.top_shift));
    return hn::Min(even + hn::ShiftLeftSame(band, paint.top_shift), pairs(kUnitGain));
  };
  Light even = even_light(paint);
  Colors top = with_alpha(paint.top, 0);
  return {{reduce(even.gain.red_blue, spread<0>(terms.underside)),
           reduce(even.gain.green_alpha, terms.underside)},
          {glow(even.glow.red_blue, top.red_blue), glow(even.glow.green_alpha, top.green_alpha)}};
}

HWY_INLINE Light light_at(const records::Paint& paint, Ints v_unit) {
  return light_from(paint, sky_terms(paint, v_unit));
}

HWY_INLINE Colors apply_light(const Light& light, const Colors& c) {
  const Pairs alpha = c.alpha();
  const auto lit = [&](Pairs color, Pairs gain, Pairs glow) HWY_ATTR {
    return hn::SaturatedAdd(mul15(color, gain), mul15(alpha, glow));
  };
  const Pairs green_alpha = lit(c.green_alpha, light.gain.green_alpha, light.glow.green_alpha);
  const Pairs limit = spread<1>(green_alpha);
  return {
      hn::ShiftLeft<2>(hn::Min(lit(c.red_blue, light.gain.red_blue, light.glow.red_blue), limit)),
      hn::ShiftLeft<2>(hn::Min(green_alpha, limit))};
}

// apply_light and pack for opaque colours. Their alpha is known, so the glow is one addend.
template <class Space>
struct OpaqueLight {
  // In the gamma space the addend also rounds, and lifts the limit to where addition saturates.
  static constexpr int kLimit = kFull / 4, kLift = Space::kIsLinear ? 0 : 16 + 3 * kUnitGain;

  static HWY_INLINE Light fold(const Light& light) {
    const auto addend = [](Pairs glow)
                            HWY_ATTR { return mul15(pairs(kFull), glow) + pairs(kLift); };
    return {light.gain, {addend(light.glow.red_blue), addend(light.glow.green_alpha)}};
  }

  static HWY_INLINE Ints apply(const Space& space, const Light& folded, const Colors& c) {
    const Pairs red_blue =
        hn::SaturatedAdd(mul15(c.red_blue, folded.gain.red_blue), folded.glow.red_blue);
    const Pairs green_alpha =
        hn::SaturatedAdd(mul15(c.green_alpha, folded.gain.green_alpha), folded.glow.green_alpha);
    if constexpr (Space::kIsLinear) {
      return space.pack({hn::ShiftLeft<2>(hn::Min(red_blue, pairs(kLimit))),
                         hn::ShiftLeft<2>(hn::Min(green_alpha, pairs(kLimit)))});
    } else {
      return as_ints((hn::ShiftRight<5>(red_blue) & pairs(0xFF)) |
                     hn::AndNot(pairs(0xFF), hn::ShiftLeft<3>(green_alpha)));
    }
  }
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
