// Private: the one list of a material's properties, for reading them and for checking them.
#pragma once

#include <tileref/scene/material.h>

#include <array>
#include <string_view>

namespace tileref {

struct Range {
  enum Open { kNeither, kLow, kHigh, kBoth };
  double low, high;
  Open open = kNeither;

  /// NaN is in no range.
  constexpr bool contains(double value) const {
    return (open & kLow ? value > low : value >= low) &&
           (open & kHigh ? value < high : value <= high);
  }
};

inline constexpr Range kShare{0, 1}, kGain{0, 4}, kTileCount{0, 1e8, Range::kLow};

inline constexpr std::array<std::string_view, 15> kBlendNames = {
    "over",       "add",        "plus",       "multiply",    "screen",
    "overlay",    "darken",     "lighten",    "color_dodge", "color_burn",
    "hard_light", "soft_light", "difference", "exclusion",   "linear_dodge"};

/// Calls visit(name, member, rule), where the rule is a Range, an enum's names, or absent.
template <class MaybeConstMaterial, class Visit>
void for_each_property(MaybeConstMaterial& m, const Visit& visit) {
  using Two = std::array<std::string_view, 2>;
  using Three = std::array<std::string_view, 3>;
  constexpr Range kFrames{1, kMaxSheetSide}, kDistance{0, 2};
  visit("base_color_texture", m.base_color_texture);
  visit("source", m.source);
  visit("frames_x", m.frames_x, kFrames);
  visit("frames_y", m.frames_y, kFrames);
  visit("tiles_x", m.tiles_x, kTileCount);
  visit("tiles_y", m.tiles_y, kTileCount);
  visit("frame_base", m.frame_base, Range{0, 1e9});
  visit("variants", m.variants, Range{1, 65536});
  visit("seed", m.seed);
  visit("tile_origin", m.tile_origin);
  visit("flip_chance", m.flip_chance, kShare);
  visit("transpose", m.transpose);
  visit("flip_x", m.flip_x);
  visit("flip_y", m.flip_y);
  visit("inset", m.inset, Range{0, 0.5, Range::kHigh});
  visit("filter", m.filter, Two{"linear", "nearest"});
  visit("mipmap", m.mipmap, Three{"linear", "nearest", "none"});
  visit("edge", m.edge, Two{"cell", "sheet"});
  visit("key_mode", m.key_mode, Three{"off", "rgb", "luma"});
  visit("key_color", m.key_color, kShare);
  visit("key_tolerance", m.key_tolerance, kDistance);
  visit("key_softness", m.key_softness, kDistance);
  visit("key_despill", m.key_despill, kShare);
  visit("base_color", m.base_color, kGain);
  visit("shade_bottom", m.shade_bottom, kShare);
  visit("top_light", m.top_light, kGain);
  visit("top_color", m.top_color, kGain);
  visit("top_band", m.top_band, kShare);
  visit("v_up", m.v_up);
  visit("emissive", m.emissive, kGain);
  visit("fog_mix", m.fog_mix, kShare);
  visit("fog_color", m.fog_color, kShare);
  visit("alpha_cutoff", m.alpha_cutoff, kShare);
  visit("radial", m.radial, kShare);
  visit("radial_power", m.radial_power, Range{0, 64});
  visit("blend", m.blend, kBlendNames);
}

}  // namespace tileref
