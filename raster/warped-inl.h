// Any quad: turned, sheared, in perspective, or of tiny tiles. It goes row by row, and each stage
// runs over the whole row, through short buffers, before the next begins.
#if defined(TILEREF_WARPED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_WARPED_INL
#undef TILEREF_WARPED_INL
#else
#define TILEREF_WARPED_INL
#endif

#include <bit>

#include "raster/brush-inl.h"
#include "raster/sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// The pixels of each row that an Outline covers. Positions count from the quad's left and top.
class Spans {
 public:
  Spans(const Prepared& prepared, const records::Quad& quad, const Region& part)
      : left_(part.x), right_(part.x + part.width) {
    if (quad.outline == records::kNone) return;
    const records::Outline& outline = prepared.outlines[quad.outline];
    for (const auto* gradient :
         {&outline.u_start, &outline.u_end, &outline.v_start, &outline.v_end}) {
      const Slope edge(*gradient);
      const int bottom = part.y + part.height - 1;
      const std::uint64_t signs = edge.at(left_, part.y) | edge.at(right_ - 1, part.y) |
                                  edge.at(left_, bottom) | edge.at(right_ - 1, bottom);
      if (signs >> 63) edges_[edge_count_++] = edge;  // the rest have the whole part inside
    }
  }

  /// The first covered pixel and the one past the last. An edge never wraps inside the bounds.
  std::pair<int, int> covers(int y) const {
    int left = left_, right = right_;
    for (int i = 0; i < edge_count_ && left < right; ++i) {
      const auto at_left = static_cast<std::int64_t>(edges_[i].at(left, y));
      const auto at_right = static_cast<std::int64_t>(edges_[i].at(right - 1, y));
      const auto step = static_cast<std::int64_t>(edges_[i].per_x);
      if (at_left < 0 && at_right < 0) return {0, 0};
      if (at_left < 0) left = right - 1 - static_cast<int>(at_right / step);
      if (at_right < 0) right = left + 1 + static_cast<int>(at_left / -step);
    }
    return {left, right};
  }

 private:
  Slope edges_[4];
  int edge_count_ = 0;
  int left_, right_;
};

// A Gradient along rows.
class RowGradient {
 public:
  explicit RowGradient(const records::Gradient& gradient)
      : slope_(gradient), stepper_(slope_.per_x) {}
  HWY_INLINE Place evaluate(int x, int y) const { return stepper_.evaluate(slope_.at(x, y)); }
  HWY_INLINE Ints high_word(int x, int y) const { return evaluate(x, y).high; }

 private:
  Slope slope_;
  Stepper stepper_;
};

struct Perspective {
  explicit Perspective(const records::Projection& p)
      : record(p),
        depth(p.depth),
        u_per_x(p.u_per_x),
        v_per_x(p.v_per_x),
        u_per_y(p.u_per_y),
        v_per_y(p.v_per_y) {}

  records::Projection record;
  RowGradient depth, u_per_x, v_per_x, u_per_y, v_per_y;
};

template <class Brush>
class WarpedQuad {
 public:
  WarpedQuad(const Prepared& prepared, const records::Quad& quad, const Region& part,
             BinPixels& bin)
      : u_(quad.u.place),
        v_(quad.v.place),
        quad_(quad),
        paint_(prepared.paints[quad.paint]),
        prepared_(prepared),
        part_{part.x - quad.left, part.y - quad.top, part.width, part.height},
        bin_(bin) {
    if (quad.projection != records::kNone)
      perspective_.emplace(prepared.projections[quad.projection]);
  }

  void draw() {
    const Spans spans(prepared_, quad_, part_);
    const MipLevel& top = *prepared_.levels[prepared_.cells[quad_.cells].level];
    for (int y = part_.y; y < part_.y + part_.height; ++y) {
      const auto [left, right] = spans.covers(y);
      if (left >= right) continue;
      const int count = (right - left + kLanes - 1) / kLanes;
      if (perspective_) {
        locate<true>(left, y, count);
      } else {
        locate<false>(left, y, count);
      }
      if (top.width == 1 && top.height == 1) {
        std::fill_n(colors_, count, Space().unpack(ints(top.texels[0])));
      } else if (perspective_ && perspective_->record.lod_limit > 0) {
        sample_varying_levels(right - left, count);
      } else {
        sample_even_levels(count);
      }
      shade_row(bin_.at(quad_.left + left, quad_.top + y), right - left);
    }
  }

 private:
  using Space = typename Brush::ColorSpace;
  static constexpr int kMaxVectors = LevelSampler::kMaxVectors;
  static constexpr int kMaxLevels = std::bit_width(unsigned{kMaxSheetSide});

  template <bool kPerspective>
  HWY_NOINLINE void locate(int left, int y, int count) {
    const records::Quad quad = quad_;
    const bool varies = paint_.variants > 1 || paint_.flip_below > 0;
    const Mask mirrored = everywhere_if(quad.u.mirror);
    for (int i = 0, x = left; i < count; ++i, x += kLanes) {
      Place u_place = u_.evaluate(x, y), v_place = v_.evaluate(x, y);
      if constexpr (kPerspective) {
        const Perspective& p = *perspective_;
        const Ints depth = hn::Max(hn::ShiftRight<7>(p.depth.high_word(x, y)), ints(1));
        u_place = divide(hn::ShiftRight<7>(u_place.high), depth, p.record.u);
        v_place = divide(hn::ShiftRight<7>(v_place.high), depth, p.record.v);
        if (p.record.lod_limit > 0) {
          lod_[i] = level_of_detail(
              p.record, squared_length(p.u_per_x.high_word(x, y), p.v_per_x.high_word(x, y)),
              squared_length(p.u_per_y.high_word(x, y), p.v_per_y.high_word(x, y)), depth);
        }
      }
      const Spot u = repeat(quad.u, u_place), v = repeat(quad.v, v_place);
      Pick pick{hn::Zero(kInts), everywhere_if(false)};
      if (varies) pick = vary(quad, paint_, u.tile, v.tile);
      spots_[i] = {u.within, v.within, {pick.variant, hn::Xor(pick.mirrored, mirrored)}};
      u_high_[i] = u.high;
      v_high_[i] = v.high;
    }
  }

  void sample_level(int level, int first, int count, Colors* colors) {
    if (!(begun_levels_ >> level & 1)) samplers_[level].begin(prepared_, quad_, level);
    begun_levels_ |= 1 << level;
    samplers_[level].template sample_cells<Space>(spots_ + first, count, colors + first);
  }

  void sample_even_levels(int count) {
    sample_level(0, 0, count, colors_);
    if (quad_.lod == 0) return;
    sample_level(1, 0, count, lower_);
    for (int i = 0; i < count; ++i) colors_[i] = lerp15(colors_[i], lower_[i], pairs(quad_.lod));
  }

  // Goes down the row's levels. A pixel takes each one whole until it reaches its own, and then
  // its share of the next.
  void sample_varying_levels(int width, int count) {
    lod_[count - 1] = hn::IfThenElse(first_lanes(width - (count - 1) * kLanes), lod_[count - 1],
                                     ints(hn::GetLane(lod_[count - 1])));
    Ints least = lod_[0];
    for (int i = 1; i < count; ++i) least = hn::Min(least, lod_[i]);
    int level = hn::GetLane(hn::MinOfLanes(kInts, least)) >> 15;
    sample_level(level, 0, count, colors_);
    for (int first = 0, end = count;; ++level) {
      const auto is_done = [&](int i) HWY_ATTR { return none(hn::Gt(lod_[i], ints(level << 15))); };
      while (first < end && is_done(first)) ++first;
      while (first < end && is_done(end - 1)) --end;
      if (first == end) return;
      sample_level(level + 1, first, end - first, lower_);
      for (int i = first; i < end; ++i) {
        const Ints past = hn::Max(lod_[i] - ints(level << 15), hn::Zero(kInts));
        const Mask whole = hn::Gt(past, ints(kOne - 1));
        const Colors mixed = lerp15(colors_[i], lower_[i], spread<0>(past & ints(kOne - 1)));
        const auto choose = [&](Pairs all_lower, Pairs part) HWY_ATTR {
          return as_pairs(hn::IfThenElse(whole, as_ints(all_lower), as_ints(part)));
        };
        colors_[i] = {choose(lower_[i].red_blue, mixed.red_blue),
                      choose(lower_[i].green_alpha, mixed.green_alpha)};
      }
    }
  }

  HWY_NOINLINE void shade_row(std::uint32_t* target, int width) const {
    const Brush brush(paint_);
    const bool lit = light_varies(brush.paint);
    for (int i = 0; i * kLanes < width; ++i) {
      const auto v_unit = [&]() HWY_ATTR { return unit_of(quad_.v, v_high_[i]); };
      brush.finish(
          colors_[i], first_lanes(width - i * kLanes), target + i * kLanes,
          [&]()
              HWY_ATTR { return lit ? light_at(brush.paint, v_unit()) : even_light(brush.paint); },
          [&]() HWY_ATTR {
            return squared_radius(off_centre(unit_of(quad_.u, u_high_[i])), off_centre(v_unit()));
          });
    }
  }

  TileSpots spots_[kMaxVectors];
  Ints u_high_[kMaxVectors], v_high_[kMaxVectors], lod_[kMaxVectors];
  Colors colors_[kMaxVectors], lower_[kMaxVectors];
  LevelSampler samplers_[kMaxLevels];
  const RowGradient u_, v_;
  std::optional<Perspective> perspective_;
  const records::Quad& quad_;
  const records::Paint& paint_;
  const Prepared& prepared_;
  const Region part_;  // from the quad's left and top
  BinPixels& bin_;
  unsigned begun_levels_ = 0;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
