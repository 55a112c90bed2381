// tile.glsl's radial pool, on vectors.
#if defined(TILEREF_POOL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_POOL_INL
#undef TILEREF_POOL_INL
#else
#define TILEREF_POOL_INL
#endif

#include "raster/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

using records::kPoolRim;

// One coordinate's share of the squared radius.
HWY_INLINE Ints off_centre(Ints unit) {
  const Ints x = hn::ShiftRight<14>(unit) - ints(kOne);
  return hn::ShiftRight<6>(x * x);
}

// Up to 2^24, a float's root rounds down to the exact one.
HWY_INLINE Ints pool_radius(Ints squared) {
  const Words inside =
      hn::Min(as_words(squared), as_words(ints(kPoolRim * kPoolRim)));  // spare lanes hold anything
  return nearest_int(hn::Floor(hn::Sqrt(hn::ConvertTo(kFloats, as_ints(inside)))));
}

// The factor, as `reduce` takes it.
HWY_INLINE Pairs pool_fade(const records::Paint& paint, Ints radius) {
  const Ints inward = ints(kOne - 4) - hn::ShiftLeft<3>(radius);
  const Words logarithm =
      hn::Min(as_words(ints(15 << 15) - log2_15(inward)), as_words(ints(paint.log_limit)));
  const Ints fade = exp2_15(as_ints(hn::ShiftRight<12>(logarithm * as_words(ints(paint.power)))));
  const Pairs inside = spread<0>(hn::IfThenElseZero(hn::Lt(radius, ints(kPoolRim)), fade));
  return reduce(inside, pairs(paint.radial - kOne)) - pairs(paint.radial);
}

// Turns `count` vectors of radii into factors, in place.
HWY_INLINE void pool_fades(const Piece& piece, const PoolTable* table, int* lanes, int count) {
  if (HWY_LIKELY(table)) return look_up(table->fade, lanes, count);
  const records::Paint& paint = piece.paint();
  for (int i = 0; i < count * kLanes; i += kLanes)
    store(pool_fade(paint, load(lanes + i)), lanes + i);
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
