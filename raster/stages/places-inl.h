// tile.glsl's stages from a pixel's position to its taps, on vectors.
#if defined(TILEREF_PLACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_PLACES_INL
#undef TILEREF_PLACES_INL
#else
#define TILEREF_PLACES_INL
#endif

#include "stages/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

struct Place {
  Ints low, high;
};

// A gradient's values on a run of pixels, `step` apart.
class Stepper {
 public:
  explicit Stepper(std::uint64_t step) {
    const Ints lane = hn::Iota(kInts, 0);
    offsets_ = {ints(step) * lane, ints(step >> 32) * lane + mul_high(ints(step), lane)};
  }

  HWY_INLINE Place evaluate(std::uint64_t first) const { return evaluate(first, first >> 32); }
  HWY_INLINE Place evaluate(std::uint32_t first_low, std::uint32_t first_high) const {
    const Ints low = ints(first_low) + offsets_.low;
    const auto carry = hn::Lt(as_words(low), as_words(offsets_.low));
    return {low, ints(first_high) + offsets_.high - as_ints(hn::VecFromMask(kWords, carry))};
  }

 private:
  Place offsets_;
};

// The shader's `divide` is these two.
HWY_INLINE Floats divide(Ints numerator, Ints depth) {
  return hn::ConvertTo(kFloats, numerator) / hn::ConvertTo(kFloats, depth);
}

HWY_INLINE Place place_of(Floats quotient, const records::Quotient& q) {
  const Floats scale = hn::BitCast(kFloats, ints((127 + q.shift) << 23)),
               limit = hn::Set(kFloats, 0x1p30F);
  const Floats bounded = hn::Min(hn::Max(quotient * scale, hn::Neg(limit)), limit);
  const Ints whole = hn::ConvertTo(kInts, bounded);
  const Ints part =
      hn::ConvertTo(kInts, (bounded - hn::ConvertTo(kFloats, whole)) * hn::Set(kFloats, 0x1p24F));
  return {hn::ShiftLeft<8>(part), ints(q.base) + whole + hn::ShiftRight<24>(part)};
}

HWY_INLINE Words squared_length(Ints u, Ints v) {
  return as_words(mul_high(hn::Abs(u), hn::Abs(u)) + mul_high(hn::Abs(v), hn::Abs(v)));
}

// From the squared length of the longer step.
HWY_INLINE Ints level_of_detail(const records::Projection& p, Words squared, Ints depth) {
  const Ints longer = hn::Max(as_ints(hn::ShiftRight<7>(squared)), ints(1));
  const Ints lod = clamp(
      hn::ShiftRight<1>(log2_15(longer)) - hn::ShiftLeft<1>(log2_15(depth)) + ints(p.lod_bias),
      hn::Zero(kInts), ints(p.lod_limit));
  return p.lod_nearest ? (lod + ints(kOne / 2 - 1)) & ints(-kOne) : lod;
}

struct TileCoord {
  Ints tile, within, high;
};

// The shader's TileCoord::unit, which only light and pools need.
HWY_INLINE Ints unit_of(const records::Axis& axis, Ints high) {
  return mul_high(high + high, ints(axis.to_unit));
}

HWY_INLINE TileCoord repeat(const records::Axis& axis, const Place& place) {
  const Ints high = clamp(place.high, hn::Zero(kInts), ints(axis.last));
  return {hn::ShiftRightSame(high, axis.tile_shift),
          hn::ShiftLeftSame(high, 32 - axis.tile_shift) |
              as_ints(hn::ShiftRightSame(as_words(place.low), axis.tile_shift)),
          high};
}

struct Pick {
  Ints variant;
  Mask mirrored;
};

HWY_INLINE Pick vary(const records::Quad& quad, const records::Paint& paint, Ints column,
                     Ints row) {
  const auto high_bits = [](Ints h, int shift)
                             HWY_ATTR { return as_ints(hn::ShiftRightSame(as_words(h), shift)); };
  Ints h = (column + ints(quad.u.tile_origin)) * ints(0x9E3779B1) +
           (row + ints(quad.v.tile_origin)) * ints(0x85EBCA77) +
           ints(quad.seed * 0xC2B2AE3D + 0x27D4EB2F);
  h = (h ^ high_bits(h, 16)) * ints(0x7FEB352D);
  h = (h ^ high_bits(h, 15)) * ints(0x846CA68B);
  h = h ^ high_bits(h, 16);
  return {high_bits(high_bits(h, 16) * ints(paint.variants), 16),
          hn::Lt(h & ints(0xFFFF), ints(paint.flip_below))};
}

// What differs between the variants of a CellAxis.
struct CellEdges {
  Ints origin, first, last;
};

HWY_INLINE CellEdges edges_of(const records::CellAxis& axis) {
  return {ints(axis.origin), ints(axis.first), ints(axis.last)};
}

// The second tap is always taken as the next texel. Where the shader would clamp it, its weight is
// 0, and the level's padding makes it readable.
struct Taps {
  Ints texel;
  Pairs weight;
};

HWY_INLINE Taps find_taps(const records::CellAxis& axis, const CellEdges& edges, Ints within,
                          Mask mirrored, int weight_mask) {
  const Ints offset = mul_high(within, ints(axis.stretch));
  const Ints position =
      clamp(edges.origin + hn::IfThenElse(mirrored, ints(axis.span) - offset, offset), edges.first,
            edges.last);
  return {hn::ShiftRight<16>(position), spread<0>(hn::ShiftRight<1>(position & ints(weight_mask)))};
}

HWY_INLINE Mask everywhere_if(bool condition) { return first_lanes(condition ? kLanes : 0); }

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
