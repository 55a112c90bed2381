// Private: how far a conformant GPU may be from exact arithmetic. docs/oracle.md explains the
// numbers. A "step" is the difference between two neighbouring byte values.
#pragma once

#include <tileref/oracle/check.h>

namespace tileref::bounds {

/// The defaults are those of Profile::usual.
struct Precision {
  double subpixel = 1.0 / 256;  // how far a vertex may move, in pixels
  double subtexel = 1.0 / 256;  // how far a sample may move, in texels
  double lod = 1.0 / 64;        // error in a level of detail, in levels
  bool sums_slopes = false;     // a derivative's length may be taken as sqrt(2) * (|du| + |dv|)
  float lerp = 0.5F;            // error of each of a filter's lerps, in steps
  float lerp_drift = 0.05F;     // its mean over many pixels
  float slope_drift = 0.06F;    // the share of a moved sample's error that survives averaging
  float rounding = 0.6F;        // error of turning a float into a byte; below 1
  float round_drift = 0.04F;    // its mean over many pixels
  float srgb = 0.5F;            // error of decoding or encoding sRGB, in sRGB steps
  bool coarse_grids = false;    // see with_coarse_grids
  bool other_mips = false;      // see with_other_mips
};

constexpr Precision precision_of(Profile profile) {
  if (profile == Profile::usual) return {};
  return {.subpixel = 1.0 / 16,
          .subtexel = 1.0 / 16,
          .lod = 1.0 / 16,
          .sums_slopes = true,
          .lerp = 1,
          .lerp_drift = 0.5F,
          .slope_drift = 0.5F,
          .rounding = 0.999F,
          .round_drift = 0.5F,
          .srgb = 1};
}

/// SwiftShader, which browsers fall back on, rounds vertices to 1/16 of a pixel and texture
/// coordinates to 16 bits. Where each vertex lands is known, so this is far tighter than letting it
/// move by that much.
constexpr Precision with_coarse_grids(Precision precision) {
  precision.coarse_grids = true;
  return precision;
}

/// No API says how glGenerateMipmap and its like round a mean, so mip 1 may be off by one byte
/// value, and smaller mips by two.
constexpr Precision with_other_mips(Precision precision) {
  precision.other_mips = true;
  return precision;
}

/// The precision that the frame was judged by.
inline Precision precision_of(const Verdict& verdict) {
  Precision precision = precision_of(verdict.options.profile);
  precision.other_mips = verdict.other_mips;
  return verdict.coarse_grids ? with_coarse_grids(precision) : precision;
}

/// The relative error of a few single-precision operations.
inline constexpr double kFloatNoise = 0x1p-21;

}  // namespace tileref::bounds
