// tile.glsl's radial pool, on vectors.
#if defined(TILEREF_POOL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_POOL_INL
#undef TILEREF_POOL_INL
#else
#define TILEREF_POOL_INL
#endif

#include "stages/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

using records::kPoolRim;

// One coordinate's share of the squared radius.
HWY_INLINE Ints off_centre(Ints unit) {
  const Ints x = hn::ShiftRight<14>(unit) - ints(kOne);
  return hn::ShiftRight<6>(x * x);
}

// Of two vectors, one in each half. Up to 2^24, a float's root rounds down to the exact one.
HWY_INLINE Pairs pool_radius(Ints first_squared, Ints second_squared) {
  const auto root = [](Ints squared) HWY_ATTR {
    const Words inside = hn::Min(as_words(squared),
                                 as_words(ints(kPoolRim * kPoolRim)));  // spare lanes hold anything
    return as_ints(hn::Floor(hn::Sqrt(hn::ConvertTo(kFloats, as_ints(inside)))) +
                   hn::Set(kFloats, 0x1p23F));
  };
  return low_halves(root(first_squared), root(second_squared));
}

// Turns `count` vectors of radii into factors, in place. One loop with pool_radius is slower.
HWY_NOINLINE void pool_fade(const records::Fade fade, Pairs* values, int count) {
  const auto change = [&](const auto& step) HWY_ATTR {
    for (int i = 0; i < count; ++i) values[i] = step(values[i]);
  };
  const auto inward = [](Pairs radius) HWY_ATTR {
    return hn::Max(pairs(kOne - 4) - hn::ShiftLeft<3>(radius), hn::Zero(kPairs));
  };
  const auto polynomial = [&](Pairs x) HWY_ATTR {
    const Pairs z = (x + x) ^ pairs(kOne);
    Pairs sum = pairs(fade.term8);
    for (const int term : {fade.term7, fade.term6, fade.term5, fade.term4, fade.term3, fade.term2,
                           fade.term1, fade.term0})
      sum = hn::SaturatedAdd(pairs(term), mul15(z, sum));
    return hn::SaturatedAdd(pairs(fade.outside), mul15(mul15(x, x), sum));
  };
  if (fade.squarings == 0)
    return change([&](Pairs radius) HWY_ATTR { return polynomial(inward(radius)); });
  change(inward);
  for (int i = 0; i < fade.squarings; ++i) change([](Pairs x) HWY_ATTR { return mul15(x, x); });
  for (int i = 0; i > fade.squarings; --i) {
    change([](Pairs x) HWY_ATTR {
      const auto root = [](Pairs low)
                            HWY_ATTR { return square_root(hn::ShiftLeft<15>(as_ints(low))); };
      return low_halves(root(x & pairs(-1, 0)), root(high_half(x)));
    });
  }
  change(polynomial);
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
