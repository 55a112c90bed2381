// The stages after sampling, for quads that are not opaque.
//
// One vector's way through them is a long chain of dependent steps, far longer than a CPU can look
// ahead. So vectors queue up, those with nothing to draw are dropped, and each stage is a short
// loop over the queue.
#if defined(TILEREF_FRAGMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILEREF_FRAGMENTS_INL
#undef TILEREF_FRAGMENTS_INL
#else
#define TILEREF_FRAGMENTS_INL
#endif

#include <tileref/reference/detail/shader.h>

#include "stages/blend-inl.h"
#include "stages/key-inl.h"
#include "stages/light-inl.h"
#include "stages/pool-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

// A Surface has light_of(Destination) and squared_radius_of(Destination).
template <class Space, class Surface>
class Fragments {
 public:
  /// The most that one call may add.
  static constexpr int kBurst = 64;

  Fragments(const Piece& piece, const Surface& surface, BinPixels& bin)
      : piece_(piece), paint_(piece.paint()), surface_(surface), bin_(bin) {}

  /// Adds the vectors color_at(i), bound for destination_at(i), for i from `first` to before `end`.
  template <class ColorAt, class DestinationAt>
  HWY_INLINE void add(int first, int end, const ColorAt& color_at,
                      const DestinationAt& destination_at) {
    TILEREF_ASSERT(end - first <= kBurst);
    const bool is_straight = piece_.stages.has(Stage::premultiply);
    if (!Space::kIsLinear && piece_.stages.within(kDirectStages)) {
      Light light = even_light(paint_);
      const bool additive = paint_.additive;
      std::uint32_t* const pixels = bin_.words;
      for (int i = first; i < end; ++i) {
        Colors c = color_at(i);
        if (is_straight) c = premultiply(c);
        const Destination to = destination_at(i);
        blend(Gamma(), additive, apply_light(light, c), to.lanes, pixels + to.pixel);
      }
      return;
    }
    int count = count_;
    const auto queue = [&](const auto& shows) HWY_ATTR {
      for (int i = first; i < end; ++i) {
        Colors c = color_at(i);
        if (is_straight) c = premultiply(c);
        colors_[count] = c;
        destinations_[count] = destination_at(i);
        count += !none(shows(c));
      }
    };
    if (!piece_.stages.has(Stage::key)) {
      queue([](const Colors& c) HWY_ATTR { return hn::Gt(as_ints(c.green_alpha), ints(0xFFFF)); });
    } else {
      Key key(paint_);
      queue([&](const Colors& c)
                HWY_ATTR { return key.keeps(squared_gaps_[count] = key.squared_gap(c)); });
    }
    count_ = count;
    if (count >= kEnough) finish();
  }

  /// Draws what is queued.
  HWY_INLINE void finish() {
    if (count_ > 0) draw_queue();
  }

 private:
  static constexpr int kEnough = kMostBlended - kBurst;
  // In the gamma space, a chain of just these is short enough to need no queue.
  static constexpr Stages kDirectStages{Stage::premultiply, Stage::opacity, Stage::tint,
                                        Stage::add};

  HWY_NOINLINE void draw_queue() {
    const int count = std::exchange(count_, 0);
    if (piece_.stages.has(Stage::key)) key(paint_, colors_, squared_gaps_, count);
    light(count);
    if (piece_.stages.has(Stage::pool)) pool(count);
    blend_all<Space>(paint_, colors_, destinations_, count, bin_.words);
  }

  HWY_NOINLINE void pool(int count) {
    Pairs factors[kMostBlended / 2];
    for (int i = 0; i < count; i += 2) {
      factors[i / 2] =
          pool_radius(surface_.squared_radius_of(destinations_[i]),
                      surface_.squared_radius_of(destinations_[std::min(i + 1, count - 1)]));
    }
    pool_fade(paint_.fade, factors, (count + 1) / 2);
    for (int i = 0; i < count; ++i)
      colors_[i] = mul15(colors_[i], i % 2 ? spread<1>(factors[i / 2]) : spread<0>(factors[i / 2]));
  }

  // With the cutoff: an alpha of 0 leaves nothing after the light.
  HWY_INLINE void light(int count) {
    const Pairs cutoff = pairs(0, paint_.cutoff);
    const auto with = [&](const auto& light_of) HWY_ATTR {
      for (int i = 0; i < count; ++i) {
        Colors c = colors_[i];
        colors_[i] = apply_light(
            light_of(i),
            {c.red_blue, hn::IfThenZeroElse(hn::Lt(c.green_alpha, cutoff), c.green_alpha)});
      }
    };
    if (piece_.stages.has(Stage::sky_light))
      return with([&](int i) HWY_ATTR { return surface_.light_of(destinations_[i]); });
    with([even = even_light(paint_)](int /*i*/) HWY_ATTR { return even; });
  }

  Colors colors_[kMostBlended];
  Ints squared_gaps_[kMostBlended];
  Destination destinations_[kMostBlended];
  const Piece& piece_;
  const records::Paint& paint_;
  const Surface& surface_;
  BinPixels& bin_;
  int count_ = 0;
};

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
