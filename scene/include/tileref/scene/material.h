#pragma once

#include <tileref/scene/color.h>
#include <tileref/scene/sheet.h>
#include <tileref/tilemap/blend.h>

#include <cstdint>
#include <glm/ext/vector_int2.hpp>
#include <optional>

namespace tileref {

enum class Filter { linear, nearest };
enum class Mipmap { linear, nearest, none };
enum class Edge {
  cell,    ///< taps stay inside the frame's cell
  sheet,   ///< taps may cross cells, as a bare sampler's do
  repeat,  ///< they also wrap around the sheet
};
enum class KeyMode { off, rgb, luma };

/// A part of a sheet, in texels.
struct SourceRect {
  double x = 0, y = 0, width = 0, height = 0;
  bool operator==(const SourceRect&) const = default;
};

/// How a draw looks. Members have the names that they have in a scene file, and stand in the order
/// of the shader's stages. Numbers run from 0 to 1 unless a comment says otherwise.
struct Material {
  Sheet base_color_texture;
  std::optional<SourceRect> source;  ///< the part of the sheet to cut into frames; by default all
  int frames_x = 1, frames_y = 1;    ///< cells across and down; they need not be whole texels
  double margin = 0, spacing = 0;    ///< texels around the cells, and between them

  double tiles_x = 1, tiles_y = 1;  ///< repeats across and down the quad; above 0, up to 10^8

  int frame_base = 0;            ///< the first frame, counted row by row
  int variants = 1;              ///< how many frames from frame_base a tile picks among
  std::uint32_t seed = 0;        ///< varies the picks
  glm::ivec2 tile_origin{0, 0};  ///< the number of the quad's first tile, for the picks
  double flip_chance = 0;        ///< the share of tiles that are mirrored left to right
  bool transpose = false;        ///< swaps each tile's x and y, before the flips
  bool flip_x = false, flip_y = false;

  double inset = 0;  ///< the share trimmed off each side of the cell; below 0.5
  Filter filter = Filter::linear;
  Mipmap mipmap = Mipmap::linear;  ///< a keyed material always samples mip 0
  Edge edge = Edge::cell;
  Alpha filter_alpha = Alpha::premultiplied;  ///< of the texels that are filtered and averaged

  KeyMode key_mode = KeyMode::off;
  Color key_color{1, 0, 1};
  double key_tolerance = 0.6;  ///< the distance from key_color that is removed; up to 2
  double key_softness = 0.1;   ///< the further distance over which alpha rises; up to 2
  double key_despill = 1;      ///< how far what is near the key is pulled to its own grey

  Color base_color{1, 1, 1};  ///< the tint; red, green and blue up to 4

  double shade_bottom = 0;
  double top_light = 0;           ///< up to 4
  Color top_color{1, 0.8, 0.55};  ///< up to 4
  double top_band = 0.15;         ///< the light's depth, as a share of the quad
  bool v_up = true;               ///< whether the sky is at v = 0
  Color emissive{0, 0, 0};        ///< up to 4

  double fog_mix = 0;
  Color fog_color{0.5, 0.5, 0.5};
  double alpha_cutoff = 0;

  double radial = 0;        ///< how much of the fade (1 - r)^radial_power applies
  double radial_power = 2;  ///< up to 64

  Blend blend = Blend::over;

  bool operator==(const Material&) const = default;
};

}  // namespace tileref
