#include "diagnosis/guesses.h"

#include <fmt/core.h>

namespace tileref::bounds {
namespace {

constexpr const char* kAlphaMixedUp = "premultiplied and straight alpha are mixed up";

void add_color_guesses(const Evidence& evidence, std::vector<Guess>& guesses) {
  constexpr ColorSpace kGamma = ColorSpace::gamma, kLinear = ColorSpace::linear;
  const auto twice = [&](const char* how, const Faults& faults) {
    guesses.push_back(
        {Cause::srgb_twice, fmt::format("sRGB encoding is applied twice: {}", how), faults});
  };
  const auto missing = [&](const char* how, const Faults& faults) {
    guesses.push_back(
        {Cause::srgb_missing, fmt::format("sRGB conversion is not applied: {}", how), faults});
  };
  twice("the finished frame is encoded again.", {.output = OutputFault::encoded});
  missing("the frame holds linear light, which was never encoded or was decoded on reading.",
          {.output = OutputFault::decoded});
  if (evidence.space == kGamma) {
    twice("the target is sRGB, but the scene's color_space is gamma. Use a UNORM target.",
          {.target = kLinear});
    missing("sheets are decoded and never encoded again. In the gamma space, use UNORM textures.",
            {.texels = kLinear});
    for (const ColorSpace colors : {kGamma, kLinear}) {
      twice("textures and target are sRGB, but the scene's color_space is gamma.",
            {.texels = kLinear, .colors = colors, .target = kLinear});
    }
    return;
  }
  twice("sheets are not decoded before the target encodes them. Use sRGB textures.",
        {.texels = kGamma});
  twice("hex colours are not decoded before the target encodes them.", {.colors = kGamma});
  missing("the target does not encode. Use an sRGB target.", {.target = kGamma});
  for (const ColorSpace colors : {kGamma, kLinear}) {
    missing("the scene's color_space is linear, but textures and target are UNORM.",
            {.texels = kGamma, .colors = colors, .target = kGamma});
  }
}

void add_alpha_guesses(const Evidence& evidence, std::vector<Guess>& guesses) {
  const auto add = [&](const char* how, AlphaFault fault) {
    const std::string description = fmt::format("{}: {}", kAlphaMixedUp, how);
    guesses.push_back({Cause::alpha_mixed_up, description, {.alpha = fault}});
    // A frame that was assumed opaque may have been saved still premultiplied, with faulty alpha.
    if (evidence.alpha == Alpha::straight)
      guesses.push_back(
          {Cause::alpha_mixed_up, description, {.alpha = fault}, Misreading::other_alpha});
  };
  for (const AlphaFault fault : {AlphaFault::multiplied_twice, AlphaFault::multiplied_twice_rgba,
                                 AlphaFault::added_light_lost})
    add("colour is multiplied by alpha twice. Blend with (ONE, ONE_MINUS_SRC_ALPHA).", fault);
  add("sheets are not premultiplied, but are blended as if they were.",
      AlphaFault::straight_texels);
  add("sheets are filtered with the other kind than the scene's filter_alpha. Upload them as that "
      "says, or set it or `engine`.",
      AlphaFault::other_filtering);
  add("the shader writes straight colour, but it is blended as premultiplied.",
      AlphaFault::straight_output);
  guesses.push_back({Cause::alpha_channel,
                     "only the alpha channel is wrong. Look at the blend factors for alpha, and at "
                     "whether the target has one.",
                     {.output = OutputFault::any_alpha}});
}

void add_offset_guesses(std::vector<Guess>& guesses) {
  for (const double y : {0.0, 0.5, -0.5}) {
    for (const double x : {0.0, 0.5, -0.5}) {
      if (x == 0 && y == 0) continue;
      guesses.push_back({.cause = Cause::half_pixel_offset,
                         .description = describe_half_pixel({x, y}),
                         .offset = {x, y}});
      for (const bool late : {false, true}) {
        guesses.push_back({Cause::half_texel_offset,
                           fmt::format("a half-texel offset: sheets are sampled ({:+}, {:+}) "
                                       "texels off. Texel centres are at +0.5.",
                                       x, y),
                           {.texel_offset = {x, y}, .offset_after_clamp = late}});
      }
    }
  }
}

}  // namespace

std::string describe_half_pixel(glm::dvec2 offset) {
  return fmt::format(
      "a half-pixel offset: everything is drawn ({:+}, {:+}) pixels off. Pixel centres are at "
      "+0.5.",
      offset.x, offset.y);
}

std::vector<Guess> capture_guesses(const Evidence& evidence) {
  return {
      {Cause::flipped_vertically,
       "the image is flipped vertically. OpenGL reads the bottom row "
       "first: use --bottom-up (RawLayout::bottom_up) for such a capture, and for no other.",
       {},
       Misreading::flipped},
      {Cause::red_blue_swapped,
       "red and blue are swapped. Use --format bgra, the extension .bgra or ChannelOrder::bgra for "
       "a BGRA capture, and for no other.",
       {},
       Misreading::swapped},
      {Cause::alpha_mixed_up,
       fmt::format(
           "{}: {}", kAlphaMixedUp,
           evidence.alpha == Alpha::straight
               ? "the image is premultiplied. If it is a framebuffer saved as it is, check it with "
                 "--alpha premultiplied."
               : "the image has straight alpha. If it is meant to, check it with --alpha straight "
                 "(Alpha::straight)."),
       {},
       Misreading::other_alpha}};
}

std::vector<Guess> pipeline_guesses(const Evidence& evidence) {
  std::vector<Guess> guesses;
  add_color_guesses(evidence, guesses);
  add_alpha_guesses(evidence, guesses);
  add_offset_guesses(guesses);
  guesses.push_back({Cause::key_on_lower_mip,
                     "the key is applied on a lower mip. A keyed material always samples mip 0.",
                     {.key_on_lower_mip = true}});
  guesses.push_back({Cause::tint_before_key,
                     "the tint is applied before the key. Key the raw sample first.",
                     {.tint_before_key = true}});
  guesses.push_back({Cause::different_hash,
                     "a different hash: tiles are drawn well, but with other variants or "
                     "mirroring. Look at the hash, seed and tile_origin.",
                     {.any_variant = true}});
  guesses.push_back(
      {Cause::mip_seams,
       "mip seams at tile edges. Take derivatives of the coordinates before they wrap.",
       {.mip_seams = true}});
  return guesses;
}

}  // namespace tileref::bounds
