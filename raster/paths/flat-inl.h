// Aligned quads of one colour: no sheet, or a sheet of one texel. Pools of light are mostly these.
#if defined(TILEREF_FLAT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_FLAT_INL
#undef TILEREF_FLAT_INL
#else
#define TILEREF_FLAT_INL
#endif

#include "paths/lines-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// The rows on which a pool may change the strip of pixels from x on.
HWY_INLINE Rows lit_rows(const Piece& piece, const AlignedSurface& surface, int x) {
  const int height = piece.part.height;
  if (piece.dark_from > kPoolRim) return {0, height};
  const Ints room = ints(piece.dark_from * piece.dark_from) -
                    hn::MinOfLanes(kInts, load(surface.columns.pool_share + x));
  Rows lit{0, 0};
  for (int y = 0; y < height; y += kLanes) {  // they are all together
    const Mask near =
        hn::And(first_lanes(height - y), hn::Lt(load(surface.rows.pool_share + y), room));
    if (lit.first == lit.end)
      lit.first = lit.end = y + static_cast<int>(hn::FindFirstTrue(kInts, near));
    lit.end += static_cast<int>(hn::CountTrue(kInts, near));
  }
  return lit;
}

// Strip by strip, two rows to a vector of factors.
template <class Space, Mix kMix>
HWY_NOINLINE void draw_flat_pool(const Piece& piece, const AlignedSurface& surface,
                                 BinPixels& bin) {
  Blender<Space> blender(piece.paint(), kMix, bin);
  for (int x = 0, width = piece.part.width; x < width; x += kLanes) {
    const Rows lit = lit_rows(piece, surface, x);
    Pairs factors[BinPixels::kHeight / 2];
    int count = 0;
    for (int y = lit.first; y < lit.end; y += 2)
      factors[count++] =
          pool_radius(surface.squared_radius_at(x, y), surface.squared_radius_at(x, y + 1));
    pool_fade(piece.paint().fade, factors, count);
    const int top = surface.pixel_at(x, 0);
    const auto put = [&](int y, Pairs factor) HWY_ATTR {
      blender.add(mul15(surface.light_of_row(y).gain, factor), top + y * BinPixels::kStride,
                  width - x);
    };
    for (int y = lit.first, i = 0; y < lit.end; y += 2, ++i) {
      put(y, spread<0>(factors[i]));
      if (y + 1 < lit.end) put(y + 1, spread<1>(factors[i]));
    }
  }
  blender.finish();
}

template <class Space>
HWY_NOINLINE void draw_flat(const Piece& piece, BinPixels& bin) {
  const records::Paint& paint = piece.paint();
  const Space space;
  Colors color = space.unpack(ints(piece.first_level().texels[0]));
  if (piece.stages.has(Stage::premultiply)) color = premultiply(color);
  if (piece.stages.has(Stage::key)) {
    Ints gap = Key(paint).squared_gap(color);
    key(paint, &color, &gap, 1);
  }
  if (hn::GetLane(as_ints(color.green_alpha)) >> 16 < paint.cutoff) return;

  // Each row's lit colour takes the place of its gain.
  AlignedSurface surface(piece, bin);
  surface.light_rows(piece, [&](const Light& light) HWY_ATTR {
    return Light{apply_light(light, color), color};
  });
  const Mix mix = mix_of(paint);
  if (piece.stages.has(Stage::pool)) {
    if (mix == Mix::over) return draw_flat_pool<Space, Mix::over>(piece, surface, bin);
    if (mix == Mix::add) return draw_flat_pool<Space, Mix::add>(piece, surface, bin);
    return draw_flat_pool<Space, Mix::by_mode>(piece, surface, bin);
  }
  const bool opaque = piece.opaque;
  Blender<Space> blender(paint, mix, bin);
  for (int y = 0, width = piece.part.width; y < piece.part.height; ++y) {
    Colors lit = surface.light_of_row(y).gain;
    const Ints packed = space.pack(lit);
    std::uint32_t* row = bin.words + surface.pixel_at(0, y);
    for (int x = 0; x < width; x += kLanes) {
      if (opaque) {
        store(hn::IfThenElse(first_lanes(width - x), packed, load(row + x)), row + x);
      } else {
        blender.add(lit, surface.pixel_at(x, y), width - x);
      }
    }
  }
  blender.finish();
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
