#pragma once

#include <tileref/scene/scene.h>

#include <array>
#include <string>
#include <vector>

namespace tileref {

struct TexelRead {
  int mip = 0, x = 0, y = 0;
  Rgba color;  ///< as stored: premultiplied
  double weight = 0;
};

struct StageColor {
  std::string stage;  ///< "sample", "key", "light" or "pool"
  /// Premultiplied and in the working space, from 0 to 255.
  std::array<double, 4> color{};
};

/// What one quad did to the pixel.
struct FragmentTrace {
  int draw = 0;  ///< its index in the scene's draws
  std::string material;
  double u = 0, v = 0;         ///< on the quad
  int tile_x = 0, tile_y = 0;  ///< as the hash has it: with tile_origin, and a grid's cell
  int frame = 0;
  bool mirrored = false;  ///< by the hash
  double level_of_detail = 0;
  std::vector<TexelRead> texels;   ///< none without a sheet
  std::vector<StageColor> stages;  ///< those that the material uses, in order
  bool cut_off = false;            ///< alpha_cutoff dropped it after the last stage listed
  Blend blend = Blend::over;
  Rgba after;  ///< the frame's pixel, premultiplied
};

struct Explanation {
  int x = 0, y = 0;
  Rgba background;
  std::vector<FragmentTrace> fragments;  ///< in drawing order, hidden ones too
  Rgba frame;                            ///< premultiplied
  Rgba picture;                          ///< with straight alpha
};

/// Follows the exact shader through one pixel. Throws Error if it is not on the canvas.
Explanation explain(const Scene& scene, int x, int y);

}  // namespace tileref
