// Texels that reach the frame as they are: unfiltered, untinted and unlit.
#if defined(TILEREF_COPY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_COPY_INL
#undef TILEREF_COPY_INL
#else
#define TILEREF_COPY_INL
#endif

#include "stages/blend-inl.h"
#include "stages/light-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

template <class Space>
HWY_NOINLINE void blend_texels(const records::Paint& paint, Ints texels, Mask lanes,
                               std::uint32_t* target) {
  const Space space;
  Colors c = space.unpack(texels);
  if (paint.straight) c = premultiply(c);
  const Mask drawn =
      hn::AndNot(hn::Lt(hn::ShiftRight<16>(as_ints(c.green_alpha)), ints(paint.cutoff)), lanes);
  const Ints under = load(target);
  const Ints blended = space.pack(over(apply_light(even_light(paint), c), space.unpack(under)));
  store(hn::IfThenElse(drawn, blended, under), target);
}

// How the texels of a paint within kCopyStages meet the frame.
enum class Copy {
  opaque,  // they replace it
  over,    // they are premultiplied bytes in the gamma space, with no cutoff
  any,
};

template <class Space>
HWY_INLINE Copy copy_for(const records::Paint& paint, bool is_opaque) {
  return is_opaque                                                   ? Copy::opaque
         : !Space::kIsLinear && !paint.straight && paint.cutoff == 0 ? Copy::over
                                                                     : Copy::any;
}

// `over` for bytes. They are whole steps, so what is kept of the frame can be rounded by itself.
HWY_INLINE Ints bytes_over(Ints texels, Ints under) {
  alignas(16) static constexpr int kAlphas[4] = {0x03030303, 0x07070707, 0x0B0B0B0B, 0x0F0F0F0F};
  const auto clear = hn::BitCast(
      kUnsignedPairs, hn::TableLookupBytes(hn::Not(texels), hn::LoadDup128(kInts, kAlphas)));
  // Half of 257 (255 - alpha) is kOne - as_weight(alpha). One less than kOne keeps a byte too.
  const Pairs kept = as_pairs(
      hn::AverageRound(hn::Min(clear, hn::Set(kUnsignedPairs, 0xFFFE)), hn::Zero(kUnsignedPairs)));
  return texels + Gamma::pack(mul15(Gamma::unpack(under), kept));
}

template <class Space, Copy kCopy>
HWY_INLINE void put_texels(const records::Paint& paint, Ints texels, Mask lanes,
                           std::uint32_t* target) {
  if (kCopy == Copy::opaque) return store(hn::IfThenElse(lanes, texels, load(target)), target);
  if (kCopy == Copy::over)
    return store(bytes_over(hn::IfThenElseZero(lanes, texels), load(target)), target);
  const Mask opaque = hn::Eq(hn::ShiftRight<24>(texels), ints(-1));
  if (HWY_UNLIKELY(!all(hn::Or(opaque, hn::Eq(hn::ShiftRight<24>(texels), hn::Zero(kInts))))))
    return blend_texels<Space>(paint, texels, lanes, target);
  store(hn::IfThenElse(hn::And(lanes, opaque), texels, load(target)), target);
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
