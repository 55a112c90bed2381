// The suite's scenes. A float shader is judged most tightly on flat colour, so each stage is shown
// on flat quads, far from clipping, as well as on a sheet. No scene is symmetric.
#include <tileref/oracle/suite.h>

#include "suite/sheets.h"

namespace tileref {
namespace {

using Draws = std::vector<Draw>;

constexpr int kWidth = 160, kHeight = 112;
constexpr Color kBackground{0.12, 0.2, 0.32}, kClay{0.8, 0.55, 0.3}, kDark{0.1, 0.14, 0.06};
constexpr Rect kWall{8, 6, 144, 96};

// Gives materials a sheet and its layout.
struct Cut {
  const Sheet& sheet;
  int columns = 1, rows = 1;

  Material operator()(Material material = {}) const {
    material.base_color_texture = sheet;
    material.frames_x = columns;
    material.frames_y = rows;
    return material;
  }
};

// Up to six squares of 48 pixels, in two rows.
Draws panels(const std::vector<Material>& materials) {
  Draws draws;
  for (const Material& material : materials) {
    const int column = static_cast<int>(draws.size() % 3), row = static_cast<int>(draws.size() / 3);
    draws.push_back({material, Rect{3.0 + 52 * column, 3.0 + 52 * row, 48, 48}});
  }
  return draws;
}

// A square at sizes from 64 pixels down to 4, at and between powers of two.
Draws shrinking(const Material& material) {
  Draws draws;
  for (const Rect& rect :
       {Rect{2, 2, 64, 64}, Rect{70, 2, 52, 52}, Rect{126, 2, 32, 32}, Rect{2, 70, 40, 40},
        Rect{46, 70, 26, 26}, Rect{76, 58, 20, 20}, Rect{100, 58, 16, 16}, Rect{126, 38, 12, 12},
        Rect{142, 38, 8, 8}, Rect{120, 58, 4, 4}, Rect{76, 84, 64, 16}})
    draws.push_back({material, rect});
  return draws;
}

Draws operator+(Draws below, const Draws& above) {
  below.insert(below.end(), above.begin(), above.end());
  return below;
}

class SuiteBuilder {
 public:
  SuiteBuilder() {
    add_quads();
    add_tiling();
    add_sampling();
    add_keys();
    add_light();
    add_blending();
    add_planes();
    add_combinations();
    add_engine_features();
  }

  std::vector<SuiteCase> cases;

 private:
  Scene& add(const char* name, const char* purpose, Draws draws) {
    cases.push_back({name, purpose, {kWidth, kHeight, kBackground}});
    cases.back().scene.draws = std::move(draws);
    return cases.back().scene;
  }

  // The last scene again, in the linear space.
  void add_linear(const char* purpose) {
    SuiteCase twin = cases.back();
    twin.name += "_linear";
    twin.purpose = purpose;
    twin.scene.color_space = ColorSpace::linear;
    cases.push_back(std::move(twin));
  }

  void add_quads() {
    add("flat_color", "orientation, channel order and stored values",
        panels({{.base_color = {0.9, 0.1, 0.05}},
                {.base_color = {0.15, 0.7, 0.2}},
                {.base_color = {0.05, 0.25, 0.85}},
                {.base_color = "#808080"},
                {.base_color = "#d9a441"}}));
    add_linear("an sRGB target, and colours given as light and as hex");

    Draws slivers;
    for (int i = 0; i < 8; ++i) {
      const double shift = i / 8.0;
      slivers.push_back({{.base_color = kClay}, Rect{4 + 12 * i + shift, 4 + shift, 8, 40}});
      slivers.push_back({{}, Rect{108 + shift, 4 + 12 * i + shift, 44, 0.75 + i}});
    }
    add("coverage", "edges at each eighth of a pixel, and quads that leave the canvas",
        slivers + Draws{{letters_(), Rect{-14, 70, 56, 56}}});

    Draws bricks;
    for (int i = 0; i < 15; ++i) {
      const int row = i / 5;
      bricks.push_back({{.base_color = {1, 0.8, 0.4, 0.5}},
                        Rect{4.5 + 26 * (i % 5) + 9 * row, 6.5 + 29 * row, 26, 29}});
    }
    add("shared_edges", "translucent quads that meet on pixel centres: no gap, no double hit",
        bricks);

    add("one_to_one", "a texel to a pixel, which any half-texel offset blurs",
        {{Cut{sheets_.letters}(), Rect{4, 2, 128, 64}},
         {octaves_({.source = SourceRect{0, 0, 64, 40}}), Rect{60, 69, 64, 40}},
         {pixels_(), Rect{20, 80, 8, 8}}});
    add("ramps", "every brightness through the sampler", {{ramps_(), Rect{10, 6, 128, 96}}});
    add_linear("sRGB decoding and encoding, each exactly once");
    add("subpixel", "sheets at fractions of a pixel",
        {{letters_(), Rect{4.25, 4, 32, 32}},
         {letters_({.frame_base = 1}), Rect{44, 4.75, 32, 32}},
         {pixels_(), Rect{84.3, 4.8, 70.4, 61.1}},
         {letters_({.frame_base = 2}), Rect{6.7, 44.2, 60.5, 60.1}}});
    add("mirrored_rects", "negative widths and heights, which also reverse the winding",
        {{letters_(), Rect{51, 3, -48, 48}},
         {letters_({.frame_base = 1, .shade_bottom = 0.6}), Rect{55, 51, 48, -48}},
         {letters_({.frame_base = 2}), Rect{155, 103, -48, -48}}});
    add("rotation", "rects turned clockwise about their centres",
        {{letters_(), Rect{12, 12, 48, 40, 20}},
         {letters_({.frame_base = 1}), Rect{72, 6, 32, 32, 90}},
         {letters_({.frame_base = 2}), Rect{112, 14, 36, 36, -135}},
         {letters_({.tiles_x = 3, .variants = 8}), Rect{40, 64, 108, 36, -7}}});
  }

  void add_tiling() {
    add("frames", "frame_base counts cells row by row",
        panels({letters_(), letters_({.frame_base = 1}), letters_({.frame_base = 3}),
                letters_({.frame_base = 4}), letters_({.frame_base = 6}),
                letters_({.frame_base = 7})}));
    const Cut odd{sheets_.odd, 3, 2};
    add("odd_sheet", "cells that are not whole texels, and mips of odd sizes",
        panels({odd(), odd({.frame_base = 1}), odd({.frame_base = 5}),
                odd({.tiles_x = 2, .tiles_y = 2, .variants = 6}),
                odd({.tiles_x = 4, .tiles_y = 4, .variants = 6}),
                odd({.tiles_x = 8, .tiles_y = 8, .variants = 6})}));
    add("source", "a part of the sheet, whole and cut into frames",
        panels({Cut{sheets_.letters}({.source = SourceRect{16, 8, 40, 40}}),
                Cut{sheets_.letters, 2, 1}({.source = SourceRect{64, 32, 64, 32}, .frame_base = 1}),
                Cut{sheets_.letters}({.source = SourceRect{34.5, 2.25, 20, 27.5}}),
                Cut{sheets_.letters}({.source = SourceRect{96, 0, 32, 32}, .tiles_x = 2})}));
    add("repeat", "whole and fractional numbers of tiles on one quad",
        {{letters_({.tiles_x = 4, .tiles_y = 2}), Rect{4, 4, 128, 64}},
         {letters_({.tiles_x = 2.5, .tiles_y = 0.75, .frame_base = 1}), Rect{4, 74, 100, 30}},
         {letters_({.tiles_x = 0.4, .tiles_y = 0.6, .frame_base = 2}), Rect{112, 74, 40, 30}}});
    add("variants", "the hash picks each tile's frame",
        {{blocks_({.tiles_x = 9, .tiles_y = 3, .variants = 8}), Rect{8, 4, 144, 48}},
         {blocks_({.tiles_x = 9, .tiles_y = 3, .frame_base = 2, .variants = 3}),
          Rect{8, 56, 144, 48}}});
    const auto field = [&](std::uint32_t seed, glm::ivec2 origin) {
      return blocks_(
          {.tiles_x = 3, .tiles_y = 3, .variants = 8, .seed = seed, .tile_origin = origin});
    };
    add("seed", "seeds over all 32 bits",
        panels({field(1, {0, 0}), field(2, {0, 0}), field(0x1000001, {0, 0}),
                field(0xFFFFFFFF, {0, 0})}));
    add("tile_origin", "tile numbers that go on from another quad, are negative, or are huge",
        panels({field(0, {0, 0}), field(0, {3, 0}), field(0, {1, 1}), field(0, {-2, -1}),
                field(0, {100'000'001, -2'000'000'001})}));
    add("flip_chance", "the hash mirrors tiles left to right",
        {{letters_({.tiles_x = 5, .tiles_y = 2, .flip_chance = 0.5}), Rect{0, 2, 160, 64}},
         {letters_({.tiles_x = 4, .frame_base = 1, .seed = 5, .flip_chance = 0.2}),
          Rect{0, 72, 128, 32}},
         {letters_({.frame_base = 2, .flip_chance = 1}), Rect{128, 72, 32, 32}}});
    Draws turned;
    for (int i = 0; i < 8; ++i) {
      const int row = i / 4;
      turned.push_back(
          {letters_({.transpose = row == 1, .flip_x = i % 2 == 1, .flip_y = i % 4 > 1}),
           Rect{4.0 + 38 * (i % 4), 8.0 + 44 * row, 32, 32}});
    }
    add("orientations", "transpose, flip_x and flip_y in all eight ways", turned);
  }

  void add_sampling() {
    add("inset", "a share trimmed off each side of the cell",
        panels({letters_({.inset = 0.02}), letters_({.frame_base = 1, .inset = 0.1}),
                letters_({.frame_base = 2, .inset = 0.3}),
                letters_({.tiles_x = 2, .tiles_y = 2, .variants = 8, .inset = 0.125})}));
    add("filter_linear", "bilinear weights, much magnified", {{pixels_(), kWall}});
    add_linear("filtering after sRGB decoding");
    add("filter_nearest", "the nearest texel, at whole and other scales",
        {{pixels_({.filter = Filter::nearest}), Rect{4, 4, 64, 64}},
         {pixels_({.filter = Filter::nearest}), Rect{74.3, 4.2, 77, 53}},
         {letters_({.tiles_x = 4, .variants = 8, .filter = Filter::nearest}),
          Rect{4, 74, 128, 32}}});
    const auto edges = [&](Edge edge) {
      return Draws{{blocks_({.frame_base = 1, .edge = edge}), Rect{4, 4, 96, 72}},
                   {blocks_({.tiles_y = 2, .frame_base = 6, .edge = edge}), Rect{106, 4, 48, 96}},
                   {blocks_({.tiles_x = 14, .tiles_y = 3, .frame_base = 2, .edge = edge}),
                    Rect{4, 82, 98, 21}}};
    };
    add("edge_cell", "taps stay inside the cell, so each quad is one colour", edges(Edge::cell));
    add("edge_sheet", "taps cross into the next cell", edges(Edge::sheet));
    add("mipmap_linear", "the level of detail, and mixing two levels", shrinking(octaves_()));
    add_linear("mips averaged as light");
    add("mipmap_nearest", "the nearest level", shrinking(octaves_({.mipmap = Mipmap::nearest})));
    add("mipmap_none", "mip 0 at any size", shrinking(octaves_({.mipmap = Mipmap::none})));
    // Tiles of an odd size put their edges inside the 2x2 blocks that derivatives come from.
    add("mip_seams", "the level of detail does not jump where a tile ends",
        {{letters_({.tiles_x = 4, .tiles_y = 2, .inset = 0.2}), Rect{5, 3, 132, 66}},
         {letters_({.tiles_x = 9, .tiles_y = 2, .frame_base = 3, .inset = 0.2}),
          Rect{5, 75, 135, 30}}});
  }

  void add_keys() {
    const auto keyed = [](Material material) {
      material.key_mode = KeyMode::rgb;
      return material;
    };
    add("key_rgb", "magenta is removed, with the default settings",
        {{props_(keyed({})), Rect{2, 4, 96, 96}},
         {props_(keyed({.frame_base = 1})), Rect{94, 20, 64, 64}}});
    add_linear("the key's distance is measured in light");
    add("key_ramp", "key_tolerance and key_softness, over every distance",
        panels({fades_(keyed({.key_despill = 0})),
                fades_(keyed({.key_tolerance = 0.2, .key_softness = 0.7, .key_despill = 0})),
                fades_(keyed({.key_tolerance = 0.78, .key_softness = 0, .key_despill = 0})),
                // These are white, at a distance of 1 from the key.
                keyed({.key_tolerance = 0.7, .key_softness = 0.6}),
                keyed({.key_tolerance = 0.85, .key_softness = 0.5})}));
    add("key_despill", "colours near the key are pulled toward their own grey",
        panels({fades_(keyed({.key_tolerance = 0.2})),
                fades_(keyed({.key_tolerance = 0.2, .key_despill = 0.5})),
                fades_(keyed({.key_tolerance = 0.2, .key_despill = 0})),
                blocks_(keyed({.frame_base = 5, .key_tolerance = 0.45})),
                blocks_(keyed({.frame_base = 5, .key_tolerance = 0.35, .key_despill = 0.7}))}));
    add("key_color", "keys other than magenta",
        panels({fades_(keyed({.key_color = {0, 0.8, 0.15}, .key_tolerance = 0.3})),
                letters_(keyed({.key_color = "#f0ebd7", .key_tolerance = 0.2})),
                ramps_(keyed({.key_color = {0, 0, 0}, .key_tolerance = 0.25})),
                glass_(keyed({.key_color = {0.9, 0.2, 0.15}, .key_tolerance = 0.15}))}));
    const auto luma = [&](Color key, double tolerance) {
      return ramps_({.key_mode = KeyMode::luma, .key_color = key, .key_tolerance = tolerance});
    };
    add("key_luma", "keying by the difference in luma",
        {{luma({0, 0, 0}, 0.12), Rect{4, 4, 144, 48}},
         {luma({0.5, 0.5, 0.5}, 0.1), Rect{4, 56, 144, 48}}});
    add("key_minified", "a keyed material reads mip 0 however small it is drawn",
        shrinking(
            props_(keyed({.tiles_x = 2, .tiles_y = 2, .variants = 2, .key_tolerance = 0.78}))));
    add("key_then_tint", "the tint comes after the key",
        panels({props_(keyed({.base_color = {0.3, 1, 0.3}})),
                props_(keyed({.base_color = {0.2, 0.4, 0.5}})),
                props_(keyed({.base_color = {3, 0.3, 4}})),
                props_(keyed({.frame_base = 1, .base_color = {1, 1, 0.1, 0.6}}))}));
  }

  void add_light() {
    add("tint", "base_color, below and above 1",
        panels({letters_({.base_color = {1, 0.6, 0.3}}), letters_({.base_color = "#80c0ff"}),
                ramps_({.base_color = {4, 2, 1.5}}), blocks_({.base_color = {0.9, 2, 3}}),
                blocks_({.frame_base = 7, .base_color = {0.5, 0.9, 1.3}})}));
    add("shade_bottom", "the underside darkens with the square of the depth",
        panels({{.shade_bottom = 1},
                {.base_color = kClay, .shade_bottom = 0.7},
                {.shade_bottom = 0.25},
                letters_({.tiles_x = 2, .tiles_y = 2, .shade_bottom = 0.8})}));
    add("top_light", "a band of light along the top of the whole quad",
        panels(
            {{.base_color = kDark, .top_light = 0.8},
             {.base_color = kDark, .top_light = 0.85, .top_band = 1},
             {.base_color = kDark, .top_light = 3, .top_color = {0.05, 0.2, 0.3}, .top_band = 0.6},
             letters_({.tiles_x = 2, .tiles_y = 2, .top_light = 0.6, .top_band = 0.4}),
             glass_({.top_light = 0.5, .top_band = 0.8})}));
    const auto lit = [](bool v_up, double shade, double light) {
      return Material{.base_color = {0.4, 0.45, 0.5},
                      .shade_bottom = shade,
                      .top_light = light,
                      .top_band = 0.4,
                      .v_up = v_up};
    };
    add("v_up", "which edge faces the sky",
        panels({lit(true, 0.9, 0.5), lit(false, 0.9, 0.5), lit(false, 0.9, 0), lit(false, 0, 0.5),
                letters_(lit(false, 0.7, 0.4))}));
    add("emissive", "light added after the shade, in proportion to alpha",
        panels({{.base_color = kDark, .emissive = {0.8, 0.5, 0.2}},
                {.base_color = kClay, .shade_bottom = 1, .emissive = {0, 0.2, 0.6}},
                {.base_color = kDark, .emissive = {4, 0.3, 0}},
                letters_({.emissive = {0.1, 0.3, 0.2}}),
                glass_({.emissive = {0, 0.3, 0.5}})}));
    add("fog", "a mix toward fog_color, after all light",
        panels({{.base_color = {0, 0, 0}, .fog_mix = 0.9, .fog_color = {1, 0.95, 0.85}},
                {.fog_mix = 0.6, .fog_color = {0, 0.1, 0.3}},
                {.base_color = kDark, .emissive = {1.5, 0, 0}, .fog_mix = 0.5},
                letters_({.fog_mix = 0.25, .fog_color = "#b0c8e0"}),
                glass_({.fog_mix = 0.7, .fog_color = {0.9, 0.9, 1}}),
                letters_({.fog_mix = 1, .fog_color = kClay})}));
    add_linear("fog mixed as light");
    add("radial", "the pool's strength and power",
        panels({{.radial = 1},
                {.radial = 1, .radial_power = 1},
                {.radial = 1, .radial_power = 0.5},
                {.base_color = kClay, .radial = 1, .radial_power = 5},
                {.radial = 0.6},
                letters_({.tiles_x = 2, .tiles_y = 2, .radial = 1, .radial_power = 0.7})}));
  }

  void add_blending() {
    const Draws stripes = {{{.base_color = {0.95, 0.9, 0.8}}, Rect{0, 14, kWidth, 14}},
                           {{.base_color = {0.5, 0.1, 0.1}}, Rect{0, 70, kWidth, 20}}};
    add("opacity", "base_color's alpha, blended over",
        stripes + panels({{.base_color = {1, 0.5, 0.1, 0.5}},
                          {.base_color = {0, 0, 0, 0.75}},
                          {.base_color = {1, 1, 1, 0.1}},
                          letters_({.base_color = {1, 1, 1, 0.6}}),
                          {.base_color = {0.1, 0.9, 0.6, 0.9}}}));
    add_linear("blending as light");
    add("sheet_alpha", "texels are premultiplied before filtering, so clear green never shows",
        stripes + Draws{{glass_(), Rect{4, 4, 100, 100}},
                        {glass_(), Rect{112, 8, 32, 32}},
                        {glass_({.tiles_x = 4, .tiles_y = 4}), Rect{110, 58, 44, 44}}});
    add_linear("premultiplying as light");
    add("alpha_cutoff", "pixels are dropped by alpha times opacity, before the pool",
        stripes + panels({glass_({.alpha_cutoff = 0.5}),
                          glass_({.alpha_cutoff = 0.9}),
                          glass_({.base_color = {1, 1, 1, 0.6}, .alpha_cutoff = 0.4}),
                          {.alpha_cutoff = 0.5, .radial = 1, .radial_power = 1},
                          {.base_color = {1, 1, 1, 0.48}, .alpha_cutoff = 0.5},
                          {.base_color = {1, 1, 1, 0.52}, .alpha_cutoff = 0.5}}));
    add("blend_add", "added light, up to and past white",
        stripes + panels({{.base_color = {0.7, 0.4, 0.1}, .blend = Blend::add},
                          {.base_color = {0.2, 0.9, 0.5, 0.5}, .blend = Blend::add},
                          glass_({.blend = Blend::add}),
                          letters_({.blend = Blend::add}),
                          {.base_color = kClay, .radial = 1, .blend = Blend::add}}));
    add_linear("adding as light");
    Draws pile;
    for (int i = 0; i < 12; ++i) {
      pile.push_back({blocks_({.frame_base = i % 8, .base_color = {1, 1, 1, i % 4 ? 0.45 : 1}}),
                      Rect{4.0 + 8 * i, 4.0 + 5 * (i * 5 % 12), 60, 46}});
    }
    add("draw_order", "overlapping draws go in order, with no depth test", pile);
    const Draws layers = panels({letters_(),
                                 glass_(),
                                 {.base_color = {1, 0.5, 0.1, 0.5}},
                                 {.base_color = kClay, .radial = 1, .radial_power = 1},
                                 {.base_color = {0.2, 0.5, 0.3}, .blend = Blend::add}});
    add("clear_background", "the frame's alpha, and light added over nothing", layers)
        .background = {0, 0, 0, 0};
    add("translucent_background", "a background that is premultiplied like any colour", layers)
        .background = {0.2, 0.5, 0.9, 0.4};
    add_linear("alpha is not sRGB-encoded");
  }

  void add_planes() {
    const glm::dquat upright{1, 1, 0, 0}, flat{1, 0, 0, 0};
    const Draws stage = {
        {letters_({.tiles_x = 3, .tiles_y = 2, .variants = 8, .shade_bottom = 0.5}),
         Plane{{-0.8, 0.5, -2}, upright, {4.5, 1, 3}}},
        {letters_({.frame_base = 4}), Plane{{1.6, -0.4, 0}, {1, 1, 0.5, -0.5}, {2.4, 1, 2}}},
        {letters_({.frame_base = 3}), Plane{{-1.7, -1, 0.5}, {1, -0.7, 0, 0}, {1.3, 1, 1.3}}}};
    add("orthographic", "planes, from front and back, under an orthographic camera", stage).camera =
        Camera{.position = {0, 0, 5}, .ortho_height = 4.7};
    add("perspective", "the same planes in perspective", stage).camera =
        Camera{.position = {0, 0, 5}, .fov_y = 48};
    add("camera_rotation", "the same planes from a camera that is turned and rolled", stage)
        .camera = Camera{.position = {2, 1.5, 5}, .rotation = {1, -0.14, 0.17, 0.08}, .fov_y = 48};
    const Camera walker{.position = {0.3, 1, 0}, .rotation = {1, -0.2, 0.05, 0}, .fov_y = 60};
    const auto ground = [&](Mipmap mipmap) {
      return letters_(
          {.tiles_x = 16, .tiles_y = 16, .variants = 8, .inset = 0.1, .mipmap = mipmap});
    };
    add("floor", "a level of detail for each pixel, on a plane that reaches behind the camera",
        {{ground(Mipmap::linear), Plane{{0, 0, -4}, flat, {12, 1, 12}}}})
        .camera = walker;
    add("floor_nearest_mip", "the nearest level, chosen for each pixel",
        {{ground(Mipmap::nearest), Plane{{0, 0, -4}, flat, {12, 1, 12}}}})
        .camera = walker;
    add("perspective_light", "light and pools are interpolated in perspective too",
        {{{.base_color = kClay, .shade_bottom = 0.9, .top_light = 0.3, .top_band = 0.5},
          Plane{{-0.8, 0, -2.4}, flat, {1.6, 1, 3}}},
         {{.radial = 1, .radial_power = 1}, Plane{{0.9, 0, -2}, flat, {1.8, 1, 2.6}}}})
        .camera = walker;
  }

  void add_combinations() {
    const auto all_stages = [](Material material) {
      material.flip_chance = 0.5;
      material.base_color = {1.1, 0.9, 0.7, 0.9};
      material.shade_bottom = 0.5;
      material.top_light = 0.4;
      material.top_band = 0.3;
      material.emissive = {0.05, 0, 0.1};
      material.fog_mix = 0.3;
      material.fog_color = {0.4, 0.6, 0.8};
      return material;
    };
    add("all_stages", "every stage at once, in its order",
        {{letters_(
              all_stages({.tiles_x = 4.5, .tiles_y = 3, .variants = 8, .seed = 7, .inset = 0.05})),
          kWall},
         {props_(all_stages({.key_mode = KeyMode::rgb, .alpha_cutoff = 0.3, .radial = 0.3})),
          Rect{14, 26, 76, 76, 12}},
         {{.base_color = kClay, .radial = 1, .blend = Blend::add}, Rect{70, 0, 96, 80}}});
    add_linear("every stage at once, as light");
    Scene& narrow = add("odd_canvas", "a canvas of odd sides, whose rows a capture may have padded",
                        {{letters_({.tiles_x = 2, .variants = 8}), Rect{3, 2, 64, 32}}});
    narrow.width = 67;
    narrow.height = 41;
  }

  void add_engine_features() {
    // Opaque texels beside transparent ones of other colours.
    const Cut cut_out{sheets_.cut_out};
    add("straight_alpha", "texels filtered before alpha is multiplied in, and their mips",
        {{cut_out({.filter_alpha = Alpha::straight}), Rect{4, 6, 96, 96}},
         {cut_out({.filter_alpha = Alpha::straight, .base_color = {1, 0.8, 0.6, 0.7}}),
          Rect{108, 8, 40, 40, 20}},
         {cut_out({.tiles_x = 8, .tiles_y = 8, .filter_alpha = Alpha::straight}),
          Rect{106, 58, 48, 48}}});
    add_linear("straight texels that are decoded, filtered and then multiplied");
    add("edge_repeat", "taps that wrap around the sheet",
        {{pixels_({.edge = Edge::repeat}), Rect{4, 6, 96, 96}},
         {pixels_({.tiles_x = 2, .tiles_y = 2, .edge = Edge::repeat}), Rect{108, 30, 44, 44, 15}}});
    add("margin_and_spacing", "texels around and between the cells",
        {{letters_({.margin = 4, .spacing = 8, .tiles_x = 4, .tiles_y = 3, .variants = 8}),
          kWall}});
    add("transform", "quads that are sheared, mirrored, and turned inside a scaled parent",
        {{.material = letters_(),
          .shape = Rect{0, 0, 40, 40},
          .transform = Transform{1, 0.25, 0.5, 1, 4, 4}},
         {.material = letters_({.frame_base = 1}),
          .shape = Rect{0, 0, 20, 20},
          .transform = Transform{-2, 0, 0, 2, 150, 6}},
         {.material = letters_({.frame_base = 2}),
          .shape = Rect{0, 0, 32, 32, 30},
          .transform = Transform{2.5, 0, 0, 1, 40, 66}}});
    add("clip", "a scissor rectangle for each draw",
        {{.material = letters_({.tiles_x = 3, .tiles_y = 2, .variants = 8}),
          .shape = kWall,
          .clip = Region{20, 14, 61, 75}},
         {.material = {.base_color = kClay},
          .shape = Rect{90, 20, 60, 60, 30},
          .clip = Region{100, -5, 90, 70}}});
  }

  const SuiteSheets& sheets_ = suite_sheets();
  const Cut letters_{sheets_.letters, 4, 2}, blocks_{sheets_.blocks, 4, 2},
      props_{sheets_.props, 2, 1}, pixels_{sheets_.pixels}, octaves_{sheets_.octaves},
      ramps_{sheets_.ramps}, glass_{sheets_.glass}, fades_{sheets_.fades};
};

}  // namespace

const std::vector<SuiteCase>& conformance_suite() {
  static const std::vector<SuiteCase> cases = SuiteBuilder().cases;
  return cases;
}

}  // namespace tileref
