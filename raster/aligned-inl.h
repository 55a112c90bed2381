// Quads whose u runs along x and v along y. Each value is worked out at the widest scope where it
// is constant: light per row, taps per row and per column, the variant per tile.
#if defined(TILEREF_ALIGNED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_ALIGNED_INL
#undef TILEREF_ALIGNED_INL
#else
#define TILEREF_ALIGNED_INL
#endif

#include "raster/brush-inl.h"
#include "raster/strip-inl.h"
#include "reference/shader.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// Whether the quad is aligned, and worth taking tile by tile.
HWY_INLINE bool suits_aligned_path(const records::Quad& quad) {
  if (quad.outline != records::kNone) return false;
  const auto step = [](std::uint32_t high) {
    return std::abs(static_cast<float>(static_cast<int>(high)));
  };
  const float u_step = step(quad.u.place.per_x_high), v_step = step(quad.v.place.per_y_high);
  // With a shorter step, a pixel clamped at the quad's end could fall out of order with the next.
  if (std::min(u_step, v_step) < 3) return false;
  const bool one_tile = (quad.u.last >> quad.u.tile_shift | quad.v.last >> quad.v.tile_shift) == 0;
  constexpr float kLeastTileArea =
      48;  // pixels; below it, setting up a tile costs more than it saves
  return one_tile ||
         static_cast<float>(std::int64_t{1} << (quad.u.tile_shift + quad.v.tile_shift)) >=
             kLeastTileArea * u_step * v_step;
}

// The Spots of the part's columns, or of its rows.
template <int kLength>
struct SpotLine {
  SpotLine(const records::Axis& axis, std::uint64_t first, std::uint64_t step, int count,
           bool needs_unit) {
    const Stepper stepper(step);
    for (int i = 0; i < count; i += kLanes) {
      const Spot spot = repeat(axis, stepper.evaluate(first + step * i));
      store(spot.tile, tile + i);
      store(spot.within, within + i);
      if (needs_unit) store(unit_of(axis, spot.high), unit + i);
    }
    // Strips start anywhere, so they read a vector past the end.
    for (int* line : {tile, within, unit}) store(hn::Zero(kInts), line + count);
  }

  int end_of_tile(int start, int count) const {
    if (tile[start] == tile[count - 1]) return count;
    for (int i = start;; i += kLanes) {
      const auto lane = hn::FindFirstTrue(kInts, hn::Ne(load(tile + i), ints(tile[start])));
      if (lane >= 0) return i + static_cast<int>(lane);
    }
  }

  alignas(64) int tile[kLength + kLanes], within[kLength + kLanes], unit[kLength + kLanes];
};

template <class Brush>
class AlignedQuad {
 public:
  AlignedQuad(const Prepared& prepared, const records::Quad& quad, const Region& part,
              BinPixels& bin)
      : brush_(prepared.paints[quad.paint]),
        columns_(quad.u, Slope(quad.u.place).at(part.x - quad.left, 0), Slope(quad.u.place).per_x,
                 part.width, brush_.has_pool()),
        rows_(quad.v, Slope(quad.v.place).at(0, part.y - quad.top), Slope(quad.v.place).per_y,
              part.height, brush_.has_pool() || light_varies(brush_.paint)),
        shader_(prepared),
        prepared_(prepared),
        quad_(quad),
        width_(part.width),
        height_(part.height),
        pixels_(bin.at(part.x, part.y)) {
    light_rows();
    if (!brush_.has_pool()) return;
    for (int x = 0; x < width_; x += kLanes)
      store(off_centre(load(columns_.unit + x)), columns_.unit + x);
    for (int y = 0; y < height_; y += kLanes)
      store(off_centre(load(rows_.unit + y)), rows_.unit + y);
  }

  void draw() {
    const MipLevel& level = *prepared_.levels[prepared_.cells[quad_.cells].level];
    if (level.width == 1 && level.height == 1) return draw_flat(level);
    for (int top = 0, bottom = 0; top < height_; top = bottom) {
      bottom = rows_.end_of_tile(top, height_);
      for (int left = 0, right = 0; left < width_; left = right) {
        right = columns_.end_of_tile(left, width_);
        draw_tile({left, top, right - left, bottom - top});
      }
    }
  }

 private:
  using Space = typename Brush::ColorSpace;

  void light_rows() {
    for (int y = 0; y < height_; y += kLanes) {
      const Light light = light_varies(brush_.paint) ? light_at(brush_.paint, load(rows_.unit + y))
                                                     : even_light(brush_.paint);
      store(light.gain.red_blue, light_[0] + y);
      store(light.gain.green_alpha, light_[1] + y);
      store(light.glow.red_blue, light_[2] + y);
      store(light.glow.green_alpha, light_[3] + y);
    }
  }

  HWY_INLINE Light light_of_row(int y) const {
    const auto word = [&](int i) HWY_ATTR { return as_pairs(ints(light_[i][y])); };
    return {{word(0), word(1)}, {word(2), word(3)}};
  }

  // With a pool, the lines' units have been replaced by their shares of the squared radius.
  HWY_INLINE Ints radius_at(int x, int y) const {
    return squared_radius(load(columns_.unit + x), ints(rows_.unit[y]));
  }

  HWY_INLINE std::uint32_t* pixel(int x, int y) const {
    return pixels_ + y * BinPixels::kStride + x;
  }

  // A sheet of one texel, or none: the colour is the same all along a row, but for the pool.
  HWY_NOINLINE void draw_flat(const MipLevel& level) const {
    const Brush brush(brush_.paint);
    Colors color = brush.space.unpack(ints(level.texels[0]));
    Mask kept = everywhere_if(true);
    if (!brush.cut(color, kept) || none(kept)) return;
    const int width = width_;
    for (int y = 0; y < height_; ++y) {
      const Colors lit = apply_light(light_of_row(y), color);
      std::uint32_t* row = pixel(0, y);
      for (int x = 0; x < width; x += kLanes) {
        const Mask drawn = first_lanes(width - x);
        if (!brush.has_pool()) {
          brush.put(lit, drawn, row + x);
          continue;
        }
        const Ints radius = radius_at(x, y);
        if (brush.paint.radial == kOne && all(hn::Eq(radius, ints(kPoolRim)))) continue;
        brush.put(reduce(lit, pool_at(brush.paint, radius)), drawn, row + x);
      }
    }
  }

  void draw_tile(const Region& tile) {
    const records::Paint& paint = brush_.paint;
    const glm::ivec2 pick = shader_.vary(quad_, paint, columns_.tile[tile.x], rows_.tile[tile.y]);
    const int level_count = quad_.lod == 0 ? 1 : 2;
    for (int i = 0; i < level_count; ++i) {
      levels_[i].begin_tile(prepared_, prepared_.cells[quad_.cells + i * paint.variants + pick.x],
                            rows_.within + tile.y, tile.height, quad_.v.mirror, paint.weight_mask);
    }
    const bool may_copy = level_count == 1 && leaves_texels_alone(paint);
    for (int x = tile.x; x < tile.x + tile.width; x += kLanes) {
      const Region strip{x, tile.y, std::min(kLanes, tile.x + tile.width - x), tile.height};
      for (int i = 0; i < level_count; ++i)
        levels_[i].begin_strip(load(columns_.within + x), strip.width, quad_.u.mirror ^ pick.y);
      if (may_copy && levels_[0].is_unfiltered()) {
        copy_strip(strip);
        continue;
      }
      for (int i = 0; i < level_count; ++i) levels_[i].template filter_rows<Space>();
      if (level_count == 1) {
        shade_strip<1>(strip);
      } else {
        shade_strip<2>(strip);
      }
    }
  }

  template <int kLevels>
  HWY_NOINLINE void shade_strip(const Region strip) const {
    const Brush brush(brush_.paint);
    const Mask drawn = first_lanes(strip.width);
    const Pairs lower_weight = pairs(quad_.lod);
    std::uint32_t* target = pixel(strip.x, strip.y);
    for (int y = 0; y < strip.height; ++y, target += BinPixels::kStride) {
      Colors c = levels_[0].sample_cell(y);
      if constexpr (kLevels == 2) c = lerp15(c, levels_[1].sample_cell(y), lower_weight);
      brush.finish(
          c, drawn, target, [&]() HWY_ATTR { return light_of_row(strip.y + y); },
          [&]() HWY_ATTR { return radius_at(strip.x, strip.y + y); });
    }
  }

  // With such a paint, an opaque texel replaces the pixel and an empty one leaves it.
  static bool leaves_texels_alone(const records::Paint& p) {
    return p.tint.r == kUnitGain && p.tint.g == kUnitGain && p.tint.b == kUnitGain &&
           p.opacity == kUnitGain &&
           (p.glow.r | p.glow.g | p.glow.b | p.key_mode | p.radial | p.additive) == 0 &&
           !light_varies(p) && p.cutoff <= kFull;
  }

  HWY_NOINLINE void copy_strip(const Region strip) const {
    const Mask drawn = first_lanes(strip.width);
    std::uint32_t* const top = pixel(strip.x, strip.y);
    levels_[0].for_each_packed_row(strip.height, [&](int y, Ints texels) HWY_ATTR {
      std::uint32_t* target = top + y * BinPixels::kStride;
      const Mask opaque = hn::Eq(hn::ShiftRight<24>(texels), ints(-1));
      if (HWY_LIKELY(all(hn::Or(opaque, hn::Eq(texels, hn::Zero(kInts)))))) {
        store(hn::IfThenElse(hn::And(drawn, opaque), texels, load(target)), target);
      } else {
        blend_texels(texels, strip.width, target);
      }
    });
  }

  HWY_NOINLINE void blend_texels(Ints texels, int width, std::uint32_t* target) const {
    Colors c = brush_.space.unpack(texels);
    Mask drawn = first_lanes(width);
    if (brush_.cut(c, drawn)) brush_.put(apply_light(even_light(brush_.paint), c), drawn, target);
  }

  const Brush brush_;
  SpotLine<BinPixels::kWidth> columns_;
  SpotLine<BinPixels::kHeight> rows_;
  alignas(64) int light_[4][BinPixels::kHeight];  // the four vectors of a Light, for each row
  TileLevel levels_[2];
  records::Shader shader_;
  const Prepared& prepared_;
  const records::Quad& quad_;
  const int width_, height_;
  std::uint32_t* const pixels_;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
