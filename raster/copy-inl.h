// Texels that reach the frame as they are: unfiltered, untinted and unlit.
#if defined(TILEREF_COPY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_COPY_INL
#undef TILEREF_COPY_INL
#else
#define TILEREF_COPY_INL
#endif

#include "raster/fragments-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// With such a paint, an opaque texel replaces the pixel and an empty one leaves it.
HWY_INLINE bool leaves_texels_alone(const records::Paint& p) {
  return p.tint.r == kUnitGain && p.tint.g == kUnitGain && p.tint.b == kUnitGain &&
         p.opacity == kUnitGain &&
         (p.glow.r | p.glow.g | p.glow.b | p.key_mode | p.radial | p.additive) == 0 &&
         !light_varies(p) && p.cutoff <= kFull;
}

template <class Space>
HWY_NOINLINE void blend_texels(const records::Paint& paint, Ints texels, int width,
                               std::uint32_t* target) {
  const Space space;
  Colors c = space.unpack(texels);
  const Mask drawn = hn::AndNot(
      hn::Lt(hn::ShiftRight<16>(as_ints(c.green_alpha)), ints(paint.cutoff)), first_lanes(width));
  const Ints under = load(target);
  const Ints blended = space.pack(over(apply_light(even_light(paint), c), space.unpack(under)));
  store(hn::IfThenElse(drawn, blended, under), target);
}

// For a paint that leaves_texels_alone.
template <class Space, bool kOpaque>
HWY_INLINE void put_texels(const records::Paint& paint, Ints texels, int width,
                           std::uint32_t* target) {
  const Mask opaque = hn::Eq(hn::ShiftRight<24>(texels), ints(-1));
  if (kOpaque) return store(hn::IfThenElse(first_lanes(width), texels, load(target)), target);
  if (HWY_UNLIKELY(!all(hn::Or(opaque, hn::Eq(texels, hn::Zero(kInts))))))
    return blend_texels<Space>(paint, texels, width, target);
  store(hn::IfThenElse(hn::And(first_lanes(width), opaque), texels, load(target)), target);
}

// The texel under the first of `count` pixels if each next pixel is on just the next texel, or -1.
// A position is under 1.5 short of a straight line, so ends this far inside their texels settle it.
HWY_INLINE int first_of_whole_texels(const records::Axis& axis, const records::CellAxis& cell,
                                     std::uint64_t place, std::uint64_t step, int count,
                                     int weight_mask) {
  const auto texel_at = [&](std::uint64_t at) {
    const std::int64_t position =
        cell.origin +
        static_cast<std::int64_t>(
            static_cast<std::uint32_t>(at >> axis.tile_shift) * std::uint64_t{cell.stretch} >> 32);
    const int fraction = position & 0xFFFF;
    const bool whole = at >> 32 <= static_cast<unsigned>(axis.last) && fraction >= 1 &&
                       fraction <= (weight_mask ? 2 : 0xFFFE);
    return whole && position >= cell.first && position - fraction <= cell.last
               ? static_cast<int>(position >> 16)
               : -1;
  };
  const int first = texel_at(place);
  return first >= 0 && texel_at(place + step * (count - 1)) == first + count - 1 ? first : -1;
}

// Draws an aligned quad of one tile at one texel a pixel, or returns false if it is any other.
template <class Space, bool kOpaque>
HWY_INLINE bool blit(const Piece& piece, BinPixels& bin) {
  const records::Quad& quad = piece.quad;
  const records::Paint& paint = piece.paint();
  const records::Cell& cell = piece.prepared.cells[quad.cells];
  const auto [left, top, width, height] = piece.part;
  if (!is_one_tile(quad) || (quad.lod | quad.u.mirror | quad.v.mirror | paint.flip_below) != 0 ||
      paint.variants > 1 || cell.u.stride != 1)
    return false;
  const Slope u(quad.u.place), v(quad.v.place);
  const int column = first_of_whole_texels(quad.u, cell.u, u.at(left - quad.left, 0), u.per_x,
                                           width, paint.weight_mask);
  if (column < 0 || !leaves_texels_alone(paint)) return false;
  const int row = first_of_whole_texels(quad.v, cell.v, v.at(0, top - quad.top), v.per_y, height,
                                        paint.weight_mask);
  if (row < 0) return false;

  const int stride = cell.v.stride;
  const std::uint32_t* texels = piece.first_level().texels.data() + row * stride + column;
  std::uint32_t* pixels = bin.at(left, top);
  for (int x = 0; x < width; x += kLanes) {
    for (int y = 0; y < height; ++y)
      put_texels<Space, kOpaque>(paint, load(texels + y * stride + x), width - x,
                                 pixels + y * BinPixels::kStride + x);
  }
  return true;
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
