// tile.glsl's stages from a sampled colour to the frame, on vectors.
#if defined(TILEREF_BRUSH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_BRUSH_INL
#undef TILEREF_BRUSH_INL
#else
#define TILEREF_BRUSH_INL
#endif

#include "raster/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

struct Light {
  Colors gain, glow;
};

HWY_INLINE bool light_varies(const records::Paint& paint) {
  return (paint.shade | paint.top.r | paint.top.g | paint.top.b) != 0;
}

// What light_at gives everywhere unless light_varies.
HWY_INLINE Light even_light(const records::Paint& paint) {
  return {with_alpha(paint.tint, paint.opacity), with_alpha(paint.glow, 0)};
}

HWY_INLINE Light light_at(const records::Paint& paint, Ints v_unit) {
  const Ints below_sky = v_unit ^ ints(paint.v_up ? 0 : (1 << 30) - 1);
  const Pairs depth = as_pairs(hn::ShiftRight<15>(below_sky));
  const Pairs darkening = hn::Neg(mul15(pairs(paint.shade), mul15(depth, depth)));  // low half only
  const Pairs faded = hn::Neg(
      spread<0>(smooth15(as_pairs(hn::Min(mul_high(below_sky, ints(paint.to_band)), ints(kOne))))));
  const auto glow = [&](Pairs even, Pairs top) HWY_ATTR {
    const Pairs band = hn::Min(reduce(top, faded), pairs(kUnitGain >> paint.top_shift));
    return hn::Min(even + hn::ShiftLeftSame(band, paint.top_shift), pairs(kUnitGain));
  };
  const Light even = even_light(paint);
  const Colors top = with_alpha(paint.top, 0);
  return {
      {reduce(even.gain.red_blue, spread<0>(darkening)), reduce(even.gain.green_alpha, darkening)},
      {glow(even.glow.red_blue, top.red_blue), glow(even.glow.green_alpha, top.green_alpha)}};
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

// One coordinate's share of the squared distance from a pool's centre.
HWY_INLINE Ints off_centre(Ints unit) {
  const Ints x = hn::ShiftRight<14>(unit) - ints(kOne);
  return x * x;
}

constexpr std::uint32_t kPoolRim = 1U << 30;

// The sum of the two shares, up to kPoolRim.
HWY_INLINE Ints squared_radius(Ints u_share, Ints v_share) {
  return as_ints(hn::Min(as_words(u_share + v_share), as_words(ints(kPoolRim))));
}

// The pool's factor, as `reduce` takes it.
HWY_INLINE Pairs pool_at(const records::Paint& paint, Ints squared) {
  const Ints inward = ints(kOne) - square_root(squared);
  const Words logarithm =
      hn::Min(as_words(ints(15 << 15) - log2_15(inward)), as_words(ints(paint.log_limit)));
  const Ints fade = exp2_15(as_ints(hn::ShiftRight<12>(logarithm * as_words(ints(paint.power)))));
  const Pairs inside = spread<0>(hn::IfThenElseZero(hn::Gt(inward, hn::Zero(kInts)), fade));
  return reduce(inside, pairs(paint.radial - kOne)) - pairs(paint.radial);
}

// The key stage. Most vectors of a keyed sheet are all background, which `removes` finds early.
class Key {
 public:
  explicit Key(const records::Paint& paint)
      : paint_(paint),
        kept_from_(squared(paint.solid.start + 1)),
        untouched_from_(squared(std::max(paint.solid.start + paint.solid.width,
                                         paint.clean.start + paint.clean.width))) {}

  HWY_INLINE Ints squared_gap(const Colors& c) const {
    const Colors key = with_alpha(paint_.key, 0);
    const Colors off{c.red_blue - key.red_blue, (c.green_alpha - key.green_alpha) & pairs(-1, 0)};
    if (paint_.key_mode == records::kKeyLuma) {
      const Pairs gap = as_pairs(hn::ShiftRight<1>(hn::Abs(luma(off))));
      return dot(gap, gap);
    }
    return as_ints(hn::ShiftRight<2>(
        as_words(dot(off.red_blue, off.red_blue) + dot(off.green_alpha, off.green_alpha))));
  }

  HWY_INLINE Mask removes(Ints squared_gap) const { return hn::Lt(squared_gap, ints(kept_from_)); }

  HWY_INLINE Colors key(const Colors& c, Ints squared_gap) const {
    if (none(hn::Lt(squared_gap, ints(untouched_from_)))) return c;
    const Ints gap = square_root(squared_gap);
    const auto rise = [&](const records::Ramp& ramp) HWY_ATTR {
      return hn::ShiftRight<15>(clamp(gap - ints(ramp.start), hn::Zero(kInts), ints(ramp.width)) *
                                ints(ramp.gain));
    };
    const Pairs solid_clean =
        smooth15(as_pairs(rise(paint_.solid) | hn::ShiftLeft<16>(rise(paint_.clean))));
    const Pairs spill = reduce(pairs(paint_.despill), hn::Neg(spread<1>(solid_clean)));
    const Pairs grey = spread<0>(luma(c));
    const Colors despilled{lerp15(c.red_blue, grey, spill),
                           lerp15(c.green_alpha, grey, spill & pairs(-1, 0))};
    return reduce(despilled, minus_loss(spread<0>(solid_clean)));
  }

 private:
  static int squared(int gap) { return std::min(gap, kOne) * std::min(gap, kOne); }

  const records::Paint& paint_;
  int kept_from_, untouched_from_;
};

// Takes sampled colours through the remaining stages. With kOpaque (see is_opaque), only light is
// left to do.
template <class Space, bool kOpaque>
class Brush {
 public:
  using ColorSpace = Space;

  explicit Brush(const records::Paint& from) : paint(from) {}

  /// The key and the cutoff, which may narrow `drawn`. Returns whether anything is left to draw.
  HWY_INLINE bool cut(Colors& c, Mask& drawn) const {
    if constexpr (kOpaque) return true;
    if (paint.key_mode != records::kKeyOff) {
      const Ints gap = key_.squared_gap(c);
      if (none(hn::AndNot(key_.removes(gap), drawn))) return false;
      c = key_.key(c, gap);
    }
    drawn =
        hn::AndNot(hn::Lt(hn::ShiftRight<16>(as_ints(c.green_alpha)), ints(paint.cutoff)), drawn);
    return true;
  }

  HWY_INLINE bool has_pool() const { return !kOpaque && paint.radial != 0; }

  HWY_INLINE Ints blend(const Colors& c, Ints under) const {
    if constexpr (kOpaque) return space.pack(c);
    if (!Space::kIsLinear && paint.additive) {  // bytes are whole steps, so rounding can come first
      const Ints light = space.pack(c) & ints(0x00FFFFFF);
      return as_ints(hn::SaturatedAdd(hn::BitCast(kBytes, under), hn::BitCast(kBytes, light)));
    }
    const Colors source{c.red_blue, c.green_alpha & pairs(-1, paint.additive - 1)};
    const Pairs alpha = source.alpha();
    const Colors kept = reduce(space.unpack(under), hn::Neg(alpha + mul15(alpha, pairs(128))));
    const auto sum = [](Pairs a, Pairs b)
                         HWY_ATTR { return hn::Min(hn::SaturatedAdd(a, b), pairs(kFull)); };
    return space.pack(
        {sum(source.red_blue, kept.red_blue), sum(source.green_alpha, kept.green_alpha)});
  }

  /// Blends lit colours into the lanes `drawn` of the pixels at `target`.
  HWY_INLINE void put(const Colors& lit, Mask drawn, std::uint32_t* target) const {
    const Ints under = load(target);
    store(hn::IfThenElse(drawn, blend(lit, under), under), target);
  }

  /// All the stages. The light and the squared radius are asked for only where they are needed.
  template <class LightAt, class SquaredRadius>
  HWY_INLINE void finish(Colors c, Mask drawn, std::uint32_t* target, const LightAt& light,
                         const SquaredRadius& radius) const {
    if (!cut(c, drawn)) return;
    c = apply_light(light(), c);
    if (has_pool()) c = reduce(c, pool_at(paint, radius()));
    put(c, drawn, target);
  }

  const records::Paint paint;  // a copy, which stores to the frame cannot alias
  const Space space{};

 private:
  const Key key_{paint};
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
