// A bilinear filter is linear along each axis between texel centres, so over a box of positions its
// extremes lie where the box's sides and the lines through texel centres cross. Mixing two levels
// is linear in the level of detail likewise.
#include "bounds/sampler.h"

#include <tileref/base/detail/assert.h>
#include <tileref/base/detail/portable_math.h>

#include <array>

namespace tileref::bounds {
namespace {

constexpr int kMostCrossed = 4;     // texels along an axis; past this, only their extremes are used
constexpr int kMostScanned = 12;    // past this, any colour of the sheet is allowed
constexpr float kTieDivisor = 200;  // within 1/200 of a texel of a tie counts as on it
constexpr float kTieLod = 0.03F;    // likewise for a level of detail, in quarters of a level
// Of the range of an aliased sample. Its errors mostly cancel, since it may land anywhere.
constexpr float kAliasingDrift = 1.0F / 8;
// Each quad or band of a draw may err its own way in the level of detail, so not all lean cancels.
constexpr float kLeanDrift = 1.0F / 16;
// NVIDIA's filter has no lerps: it rounds each tap's whole weight to 8 bits, keeping their sum.
constexpr float kWeightError = 1.0F / 256;

// The texels that may be read along one axis, and the positions between them.
struct Reach {
  int first, count;
  float low, high;  // from the first texel
  float middle;     // where an ideal GPU samples; at a clamped edge, that is `low` or `high`
};

struct Texels {
  const std::uint32_t* corner;
  int stride;
  const double* light;

  Vec4 at(int x, int y) const { return decode(corner[y * stride + x], light); }
};

using WrappedTexels = std::array<std::uint32_t, kMostScanned * kMostScanned>;

// Where they wrap around the sheet, they are first copied side by side.
Texels texels_under(const MipLevel& mip, const Reach& x, const Reach& y, const double* light,
                    WrappedTexels& copy) {
  if (x.first >= 0 && y.first >= 0 && x.first + x.count <= mip.width &&
      y.first + y.count <= mip.height)
    return {&mip.texels[y.first * mip.width + x.first], mip.width, light};
  const auto wrap = [](int at, int size) { return (at % size + size) % size; };
  for (int row = 0; row < y.count; ++row) {
    for (int column = 0; column < x.count; ++column) {
      copy[row * x.count + column] = mip.texels[wrap(y.first + row, mip.height) * mip.width +
                                                wrap(x.first + column, mip.width)];
    }
  }
  return {copy.data(), x.count, light};
}

Colors extremes(const Texels& texels, const Reach& x, const Reach& y) {
  Colors all = Colors::none();
  for (int row = 0; row < y.count; ++row) {
    for (int column = 0; column < x.count; ++column) all.include(texels.at(column, row));
  }
  return all;
}

struct Filtered {
  Colors color = Colors::none(), taps = Colors::none();
  Vec4 typical{};
};

// The usual case: the box lies between four texels.
Filtered filter_within(const Texels& texels, const Reach& x, const Reach& y) {
  const Vec4 a = texels.at(0, 0), b = texels.at(1, 0), c = texels.at(0, 1), d = texels.at(1, 1);
  Filtered found{.taps = {min(min(a, b), min(c, d)), max(max(a, b), max(c, d))}};
  for (const float across : {x.low, x.high}) {
    const Vec4 upper = mix(a, b, across), lower = mix(c, d, across);
    found.color.include(mix(upper, lower, y.low));
    found.color.include(mix(upper, lower, y.high));
  }
  found.typical = (found.color.low + found.color.high) * 0.5F;
  return found;
}

// Replaces a line of values by the filter's at the reach's ends and at the texels between them, and
// returns the filter's at its middle.
Vec4 filter_line(std::array<Vec4, kMostCrossed>& line, const Reach& reach) {
  if (reach.count == 1) return line[0];
  const int last = reach.count - 1, before = std::min(static_cast<int>(reach.middle), last - 1);
  const Vec4 middle = mix(line[before], line[before + 1], reach.middle - before);
  const Vec4 start = mix(line[0], line[1], reach.low);
  line[last] = mix(line[last - 1], line[last], reach.high - (last - 1));
  line[0] = start;
  return middle;
}

Filtered filter_across(const Texels& texels, const Reach& x, const Reach& y) {
  TILEREF_ASSERT(x.count <= kMostCrossed && y.count <= kMostCrossed);
  Filtered found;
  std::array<std::array<Vec4, kMostCrossed>, kMostCrossed> columns;
  std::array<Vec4, kMostCrossed> line, middles;
  for (int row = 0; row < y.count; ++row) {
    for (int column = 0; column < x.count; ++column) {
      line[column] = texels.at(column, row);
      found.taps.include(line[column]);
    }
    middles[row] = filter_line(line, x);
    for (int column = 0; column < x.count; ++column) columns[column][row] = line[column];
  }
  found.typical = filter_line(middles, y);
  for (int column = 0; column < x.count; ++column) {
    filter_line(columns[column], y);
    for (int row = 0; row < y.count; ++row) found.color.include(columns[column][row]);
  }
  return found;
}

// Before it filters sRGB texels, an NVIDIA H100 gives them the exponent of the brightest and keeps
// 8 bits of each, rounding down. Above 0.93 it keeps 7. Returns the most light that a tap loses.
Vec4 lost_to_shared_exponent(const Colors& taps) {
  constexpr float kDecodingError = 1.01F;
  const Vec4 top = taps.high * (kDecodingError / 255);
  const Vec4 power_of_two =
      255 * (top > 0.93F ? splat(1) : std::bit_cast<Vec4>(std::bit_cast<Int4>(top) & 0x7F800000));
  const Int4 exponents_differ = kRgb & (taps.low < power_of_two * kDecodingError);
  return exponents_differ ? min(power_of_two / 128, taps.width()) : Vec4{};
}

// How far a position is from a multiple of 1 / parts, in those parts.
float off_grid(float position, float parts) {
  const float scaled = position * parts;
  return std::abs(scaled - static_cast<float>(round_to_int(scaled)));
}

Sample anywhere_in(const Colors& range) {
  return {.color = range, .typical = range.middle(), .drift = range.width() * kAliasingDrift};
}

}  // namespace

Sampler::Sampler(const Quad& quad, const Pipeline& pipeline, const Precision& precision,
                 bool is_shifted)
    : precision_(precision),
      faults_(pipeline.faults()),
      texture_(*quad.material, pipeline),
      layout_(*quad.material),
      mipmap_(quad.material->mipmap),
      slope_drift_(is_shifted ? 0.5F : precision.slope_drift),
      texel_error_(static_cast<float>(pipeline.list().scene().draws[quad.draw].texel_error)) {}

void Sampler::set_edge(Edge edge) {
  layout_.edge = edge;
  windows_[0].level = windows_[1].level = -1;
}

Sample Sampler::anything() const {
  Sample found = anywhere_in(texture_.range());
  found.on_texel = layout_.image->pixels().size() == 1;
  add_texel_errors(texture_.level_count() - 1,
                   texture_.light() ? lost_to_shared_exponent(found.color) : Vec4{}, found);
  return found;
}

const Sampler::Window& Sampler::window_on(int level, glm::ivec2 cell) {
  Window& window = windows_[level % 2];
  if (window.level == level && window.cell == cell) return window;
  const MipLevel& mip = window.level == level ? *window.mip : texture_.level(level);
  const auto along = [&](int axis, int size, int full_size) {
    constexpr double kExact = 1e-9;  // keeps a double's noise from crossing a texel's edge
    const double scale = 1.0 * size / full_size, length = layout_.cell[axis] * scale;
    const double start = (layout_.corner[axis] + cell[axis] * layout_.pitch()[axis]) * scale;
    const double offset = faults_.texel_offset[axis] * scale;
    Axis found{.origin = start + layout_.inset * length - 0.5,
               .span = length * (1 - 2 * layout_.inset),
               .last = size - 1.0,
               .error = precision_.subtexel + precision_.coordinate * size,
               .limit = size - 1.0};
    (faults_.offset_after_clamp ? found.late_offset : found.origin) += offset;
    if (layout_.edge != Edge::cell) return found;
    found.first = std::min<double>(ceil_to_int(start - kExact), found.limit);
    found.last =
        std::clamp<double>(floor_to_int(start + length + kExact) - 1, found.first, found.limit);
    return found;
  };
  return window = {level, cell, &mip, along(0, mip.width, layout_.image->width()),
                   along(1, mip.height, layout_.image->height())};
}

// For texels that are not quite the sheet's own.
void Sampler::add_texel_errors(int level, Vec4 lost, Sample& found) const {
  const auto mips = static_cast<float>(precision_.device.other_mips ? level : 0);
  if (mips + texel_error_ > 0) {
    const Vec4 step = kRgb ? (texture_.light() ? srgb_step(found.color.high) : splat(1))
                           : splat(texture_.range().low[3] == 255 ? 0 : 1);
    // Only a quarter of means are ties, and a level's errors are averaged in those below it.
    found.color = found.color.widened(step * (std::min(mips, 2.0F) + texel_error_)).clamped();
    found.drift += step * (0.25F * mips + texel_error_);
  }
  if (texture_.light()) {
    const Vec4 error = kRgb ? srgb_step(found.color.high) * precision_.srgb : Vec4{};
    found.color = Colors{found.color.low - error - lost, found.color.high + error}.clamped();
    found.drift += error + lost;
  }
}

void Sampler::sample_level(const CellBox& box, int level, std::vector<Sample>& out) {
  const Window& window = window_on(level, box.cell);
  const bool linear = layout_.filter == Filter::linear;
  const bool wraps = layout_.edge == Edge::repeat;
  const auto reach_along = [&](const Axis& axis, Interval within) {
    // The shader clamps to the cell; the sampler errs after that, and clamps to the sheet.
    const auto place = [&](double share, double error) {
      if (wraps) return axis.origin + share * axis.span + axis.late_offset + error;
      const double in_cell = std::clamp(axis.origin + share * axis.span, axis.first, axis.last);
      return std::clamp(in_cell + axis.late_offset + error, 0.0, axis.limit);
    };
    const double low = place(within.low, -axis.error), high = place(within.high, axis.error);
    const int from = static_cast<int>(floor_to_int(linear ? low : low + 0.5));
    const int to = static_cast<int>(linear ? ceil_to_int(high) : round_to_int(high));
    return Reach{from, to - from + 1, static_cast<float>(low - from),
                 static_cast<float>(high - from),
                 static_cast<float>(place((within.low + within.high) / 2, 0) - from)};
  };
  const Reach x = reach_along(window.x, box.x), y = reach_along(window.y, box.y);
  const int longer = std::max(x.count, y.count);
  if (longer > kMostScanned) return out.push_back(anything());
  const MipLevel& mip = *window.mip;
  WrappedTexels wrapped;
  const Texels texels = texels_under(mip, x, y, texture_.light(), wrapped);
  const auto lost_among = [&](const Colors& taps) {
    return linear && texels.light ? lost_to_shared_exponent(taps) : Vec4{};
  };

  if (longer > kMostCrossed) {
    const Colors taps = extremes(texels, x, y);
    return add_texel_errors(level, lost_among(taps), out.emplace_back(anywhere_in(taps)));
  }
  if (!linear) {
    for (int i = 0; i < x.count * y.count; ++i) {
      const Vec4 texel = i == 0 ? texels.at(0, 0) : texels.at(i % x.count, i / x.count);
      out.push_back({.color = {texel, texel}, .typical = texel, .on_texel = true});
      add_texel_errors(level, Vec4{}, out.back());
    }
    return;
  }

  const auto [color, taps, typical] =
      x.count == 2 && y.count == 2 ? filter_within(texels, x, y) : filter_across(texels, x, y);
  const Vec4 step = texels.light ? min(srgb_step(color.high), splat(1)) : splat(1);
  const Vec4 contrast = taps.width();
  const Colors rounded = color.widened(max(2 * precision_.lerp * step, contrast * kWeightError));
  const auto is_near = [](const Reach& reach, float parts) {
    return off_grid(reach.middle, parts) < parts / kTieDivisor;
  };
  const bool on_x = is_near(x, 1), on_y = is_near(y, 1);
  // With weights in quarters, many results are ties, which may all go one way.
  const bool ties = (!on_x && is_near(x, 4)) || (!on_y && is_near(y, 4));
  // However it rounds, a filter stays between its texels. This keeps flat areas tight. Every sample
  // may be moved the same way, which shifts the mean wherever there is a gradient.
  out.push_back({.color = {max(rounded.low, taps.low), min(rounded.high, taps.high)},
                 .typical = typical,
                 .contrast = contrast,
                 .drift = color.width() * slope_drift_ +
                          min(step * (2 * precision_.lerp_drift + (ties ? 0.5F : 0)), contrast),
                 .on_texel = on_x && on_y});
  add_texel_errors(level, lost_among(taps), out.back());
}

// `share` is the lower level's weight.
Sample Sampler::between_levels(const Sample& upper, const Sample& lower, Interval share) const {
  const auto least = static_cast<float>(share.low), most = static_cast<float>(share.high);
  const auto color_at = [&](float weight) {
    return Colors{mix(upper.color.low, lower.color.low, weight),
                  mix(upper.color.high, lower.color.high, weight)};
  };
  Colors color = color_at(least), both = upper.color;
  color.include(color_at(most));
  both.include(lower.color);
  color = color.widened(splat(precision_.lerp));
  color = {max(color.low, both.low), min(color.high, both.high)};
  const Vec4 lean = (lower.typical - upper.typical) * (most - least);
  // Each level's weights may be rounded after they are scaled by the level's share.
  Sample found{color.widened((upper.contrast + lower.contrast) * kWeightError).clamped(),
               mix(upper.typical, lower.typical, least),
               mix(upper.contrast, lower.contrast, least),
               max(mix(upper.drift, lower.drift, least), mix(upper.drift, lower.drift, most)) +
                   abs(lean) * kLeanDrift,
               lean,
               least < 0.5F ? upper.on_texel : lower.on_texel};
  // A mix of two levels ties as often as their difference is odd.
  if (off_grid((least + most) / 2, 4) < kTieLod && !found.on_texel)
    found.drift += min(splat(0.25F), both.width());
  return found;
}

void Sampler::sample(const CellBox& box, Interval lod, std::vector<Sample>& out) {
  if (mipmap_ == Mipmap::nearest || lod.high == 0) {
    for (auto level = ceil_to_int(lod.low - 0.5); level <= round_to_int(lod.high); ++level)
      sample_level(box, static_cast<int>(level), out);
    return;
  }
  const int first = static_cast<int>(lod.low);
  if (lod.high == first) return sample_level(box, first, out);
  const std::size_t start = out.size();
  for (int level = first; level < lod.high; ++level) {
    const std::size_t uppers = out.size();
    sample_level(box, level, out);
    const std::size_t lowers = out.size();
    sample_level(box, level + 1, out);
    const std::size_t end = out.size();
    const Interval share{std::max(lod.low - level, 0.0), std::min(lod.high - level, 1.0)};
    for (std::size_t upper = uppers; upper < lowers; ++upper) {
      for (std::size_t lower = lowers; lower < end; ++lower)
        out.push_back(between_levels(out[upper], out[lower], share));
    }
    out.erase(out.begin() + uppers, out.begin() + end);
    if (level == first || out.size() != start + 2) continue;
    // With no tie, the colour changes smoothly from one pair of levels to the next.
    Sample& whole = out[start];
    whole.color.include(out.back().color);
    whole.lean += out.back().lean;
    whole.drift = max(whole.drift, out.back().drift) + abs(whole.lean) * kLeanDrift;
    out.pop_back();
  }
}

}  // namespace tileref::bounds
