// Private: the one list of what the shader may do to a sample, and of which paths can do it.
//
// A path names the stages that it runs, and takes only paints that need no others. So a stage that
// is new here goes to tile.glsl itself, slowly but rightly, until some path adds it to its own
// list.
#pragma once

#include <tileref/prepare/prepare.h>

namespace tileref {

enum class Stage : std::uint8_t {
  premultiply,  ///< changes only samples that are not opaque
  key,
  cutoff,     ///< drops samples that are not opaque
  opacity,    ///< thins or drops even those that are
  tint,       ///< with emissive and fog: the same all over the quad
  sky_light,  ///< top light and shade: they vary with v
  pool,
  add,         ///< any blend that keeps what is under an opaque colour
  blend_mode,  ///< any blend but `over` and `add`
};

class Stages {
 public:
  constexpr Stages(std::initializer_list<Stage> stages = {}) {
    for (const Stage stage : stages) set(stage, true);
  }

  /// Those that change some sample.
  explicit Stages(const records::Paint& paint) {
    using records::kUnitGain;
    static_assert(sizeof paint == 45 * sizeof(int), "say below which stage the new member is for");
    const auto is_grey = [](const records::Rgb& c, int level) {
      return c.r == level && c.g == level && c.b == level;
    };
    set(Stage::premultiply, paint.straight != 0);
    set(Stage::key, paint.key_mode != records::kKeyOff);
    set(Stage::cutoff, paint.cutoff > 0);
    set(Stage::opacity, paint.opacity != kUnitGain || paint.cutoff > records::kFull);
    set(Stage::tint, !is_grey(paint.tint, kUnitGain) || !is_grey(paint.glow, 0));
    set(Stage::sky_light, paint.shade != 0 || !is_grey(paint.top, 0));
    set(Stage::pool, paint.radial != 0);
    set(Stage::add, paint.additive != 0);
    set(Stage::blend_mode, paint.blend >= records::kPlus);
  }

  constexpr bool has(Stage stage) const { return (bits_ >> static_cast<int>(stage) & 1) != 0; }
  constexpr bool within(Stages others) const { return (bits_ & ~others.bits_) == 0; }

 private:
  constexpr void set(Stage stage, bool is_on) {
    bits_ |= static_cast<unsigned>(is_on) << static_cast<int>(stage);
  }

  unsigned bits_ = 0;
};

/// An opaque texel replaces the pixel as it is, and an empty one leaves it.
inline constexpr Stages kCopyStages{Stage::premultiply, Stage::cutoff};
/// An opaque sample replaces the pixel, once it is lit.
inline constexpr Stages kOpaqueStages{Stage::premultiply, Stage::cutoff, Stage::tint,
                                      Stage::sky_light};
/// Those of stages/fragments-inl.h and paths/flat-inl.h. None makes anything of an empty sample, so
/// those are skipped.
inline constexpr Stages kVectorStages{Stage::premultiply, Stage::key,  Stage::cutoff,
                                      Stage::opacity,     Stage::tint, Stage::sky_light,
                                      Stage::pool,        Stage::add,  Stage::blend_mode};

}  // namespace tileref
