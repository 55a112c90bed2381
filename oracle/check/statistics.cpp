// The limits here have no source but the survey: they are round numbers that were found to leave a
// margin over its right frames.
#include "check/statistics.h"

namespace tileref::bounds {
namespace {

constexpr int kLeastPixels = 64;      // for either test
constexpr double kChanceSteps = 1.5;  // the mean of n independent errors may be this / sqrt(n)
constexpr float kWidestForBias = 16;  // steps; wider bounds would only add noise
constexpr float kSumScale = 1024;

constexpr int kLeastLines = 8;           // rows, and columns, for a standard error to be trusted
constexpr float kStandardErrors = 6;     // that a block's mean may be off by
constexpr float kBlockSteps = 4;         // and these steps more
constexpr float kWidestBlockLimit = 64;  // steps; a wider limit holds nothing
constexpr float kLeastSpread = 16;       // steps of standard deviation; less may be blurred away
constexpr float kMostFlattening = 4;     // a level of detail that is one too high halves the spread

double overshoot(const Bias& bias) { return std::abs(bias.steps) - bias.limit; }

}  // namespace

void BiasTest::Sums::add(const Sums& more) {
  *this = {pixels + more.pixels, error + more.error, drift + more.drift, lean + more.lean,
           values | more.values};
}

void BiasTest::add(int draw, const Outcome& outcome, Rgba actual) {
  const Int4 counts = kRgb & outcome.dithered & (outcome.bytes.width() <= kWidestForBias);
  if (!(counts[0] | counts[1] | counts[2])) return;
  if (std::exchange(last_draw_, draw) != draw) last_ = &by_draw_[draw];
  const auto whole = [](Vec4 x) { return __builtin_convertvector(x, Int4); };
  // Clamped, as the per-pixel bounds already catch outliers.
  const Int4 error =
      whole(clamp(to_floats(actual) - outcome.typical, -kWidestForBias, kWidestForBias));
  const Int4 drift = whole(clamp(outcome.drift, 0, 255) * kSumScale);
  const Int4 lean = whole(outcome.lean * kSumScale), value = whole(outcome.typical) & 63;
  for (int i = 0; i < 3; ++i) {
    if (counts[i]) (*last_)[i].add({1, error[i], drift[i], lean[i], std::uint64_t{1} << value[i]});
  }
}

void BiasTest::add(const BiasTest& other) {
  for (const auto& [draw, channels] : other.by_draw_) {
    for (int i = 0; i < 3; ++i) by_draw_[draw][i].add(channels[i]);
  }
}

std::vector<Bias> BiasTest::biases(const Scene& scene) const {
  std::vector<Bias> found;
  for (const auto& [draw, channels] : by_draw_) {
    Bias worst;
    for (int i = 0; i < 3; ++i) {
      const auto [pixels, error, drift, lean, values] = channels[i];
      if (pixels < kLeastPixels) continue;
      // What the mean error may be by chance. A whole row or column may round alike, so only about
      // sqrt(pixels) errors are independent. All pixels of one value may round alike too.
      const double independent = std::sqrt(pixels);
      const double chance =
          std::max(kChanceSteps / std::sqrt(independent), 1.0 / std::popcount(values));
      const Bias bias{draw, scene.draws[draw].material_name, i, 1.0 * error / pixels,
                      (drift + std::abs(lean)) / double{kSumScale} / pixels + chance};
      if (overshoot(bias) > overshoot(worst)) worst = bias;
    }
    if (overshoot(worst) > 0) found.push_back(worst);
  }
  std::ranges::stable_sort(found, std::greater(), overshoot);
  return found;
}

void BlockTest::add(glm::ivec2 pixel, const Outcome& outcome, Rgba actual, Rgba exact) {
  const Vec4 seen = to_floats(actual), right = to_floats(exact);
  for (Sum* sum : {&all_, &rows_[pixel.y], &columns_[pixel.x]})
    *sum = {sum->pixels + 1, sum->error + (seen - right)};
  pull_ += outcome.pull + outcome.slack;
  drift_ += outcome.drift + abs(outcome.lean) * 0.5F;
  exact_ += right;
  exact_squared_ += right * right;
  actual_squared_ += seen * seen;
}

std::optional<int> BlockTest::excess() const {
  if (all_.pixels < kLeastPixels) return std::nullopt;
  const float share = 1.0F / static_cast<float>(all_.pixels);
  const Vec4 mean = all_.error * share;
  // A whole row or column may err alike, so the mean's variance is taken from how their sums vary.
  Vec4 variance{};
  for (const Lines* lines : {&rows_, &columns_}) {
    if (kBlockSide - std::ranges::count(*lines, 0, &Sum::pixels) < kLeastLines) return std::nullopt;
    for (const auto& [pixels, error] : *lines) {
      const Vec4 off = (error - mean * static_cast<float>(pixels)) * share;
      variance += off * off;
    }
  }
  const Vec4 limit = (drift_ + pull_) * share + kStandardErrors * sqrt(variance) + kBlockSteps;
  const auto spread = [&](Vec4 sum, Vec4 squared) {
    return sqrt(max(squared * share - sum * sum * share * share, Vec4{}));
  };
  const Vec4 right = spread(exact_, exact_squared_);
  const Vec4 seen = spread(exact_ + all_.error, actual_squared_);
  const Vec4 flattened =
      right > kLeastSpread ? right - seen * kMostFlattening - pull_ * share : Vec4{};
  const float over = largest(max(abs(mean) - limit, flattened));
  if (over > 0) return static_cast<int>(std::ceil(over));
  return largest(limit) <= kWidestBlockLimit ? std::optional(0) : std::nullopt;
}

}  // namespace tileref::bounds
