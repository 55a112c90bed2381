// Any quad: turned, sheared, in perspective, or of tiny tiles. Its rows are cut into vectors, and
// each stage is a short loop over a batch of them.
#if defined(TILEREF_WARPED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_WARPED_INL
#undef TILEREF_WARPED_INL
#else
#define TILEREF_WARPED_INL
#endif

#include "stages/fragments-inl.h"
#include "stages/sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// A Gradient along rows.
struct RowGradient {
  explicit RowGradient(const records::Gradient& gradient) : slope(gradient), stepper(slope.per_x) {}
  HWY_INLINE Place evaluate(int x, int y) const { return stepper.evaluate(slope.at(x, y)); }

  Slope slope;
  Stepper stepper;
};

// Positions count from the bin's top left, which is `to_quad` from the quad's.
struct Perspective {
  Perspective(const records::Projection& p, glm::ivec2 to_quad, const Region& part)
      : record(p), depth(p.depth) {
    if (p.lod_limit == 0) return;
    const auto tabulate = [](Slope u, Slope v, std::uint64_t Slope::*step, int from, int count,
                             int* out) HWY_ATTR {
      Stepper u_stepper(u.*step), v_stepper(v.*step);
      for (int i = 0; i < count; i += kLanes) {
        store(squared_length(u_stepper.evaluate(u.start + u.*step * (from + i)).high,
                             v_stepper.evaluate(v.start + v.*step * (from + i)).high),
              out + i);
      }
    };
    tabulate(Slope(p.u_per_x), Slope(p.v_per_x), &Slope::per_y, part.y + to_quad.y, part.height,
             along_x + part.y);
    tabulate(Slope(p.u_per_y), Slope(p.v_per_y), &Slope::per_x, part.x + to_quad.x, part.width,
             along_y + part.x);
  }

  records::Projection record;
  RowGradient depth;
  // The squared steps: that along x depends only on the row, and that along y only on the column.
  int along_x[BinPixels::kHeight + kLanes], along_y[BinPixels::kWidth + kLanes];
};

// A Destination's x and y count from the bin's top left.
template <class Space, bool kOpaque>
class WarpedQuad {
 public:
  WarpedQuad(const Piece& piece, BinPixels& bin)
      : u_(piece.quad.u.place),
        v_(piece.quad.v.place),
        fragments_(piece, *this, bin),
        piece_(piece),
        quad_(piece.quad),
        paint_(piece.paint()),
        bin_(bin),
        to_quad_(bin.region.x - quad_.left, bin.region.y - quad_.top) {
    if (quad_.projection == records::kNone) return;
    const Region& part = piece.part;
    perspective_.emplace(
        piece.prepared.projections[quad_.projection], to_quad_,
        Region{part.x - bin.region.x, part.y - bin.region.y, part.width, part.height});
  }

  void draw() {
    const Region& part = piece_.part;
    const int left = part.x - bin_.region.x, top = part.y - bin_.region.y;
    TILEREF_ASSERT(intersection(part, bin_.region) == part);  // so a Destination fits 16 bits
    int count = 0;
    for (int row = 0; row < part.height; ++row) {
      const RowSpan span = piece_.rows ? piece_.rows[row]
                                       : RowSpan{static_cast<std::int16_t>(left),
                                                 static_cast<std::int16_t>(left + part.width), 0};
      for (int x = span.left; x < span.right;) {  // each stretch between hidden runs
        constexpr int kRun = BinPixels::kRun;
        const int first_run = x / kRun + std::countr_one(span.hidden >> x / kRun);
        const int end = std::min<int>(
            span.right,
            (first_run + std::countr_zero(std::uint64_t{span.hidden} >> first_run)) * kRun);
        for (x = std::max(x, first_run * kRun); x < end; x += kLanes) {
          destinations_[count] = Destination::of((top + row) * BinPixels::kStride + x,
                                                 std::min(kLanes, span.right - x), x, top + row);
          if (++count == kBatch) draw_batch(std::exchange(count, 0));
        }
      }
    }
    if (count > 0) draw_batch(count);
  }

  // For Fragments, whose destinations have their place in the batch as x.
  HWY_INLINE Light light_of(Destination to) const {
    return light_at(paint_, unit_of(quad_.v, v_high_[to.x]));
  }
  HWY_INLINE Ints squared_radius_of(Destination to) const {
    return off_centre(unit_of(quad_.u, u_high_[to.x])) +
           off_centre(unit_of(quad_.v, v_high_[to.x]));
  }

 private:
  static constexpr int kBatch = LevelSampler::kMaxVectors;
  static constexpr int kMaxLevels = std::bit_width(unsigned{kMaxSheetSide});

  HWY_NOINLINE void draw_batch(int count) {
    if (perspective_) {
      locate_in_perspective(count);
    } else {
      locate_affine(count);
    }
    if (piece_.has_one_texel()) {
      std::fill_n(colors_, count, Space().unpack(ints(piece_.first_level().texels[0])));
    } else if (perspective_ && perspective_->record.lod_limit > 0) {
      find_levels(count);
      sample_varying_levels(count);
    } else {
      sample_even_levels(count);
    }
    if constexpr (kOpaque) {
      put_opaque(count);
    } else {
      fragments_.add(
          0, count, [&](int i) HWY_ATTR { return colors_[i]; },
          [&](int i) {
            return Destination::of(destinations_[i].pixel, destinations_[i].lanes, i, 0);
          });
      fragments_.finish();
    }
  }

  HWY_INLINE Place at(const RowGradient& gradient, int i) const {
    return gradient.evaluate(destinations_[i].x + to_quad_.x, destinations_[i].y + to_quad_.y);
  }

  template <class PlacesAt>
  HWY_INLINE void locate(int count, const PlacesAt& places_at) {
    const records::Quad quad = quad_;
    Ints columns[kBatch], rows[kBatch];
    const Mask mirrored = everywhere_if(quad.u.mirror);
    for (int i = 0; i < count; ++i) {
      auto [u_place, v_place] = places_at(i);
      TileCoord u = repeat(quad.u, u_place), v = repeat(quad.v, v_place);
      spots_[i] = {u.within, v.within, {hn::Zero(kInts), mirrored}};
      u_high_[i] = u.high;
      v_high_[i] = v.high;
      columns[i] = u.tile;
      rows[i] = v.tile;
    }
    const records::Paint paint = paint_;
    if (paint.variants == 1 && paint.flip_below == 0) return;
    for (int i = 0; i < count; ++i) {
      Pick pick = vary(quad, paint, columns[i], rows[i]);
      spots_[i].pick = {pick.variant, hn::Xor(pick.mirrored, mirrored)};
    }
  }

  // A word is broadcast faster from memory than from a general register, so all starts come first.
  HWY_NOINLINE void locate_affine(int count) {
    std::uint32_t starts[kBatch][4];
    for (int i = 0; i < count; ++i) {
      const int x = destinations_[i].x + to_quad_.x, y = destinations_[i].y + to_quad_.y;
      const std::uint64_t both[2] = {u_.slope.at(x, y), v_.slope.at(x, y)};
      std::memcpy(starts[i], both, sizeof(both));
    }
    locate(count, [&](int i) HWY_ATTR {
      return std::array{u_.stepper.evaluate(starts[i][0], starts[i][1]),
                        v_.stepper.evaluate(starts[i][2], starts[i][3])};
    });
  }

  HWY_NOINLINE void locate_in_perspective(int count) {
    const Perspective& p = *perspective_;
    const records::Quotient u = p.record.u, v = p.record.v;
    Floats quotients[kBatch][2];
    for (int i = 0; i < count; ++i) {
      depth_[i] = hn::Max(hn::ShiftRight<7>(at(p.depth, i).high), ints(1));
      quotients[i][0] = divide(hn::ShiftRight<7>(at(u_, i).high), depth_[i]);
      quotients[i][1] = divide(hn::ShiftRight<7>(at(v_, i).high), depth_[i]);
    }
    locate(count, [&](int i) HWY_ATTR {
      return std::array{place_of(quotients[i][0], u), place_of(quotients[i][1], v)};
    });
  }

  HWY_NOINLINE void find_levels(int count) {
    const Perspective& p = *perspective_;
    const records::Projection record = p.record;
    for (int i = 0; i < count; ++i) {
      const Words longer = hn::Max(as_words(ints(p.along_x[destinations_[i].y])),
                                   as_words(load(p.along_y + destinations_[i].x)));
      const Ints lod = level_of_detail(record, longer, depth_[i]);
      lod_[i] = hn::IfThenElse(first_lanes(destinations_[i].lanes), lod,
                               ints(hn::GetLane(lod)));  // so that spare lanes add no level
    }
  }

  void sample_level(int level, int first, int count, Colors* colors) {
    if (!(begun_levels_ >> level & 1)) samplers_[level].begin(piece_.prepared, quad_, level);
    begun_levels_ |= 1 << level;
    samplers_[level].template sample_cells<Space>(spots_ + first, count, colors + first);
  }

  void sample_even_levels(int count) {
    sample_level(0, 0, count, colors_);
    if (quad_.lod == 0) return;
    sample_level(1, 0, count, lower_);
    for (int i = 0; i < count; ++i) colors_[i] = lerp15(colors_[i], lower_[i], pairs(quad_.lod));
  }

  // Goes down the batch's levels. A pixel takes each one whole until it reaches its own, and then
  // its share of the next.
  void sample_varying_levels(int count) {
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
        Colors mixed = lerp15(colors_[i], lower_[i], spread<0>(past & ints(kOne - 1)));
        const auto choose = [&](Pairs all_lower, Pairs part) HWY_ATTR {
          return as_pairs(hn::IfThenElse(whole, as_ints(all_lower), as_ints(part)));
        };
        colors_[i] = {choose(lower_[i].red_blue, mixed.red_blue),
                      choose(lower_[i].green_alpha, mixed.green_alpha)};
      }
    }
  }

  HWY_NOINLINE void put_opaque(int count) const {
    using Opaque = OpaqueLight<Space>;
    const Space space;
    const records::Paint paint = paint_;
    std::uint32_t* const pixels = bin_.words;
    const auto with = [&](const auto& light_at_site) HWY_ATTR {
      for (int i = 0; i < count; ++i) {
        std::uint32_t* target = pixels + destinations_[i].pixel;
        store(hn::IfThenElse(first_lanes(destinations_[i].lanes),
                             Opaque::apply(space, light_at_site(i), colors_[i]), load(target)),
              target);
      }
    };
    if (!piece_.stages.has(Stage::sky_light))
      return with([even = Opaque::fold(even_light(paint))](int /*i*/) HWY_ATTR { return even; });
    SkyTerms terms[kBatch];
    for (int i = 0; i < count; ++i) terms[i] = sky_terms(paint, unit_of(quad_.v, v_high_[i]));
    with([&](int i) HWY_ATTR { return Opaque::fold(light_from(paint, terms[i])); });
  }

  TileSpots spots_[kBatch];
  Ints u_high_[kBatch], v_high_[kBatch], depth_[kBatch], lod_[kBatch];
  Colors colors_[kBatch], lower_[kBatch];
  LevelSampler samplers_[kMaxLevels];
  const RowGradient u_, v_;
  std::optional<Perspective> perspective_;
  Fragments<Space, WarpedQuad> fragments_;
  Destination destinations_[kBatch];
  const Piece& piece_;
  const records::Quad& quad_;
  const records::Paint& paint_;
  BinPixels& bin_;
  const glm::ivec2 to_quad_;
  unsigned begun_levels_ = 0;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
