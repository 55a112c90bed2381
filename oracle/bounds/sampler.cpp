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
constexpr int kMostScanned = 12;    // past this, any colour is allowed
constexpr float kTieDivisor = 200;  // within 1/200 of a texel of a tie counts as on it
constexpr float kTieLod = 0.03F;    // likewise for a level of detail, in quarters of a level
// NVIDIA's filter has no lerps: it rounds each tap's whole weight to 8 bits, keeping their sum.
constexpr float kWeightError = 1.0F / 256;

// The texels that may be read along one axis, and the positions between them.
struct Reach {
  int first, count;
  float low, high;  // from the first texel
  float middle() const { return (low + high) / 2; }
};

// The outermost texels that a tap may read, of a level's `size`.
Interval texels_of_cell(double start, double length, int size, Edge edge) {
  constexpr double kExact = 1e-9;
  if (edge == Edge::sheet) return {0, size - 1.0};
  const double first = std::min<double>(ceil_to_int(start - kExact), size - 1);
  return {first, std::clamp<double>(floor_to_int(start + length + kExact) - 1, first, size - 1)};
}

struct Texels {
  const std::uint32_t* corner;
  int stride;
  const double* light;

  Vec4 at(int x, int y) const {
    const std::uint32_t word = corner[y * stride + x];
    if (!light) return to_floats(word);
    const auto decode = [&](int shift) {
      return static_cast<float>(light[word >> shift & 255] * 255);
    };
    return Vec4{decode(0), decode(8), decode(16), static_cast<float>(word >> 24)};
  }
};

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
  const int last = reach.count - 1, before = std::min(static_cast<int>(reach.middle()), last - 1);
  const Vec4 middle = mix(line[before], line[before + 1], reach.middle() - before);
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

Sample mixed(const Sample& a, const Sample& b, float weight) {
  return {{mix(a.color.low, b.color.low, weight), mix(a.color.high, b.color.high, weight)},
          mix(a.typical, b.typical, weight),
          mix(a.contrast, b.contrast, weight),
          mix(a.drift, b.drift, weight),
          Vec4{},
          weight < 0.5F ? a.on_texel : b.on_texel};
}

}  // namespace

void Sample::include(const Sample& other) {
  color.include(other.color);
  drift = max(drift, other.drift) + abs(typical - other.typical);
}

Sample Sampler::anything() const {
  const Colors color{Vec4{0, 0, 0, texture->levels[0].mip->opaque ? 255.0F : 0}, splat(255)};
  if (layout.image->pixels().size() > 1) return {.color = color, .drift = color.width()};
  return sample_level({}, 0);
}

Sample Sampler::sample_level(const CellBox& box, int level) const {
  TILEREF_ASSERT(level >= 0 && level < std::ssize(texture->levels));
  const auto& [mip, scale] = texture->levels[level];
  const bool linear = layout.filter == Filter::linear;
  const auto reach_along = [&, &scale = scale](int axis, Interval within, int size) {
    const double length = layout.cell[axis] * scale[axis];
    const double start = layout.corner[axis] * scale[axis] + box.cell[axis] * length;
    const auto [first, last] = texels_of_cell(start, length, size, layout.edge);
    const double offset = faults->texel_offset[axis] * scale[axis];
    const double early = faults->offset_after_clamp ? 0 : offset;
    const double origin = start + layout.inset * length - 0.5 + early;
    const double span = length * (1 - 2 * layout.inset);
    const double error =
        precision->subtexel + (precision->coarse_grids ? 0x1p-16 : kFloatNoise) * size;
    // The shader clamps to the cell; the sampler errs after that, and clamps to the sheet.
    const auto place = [&, first = first, last = last](double share, double by) {
      const double in_cell = std::clamp<double>(origin + share * span, first, last);
      return std::clamp(in_cell + (offset - early) + by, 0.0, size - 1.0);
    };
    const double low = place(within.low, -error), high = place(within.high, error);
    const int from = linear ? static_cast<int>(low) : static_cast<int>(round_to_int(low));
    const int to = static_cast<int>(linear ? ceil_to_int(high) : round_to_int(high));
    return Reach{from, to - from + 1, static_cast<float>(low - from),
                 static_cast<float>(high - from)};
  };
  const Reach x = reach_along(0, box.x, mip->width), y = reach_along(1, box.y, mip->height);
  const int longer = std::max(x.count, y.count);
  if (longer > kMostScanned) return anything();
  TILEREF_ASSERT(x.first + x.count <= mip->width && y.first + y.count <= mip->height);
  const Texels texels{&mip->texels[y.first * mip->width + x.first], mip->width, texture->light};

  Sample found;
  Vec4 lost{};
  if (!linear || longer > kMostCrossed) {
    found.color = extremes(texels, x, y);
    found.typical = found.color.low;
    found.drift = found.color.width();
    found.on_texel = true;
    if (linear && texels.light) lost = lost_to_shared_exponent(found.color);
  } else {
    const auto [color, taps, typical] =
        x.count == 2 && y.count == 2 ? filter_within(texels, x, y) : filter_across(texels, x, y);
    const Vec4 step = texels.light ? min(srgb_step(color.high), splat(1)) : splat(1);
    const Colors rounded =
        color.widened(max(2 * precision->lerp * step, taps.width() * kWeightError));
    if (texels.light) lost = lost_to_shared_exponent(taps);
    // However it rounds, a filter stays between its texels. This keeps flat areas tight.
    found = {{max(rounded.low, taps.low), min(rounded.high, taps.high)}, typical, taps.width()};
    const auto is_near = [](const Reach& reach, float parts) {
      return off_grid(reach.middle(), parts) < parts / kTieDivisor;
    };
    found.on_texel = is_near(x, 1) && is_near(y, 1);
    // With weights in quarters, many results are ties, which may all go one way.
    const bool ties = (is_near(x, 4) && !is_near(x, 1)) || (is_near(y, 4) && !is_near(y, 1));
    // Every sample may be moved the same way, which shifts the mean wherever there is a gradient.
    found.drift = color.width() * precision->slope_drift +
                  min(step * (2 * precision->lerp_drift + (ties ? 0.5F : 0)), found.contrast);
  }
  if (precision->other_mips && level > 0) {
    const Vec4 step =
        kRgb ? (texels.light ? srgb_step(found.color.high) : splat(1)) : splat(mip->opaque ? 0 : 1);
    // Only a quarter of means are ties, and a level's errors are averaged in those below it.
    found.color = found.color.widened(step * static_cast<float>(std::min(level, 2))).clamped();
    found.drift += step * (0.25F * level);
  }
  if (texels.light) {
    const Vec4 error = kRgb ? srgb_step(found.color.high) * precision->srgb : Vec4{};
    found.color = Colors{found.color.low - error - lost, found.color.high + error}.clamped();
    found.drift += error + lost;
  }
  return found;
}

Sample Sampler::sample(const CellBox& box, Interval lod) const {
  if (mipmap == Mipmap::nearest)
    lod = {1.0 * ceil_to_int(lod.low - 0.5), 1.0 * round_to_int(lod.high)};
  int level = static_cast<int>(lod.low);
  Sample upper = sample_level(box, level);
  if (lod.high == level) return upper;

  Sample found{};
  for (bool is_first = true; level < lod.high; ++level, is_first = false) {
    const Sample lower = sample_level(box, level + 1);
    if (is_first) found = mixed(upper, lower, static_cast<float>(lod.low - level));
    const Sample end = mixed(upper, lower, static_cast<float>(std::min(lod.high - level, 1.0)));
    found.color.include(end.color);
    found.lean = end.typical - found.typical;
    // Each quad or band of a draw may err its own way, so not all of it cancels.
    found.drift = max(found.drift, end.drift) + abs(found.lean) / 16;
    if (mipmap == Mipmap::linear) {
      Colors both = upper.color;
      both.include(lower.color);
      const Colors rounded = found.color.widened(splat(precision->lerp));
      found.color.include({max(rounded.low, both.low), min(rounded.high, both.high)});
      // Each level's weights may be rounded after they are scaled by the level's share.
      found.color = found.color.widened((upper.contrast + lower.contrast) * kWeightError).clamped();
      // A mix of two levels ties as often as their difference is odd.
      if (off_grid(static_cast<float>(lod.low + lod.high) / 2, 4) < kTieLod && !found.on_texel)
        found.drift += min(splat(0.25F), both.width());
    }
    upper = lower;
  }
  return found;
}

}  // namespace tileref::bounds
