// blend.glsl's modes from `plus` on, on vectors. Straight colours reach kOne, which does not fit a
// signed half, so here each channel has a vector of its own.
#if defined(TILEREF_MODES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_MODES_INL
#undef TILEREF_MODES_INL
#else
#define TILEREF_MODES_INL
#endif

#include "stages/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

HWY_INLINE Ints mul15(Ints a, Ints b) { return hn::ShiftRight<15>(a * b + ints(0x4000)); }

// Rounds down, for quotients up to kOne.
class Divisor {
 public:
  explicit Divisor(Ints divisor)
      : divisor_(divisor), reciprocal_(hn::Set(kFloats, 1) / hn::ConvertTo(kFloats, divisor)) {}

  HWY_INLINE Ints divide(Ints n) const {
    const Ints guess =
        nearest_int(hn::ConvertTo(kFloats, n) * reciprocal_);  // right, or 1 too high
    return guess + hn::ShiftRight<31>(n - guess * divisor_);
  }
  /// min((n << 15) / divisor, kOne)
  HWY_INLINE Ints share_of(Ints n) const { return divide(hn::ShiftLeft<15>(hn::Min(n, divisor_))); }

 private:
  Ints divisor_;
  Floats reciprocal_;
};

HWY_INLINE Ints hard_light(Ints top, Ints under) {
  const Ints one = ints(kOne), twice = top + top;
  return hn::IfThenElse(hn::Gt(twice, one), one - mul15(one + one - twice, one - under),
                        mul15(twice, under));
}

HWY_INLINE Ints soft_light(Ints top, Ints under) {
  const Ints one = ints(kOne), twice = top + top;
  const Ints low =
      hn::ShiftLeft<2>(mul15(mul15(hn::ShiftLeft<2>(under) - ints(3 * kOne), under) + one, under));
  const Ints lit =
      hn::IfThenElse(hn::Gt(under, ints(kOne / 4)), square_root(hn::ShiftLeft<15>(under)), low);
  return hn::IfThenElse(hn::Gt(twice, one), under + mul15(twice - one, lit - under),
                        under - mul15(one - twice, mul15(under, one - under)));
}

HWY_INLINE Ints dodge(Ints top, Ints under) {
  return Divisor(hn::Max(ints(kOne) - top, ints(1))).share_of(under);
}

template <int kMode>
HWY_INLINE Ints mix_channel(Ints top, Ints under) {
  using namespace records;
  const Ints one = ints(kOne);
  if (kMode == kMultiply) return mul15(top, under);
  if (kMode == kScreen) return top + under - mul15(top, under);
  if (kMode == kOverlay) return hard_light(under, top);
  if (kMode == kDarken) return hn::Min(top, under);
  if (kMode == kLighten) return hn::Max(top, under);
  if (kMode == kColorDodge) return dodge(top, under);
  if (kMode == kColorBurn) return one - dodge(one - top, one - under);
  if (kMode == kHardLight) return hard_light(top, under);
  if (kMode == kSoftLight) return soft_light(top, under);
  if (kMode == kDifference) return hn::Abs(top - under);
  return top + under - hn::ShiftLeft<1>(mul15(top, under));
}

struct Channels {
  explicit Channels(const Colors& c)
      : rgb{as_ints(c.red_blue) & ints(0xFFFF), as_ints(c.green_alpha) & ints(0xFFFF),
            as_ints(high_half(c.red_blue))},
        alpha(as_ints(high_half(c.green_alpha))) {}

  HWY_INLINE bool is_opaque() const { return all(hn::Eq(alpha, ints(kFull))); }

  HWY_INLINE std::array<Ints, 3> straight() const {
    if (is_opaque()) {  // kOne / kFull is 1 + 1 / 255
      const auto scaled = [](Ints c) HWY_ATTR {
        return c + hn::ShiftRight<8>(c + hn::ShiftRight<8>(c) + ints(1));
      };
      return {scaled(rgb[0]), scaled(rgb[1]), scaled(rgb[2])};
    }
    Divisor divisor(hn::Max(alpha, ints(1)));
    return {divisor.share_of(rgb[0]), divisor.share_of(rgb[1]), divisor.share_of(rgb[2])};
  }

  std::array<Ints, 3> rgb;
  Ints alpha;
};

template <int kMode>
HWY_NOINLINE void mix_colors(const Colors* colors, Colors* pixels, int count) {
  for (int i = 0; i < count; ++i) {
    Channels c(colors[i]), under(pixels[i]);
    const Ints both = under.is_opaque()
                          ? c.alpha
                          : Divisor(ints(kFull)).divide(c.alpha * under.alpha + ints(kFull / 2));
    std::array<Ints, 3> top = c.straight(), low = under.straight();
    const auto mixed = [&](int channel) HWY_ATTR {
      const Ints change =
          mix_channel<kMode>(top[channel], low[channel]) - top[channel] - low[channel];
      return clamp(c.rgb[channel] + under.rgb[channel] + mul15(change, both), hn::Zero(kInts),
                   ints(kFull));
    };
    pixels[i] = {low_halves(mixed(0), mixed(2)),
                 low_halves(mixed(1), hn::Min(c.alpha + under.alpha - both, ints(kFull)))};
  }
}

// `plus` is linear_dodge at full opacity.
HWY_NOINLINE void linear_dodge(const Colors* colors, int opacity, Colors* pixels, int count) {
  const Pairs loss = pairs(opacity * (kOne / kUnitGain) - kOne);
  const auto added = [&](Pairs c, Pairs under) HWY_ATTR {
    return under + hn::Min(c, reduce(pairs(kFull) - under, loss));
  };
  for (int i = 0; i < count; ++i)
    pixels[i] = {added(colors[i].red_blue, pixels[i].red_blue),
                 added(colors[i].green_alpha, pixels[i].green_alpha)};
}

/// Blends each of the colours into one of the unpacked pixels.
template <int kMode = records::kMultiply>
HWY_INLINE void blend_by_mode(const records::Paint& paint, const Colors* colors, Colors* pixels,
                              int count) {
  if constexpr (kMode < records::kLinearDodge) {
    if (paint.blend == kMode) return mix_colors<kMode>(colors, pixels, count);
    blend_by_mode<kMode + 1>(paint, colors, pixels, count);
  } else {
    linear_dodge(colors, paint.blend == records::kPlus ? kUnitGain : paint.opacity, pixels, count);
  }
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
