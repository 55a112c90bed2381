// Aligned quads of one colour: no sheet, or a sheet of one texel. Pools of light are mostly these.
#if defined(TILEREF_FLAT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_FLAT_INL
#undef TILEREF_FLAT_INL
#else
#define TILEREF_FLAT_INL
#endif

#include "raster/lines-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// Lists the vectors that a pool reaches, and returns their number.
HWY_INLINE int find_lit_sites(const Piece& piece, const AlignedSurface& surface, Site* sites) {
  const int width = piece.part.width, vectors = (width - 1) / kLanes + 1,
            dark = piece.pool ? piece.pool->dark_from : kPoolRim + 1;
  const int dark_from = dark <= kPoolRim ? dark * dark : std::numeric_limits<int>::max();
  int nearest[BinPixels::kWidth / kLanes];  // each vector's least share of the squared radius
  for (int i = 0; i < vectors; ++i)
    nearest[i] = hn::GetLane(hn::MinOfLanes(kInts, load(surface.columns.pool_share + i * kLanes)));
  int count = 0;
  for (int y = 0; y < piece.part.height; ++y) {
    const int room = dark_from - surface.rows.pool_share[y];
    int left = 0, right = vectors;
    while (left < right && nearest[left] >= room) ++left;
    while (left < right && nearest[right - 1] >= room) --right;
    // Stepping the site as one word adds kLanes to its pixel and x, and takes it from its lanes.
    auto site = std::bit_cast<std::uint64_t>(
        Site::of(surface.pixel_at(left * kLanes, y), width - left * kLanes, left * kLanes, y));
    for (int i = left; i < right; ++i, site += kLanes * 0x0000'FFFF'0001ULL)
      sites[count++] = std::bit_cast<Site>(site);
  }
  return count;
}

// Roots, table look-ups and blending use different parts of a CPU, so one loop does all three, each
// a few vectors behind the last.
template <class Space>
HWY_NOINLINE void draw_flat_pool(const Piece& piece, const AlignedSurface& surface,
                                 BinPixels& bin) {
  constexpr int kLag = 8, kRing = 4 * kLag;
  Site sites[BinPixels::kWidth / kLanes * BinPixels::kHeight];
  const int count = find_lit_sites(piece, surface, sites);
  alignas(64) int ring[kRing][kLanes];
  Blender<Space> blender(piece.paint().additive, bin);
  const PoolTable* const table = piece.pool;
  for (unsigned i = 0, end = count; i < end + 2 * kLag; ++i) {
    if (i < end) store(pool_radius(surface.squared_radius_of(sites[i])), ring[i % kRing]);
    if (i - kLag < end) pool_fades(piece, table, ring[(i - kLag) % kRing], 1);
    if (i - 2 * kLag < end) {
      const Site site = sites[i - 2 * kLag];
      Colors c = reduce(surface.light_of(site).gain, as_pairs(load(ring[(i - 2 * kLag) % kRing])));
      blender.add(c, site);
    }
  }
  blender.finish();
}

template <class Space>
HWY_NOINLINE void draw_flat(const Piece& piece, BinPixels& bin) {
  const records::Paint& paint = piece.paint();
  const Space space;
  Colors color = space.unpack(ints(piece.first_level().texels[0]));
  if (paint.key_mode != records::kKeyOff) {
    Ints gap = Key(paint).squared_gap(color);
    key(paint, &color, &gap, 1);
  }
  if (hn::GetLane(as_ints(color.green_alpha)) >> 16 < paint.cutoff) return;

  // Each row's lit colour takes the place of its gain.
  AlignedSurface surface(piece, bin);
  surface.light_rows(piece, [&](const Light& light) HWY_ATTR {
    return Light{apply_light(light, color), color};
  });
  if (paint.radial != 0) return draw_flat_pool<Space>(piece, surface, bin);
  const bool opaque = piece.opaque;
  Blender<Space> blender(paint.additive, bin);
  for (int y = 0, width = piece.part.width; y < piece.part.height; ++y) {
    Colors lit = surface.light_of_row(y).gain;
    const Ints packed = space.pack(lit);
    std::uint32_t* row = bin.words + surface.pixel_at(0, y);
    for (int x = 0; x < width; x += kLanes) {
      if (opaque) {
        store(hn::IfThenElse(first_lanes(width - x), packed, load(row + x)), row + x);
      } else {
        blender.add(lit, Site::of(surface.pixel_at(x, y), width - x, x, y));
      }
    }
  }
  blender.finish();
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
