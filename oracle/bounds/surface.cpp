// No factor is negative, so each stage's lower bound follows from its input's lower bound.
#include "bounds/surface.h"
#include <tileref/scene/detail/engines.h>

namespace tileref::bounds {
namespace {

constexpr Vec4 kLuma{0.2126F, 0.7152F, 0.0722F, 0};
constexpr float kSpillReach = 0.3F;
// The error in a key distance or an alpha (0 to 1), from floats and from texels held in 16 bits.
constexpr float kThresholdError = 1e-4F;

// These say when roundings cancel. Each was set so that the survey's right frames show no bias.
constexpr float kLeastVariety = 1.5F, kLeastPoolVariety = 2;  // in steps
constexpr float kClearOfTie = 0.4F;                           // in steps from a whole one
constexpr float kNearQuarter = 0.125F;                        // of a gain, in quarters
constexpr float kFaintShade = 0.1F;

Vec4 rgb_of(const Color& color, ColorSpace space) {
  const Color c = color.in(space);
  return Vec4{c.r, c.g, c.b, 0};
}

float rise(float start, float width, float x) {
  if (x <= start) return 0;
  if (x >= start + width) return 1;
  const float t = (x - start) / width;
  return t * t * (3 - 2 * t);
}

// Of a sample that was filtered with straight alpha.
Sample premultiplied(Sample sample) {
  const auto times_alpha = [](Vec4 c) { return kRgb ? c * (c[3] / 255) : c; };
  const Vec4 straight = sample.typical;
  // Either factor's error is scaled by the other factor.
  const auto scaled = [&](Vec4 error) {
    return kRgb ? (error * straight[3] + straight * error[3]) / 255 : error;
  };
  sample.color = {times_alpha(sample.color.low), times_alpha(sample.color.high)};
  sample.typical = times_alpha(straight);
  sample.contrast = kRgb ? sample.contrast * (straight[3] / 255) : sample.contrast;
  sample.drift = scaled(sample.drift);
  sample.lean = scaled(sample.lean);
  return sample;
}

// The least and the greatest magnitude in each interval.
Colors magnitudes(const Colors& of) {
  return {max(max(of.low, -of.high), Vec4{}), max(-of.low, of.high)};
}

Vec4 off_whole(Vec4 x) { return abs(x - truncate(x + 0.5F)); }

}  // namespace

Surface::Surface(const Material& m, const Pipeline& pipeline, const Precision& precision)
    : faults_(pipeline.faults()),
      key_mode_(m.key_mode),
      key_tolerance_(m.key_tolerance),
      key_softness_(m.key_softness),
      key_despill_(m.key_despill),
      cutoff_(m.alpha_cutoff),
      shade_bottom_(m.shade_bottom),
      top_band_(m.top_band),
      radial_(m.radial_power > 0 ? m.radial : 0),
      radial_power_(m.radial_power),
      v_up_(m.v_up),
      is_straight_(filter_alpha_of(m, faults_) == Alpha::straight),
      blend_(m.blend),
      half_float_(precision.half_float) {
  const ColorSpace scene_space = pipeline.list().scene().color_space;
  const ColorSpace space = faults_.colors.value_or(scene_space);
  in_light_ = space == ColorSpace::linear;
  decodes_ = m.base_color_texture && faults_.texels.value_or(scene_space) == ColorSpace::linear;
  const Color base_color = as_vertex_color(m.base_color, precision.device.vertex_colors);
  key_color_ = rgb_of(m.key_color, space) * 255;
  base_color_ = kRgb ? rgb_of(base_color, space) : splat(1);
  opacity_ = base_color.a;
  const float opacity = opacity_, fog = m.fog_mix, clear = opacity * (1 - fog);
  const Vec4 tint = faults_.tint_before_key && m.key_mode != KeyMode::off ? splat(1) : base_color_;
  gain_ = kRgb ? tint * clear : splat(opacity);
  glow_ = rgb_of(m.emissive, space) * clear + rgb_of(m.fog_color, space) * (opacity * fog);
  top_ =
      rgb_of(m.top_color, space) * (m.top_band > 0 ? static_cast<float>(m.top_light) * clear : 0);
  // A sampler may return whole steps. Times a constant gain near a simple fraction, those all round
  // the same way.
  const Int4 in_step = (off_whole(gain_ * 4) < kNearQuarter) & ((gain_ != 1) | (glow_ + top_ > 0));
  light_drift_ = (in_step & (splat(shade_bottom_) < kFaintShade)) ? splat(0.5F) : Vec4{};
}

bool Surface::key(Colors& c, bool& sure) const {
  if (faults_.tint_before_key) c = {c.low * base_color_, c.high * base_color_};
  const Colors off{c.low - key_color_, c.high - key_color_};
  float near = 0, far = 0;
  if (key_mode_ == KeyMode::rgb) {
    const auto [least, most] = magnitudes(off);
    near = std::sqrt(sum(kRgb ? least * least : Vec4{}));
    far = std::sqrt(sum(kRgb ? most * most : Vec4{}));
  } else {
    const auto [least, most] =
        magnitudes({splat(sum(off.low * kLuma)), splat(sum(off.high * kLuma))});
    near = least[0];
    far = most[0];
  }
  near = near / 255 - kThresholdError;
  far = far / 255 + kThresholdError;

  const float solid_from = key_tolerance_ + key_softness_;
  const float most_spill = key_despill_ * (1 - rise(solid_from, kSpillReach, near));
  const float least_spill = key_despill_ * (1 - rise(solid_from, kSpillReach, far));
  const auto despill = [](Vec4 color, float spill) {
    return mix(color, kRgb ? splat(sum(color * kLuma)) : color, spill);
  };
  float least_solid = rise(key_tolerance_, key_softness_, near);
  if (key_softness_ == 0 && least_solid == 0) {  // all or nothing
    least_solid = far > key_tolerance_ ? 1 : 0;
    sure = false;
  }
  c = {min(despill(c.low, least_spill), despill(c.low, most_spill)) * least_solid,
       max(despill(c.high, least_spill), despill(c.high, most_spill)) *
           rise(key_tolerance_, key_softness_, far)};
  return least_solid == 1 && most_spill == 0;
}

Colors Surface::pool(Interval u, Interval v) const {
  const auto centred = [](double a, double b) {
    return Vec4{static_cast<float>(2 * a - 1), static_cast<float>(2 * b - 1), 0, 0};
  };
  const auto [least, most] = magnitudes({centred(u.low, v.low), centred(u.high, v.high)});
  const auto fade = [&](Vec4 offset, float error) {
    const float inward = 1 - std::sqrt(sum(offset * offset)) + error;
    return splat(1 - radial_ + (inward > 0 ? radial_ * std::pow(inward, radial_power_) : 0));
  };
  return {fade(most, -1e-6F), fade(least, 1e-6F)};
}

Fragment Surface::shade(const Sample& filtered, Interval u, Interval v, bool& sure) const {
  const AlphaFault alpha_fault = faults_.alpha;
  const Sample sample = is_straight_ ? premultiplied(filtered) : filtered;
  Fragment out{.blend = blend_, .opacity = opacity_, .pooled = radial_ > 0};
  Colors c = sample.color;

  const bool plain = key_mode_ == KeyMode::off || key(c, sure);
  if (cutoff_ > 0) {
    const float to_share = gain_[3] / 255;
    if (c.high[3] * to_share < cutoff_ - kThresholdError) return out;
    // A cutoff that equals the opacity keeps opaque texels, or not, by the last bit of a float.
    sure &= c.low[3] * to_share >= cutoff_ + kThresholdError;
  }

  const Interval below_sky = v_up_ ? v : v.mirrored();
  const auto gain_at = [&](float below) {
    return kRgb ? gain_ * std::max(1 - shade_bottom_ * below * below, 0.0F) : gain_;
  };
  const auto light = [&](Vec4 color, float below) {
    const Vec4 lit =
        color * gain_at(below) + color[3] * (glow_ + top_ * (1 - rise(0, top_band_, below)));
    return min(lit, splat(lit[3]));
  };
  // With multisampling, a pixel's centre may be above the quad, where the shade grows again.
  const bool is_above = below_sky.high < 0;
  const float lowest = is_above ? below_sky.low : below_sky.high;
  const float highest = is_above ? below_sky.high : std::max(below_sky.low, 0.0);
  out.color = {light(c.low, lowest), light(c.high, highest)};
  // A shader need not clamp colour to alpha where nothing can raise it; sRGB rounding still does.
  if (alpha_fault == AlphaFault::straight_texels || decodes_)
    out.color.high = max(out.color.high, min(c.high * gain_at(highest), splat(255)));

  const Vec4 gain = gain_at(highest), typical = light(sample.typical, lowest);
  out.typical = typical;
  out.drift = sample.drift * gain + sample.drift[3] * (glow_ + top_) +
              (light(sample.typical, highest) - typical);
  out.lean = light(sample.typical + sample.lean, lowest) - typical;
  if (sample.on_texel) {
    // Far from a tie, all GPUs round alike, unless a blender or sRGB comes after.
    if (out.is_opaque() && !in_light_) out.dithered = off_whole(typical) < kClearOfTie;
  } else {
    out.dithered = sample.contrast * gain >= kLeastVariety;
    out.drift += light_drift_;
  }
  if (radial_ > 0) {
    const Colors fade = pool(u, v);
    out.color = {out.color.low * fade.low, out.color.high * fade.high};
    out.drift = out.drift * fade.high + typical * fade.width() * 0.25F;
    out.lean *= fade.high;
    out.typical *= fade.middle();
    out.dithered = typical * (fade.low - (1 - radial_)) >= kLeastPoolVariety;
  }
  if (half_float_ > 0) {
    // The sample, the tint and their product are each one. 0 and an alpha of 1 are exact.
    const Vec4 error = (kRgb | (out.color.low <= kOpaque))
                           ? 3 * half_float_ * min(out.color.high / 64, splat(1))
                           : Vec4{};
    out.color = out.color.widened(error).clamped();
    out.drift += error / 2;
  }
  if (!plain || alpha_fault != AlphaFault::none) {
    out.typical = out.color.middle();
    out.dithered = Int4{};
    out.drift = out.color.width();
  }

  if (alpha_fault == AlphaFault::straight_output && !out.is_clear()) {
    const auto divided = [](Vec4 color, float alpha) {
      return kRgb ? color * (255 / std::max(alpha, 1e-20F)) : color;
    };
    out.color =
        Colors{divided(out.color.low, out.color.high[3]), divided(out.color.high, out.color.low[3])}
            .clamped();
  }
  return out;
}

}  // namespace tileref::bounds
