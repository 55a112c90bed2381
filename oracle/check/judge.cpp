// The bias test rests on this: bounds must allow each rounding its worst case, but over a draw
// whose values vary, roundings cancel. The model says how much of each pixel's error need not
// cancel, and the draw's mean error is held to the mean of that.
#include "check/judge.h"

#include <tileref/base/detail/assert.h>

namespace tileref::bounds {
namespace {

// A larger frame gives the bias test only some of its rows.
constexpr std::int64_t kMostBiasPixels = 1 << 19;
constexpr int kLeastBiasPixels = 64;
constexpr double kChanceSteps = 1.5;  // the mean of n independent errors may be this / sqrt(n)
constexpr float kWidestForBias = 16;  // steps; wider bounds would only add noise
constexpr float kSumScale = 1024;     // sums are integers, so that their order does not matter

struct Tally {
  struct Channel {
    std::int64_t pixels = 0, error = 0, drift = 0, lean = 0;
    std::uint64_t values = 0;  // a bit for each exact byte that was seen, modulo 64
  };
  std::array<Channel, 3> channels;
  bool snapped = false;

  void add(const PixelBounds& bounds, Vec4 actual, Vec4 exact) {
    const Vec4 error = actual - exact;
    snapped |= bounds.snapped;
    const Int4 counts = bounds.dithered & (bounds.bytes.width() <= kWidestForBias);
    // Clamped, as the per-pixel bounds already catch outliers.
    const Int4 steps = __builtin_convertvector(clamp(error, -kWidestForBias, kWidestForBias), Int4);
    const Int4 drift = __builtin_convertvector(clamp(bounds.drift, 0, 255) * kSumScale, Int4);
    const Int4 lean = __builtin_convertvector(bounds.lean * kSumScale, Int4);
    for (int i = 0; i < 3; ++i) {
      if (counts[i])
        add(i,
            {1, steps[i], drift[i], lean[i], std::uint64_t{1} << static_cast<int>(exact[i]) % 64});
    }
  }
  void add(int i, const Channel& more) {
    channels[i] = {channels[i].pixels + more.pixels, channels[i].error + more.error,
                   channels[i].drift + more.drift, channels[i].lean + more.lean,
                   channels[i].values | more.values};
  }
};

double overshoot(const Bias& bias) { return std::abs(bias.steps) - bias.limit; }

std::optional<Bias> worst_bias(const Tally& tally) {
  std::optional<Bias> worst;
  for (int i = 0; i < 3; ++i) {
    const auto [pixels, error, drift, lean, values] = tally.channels[i];
    if (pixels < kLeastBiasPixels) continue;
    // What the mean error may be by chance. A whole row or column may round alike, so only about
    // sqrt(pixels) errors are independent. All pixels of one value may round alike too.
    const double independent = std::sqrt(pixels);
    double chance = std::max(kChanceSteps / std::sqrt(independent), 1.0 / std::popcount(values));
    // Moving a draw by 1/32 of a pixel changes its mean by what crosses its rim: up to 8 steps over
    // its width. A small draw may be all rim.
    if (tally.snapped) chance += 8 / std::sqrt(pixels) + 1500.0 / pixels;
    const Bias bias{.channel = i,
                    .steps = 1.0 * error / pixels,
                    .limit = (drift + std::abs(lean)) / double{kSumScale} / pixels + chance};
    if (overshoot(bias) > (worst ? overshoot(*worst) : 0)) worst = bias;
  }
  return worst;
}

}  // namespace

Colors in_frame(const Colors& premultiplied, Rgba actual, Alpha alpha, ColorSpace space) {
  if (alpha == Alpha::premultiplied || premultiplied.low[3] == 255) return premultiplied;
  // An opaque pixel was divided by nothing, so it earns no slack for that.
  if (actual.a == 255 && premultiplied.high[3] == 255) return premultiplied;
  // Straight colour rises with its own channel and falls with alpha, which the others may raise.
  const auto straight = [&](Vec4 bytes) {
    Rgba pixel = to_pixel(bytes);
    to_straight_alpha({&pixel, 1, 1}, space);
    return to_floats(pixel);
  };
  Colors allowed{straight(premultiplied.low), straight(premultiplied.high)};
  for (int i = 0; i < 3; ++i) {
    const Int4 own = Int4{0, 1, 2, 3} == i;
    allowed.low[i] = straight(own ? premultiplied.low : premultiplied.high)[i];
    allowed.high[i] = straight(own ? premultiplied.high : premultiplied.low)[i];
  }
  // Whoever saved the picture may have divided with another rounding.
  return allowed.widened(kRgb ? splat(1) : Vec4{}).clamped();
}

Judgement judge_float(const Evidence& evidence, const Model& model) {
  const Scene& scene = evidence.scene;
  const Region& region = evidence.region;
  const std::int64_t pixels = std::int64_t{region.width} * region.height;
  const double bias_share = std::min(1.0, 1.0 * kMostBiasPixels / pixels);
  const bool straight = evidence.options.alpha == Alpha::straight;
  Judgement found{Excess(pixels)};
  tbb::enumerable_thread_specific<std::vector<Tally>> tallies(scene.draws.size());
  for_each_row(region.height, [&](int y, Layers& layers) {
    // Rows are chosen by the golden ratio, so that the choice repeats with no tile size.
    const bool for_bias = std::fmod(y * 0.6180339887, 1.0) < bias_share;
    std::vector<Tally>& by_draw = tallies.local();
    const Rgba *actual = evidence.frame.row(y), *exact = evidence.exact.row(y);
    std::uint8_t* out = &found.excess[static_cast<std::size_t>(y) * region.width];
    for (int x = 0; x < region.width; ++x) {
      const bool is_exact = actual[x] == exact[x];
      if (is_exact && !for_bias) continue;
      const PixelBounds bounds = model.at(region.x + x, region.y + y, layers);
      if (!is_exact) {
        const Vec4 over = excess(actual[x], in_frame(bounds.bytes, actual[x],
                                                     *evidence.options.alpha, scene.color_space));
        out[x] = largest_byte(over);
      }
      const bool divided = straight && std::min(actual[x].a, exact[x].a) < 255;
      if (for_bias && bounds.draw >= 0 && !divided)
        by_draw[bounds.draw].add(bounds, to_floats(actual[x]), to_floats(exact[x]));
    }
  });

  for (std::size_t draw = 0; draw < scene.draws.size(); ++draw) {
    Tally total;
    for (const std::vector<Tally>& by_draw : tallies) {
      for (int i = 0; i < 3; ++i) total.add(i, by_draw[draw].channels[i]);
      total.snapped |= by_draw[draw].snapped;
    }
    if (auto bias = worst_bias(total)) {
      bias->draw = static_cast<int>(draw);
      bias->material = scene.draws[draw].material_name;
      found.biases.push_back(*bias);
    }
  }
  found.wrong_pixels = pixels - std::ranges::count(found.excess, 0);
  std::ranges::stable_sort(found.biases, std::greater(), overshoot);
  return found;
}

// A wrong pixel may lie under several draws. The one that is wrong most often is blamed.
std::vector<Suspect> find_suspects(const Evidence& evidence, const Model& model,
                                   const Excess& excess) {
  const Region& region = evidence.region;
  TILEREF_ASSERT(std::ssize(excess) == std::int64_t{region.width} * region.height);
  // Indexed by draw + 1, so that the background is first.
  const std::size_t count = evidence.scene.draws.size() + 1;
  const auto count_by_draw = [&](bool wrong, const auto& choose) {
    tbb::enumerable_thread_specific<std::vector<std::int64_t>> counts(count);
    for_each_row(region.height, [&](int y, Layers& layers) {
      std::vector<std::int64_t>& by_draw = counts.local();
      std::vector<int> draws;
      for (int x = 0; x < region.width; ++x) {
        if ((excess[static_cast<std::size_t>(y) * region.width + x] > 0) != wrong) continue;
        model.at(region.x + x, region.y + y, layers);
        draws.clear();
        for (const Fragment& layer : layers) draws.push_back(layer.draw + 1);
        if (layers.empty() || !layers.back().is_opaque()) draws.push_back(0);
        draws.erase(std::unique(draws.begin(), draws.end()), draws.end());
        for (const int draw : choose(draws)) ++by_draw[draw];
      }
    });
    std::vector<std::int64_t> total(count);
    for (const auto& part : counts) std::ranges::transform(total, part, total.begin(), std::plus());
    return total;
  };
  const auto all = [](const std::vector<int>& draws) { return std::span(draws); };
  const auto wrong = count_by_draw(true, all), right = count_by_draw(false, all);
  const auto blamed = count_by_draw(true, [&](const std::vector<int>& draws) {
    // A draw of few pixels may be all wrong by the fault of what is under it.
    const auto share = [&](int draw) { return wrong[draw] / (wrong[draw] + right[draw] + 1.0); };
    return std::span(&*std::ranges::max_element(draws, {}, share), 1);
  });

  std::vector<Suspect> suspects;
  for (std::size_t i = 0; i < count; ++i) {
    if (blamed[i] == 0) continue;
    suspects.push_back({static_cast<int>(i) - 1,
                        i > 0 ? evidence.scene.draws[i - 1].material_name : "", blamed[i],
                        wrong[i] + right[i]});
  }
  std::ranges::stable_sort(suspects, std::greater(), &Suspect::wrong_pixels);
  return suspects;
}

}  // namespace tileref::bounds
