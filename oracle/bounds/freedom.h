// Private: what a GPU may do. docs/oracle.md explains the numbers.
#pragma once

#include <tileref/oracle/check.h>

namespace tileref::bounds {

struct Freedom {
  double subpixel;            // how far a vertex may move, in pixels
  double subtexel;            // how far a sample may move, in texels
  double lod;                 // error in a level of detail, in levels
  bool sums_slopes;           // a step's length may be as much as sqrt(2) * (|du| + |dv|)
  float lerp;                 // error of each of a filter's lerps, in steps
  float lerp_drift;           // its mean over many pixels
  float slope_drift;          // the share of what moving a sample can do that does not cancel
  float rounding;             // error of turning a float into a byte; below 1
  float round_drift;          // its mean over many pixels
  float srgb;                 // error of decoding or encoding sRGB, in sRGB steps
  bool coarse_grids = false;  // see with_coarse_grids
  bool other_mips = false;    // see with_other_mips
};

constexpr Freedom freedom_of(Profile profile) {
  if (profile == Profile::usual)
    return {1.0 / 256, 1.0 / 256, 1.0 / 64, false, 0.5F, 0.05F, 0.06F, 0.6F, 0.04F, 0.5F};
  return {1.0 / 16, 1.0 / 16, 1.0 / 16, true, 1, 0.5F, 0.5F, 0.999F, 0.5F, 1};
}

/// SwiftShader, which browsers fall back on, rounds vertices to 1/16 of a pixel and texture
/// coordinates to 16 bits. Where each vertex lands is known, so this is far tighter than letting it
/// move by that much.
constexpr Freedom with_coarse_grids(Freedom freedom) {
  freedom.coarse_grids = true;
  return freedom;
}

/// No API says how glGenerateMipmap and its like round a mean, so each level may add a step.
constexpr Freedom with_other_mips(Freedom freedom) {
  freedom.other_mips = true;
  return freedom;
}

/// The one that the frame was judged by.
inline Freedom freedom_of(const Verdict& verdict) {
  Freedom freedom = freedom_of(verdict.options.profile);
  freedom.other_mips = verdict.other_mips;
  return verdict.coarse_grids ? with_coarse_grids(freedom) : freedom;
}

/// The relative error of a few single-precision operations.
inline constexpr double kFloatNoise = 0x1p-21;

}  // namespace tileref::bounds
