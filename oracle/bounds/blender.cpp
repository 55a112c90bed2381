#include "bounds/blender.h"

#include <tileref/base/detail/assert.h>
#include <tileref/prepare/detail/blend_stage.h>
#include <tileref/scene/detail/srgb.h>

namespace tileref::bounds {

Colors Blender::decode(const Colors& bytes) const {
  if (space == ColorSpace::gamma) return bytes;
  const auto& light = srgb_tables().light;
  Colors color = bytes;
  for (int i = 0; i < 3; ++i) {
    TILEREF_ASSERT(bytes.low[i] >= 0 && bytes.high[i] <= 255);
    color.low[i] = static_cast<float>(light[static_cast<int>(bytes.low[i])] * 255);
    color.high[i] = static_cast<float>(light[static_cast<int>(bytes.high[i])] * 255);
  }
  return color.widened(kRgb ? srgb_step(color.high) * precision.srgb : Vec4{}).clamped();
}

// The bytes that a colour may be stored as, if it may be off by `error` byte values.
Colors Blender::encode(const Colors& color, Vec4 error) const {
  const Colors wide = color.widened(error + precision.rounding).clamped();
  Colors bytes{255 - truncate(255 - wide.low), truncate(wide.high)};
  if (space == ColorSpace::gamma) return bytes;
  const SrgbTables& srgb = srgb_tables();
  const Colors in_range = color.clamped();
  const Vec4 steps = error + (precision.rounding - 0.5F + precision.srgb / 2);
  const Colors light = Colors{in_range.low - srgb_step(in_range.low) * steps,
                              in_range.high + srgb_step(in_range.high) * steps}
                           .clamped();
  for (int i = 0; i < 3; ++i) {
    bytes.low[i] = srgb.nearest_byte(light.low[i] / 255.0);
    bytes.high[i] = srgb.nearest_byte(light.high[i] / 255.0);
  }
  return bytes;
}

void Blender::blend(const Fragment& fragment, PixelBounds& pixel) const {
  if (fragment.blend > Blend::add) return mix_by_mode(fragment, pixel);
  const bool additive = fragment.blend == Blend::add;
  Colors source = fragment.color;
  if (additive) source.low[3] = source.high[3] = 0;
  const Colors kept{splat(1 - source.high[3] / 255), splat(1 - source.low[3] / 255)};
  if (alpha_fault >= AlphaFault::multiplied_twice) {
    const Int4 lanes = alpha_fault == AlphaFault::multiplied_twice ? kRgb : ~Int4{};
    source = {lanes ? source.low * (1 - kept.high) : source.low,
              lanes ? source.high * (1 - kept.low) : source.high};
    if (additive && alpha_fault != AlphaFault::added_light_lost) {
      const auto times_alpha = [](Vec4 c) { return kRgb ? c * (c[3] / 255) : Vec4{}; };
      source = {times_alpha(fragment.color.low), times_alpha(fragment.color.high)};
    }
  }

  Colors sum = source;
  Vec4 error{}, drift = fragment.drift, lean = fragment.lean;
  if (!fragment.is_opaque()) {
    Colors under = decode(pixel.bytes);
    under.include(pixel.unrounded);
    sum = {source.low + under.low * kept.low, source.high + under.high * kept.high};
    // A blender may round the source's colour and alpha, and each product, to a byte. The shader
    // may hand it premultiplied colour, or straight colour for it to multiply.
    const Colors& color = fragment.color;
    const Vec4 straight = min(color.high * (255 / std::max(color.high[3], 1e-6F)), splat(255));
    const Vec4 behind = additive ? Vec4{} : under.high;
    const Vec4 by_alpha = max(behind, abs(straight - behind)) * (precision.rounding / 255);
    lean -= behind * (fragment.lean[3] / 255);
    const Int4 is_srgb = space == ColorSpace::linear ? kRgb : Int4{};
    if (color.low[3] < 254.99F) {
      sum = sum.widened(by_alpha);
      error = precision.rounding *
              ((is_srgb ? Vec4{} : splat(color.high[3] / 255)) + (additive ? 0.0F : 1.0F));
      drift +=
          behind * (fragment.drift[3] / 255) + (fragment.pooled ? error * 0.5F : by_alpha + error);
    }
    if (space == ColorSpace::linear) {
      // An sRGB source is rounded by encoding and decoding it, as an NVIDIA H100 does.
      const Vec4 recoded =
          kRgb ? srgb_step(color.high) * (precision.rounding + precision.srgb) : Vec4{};
      sum = sum.widened(recoded);
      drift += under.width() * kept.high * 0.5F + (fragment.pooled ? recoded * 0.5F : recoded);
    }
  }
  Colors bytes = encode(sum, error);
  // Over anything opaque, alpha stays full however it is rounded.
  if (pixel.bytes.low[3] == 255 && alpha_fault < AlphaFault::multiplied_twice_rgba)
    bytes.low[3] = std::max(bytes.low[3], 254.0F + (precision.rounding < 0.9F));
  Colors unrounded = sum.clamped();
  if (!fragment.sure) {
    bytes.include(pixel.bytes);
    unrounded.include(pixel.unrounded);
  }

  if (space == ColorSpace::linear) {
    const Vec4 step = srgb_step(sum.clamped().low);
    drift = (drift + abs(lean) * 0.5F) / step + precision.srgb / 2;
    lean /= step;
  }
  pixel.dithered = fragment.sure ? fragment.dithered : Int4{};
  // The draws below may err in the other direction, so their lean cannot cancel this one's.
  drift += (pixel.drift + abs(pixel.lean) * 0.5F) * kept.high + precision.round_drift;
  pixel.lean = pixel.dithered ? lean + pixel.lean * kept.high * 0.5F : Vec4{};
  pixel.drift = pixel.dithered
                    ? drift
                    : min(fragment.sure ? drift + abs(lean) + 1 : splat(255), bytes.width() + 0.5F);
  pixel.unrounded = unrounded;
  pixel.bytes = bytes;
  pixel.snapped |= fragment.snapped;
  pixel.draw = fragment.draw;
}

PixelBounds Blender::clear(Vec4 color) const {
  const Colors bytes = encode({color, color}, Vec4{});
  return {bytes, {color, color}, max(bytes.width(), splat(0.5F))};
}

// No hardware blender has these modes, so a shader works them out, and tile.glsl's own formulas are
// evaluated at the corners of the intervals.
void Blender::mix_by_mode(const Fragment& fragment, PixelBounds& pixel) const {
  const records::Paint paint{.opacity = static_cast<int>(fragment.opacity * records::kUnitGain),
                             .additive = 1,
                             .blend = static_cast<int>(fragment.blend)};
  Colors source = fragment.color.widened(splat(precision.rounding)).clamped();
  if (fragment.color.low[3] > 254.99F) source.low[3] = 255;
  const auto corner = [](const Colors& of, int which) {
    return kRgb ? (which & 1 ? of.high : of.low) : (which & 2 ? of.high : of.low);
  };
  Colors bytes = Colors::none();
  for (int i = 0; i < 16; ++i) {
    const Vec4 top = corner(source, i) * (records::kFull / 255.0F);
    const auto under = std::bit_cast<std::uint32_t>(to_pixel(corner(pixel.bytes, i / 4)));
    bytes.include(to_floats(records::BlendStage(space).blend(
        paint, glm::ivec4(top[0], top[1], top[2], top[3]), under)));
  }
  // A difference is least where the two meet, which may be between corners.
  if (fragment.blend == Blend::difference) {
    const Vec4 widths = source.width() + decode(pixel.bytes).width();
    const Vec4 least = decode(bytes).low - (kRgb ? widths + 2 * widths[3] : Vec4{});
    bytes.low = encode({least, least}, Vec4{}).low;
  }
  bytes = bytes.widened(splat(1)).clamped();
  if (pixel.bytes.low[3] == 255) bytes.low[3] = 255;
  if (!fragment.sure) bytes.include(pixel.bytes);
  pixel = {
      .bytes = bytes, .unrounded = decode(bytes), .drift = bytes.width(), .draw = fragment.draw};
}

}  // namespace tileref::bounds
