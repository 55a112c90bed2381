#include "device/precision.h"

#include <tileref/prepare/detail/footprint.h>

#include <algorithm>
#include <cmath>

namespace tileref::bounds {
namespace {

struct Rasterizer {
  int subpixel_bits;
  bool left_edges_in = true;
  glm::dvec2 coverage_offset{0};
  bool float_vertices = true;
  bool snaps_behind_camera = false;
  bool cracks = false;
  double coordinate = kFloatNoise;
};

constexpr Rasterizer kRasterizers[] = {
    {.subpixel_bits = 8},  // Direct3D 11 demands 8, so desktop GPUs have them; so does llvmpipe
    {.subpixel_bits = 4, .snaps_behind_camera = true, .coordinate = 0x1p-16},  // SwiftShader
    {.subpixel_bits = 0, .left_edges_in = false, .cracks = true},              // softpipe
    {.subpixel_bits = 0, .coverage_offset = kCoverageOffset, .float_vertices = false},  // tile.glsl
    {.subpixel_bits = 7},  // OpenGL and Vulkan allow any number from 4
    {.subpixel_bits = 6},
    {.subpixel_bits = 5}};

struct Blender {
  Blending blending;
  ColorSpace space;
  float rounding;
};

// Each rounding is the worst measured on random colours, and a little more.
constexpr Blender kBlenders[] = {
    {Blending::floats, ColorSpace::gamma, 0.51F},  // SwiftShader
    {Blending::bytes, ColorSpace::gamma, 0.505F},  // llvmpipe: 0.502
    {Blending::straight_bytes, ColorSpace::gamma, 0.505F},
    {Blending::unrounded, ColorSpace::gamma, 0.6F},  // softpipe
    {Blending::other, ColorSpace::gamma, 0.5F},
    {Blending::floats, ColorSpace::linear, 0.6F},
    {Blending::unrounded, ColorSpace::linear, 0.7F},    // softpipe: 0.54
    {Blending::rough_srgb, ColorSpace::linear, 0.95F},  // llvmpipe: 0.92
    {Blending::other, ColorSpace::linear, 0.5F}};

// Vulkan's "Limits" and "Texel Operations" give the bits, the derivative's length and the rounding.
constexpr Precision kVulkanMinimum{.vertex = 1.0 / 16,
                                   .subtexel = 1.0 / 16,
                                   .lod = 1.0 / 16,
                                   .sums_slopes = true,
                                   .lerp = 1,
                                   .lerp_drift = 0.5F,
                                   .slope_drift = 0.5F,
                                   .rounding = 0.999F,
                                   .round_drift = 0.5F,
                                   .srgb = 1};

}  // namespace

Precision precision_of(Profile profile, const Device& device, ColorSpace space) {
  Precision precision = profile == Profile::usual ? Precision() : kVulkanMinimum;
  precision.device = device;
  precision.snap = device.subpixel_bits > 0 ? std::ldexp(1, -device.subpixel_bits) : 0;
  for (const Rasterizer& row : kRasterizers) {
    if (row.subpixel_bits != device.subpixel_bits || row.left_edges_in != device.left_edges_in)
      continue;
    precision.coverage_offset = row.coverage_offset;
    precision.float_vertices = row.float_vertices;
    precision.snaps_behind_camera = row.snaps_behind_camera;
    precision.cracks = row.cracks;
    precision.coordinate = row.coordinate;
  }
  for (const Blender& row : kBlenders) {
    if (row.blending == device.blending && row.space == space)
      precision.blend_rounding = row.rounding;
  }
  return precision;
}

std::vector<Device> variations_of(const Device& device, Trait trait, ColorSpace space) {
  std::vector<Device> found;
  const auto add = [&]() -> Device& { return found.emplace_back(device); };
  switch (trait) {
    case Trait::edges:
      for (const bool top : {true, false}) add().top_edges_in = top;
      break;
    case Trait::rasterizer:
      for (const Rasterizer& row : kRasterizers) {
        add().subpixel_bits = row.subpixel_bits;
        found.back().left_edges_in = row.left_edges_in;
      }
      break;
    case Trait::blending:
      for (const Blender& row : kBlenders) {
        if (row.space == space) add().blending = row.blending;
      }
      break;
    case Trait::mips:
      for (const bool other : {false, true}) add().other_mips = other;
      break;
    case Trait::vertex_colors:
      using enum VertexColors;
      for (const VertexColors colors : {floats, rounded, truncated}) add().vertex_colors = colors;
  }
  return found;
}

bool is_less_likely(const Device& device, const Device& other) {
  const auto oddities = [](const Device& d) {
    return (d.blending == Blending::other) + d.other_mips +
           (d.vertex_colors != VertexColors::floats) + (d.subpixel_bits > 4 && d.subpixel_bits < 8);
  };
  return oddities(device) > oddities(other);
}

std::vector<Device> all_devices(ColorSpace space) {
  std::vector<Device> all{Device()};
  for (const Trait trait : kTraits) {
    std::vector<Device> more;
    for (std::size_t value = 0; value < variations_of({}, trait, space).size(); ++value) {
      for (const Device& device : all) more.push_back(variations_of(device, trait, space)[value]);
    }
    all = std::move(more);
  }
  // Those with wider bounds come last, so that a verdict names them only if it must.
  std::ranges::stable_sort(all, {}, [](const Device& device) {
    const bool is_coarse = device.subpixel_bits > 0 && device.subpixel_bits < 8;
    return std::tuple(device.other_mips, is_coarse, device.blending == Blending::other);
  });
  return all;
}

}  // namespace tileref::bounds
