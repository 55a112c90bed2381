// Private: what a profile and a device's traits mean in numbers. docs/oracle.md gives the sources.
// A "step" is the difference between two neighbouring byte values.
#pragma once

#include <tileref/oracle/check.h>

#include <glm/ext/vector_double2.hpp>
#include <vector>

namespace tileref::bounds {

/// The relative error of a few single-precision operations.
inline constexpr double kFloatNoise = 0x1p-21;

/// The gap between 16-bit floats from 1/2 to 1, in steps. Mesa truncates to them.
inline constexpr float kHalfFloatGap = 255 * 0x1p-11F;

/// The defaults are those of Profile::usual, on a device with no quirks.
struct Precision {
  // Of the profile.
  double vertex = 0;                 // how far a vertex may move before it is snapped, in pixels
  double interpolation = 1.0 / 256;  // how far from a pixel's centre attributes may be taken
  double subtexel = 1.0 / 256;       // how far a sample may move, in texels
  double lod = 1.0 / 64;             // error in a level of detail, in levels
  bool sums_slopes = false;          // a derivative's length may be sqrt(2) * (|du| + |dv|)
  float lerp = 0.5F;                 // error of each of a filter's lerps, in steps
  float lerp_drift = 0.05F;          // its mean over many pixels
  float slope_drift = 0.06F;         // the share of a moved sample's error that survives averaging
  float rounding = 0.6F;             // error of turning a float into a byte; below 1
  float round_drift = 0.04F;         // its mean over many pixels
  float srgb = 0.5F;                 // error of decoding or encoding sRGB, in sRGB steps

  // Of the rasterizer.
  double snap = 0;                   // the grid of vertices, in pixels; 0 for none
  glm::dvec2 coverage_offset{0};     // from a pixel's centre to where coverage is tested
  bool float_vertices = true;        // vertices pass through single precision
  bool snaps_behind_camera = false;  // attributes come from the corners before clipping
  bool cracks = false;               // triangles may disagree about the edge that they share
  double coordinate = kFloatNoise;   // error of a texture coordinate that runs from 0 to 1

  // Of the blender.
  float blend_rounding = 0;  // error of each of its roundings, in steps

  // Of the scene and its engine.
  int samples = 1;       // the most in a pixel
  float half_float = 0;  // error of keeping a colour in 16 bits, in steps

  Device device;
};

Precision precision_of(Profile profile, const Device& device, ColorSpace space);

enum class Trait { edges, rasterizer, blending, vertex_colors, mips };
inline constexpr Trait kTraits[] = {Trait::edges, Trait::rasterizer, Trait::blending,
                                    Trait::vertex_colors, Trait::mips};

/// The device with each value of one trait, the commonest first.
std::vector<Device> variations_of(const Device& device, Trait trait, ColorSpace space);

/// Whether it has a trait that is rare, or that widens the bounds, which the other lacks.
bool is_less_likely(const Device& device, const Device& other);

/// Every combination of traits, the plainest first.
std::vector<Device> all_devices(ColorSpace space);

}  // namespace tileref::bounds
