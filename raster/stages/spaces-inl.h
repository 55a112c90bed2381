// tile.glsl's pack and unpack in the two colour spaces, on vectors.
#if defined(TILEREF_SPACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_SPACES_INL
#undef TILEREF_SPACES_INL
#else
#define TILEREF_SPACES_INL
#endif

#include <tileref/scene/detail/srgb.h>

#include "stages/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// Texels reads a level through a function that loads words from an array.
struct Gamma {
  static constexpr bool kIsLinear = false;

  static HWY_INLINE Colors unpack(Ints words) {
    const Pairs bytes_mask = pairs(kFull);
    return {as_pairs(hn::ShiftLeft<7>(words)) & bytes_mask,
            as_pairs(hn::ShiftRight<1>(words)) & bytes_mask};
  }
  static HWY_INLINE Ints pack(const Colors& c) {
    return as_ints(mul15(c.red_blue, pairs(256)) |
                   hn::ShiftLeft<8>(mul15(c.green_alpha, pairs(256))));
  }

  struct Texels {
    const std::uint32_t* packed;

    template <class Read>
    HWY_INLINE Colors read(const Read& words_at, int offset) const {
      return unpack(words_at(packed + offset));
    }
    template <class Read>
    HWY_INLINE std::array<Colors, 4> read_four(const Read& words_at) const {
      auto [a, b, c, d] = words_at(packed);
      return {unpack(a), unpack(b), unpack(c), unpack(d)};
    }
  };
  static Texels texels_of(const MipLevel& level) { return {level.texels.data()}; }
};

HWY_INLINE Pairs on_curve(const SrgbCurve& curve, Pairs place) {
  const auto piece = hn::BitCast(kUnsignedPairs, place & pairs(0xE000));
  const Pairs its_bytes =  // 2 * piece in the low byte, and one more in the high
      as_pairs(hn::MulHigh(piece, hn::Set(kUnsignedPairs, 0x1010))) + pairs(0x0100);
  const auto term = [&](int power) HWY_ATTR {
    return hn::TableLookupBytes(hn::LoadDup128(kPairs, curve.terms[power]), its_bytes);
  };
  const Pairs t = hn::ShiftLeft<3>(place) ^ pairs(kOne);
  return term(0) + mul15(t, term(1) + mul15(t, term(2) + mul15(t, term(3))));
}

// From bytes times 256.
HWY_INLINE Pairs srgb_decode(Pairs place) {
  return hn::IfThenElse(hn::Lt(place ^ pairs(kOne), pairs(kSrgbToeEnd * 256 - kOne)),
                        mul15(place, pairs(kSrgbToeGain)), on_curve(kSrgbDecoding, place));
}

// Each byte, times 128 and with a fraction. A float's exponent and mantissa are the place; the
// exponents of the two halves differ by 16, which its low three bits do not see.
HWY_INLINE Pairs srgb_encode(Pairs light) {
  const Ints lifted = as_ints(hn::Min(light, pairs(kFull - 1)) + pairs(128));
  const auto as_float = [&](std::uint32_t half) HWY_ATTR {
    return as_ints(hn::ConvertTo(kFloats, lifted & ints(half)));
  };
  const Pairs place = hn::OddEven(as_pairs(hn::ShiftLeft<6>(as_float(0xFFFF0000))),
                                  as_pairs(hn::ShiftRight<10>(as_float(0xFFFF))));
  return on_curve(kSrgbEncoding, place);
}

struct Linear {
  static constexpr bool kIsLinear = true;

  static HWY_INLINE Colors unpack(Ints words) {
    return {srgb_decode(hn::ShiftLeft<8>(as_pairs(words))),
            hn::OddEven(Gamma::unpack(words).green_alpha,
                        srgb_decode(as_pairs(words) & pairs(0xFF00)))};
  }
  static HWY_INLINE Ints pack(const Colors& c) {
    return join(srgb_encode(c.red_blue), srgb_encode(c.green_alpha), c.green_alpha);
  }
  /// From encoded colours, with green in a low half, and an alpha in a high one.
  static HWY_INLINE Ints join(Pairs red_blue, Pairs green, Pairs alpha) {
    const Pairs green_alpha = hn::OddEven(alpha + pairs(64), green);
    return as_ints(hn::ShiftRight<7>(red_blue) | hn::AndNot(pairs(255), green_alpha + green_alpha));
  }

  struct Texels {
    const std::uint32_t *red_blue, *green_alpha;

    template <class Read>
    HWY_INLINE Colors read(const Read& words_at, int offset) const {
      return {as_pairs(words_at(red_blue + offset)), as_pairs(words_at(green_alpha + offset))};
    }
    template <class Read>
    HWY_INLINE std::array<Colors, 4> read_four(const Read& words_at) const {
      std::array<Ints, 4> low = words_at(red_blue), high = words_at(green_alpha);
      const auto tap = [&](int i) HWY_ATTR { return Colors{as_pairs(low[i]), as_pairs(high[i])}; };
      return {tap(0), tap(1), tap(2), tap(3)};
    }
  };
  static Texels texels_of(const MipLevel& level) {
    return {level.storage->red_blue.data(), level.storage->green_alpha.data()};
  }
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
