// A known blender is run on both ends of each interval, so the bounds grow only where one of its
// roundings is near a tie, and not with the number of draws.
#include "bounds/blender.h"

#include <tileref/prepare/detail/blend_stage.h>
#include <tileref/scene/detail/srgb.h>

namespace tileref::bounds {
namespace {

// An unknown blender's errors add up like a random walk, with this many times the variance that
// their bounds suggest. With 3, two draws may both err their most.
constexpr float kWalkVariance = 3;
// It is never allowed more steps than this: softpipe, where it rounds now and then, was 21 off
// under 100 faint draws, and a person would see 32.
constexpr float kMostSlack = 26;

// The whole numbers from 0 to 255 that are within `error` of the interval.
Colors rounded(const Colors& value, float error) {
  const Colors wide = value.widened(splat(error)).clamped();
  return {255 - truncate(255 - wide.low), truncate(wide.high)};
}

Colors product(const Colors& a, const Colors& b) {
  return {a.low * b.low * (1.0F / 255), a.high * b.high * (1.0F / 255)};
}

Colors plus(const Colors& a, const Colors& b) { return {a.low + b.low, a.high + b.high}; }

// 255 less the alpha. A higher alpha keeps less of the colour under it, but leaves a higher alpha.
Colors kept_by(const Colors& hiding) {
  return {255 - (kRgb ? hiding.high : hiding.low), 255 - (kRgb ? hiding.low : hiding.high)};
}

// The bytes after one more sRGB conversion, which may have been done before they were rounded.
Colors converted(Colors bytes, OutputFault how) {
  const auto convert = [&](float byte) {
    const double value = std::clamp(byte / 255.0, 0.0, 1.0);
    return static_cast<float>(how == OutputFault::encoded
                                  ? srgb_tables().nearest_byte(value)
                                  : std::round(srgb_to_linear(value) * 255));
  };
  for (int i = 0; i < 3; ++i) {
    bytes.low[i] = convert(bytes.low[i] - 0.5F) - 1;
    bytes.high[i] = convert(bytes.high[i] + 0.5F) + 1;
  }
  return bytes.clamped();
}

}  // namespace

void merge(const Outcome& other, Outcome& into) {
  into.bytes.include(other.bytes);
  into.color.include(other.color);
  into.slack = max(into.slack, other.slack);
  into.drift = max(into.drift, other.drift) + abs(into.typical - other.typical);
}

Blender::Blender(const Precision& precision, ColorSpace space, const Faults& faults)
    : precision_(precision),
      blending_(precision.device.blending),
      space_(space),
      faults_(faults),
      write_rounding_(precision.rounding + (space == ColorSpace::linear ? precision.srgb / 2 : 0)) {
}

Vec4 Blender::decode(Vec4 bytes) const {
  if (space_ == ColorSpace::gamma) return bytes;
  const auto& light = srgb_tables().light;
  for (int i = 0; i < 3; ++i)
    bytes[i] = static_cast<float>(light[static_cast<int>(bytes[i])] * 255);
  return bytes;
}

// In steps, not yet rounded.
Vec4 Blender::encode(Vec4 color) const {
  color = clamp(color, 0, 255);
  if (space_ == ColorSpace::gamma) return color;
  const SrgbTables& srgb = srgb_tables();
  for (int i = 0; i < 3; ++i) {
    const double light = color[i] * (1.0 / 255);
    const int near = srgb.encoded(static_cast<int>(light * kFullLight));
    const int below = std::clamp(near - (light < srgb.light[near]), 0, 254);
    color[i] = static_cast<float>(below + (light - srgb.light[below]) /
                                              (srgb.light[below + 1] - srgb.light[below]));
  }
  return color;
}

Colors Blender::store(const Colors& color, float rounding) const {
  const Colors steps{encode(color.low), encode(color.high)};
  const Colors rgb = rounded(steps, rounding);
  if (rounding <= precision_.rounding) return rgb;
  const Colors alpha = rounded(steps, precision_.rounding);  // it is never sRGB
  return {kRgb ? rgb.low : alpha.low, kRgb ? rgb.high : alpha.high};
}

Outcome Blender::clear(Vec4 color) const {
  const Colors bytes = store({color, color}, write_rounding_);
  Colors kept{decode(bytes.low), decode(bytes.high)};
  if (blending_ == Blending::unrounded) kept.include(color);
  return {.bytes = bytes,
          .color = kept,
          .typical = truncate(encode(color) + 0.5F),
          .drift = max(bytes.width(), splat(0.5F))};
}

Blender::Terms Blender::terms_of(const Fragment& fragment) const {
  const Colors& color = fragment.color;
  const Colors alpha{splat(color.low[3]), splat(color.high[3])};
  const bool additive = fragment.blend == Blend::add;
  Terms terms{color, additive ? Colors{} : alpha};
  if (faults_.alpha >= AlphaFault::multiplied_twice) {
    const Colors twice =
        product(color, faults_.alpha == AlphaFault::added_light_lost ? terms.hiding : alpha);
    const Int4 lanes = faults_.alpha == AlphaFault::multiplied_twice ? kRgb : ~Int4{};
    terms.source = {lanes ? twice.low : color.low, lanes ? twice.high : color.high};
  }
  if (additive) terms.source.low[3] = terms.source.high[3] = 0;
  return terms;
}

Colors Blender::blend_bytes(const Fragment& fragment, const Terms& terms,
                            const Colors& under) const {
  const float error = precision_.blend_rounding;
  const Colors hiding = rounded(terms.hiding, error);
  const auto over = [&](const Colors& source, const Colors& by) {
    return plus(source, rounded(product(under, kept_by(by)), error)).clamped();
  };
  const Colors source = rounded(terms.source, error);
  if (blending_ == Blending::bytes) return over(source, hiding);

  const Colors alpha{splat(fragment.color.low[3]), splat(fragment.color.high[3])};
  const Colors straight = rounded({terms.source.low * 255 / max(alpha.high, splat(1e-6F)),
                                   terms.source.high * 255 / max(alpha.low, splat(1e-6F))},
                                  error);
  const Colors alphas = rounded(alpha, error);
  const auto with_alpha = [&](Vec4 one, Vec4 by) {
    const Colors color = rounded(product(straight, {one, one}), error);
    return over({kRgb ? color.low : by, kRgb ? color.high : by}, {by, by});
  };
  Colors bytes = with_alpha(alphas.low, hiding.low);
  if (alphas.width()[0] > 0) bytes.include(with_alpha(alphas.high, hiding.high));
  // Between those two alphas, the roundings of the products may add up differently.
  return alphas.width()[0] > 1 ? bytes.widened(kRgb ? splat(1) : Vec4{}).clamped() : bytes;
}

void Blender::blend(const Fragment& fragment, Detail detail, Outcome& pixel) const {
  if (fragment.blend > Blend::add) return mix_by_mode(fragment, pixel);
  const Terms terms = terms_of(fragment);
  const bool is_opaque = fragment.is_opaque();
  const Colors sum =
      is_opaque ? terms.source
                : plus(terms.source, product(pixel.color, kept_by(terms.hiding))).clamped();
  Colors bytes;
  if (is_opaque) {
    bytes = store(sum, write_rounding_);
  } else if (blending_ == Blending::bytes || blending_ == Blending::straight_bytes) {
    bytes = blend_bytes(fragment, terms, pixel.bytes);
  } else {
    bytes = store(sum, precision_.blend_rounding);
  }
  if (detail == Detail::statistics || blending_ == Blending::other) {
    track_errors(fragment, terms, sum, pixel);
    // Over anything opaque, alpha stays within a step of full.
    if (pixel.bytes.low[3] == 255 && faults_.alpha < AlphaFault::multiplied_twice_rgba)
      pixel.slack[3] = std::min(pixel.slack[3], 1.0F);
    const float lopsided = precision_.blend_rounding - 0.5F;  // every draw may err the same way
    pixel.pull = is_opaque ? Vec4{} : pixel.pull + bytes.excess(pixel.typical) + lopsided;
    pixel.typical = min(max(pixel.typical, bytes.low), bytes.high);
    pixel.drift =
        pixel.dithered ? pixel.drift : min(pixel.drift + 1, bytes.width() + pixel.slack + 0.5F);
  }
  pixel.bytes = bytes;
  pixel.color = blending_ == Blending::unrounded
                    ? sum.widened(kRgb ? splat(precision_.half_float) : Vec4{}).clamped()
                    : Colors{decode(bytes.low), decode(bytes.high)};
}

// Brings all but `bytes` and `color` up to date. It holds for any blender: one may round the
// source's colour and alpha, and each product, and may be given straight or premultiplied colour.
void Blender::track_errors(const Fragment& fragment, const Terms& terms, const Colors& sum,
                           Outcome& pixel) const {
  const bool in_light = space_ == ColorSpace::linear;
  const float rounding = precision_.rounding;
  Vec4 typical = fragment.typical, drift = fragment.drift, lean = fragment.lean;
  Vec4 kept{}, error{};  // the error is in the working space
  if (!fragment.is_opaque()) {
    const bool additive = fragment.blend == Blend::add;
    const Colors& color = fragment.color;
    kept = 1 - terms.hiding.low * (1.0F / 255);
    if (additive) typical[3] = 0;
    typical += decode(pixel.typical) * (1 - typical[3] / 255);
    const Vec4 behind = additive ? Vec4{} : pixel.color.high;
    lean -= behind * (fragment.lean[3] / 255);
    if (color.low[3] <= kOpaque) {
      const Vec4 straight = min(color.high * (255 / std::max(color.high[3], 1e-6F)), splat(255));
      const Vec4 by_alpha = max(behind, abs(straight - behind)) * (rounding / 255);
      const Vec4 by_products = rounding * (splat(color.high[3] / 255) + (additive ? 0.0F : 1.0F));
      error = by_alpha + by_products * (in_light ? Vec4{0, 0, 0, 1} : splat(1));
      drift += behind * (fragment.drift[3] / 255) + (fragment.pooled ? by_products * 0.5F : error);
    }
    if (in_light) {
      // An sRGB source is rounded by encoding and decoding it, as an NVIDIA H100 does.
      const Vec4 recoded = kRgb ? srgb_step(color.high) * (rounding + precision_.srgb) : Vec4{};
      const Vec4 decoding = kRgb ? srgb_step(pixel.color.high) * kept * precision_.srgb : Vec4{};
      error += recoded + decoding;
      drift += decoding + (fragment.pooled ? recoded * 0.5F : recoded);
    }
  }
  const Vec4 step = in_light ? srgb_step(sum.low) : splat(1);
  if (in_light) {
    kept *= srgb_step(pixel.color.high) / step;
    drift = (drift + abs(lean) * 0.5F) / step + precision_.srgb / 2;
    lean /= step;
  }
  if (blending_ == Blending::other && !fragment.is_opaque()) {
    const Vec4 before = pixel.slack * kept;
    const Vec4 added = error / step + write_rounding_ + precision_.blend_rounding;
    pixel.slack = min(min(before + added, sqrt(before * before + kWalkVariance * added * added)),
                      max(added, splat(kMostSlack)));
  } else {
    pixel.slack = Vec4{};
  }

  pixel.typical = truncate(encode(typical) + 0.5F);
  pixel.dithered = fragment.dithered;
  // The draws below may err in the other direction, so their lean cannot cancel this one's.
  drift += (pixel.drift + abs(pixel.lean) * 0.5F) * kept + precision_.round_drift;
  pixel.drift = pixel.dithered ? drift : drift + abs(lean);
  pixel.lean = pixel.dithered ? lean + pixel.lean * kept * 0.5F : Vec4{};
}

// Samples may be averaged as bytes or as light, and in pairs, with a rounding after each.
Outcome Blender::resolve(std::span<const Outcome> samples) const {
  constexpr float kResolveError = 1;  // in steps
  const Vec4 share = splat(1.0F / static_cast<float>(samples.size()));
  Colors mean{}, light{};
  Vec4 slack{};
  for (const auto& sample : samples) {
    mean = plus(mean, {sample.bytes.low * share, sample.bytes.high * share});
    light = plus(light, {decode(sample.bytes.low) * share, decode(sample.bytes.high) * share});
    slack = max(slack, sample.slack);
  }
  mean.include({encode(light.low), encode(light.high)});
  const Colors bytes = rounded(mean, kResolveError);
  return {
      .bytes = bytes, .color = light, .slack = slack, .typical = bytes.middle(), .is_mix = true};
}

void Blender::finish(Outcome& pixel) const {
  if (blending_ == Blending::other)
    pixel.bytes = pixel.bytes.widened(truncate(pixel.slack)).clamped();
  if (faults_.output == OutputFault::none) return;
  if (faults_.output == OutputFault::any_alpha) {
    pixel.bytes.low[3] = 0;
    pixel.bytes.high[3] = 255;
  } else {
    pixel.bytes = converted(pixel.bytes, faults_.output);
    pixel.dithered = Int4{};
  }
}

// No hardware blender has these modes, so a shader works them out, and tile.glsl's own formulas are
// evaluated at the corners of the intervals.
void Blender::mix_by_mode(const Fragment& fragment, Outcome& pixel) const {
  pixel.bytes = pixel.bytes.widened(truncate(pixel.slack)).clamped();
  const records::Paint paint{.opacity = static_cast<int>(fragment.opacity * records::kUnitGain),
                             .additive = 1,
                             .blend = static_cast<int>(fragment.blend)};
  Colors source = fragment.color.widened(splat(precision_.rounding)).clamped();
  if (fragment.color.low[3] > kOpaque) source.low[3] = 255;
  const auto corner = [](const Colors& of, int which) {
    return kRgb ? (which & 1 ? of.high : of.low) : (which & 2 ? of.high : of.low);
  };
  Colors bytes = Colors::none();
  for (int i = 0; i < 16; ++i) {
    const Vec4 top = corner(source, i) * (records::kFull / 255.0F);
    const auto under = std::bit_cast<std::uint32_t>(to_pixel(corner(pixel.bytes, i / 4)));
    bytes.include(to_floats(records::BlendStage(space_).blend(
        paint, glm::ivec4(top[0], top[1], top[2], top[3]), under)));
  }
  // A difference is least where the two meet, which may be between corners.
  if (fragment.blend == Blend::difference) {
    const Vec4 widths = source.width() + pixel.color.width();
    const Vec4 least = decode(bytes.low) - (kRgb ? widths + 2 * widths[3] : Vec4{});
    bytes.low = store({least, least}, write_rounding_).low;
  }
  bytes = bytes.widened(splat(1)).clamped();
  if (pixel.bytes.low[3] == 255) bytes.low[3] = 255;
  pixel = {.bytes = bytes,
           .color = {decode(bytes.low), decode(bytes.high)},
           .typical = truncate(bytes.middle()),
           .drift = bytes.width()};
}

}  // namespace tileref::bounds
