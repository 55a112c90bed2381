// Quads whose u runs along x and v along y. Each value is worked out at the widest scope where it
// is constant: light per row, taps per row and per column, the variant per tile.
#if defined(TILEREF_ALIGNED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_ALIGNED_INL
#undef TILEREF_ALIGNED_INL
#else
#define TILEREF_ALIGNED_INL
#endif

#include <tileref/reference/detail/shader.h>

#include "paths/blanks-inl.h"
#include "paths/copy-inl.h"
#include "paths/lines-inl.h"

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
  constexpr float kLeastTileArea =
      48;  // pixels; below it, setting up a tile costs more than it saves
  return is_one_tile(quad) ||
         static_cast<float>(std::int64_t{1} << (quad.u.tile_shift + quad.v.tile_shift)) >=
             kLeastTileArea * u_step * v_step;
}

template <class Space, bool kOpaque>
class AlignedQuad {
 public:
  HWY_INLINE AlignedQuad(const Piece& piece, BinPixels& bin)
      : surface_(piece, bin),
        fragments_(piece, surface_, bin),
        piece_(piece),
        quad_(piece.quad),
        paint_(piece.paint()),
        pixels_(bin.words),
        may_copy_(quad_.lod == 0 && piece.stages.within(kCopyStages)) {}

  HWY_INLINE void draw() {
    for (int top = 0, bottom = 0; top < piece_.part.height; top = bottom) {
      bottom = surface_.rows.end_of_tile(top);
      for (int left = 0, right = 0; left < piece_.part.width; left = right) {
        right = surface_.columns.end_of_tile(left);
        if (quad_.lod == 0) {
          draw_tile<1>({left, top, right - left, bottom - top});
        } else {
          draw_tile<2>({left, top, right - left, bottom - top});
        }
      }
    }
    if (!kOpaque && has_begun_shading_) fragments_.finish();
  }

 private:
  template <int kLevels>
  HWY_INLINE void draw_tile(const Region& tile) {
    glm::ivec2 pick(0);
    if (paint_.variants > 1 || paint_.flip_below > 0) {
      pick = records::Shader(piece_.prepared)
                 .vary(quad_, paint_, surface_.columns.tile[tile.x], surface_.rows.tile[tile.y]);
    }
    for (int i = 0; i < kLevels; ++i) {
      levels_[i].begin(
          piece_.prepared, piece_.prepared.cells[quad_.cells + i * paint_.variants + pick.x],
          surface_.rows.within + tile.y, tile.height, quad_.v.mirror, paint_.weight_mask);
    }
    const auto taps_of = [&](int level, int x, int width) HWY_ATTR {
      return StripTaps(levels_[level].cell().u, load(surface_.columns.within + x), width,
                       quad_.u.mirror ^ pick.y, paint_.weight_mask);
    };
    constexpr int kLeastAreaToTrim = 1024;
    const bool trims = !kOpaque && kLevels == 1 && tile.width * tile.height >= kLeastAreaToTrim &&
                       levels_[0].cell().u.stride == 1 &&
                       may_have_blanks(piece_.stages, levels_[0].level());
    bool has_blanks = false;
    for (int x = tile.x; x < tile.x + tile.width; x += kLanes) {
      const Region strip{x, tile.y, std::min(kLanes, tile.x + tile.width - x), tile.height};
      StripTaps taps = taps_of(0, x, strip.width);
      if (may_copy_ && levels_[0].is_unfiltered(taps)) {
        copy_strip(strip, taps);
        continue;
      }
      Rows rows{0, tile.height};
      if (trims) {
        if (!std::exchange(has_blanks, true)) {
          const int last = taps_of(0, tile.x + tile.width - 1, 1).first_texel;
          const int top = levels_[0].lowest_texel_row();
          blanks_.find<Space>(
              paint_, levels_[0].cell(), levels_[0].level(),
              {std::min(taps.first_texel, last), top, std::abs(last - taps.first_texel) + 1,
               levels_[0].highest_texel_row() - top + 1});
        }
        blanks_.trim(levels_[0], taps, rows);
        if (rows.first >= rows.end) continue;
      }
      levels_[0].template filter_rows<Space>(taps, rows);
      if constexpr (kLevels == 2)
        levels_[1].template filter_rows<Space>(taps_of(1, x, strip.width), rows);
      shade_strip<kLevels>(strip, rows);
    }
  }

  template <int kLevels>
  HWY_NOINLINE void shade_strip(const Region strip, const Rows rows) {
    if (!std::exchange(has_begun_shading_, true) &&
        (kOpaque || piece_.stages.has(Stage::sky_light))) {
      surface_.light_rows(piece_, [](const Light& light) HWY_ATTR {
        return kOpaque ? OpaqueLight<Space>::fold(light) : light;
      });
    }
    const Pairs lower_weight = pairs(quad_.lod);
    const auto color_at = [&](int y) HWY_ATTR {
      Colors upper = levels_[0].sample_cell(y);
      return kLevels == 1 ? upper : lerp15(upper, levels_[1].sample_cell(y), lower_weight);
    };
    const int top = surface_.pixel_at(strip.x, strip.y);
    if constexpr (kOpaque) {
      const Space space;
      std::uint32_t* target = pixels_ + top;
      const auto pixels_at = [&](int y) HWY_ATTR {
        return OpaqueLight<Space>::apply(space, surface_.light_of_row(strip.y + y), color_at(y));
      };
      if (may_overhang(strip)) {
        for (int y = 0; y < rows.end; ++y, target += BinPixels::kStride)
          store(pixels_at(y), target);
      } else {
        for (int y = 0; y < rows.end; ++y, target += BinPixels::kStride)
          store(hn::IfThenElse(first_lanes(strip.width), pixels_at(y), load(target)), target);
      }
    } else {
      fragments_.add(rows.first, rows.end, color_at, [&](int y) {
        return Destination::of(top + y * BinPixels::kStride, strip.width, strip.x, strip.y + y);
      });
    }
  }

  // What an opaque strip writes past its right is drawn over by the strips that follow.
  bool may_overhang(const Region& strip) const {
    return kOpaque && strip.x + kLanes <= piece_.part.width;
  }

  HWY_INLINE void copy_strip(const Region& strip, const StripTaps& taps) {
    std::uint32_t* target = pixels_ + surface_.pixel_at(strip.x, strip.y) - BinPixels::kStride;
    if (may_overhang(strip))
      return levels_[0].for_each_packed_row(
          taps, [&](Ints texels) HWY_ATTR { store(texels, target += BinPixels::kStride); });
    const auto put_all = [&]<Copy kCopy>() HWY_ATTR {
      levels_[0].for_each_packed_row(taps, [&](Ints texels) HWY_ATTR {
        put_texels<Space, kCopy>(paint_, texels, first_lanes(strip.width),
                                 target += BinPixels::kStride);
      });
    };
    const Copy copy = copy_for<Space>(paint_, kOpaque);
    if (copy == Copy::opaque) put_all.template operator()<Copy::opaque>();
    if (copy == Copy::over) put_all.template operator()<Copy::over>();
    if (copy == Copy::any) put_all.template operator()<Copy::any>();
  }

  AlignedSurface surface_;
  TileLevel levels_[2];
  Blanks blanks_;
  Fragments<Space, AlignedSurface> fragments_;
  const Piece& piece_;
  const records::Quad& quad_;
  const records::Paint& paint_;
  std::uint32_t* const pixels_;
  const bool may_copy_;
  bool has_begun_shading_ = false;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
