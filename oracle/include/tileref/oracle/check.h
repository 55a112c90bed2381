#pragma once

#include <tileref/oracle/device.h>
#include <tileref/oracle/diff.h>
#include <tileref/scene/scene.h>
#include <span>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tileref {

/// The contract that a frame is held to.
enum class ShaderKind {
  exact,     ///< tile.glsl: every byte is the CPU's
  floating,  ///< floats, a hardware sampler and blender: one device could draw the whole frame
};

/// How precise a GPU must be under the float contract.
enum class Profile {
  usual,           ///< 8 sub-texel bits, rounding to nearest
  vulkan_minimum,  ///< the least that Vulkan demands: 4 bits, rounding either way
};

struct CheckOptions {
  /// By default exact, or floating for a scene that has an engine.
  std::optional<ShaderKind> shader;
  Profile profile = Profile::usual;
  /// Of the frame: by default an Image's own, and premultiplied for a view. It matters only where
  /// the scene's background is translucent.
  std::optional<Alpha> alpha;
  /// The part of the canvas that the frame shows; by default all of it.
  std::optional<Region> region;
  /// Whether a failure is looked into: suspects, causes and passes_as_float.
  bool diagnose = true;
  /// Parts of the canvas that are not judged, besides what the scene's `ignore` draws cover.
  std::span<const Region> ignore;
  /// Of the frame's size. Where it is not transparent, the frame is not judged; or if it is opaque
  /// all over, where it is not black.
  ConstImageView mask;
};

/// A pixel of the frame, and the bytes that it may have.
struct WrongPixel {
  int x = 0, y = 0;  ///< on the canvas
  Rgba actual, lowest, highest;
};

/// A draw that wrong pixels are put down to.
struct Suspect {
  int draw = 0;  ///< its index in the scene's draws, or -1 for the background
  std::string material;
  std::int64_t wrong_pixels = 0, visible_pixels = 0;
};

/// A draw whose pixels err to one side by more than rounding can.
struct Bias {
  int draw = 0;
  std::string material;
  int channel = 0;   ///< the worst one: 0 is red, 1 green, 2 blue
  double steps = 0;  ///< the mean of the frame minus an ideal GPU's
  double limit = 0;  ///< the most that a correct GPU gives, either way
};

enum class Cause {
  flipped_vertically,
  red_blue_swapped,
  srgb_twice,
  srgb_missing,
  alpha_mixed_up,
  alpha_channel,
  half_pixel_offset,
  half_texel_offset,
  key_on_lower_mip,
  tint_before_key,
  v_up_inverted,
  no_mirroring,
  different_hash,
  cell_bleeding,
  mip_seams,
  missing_draw,
  inset_ignored,
  sheet_upside_down,
  wrong_filter,
  no_mipmaps,
  moved_draw,
  moved_scene,
  wrong_source,
  wrong_orientation,
  wrong_order,
  wrong_blend,
  wrong_tint,
  extra_draw,
};

/// A draw, or the part of one that is a map's layer or a cell.
struct Location {
  int draw = 0;  ///< its index in the scene's draws
  std::string material;
  std::optional<std::string> layer;  ///< of a map
  std::optional<glm::ivec2> cell;    ///< of a map's layer, a grid or a terrain
  std::optional<TileId> tile;        ///< a map tile's id in its tileset, or a grid's id
};

/// A change to the scene or the capture under which the frame passes.
struct Finding {
  Cause cause{};
  std::string description;  ///< what happened, and what to look at
  double explained = 1;     ///< the share of the wrong pixels that it accounts for
  /// Where it is, or the first such place; none if it is everywhere.
  std::optional<Location> location;
};

struct Verdict {
  bool passed = false;
  CheckOptions options;  ///< with `shader` and `alpha` set, and without `ignore` and `mask`
  Region region;         ///< what was to be checked
  /// Where this is not the region's size, the check fails and nothing is compared.
  int frame_width = 0, frame_height = 0;

  /// The pixels outside their bounds, and the furthest that a byte is outside. On the canvas.
  Difference wrong;
  std::optional<WrongPixel> worst;
  std::vector<Bias> biases;  ///< worst first; only under the float contract

  /// What the float bounds were computed for: the first device that fits the whole frame, or else
  /// the one that fits it best. None if the frame is the exact one.
  std::optional<Device> device;
  bool coarse_grids = false;  ///< that device has 4 sub-pixel bits
  bool other_mips = false;    ///< it rounds mips in its own way
  /// The share of the frame that was held to bounds, by pixel or by block.
  double judged = 1;
  /// For each pixel of the region, row by row, 1 if it was left out as asked. Empty if none was.
  std::vector<std::uint8_t> ignored;

  bool passes_as_float = false;   ///< it fails the exact contract, but meets the float one
  std::vector<Suspect> suspects;  ///< most wrong pixels first
  std::vector<Finding> causes;    ///< that together explain the frame, largest first; or none

  bool size_matches() const { return frame_width == region.width && frame_height == region.height; }
};

/// Judges a frame of the scene, on all cores. Throws Error if the scene is not valid, or if no
/// fault is found but over a tenth of the frame cannot be judged, or if all of it is ignored. A
/// file does not say whether it holds a frame or a picture, so for a saved picture set `alpha` to
/// straight.
Verdict check(const Scene& scene, ConstImageView frame, CheckOptions options = {});
Verdict check(const Scene& scene, const Image& frame, CheckOptions options = {});

}  // namespace tileref
