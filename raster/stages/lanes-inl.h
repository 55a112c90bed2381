// tile.glsl's arithmetic on vectors, under the same names. Included once per instruction set.
//
// A pixel owns one 32-bit lane of each vector. Its colour takes two vectors, with red and blue in
// the 16-bit halves of one and green and alpha in the other, so no stage moves data between lanes.
//
// Local structs of vectors are never const here: g++ 12 keeps a const one on the stack, and copies
// it there in pieces that stall the loads that follow.
#if defined(TILEREF_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_LANES_INL
#undef TILEREF_LANES_INL
#else
#define TILEREF_LANES_INL
#endif

#include <hwy/highway.h>

#include "kernel.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using records::kFull, records::kOne, records::kUnitGain;

constexpr hn::CappedTag<std::int32_t, BinPixels::kMaxLanes> kInts;
constexpr hn::RebindToUnsigned<decltype(kInts)> kWords;
constexpr hn::RebindToFloat<decltype(kInts)> kFloats;
constexpr hn::Repartition<std::int16_t, decltype(kInts)> kPairs;
constexpr hn::Repartition<std::uint16_t, decltype(kInts)> kUnsignedPairs;
constexpr hn::Repartition<std::uint8_t, decltype(kInts)> kBytes;
constexpr int kLanes = hn::MaxLanes(kInts);

using Ints = hn::Vec<decltype(kInts)>;
using Words = hn::Vec<decltype(kWords)>;
using Floats = hn::Vec<decltype(kFloats)>;
using Pairs = hn::Vec<decltype(kPairs)>;
using Mask = hn::Mask<decltype(kInts)>;

template <class V>
HWY_INLINE Ints as_ints(V v) {
  return hn::BitCast(kInts, v);
}
template <class V>
HWY_INLINE Words as_words(V v) {
  return hn::BitCast(kWords, v);
}
template <class V>
HWY_INLINE Pairs as_pairs(V v) {
  return hn::BitCast(kPairs, v);
}

HWY_INLINE Ints ints(std::uint32_t value) { return hn::Set(kInts, static_cast<int>(value)); }
HWY_INLINE Pairs pairs(int low, int high) {
  return as_pairs(ints((low & 0xFFFF) | static_cast<std::uint32_t>(high) << 16));
}
HWY_INLINE Pairs pairs(int both) { return pairs(both, both); }

template <class Word>
HWY_INLINE Ints load(const Word* words) {
  return hn::LoadU(kInts, reinterpret_cast<const int*>(words));
}
template <class V, class Word>
HWY_INLINE void store(V v, Word* words) {
  hn::StoreU(as_ints(v), kInts, reinterpret_cast<int*>(words));
}

// first, first + 1 and so on. Iota with a variable start goes through memory, lane by lane.
HWY_INLINE Ints lanes_from(int first) { return hn::Iota(kInts, 0) + ints(first); }
HWY_INLINE Mask first_lanes(int count) { return hn::Lt(hn::Iota(kInts, 0), ints(count)); }
HWY_INLINE bool all(Mask mask) { return hn::AllTrue(kInts, mask); }
HWY_INLINE bool none(Mask mask) { return hn::AllFalse(kInts, mask); }
HWY_INLINE Ints clamp(Ints v, Ints low, Ints high) { return hn::Min(hn::Max(v, low), high); }

// Copies the low (0) or high (1) half of each lane to both halves.
template <int kHalf, class V>
HWY_INLINE Pairs spread(V v) {
  constexpr int kFirst = 0x01000100 + kHalf * 0x02020202, kNext = 0x04040404;
  alignas(16) static constexpr int kOrder[4] = {kFirst, kFirst + kNext, kFirst + 2 * kNext,
                                                kFirst + 3 * kNext};
  return as_pairs(hn::TableLookupBytes(as_ints(v), hn::LoadDup128(kInts, kOrder)));
}

// The low halves of two vectors, side by side, so that one stage can serve both.
template <class V>
HWY_INLINE Pairs low_halves(V first, V second) {
  return hn::OddEven(as_pairs(hn::ShiftLeft<16>(as_ints(second))), as_pairs(first));
}
HWY_INLINE Pairs high_half(Pairs v) { return as_pairs(hn::ShiftRight<16>(as_words(v))); }

// low * low + high * high in each lane.
HWY_INLINE Ints dot(Pairs a, Pairs b) {
  Ints odd = hn::Zero(kInts);
  const Ints even = hn::ReorderWidenMulAccumulate(kInts, a, b, hn::Zero(kInts), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

HWY_INLINE Pairs mul15(Pairs a, Pairs b) { return hn::MulFixedPoint15(a, b); }

// mul15(a, kOne - loss). kOne does not fit a signed half, but minus the loss does.
HWY_INLINE Pairs reduce(Pairs a, Pairs minus_loss) { return a + mul15(a, minus_loss); }

// A factor from 0 to kOne, as `reduce` takes it.
HWY_INLINE Pairs minus_loss(Pairs factor) { return factor ^ pairs(kOne); }

HWY_INLINE Pairs lerp15(Pairs from, Pairs to, Pairs weight) {
  return from + mul15(to - from, weight);
}

// Of unsigned words.
HWY_INLINE Ints mul_high(Ints a, Ints b) {
  const Words even = as_words(hn::MulEven(as_words(a), as_words(b)));
  const Words odd = as_words(hn::MulEven(hn::DupOdd(as_words(a)), hn::DupOdd(as_words(b))));
  return as_ints(hn::OddEven(odd, hn::DupOdd(even)));
}

// For 0 to 2^23. Adding that leaves the integer in the mantissa, and spares ConvertTo's range
// checks.
HWY_INLINE Ints nearest_int(Floats v) {
  const Floats lift = hn::Set(kFloats, 0x1p23F);
  return as_ints(v + lift) - as_ints(lift);
}

HWY_INLINE Ints square_root(Ints n) {
  // The guess is right or 1 too high. Up to 2^15, its square is a product of halves.
  const Ints guess = nearest_int(hn::Sqrt(hn::ConvertTo(kFloats, n)));
  return guess + hn::ShiftRight<31>(n - dot(as_pairs(guess), as_pairs(guess)));
}

HWY_INLINE Pairs log2_bulge(Pairs m) {
  Pairs sum = pairs(1479);
  for (const int coefficient : {-6343, 13619, -23236, 14481})
    sum = pairs(coefficient) + mul15(m, sum);
  return mul15(m, sum);
}

// A float's exponent and top 15 mantissa bits are log2's whole part and its polynomial's argument.
HWY_INLINE Ints log2_15(Ints n) {
  const Ints linear = hn::ShiftRight<8>(as_ints(hn::ConvertTo(kFloats, n))) - ints(127 << 15);
  return linear + as_ints(log2_bulge(as_pairs(linear & ints(0x7FFF))));
}

// From 0 to kOne, as unsigned halves.
HWY_INLINE Pairs smooth15(Pairs t) {
  const Pairs z = t - pairs(kOne / 2), squared = mul15(z, z);
  return t + mul15(z, pairs(kOne / 2) - squared - squared);
}

struct Colors {
  Pairs red_blue, green_alpha;

  HWY_INLINE Pairs alpha() const { return spread<1>(green_alpha); }
};

HWY_INLINE Colors with_alpha(const records::Rgb& rgb, int alpha) {
  return {pairs(rgb.r, rgb.b), pairs(rgb.g, alpha)};
}

HWY_INLINE Colors lerp15(const Colors& from, const Colors& to, Pairs weight) {
  return {lerp15(from.red_blue, to.red_blue, weight),
          lerp15(from.green_alpha, to.green_alpha, weight)};
}

HWY_INLINE Colors mul15(const Colors& c, Pairs factor) {
  return {mul15(c.red_blue, factor), mul15(c.green_alpha, factor)};
}

HWY_INLINE Colors reduce(const Colors& c, Pairs minus_loss) {
  return {reduce(c.red_blue, minus_loss), reduce(c.green_alpha, minus_loss)};
}

// From 0 to kOne, as unsigned halves.
HWY_INLINE Pairs as_weight(Pairs alpha) { return alpha + mul15(alpha, pairs(128)); }

HWY_INLINE Colors premultiply(const Colors& c) {
  const Pairs loss = minus_loss(as_weight(c.alpha()));
  return {reduce(c.red_blue, loss), reduce(c.green_alpha, loss & pairs(-1, 0))};
}

HWY_INLINE Ints luma(const Colors& c) {
  return hn::ShiftRight<15>(dot(c.red_blue, pairs(6966, 2366)) +
                            dot(c.green_alpha, pairs(23436, 0)) + ints(0x4000));
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
