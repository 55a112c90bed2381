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

// For a paint within kCopyStages.
template <class Space, bool kOpaque>
HWY_INLINE void put_texels(const records::Paint& paint, Ints texels, Mask lanes,
                           std::uint32_t* target) {
  const Mask opaque = hn::Eq(hn::ShiftRight<24>(texels), ints(-1));
  if (kOpaque) return store(hn::IfThenElse(lanes, texels, load(target)), target);
  if (HWY_UNLIKELY(!all(hn::Or(opaque, hn::Eq(hn::ShiftRight<24>(texels), hn::Zero(kInts))))))
    return blend_texels<Space>(paint, texels, lanes, target);
  store(hn::IfThenElse(hn::And(lanes, opaque), texels, load(target)), target);
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
