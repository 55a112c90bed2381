// Private: the one list of a material's properties, for reading, checking, writing and documenting
// them. After a change, `./dev format` brings the JSON Schema and the manual up to date.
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

/// Calls visit(name, member, meaning, rule), where the rule is a Range, an enum's names, or absent.
template <class MaybeConstMaterial, class Visit>
void describe_each_property(MaybeConstMaterial& m, const Visit& visit) {
  using Two = std::array<std::string_view, 2>;
  using Three = std::array<std::string_view, 3>;
  constexpr Range kFrames{1, kMaxSheetSide}, kTexels{0, kMaxSheetSide}, kDistance{0, 2};
  visit("base_color_texture", m.base_color_texture,
        "The sheet: an image's path. With `null`, the quad is white.");
  visit("source", m.source,
        "[x, y, width, height] in texels: the part of the sheet to cut into frames. With `null`, "
        "all of it.");
  visit("frames_x", m.frames_x,
        "Frames across the sheet, which are numbered row by row. They need not be whole texels.",
        kFrames);
  visit("frames_y", m.frames_y, "Frames down the sheet.", kFrames);
  visit("margin", m.margin, "Texels around the frames, on each side.", kTexels);
  visit("spacing", m.spacing, "Texels between one frame and the next.", kTexels);
  visit("tiles_x", m.tiles_x, "How often the frame repeats across the quad. It may be fractional.",
        kTileCount);
  visit("tiles_y", m.tiles_y, "How often it repeats down the quad.", kTileCount);
  visit("frame_base", m.frame_base, "The first frame, counted from 0.", Range{0, 1e9});
  visit("variants", m.variants,
        "Each tile picks one of this many frames, starting at `frame_base`.", Range{1, 65536});
  visit("seed", m.seed, "Varies the picks; any 32-bit integer.");
  visit("tile_origin", m.tile_origin,
        "The number of the quad's first tile, so that two quads can continue one pattern.");
  visit("flip_chance", m.flip_chance, "The share of tiles that are mirrored left to right.",
        kShare);
  visit("transpose", m.transpose, "Swaps each tile's x and y, before the flips.");
  visit("flip_x", m.flip_x, "Mirrors each tile left to right.");
  visit("flip_y", m.flip_y, "Mirrors each tile top to bottom.");
  visit("inset", m.inset, "The share that is trimmed off each side of the frame.",
        Range{0, 0.5, Range::kHigh});
  visit("filter", m.filter, "How texels are sampled.", Two{"linear", "nearest"});
  visit("mipmap", m.mipmap, "How mips are chosen. A keyed material always samples mip 0.",
        Three{"linear", "nearest", "none"});
  visit("edge", m.edge,
        "With `cell`, taps stay inside the frame. With `sheet` they may leave it, as a bare "
        "sampler's do. With `repeat` they also wrap around the sheet.",
        Three{"cell", "sheet", "repeat"});
  visit("filter_alpha", m.filter_alpha,
        "With `straight`, texels are filtered, and mips are made, before alpha is multiplied in. "
        "The colours of transparent texels then show at edges.",
        Two{"premultiplied", "straight"});
  visit(
      "key_mode", m.key_mode,
      "Removes `key_color`, by distance in RGB or by difference in luma. 0, 1 and 2 mean the same.",
      Three{"off", "rgb", "luma"});
  visit("key_color", m.key_color, "The background to remove.", kShare);
  visit("key_tolerance", m.key_tolerance, "The distance from `key_color` that is fully removed.",
        kDistance);
  visit("key_softness", m.key_softness, "The further distance over which alpha rises.", kDistance);
  visit("key_despill", m.key_despill,
        "How far colours up to 0.3 beyond that are pulled toward their own grey.", kShare);
  visit("base_color", m.base_color, "The tint and opacity, applied after the key.", kGain);
  visit("shade_bottom", m.shade_bottom, "Darkens the quad toward its underside.", kShare);
  visit("top_light", m.top_light, "The strength of a band of light on the edge that faces the sky.",
        kGain);
  visit("top_color", m.top_color, "The colour of that light.", kGain);
  visit("top_band", m.top_band, "The depth of that light, as a share of the quad.", kShare);
  visit("v_up", m.v_up, "Whether the sky is at v = 0, a rect's top, and not at v = 1.");
  visit("emissive", m.emissive, "Added light.", kGain);
  visit("fog_mix", m.fog_mix, "How far the colour is mixed toward `fog_color`.", kShare);
  visit("fog_color", m.fog_color, "The colour of the fog.", kShare);
  visit("alpha_cutoff", m.alpha_cutoff, "Drops pixels whose alpha, before the pool, is lower.",
        kShare);
  visit("radial", m.radial, "How much the quad fades from its centre, as a pool of light does.",
        kShare);
  visit("radial_power", m.radial_power, "That fade is (1 − r) to this power.", Range{0, 64});
  visit("blend", m.blend,
        "`add` leaves the frame's alpha alone, and `plus` adds that too. `linear_dodge` is `plus` "
        "faded back by the opacity, as a layer's Add is in Tiled. The rest are as in CSS. The "
        "float shader takes only `over` and `add`.",
        kBlendNames);
}

/// The same without the meaning.
template <class MaybeConstMaterial, class Visit>
void for_each_property(MaybeConstMaterial& material, const Visit& visit) {
  describe_each_property(material, [&](const char* name, auto& member, const char* /*meaning*/,
                                       const auto&... rule) { visit(name, member, rule...); });
}

}  // namespace tileref
