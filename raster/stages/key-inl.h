// tile.glsl's key, on vectors.
#if defined(TILEREF_KEY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_KEY_INL
#undef TILEREF_KEY_INL
#else
#define TILEREF_KEY_INL
#endif

#include "stages/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

class Key {
 public:
  explicit Key(const records::Paint& paint)
      : key_(with_alpha(paint.key, 0)),
        by_luma_(paint.key_mode == records::kKeyLuma),
        kept_from_(paint.solid.start + 1) {}

  HWY_INLINE Ints squared_gap(const Colors& c) const {
    Colors off{c.red_blue - key_.red_blue, (c.green_alpha - key_.green_alpha) & pairs(-1, 0)};
    if (by_luma_) {
      const Pairs gap = as_pairs(hn::ShiftRight<1>(hn::Abs(luma(off))));
      return dot(gap, gap);
    }
    return as_ints(hn::ShiftRight<2>(
        as_words(dot(off.red_blue, off.red_blue) + dot(off.green_alpha, off.green_alpha))));
  }

  HWY_INLINE Mask keeps(Ints squared_gap) const {
    return hn::Gt(squared_gap, ints(kept_from_ * kept_from_ - 1));
  }

  /// Whether it removes every blend of colours whose channels lie between these. What it removes is
  /// convex, so the corners decide, with a margin for the rounding of lerps.
  HWY_INLINE Mask removes_all(const Colors& low, const Colors& high) const {
    const auto farther = [](Pairs a, Pairs b, Pairs key)
                             HWY_ATTR { return hn::IfThenElse(hn::Gt(key - a, b - key), a, b); };
    Colors farthest{farther(low.red_blue, high.red_blue, key_.red_blue),
                    farther(low.green_alpha, high.green_alpha, key_.green_alpha)};
    const Ints gap =
        by_luma_ ? hn::Max(squared_gap(low), squared_gap(high)) : squared_gap(farthest);
    const int sure_below = std::max(kept_from_ - 3, 0);
    return hn::Lt(gap, ints(sure_below * sure_below));
  }

 private:
  Colors key_;
  bool by_luma_;
  int kept_from_;
};

// Keys colours in place, and spends their squared gaps.
HWY_NOINLINE void key(const records::Paint& paint, Colors* colors, Ints* gaps, int count) {
  // The two ramps share a lane, the solid one low. A gain's whole and fractional parts multiply
  // apart.
  const auto both = [&](const auto& field) HWY_ATTR {
    return hn::BitCast(kUnsignedPairs, pairs(field(paint.solid), field(paint.clean)));
  };
  const auto start = both([](const records::Ramp&r) { return r.start; }),
             width = both([](const records::Ramp&r) { return r.width; });
  const auto whole = both([](const records::Ramp&r) { return r.gain >> 15; }),
             part = both([](const records::Ramp&r) { return (r.gain & 0x7FFF) << 1; });
  const Pairs despill = pairs(paint.despill);
  for (int i = 0; i < count; ++i) gaps[i] = square_root(gaps[i]);
  for (int i = 0; i < count; ++i) {
    const auto along =
        hn::Min(hn::SaturatedSub(hn::BitCast(kUnsignedPairs, spread<0>(gaps[i])), start), width);
    gaps[i] = as_ints(smooth15(as_pairs(along * whole + hn::MulHigh(along, part))));
  }
  for (int i = 0; i < count; ++i) {
    Colors c = colors[i];
    const Pairs spill = reduce(despill, hn::Neg(spread<1>(gaps[i]))), grey = spread<0>(luma(c));
    Colors despilled{lerp15(c.red_blue, grey, spill),
                     lerp15(c.green_alpha, grey, spill & pairs(-1, 0))};
    colors[i] = reduce(despilled, minus_loss(spread<0>(gaps[i])));
  }
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
