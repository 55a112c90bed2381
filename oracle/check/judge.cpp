// Bounds cost far more than a frame does, so they are not worked out for pixels that the exact
// frame vouches for.
#include "check/judge.h"

#include <tbb/enumerable_thread_specific.h>
#include <tileref/base/detail/portable_math.h>

#include <atomic>

#include "check/statistics.h"

namespace tileref::bounds {
namespace {

// A larger frame gives the bias test only some of its rows.
constexpr double kMostBiasPixels = 1 << 16;
// In such a frame, a block's first pixels that are one step off are judged, and then one in so many.
// If any is wrong, all are judged.
constexpr int kFirstNearPixels = 16, kNearPixelStride = 16;
// Bounds wider than half of all values say next to nothing.
constexpr float kUnjudgedWidth = 128;
constexpr int kFirstFaults = 64;  // pixels

struct Tallies {
  BiasTest bias;
  std::map<int, std::int64_t> unjudged;
};

class BlockJudge {
 public:
  BlockJudge(const Evidence& evidence, const Region& block, Tracer& tracer, bool trusts_exact,
             Excess& excess, Tallies& tallies)
      : evidence_(evidence),
        block_(block),
        tracer_(tracer),
        trusts_exact_(trusts_exact),
        excess_(excess),
        tallies_(tallies) {}

  // Returns the number of wrong pixels.
  int run() {
    constexpr double kGoldenRatio = 0.6180339887;  // so that the choice repeats with no tile size
    const double bias_share = kMostBiasPixels / static_cast<double>(area_of(evidence_.region));
    const auto edges = trusts_exact_ ? tracer_.edge_pixels() : std::array<std::uint32_t, kBlockSide>{};
    std::array<std::uint32_t, kBlockSide> put_off{};
    int near_pixels = 0;
    for (int y = 0; y < block_.height; ++y) {
      const glm::ivec2 start(block_.x, block_.y + y);
      const double turn = (start.y + start.x / 4.0) * kGoldenRatio;
      const bool for_bias = turn - static_cast<double>(floor_to_int(turn)) < bias_share;
      for (int x = 0; x < block_.width; ++x) {
        const glm::ivec2 pixel(start.x + x, start.y);
        const bool is_vouched_for = trusts_exact_ && !(edges[y] >> x & 1);
        const int off = is_vouched_for
                            ? steps_between(evidence_.actual_at(pixel), evidence_.exact_at(pixel))
                            : INT_MAX;
        if (off == 0 && !for_bias) continue;
        if (off == 1 && !for_bias && ++near_pixels > kFirstNearPixels &&
            near_pixels % kNearPixelStride != 0) {
          put_off[y] |= 1U << x;
          continue;
        }
        judge(pixel, off, for_bias);
      }
    }
    for (int y = 0; y < block_.height && wrong_ > 0; ++y) {
      for (; put_off[y] != 0; put_off[y] &= put_off[y] - 1)
        judge({block_.x + std::countr_zero(put_off[y]), block_.y + y}, 1, false);
    }
    judge_loose_pixels();
    return wrong_;
  }

 private:
  struct LoosePixel {
    glm::ivec2 at;
    int draw;
    bool says_nothing;
  };

  // `off` is how far the pixel is from an exact one that can vouch for it.
  void judge(glm::ivec2 pixel, int off, bool for_bias) {
    const Rgba actual = evidence_.actual_at(pixel);
    const auto outcomes = tracer_.at(pixel.x, pixel.y, for_bias ? Detail::statistics : Detail::bounds);
    const bool is_divided = evidence_.alpha == Alpha::straight &&
                            (actual.a < 255 || outcomes[0].typical[3] < 255);
    if (for_bias && outcomes.size() == 1 && tracer_.top_draw() >= 0 && !is_divided)
      tallies_.bias.add(tracer_.top_draw(), outcomes[0], actual);
    if (off == 0) return;
    Match found = match(actual, outcomes, evidence_);
    if (found.steps() > 0) {
      excess_[pixel] = static_cast<std::uint8_t>(found.steps());
      ++wrong_;
    }
    if (!trusts_exact_ || found.width() <= kLooseWidth ||
        steps_between(actual, evidence_.exact_at(pixel)) <= 1)
      return;
    if (!for_bias) found = match(actual, tracer_.at(pixel.x, pixel.y, Detail::statistics), evidence_);
    if (!block_test_) block_test_.emplace();
    block_test_->add(pixel - glm::ivec2(block_.x, block_.y), *found.outcome, actual,
                     evidence_.exact_at(pixel));
    if (found.steps() == 0)
      loose_.push_back({pixel, tracer_.top_draw(), found.width() > kUnjudgedWidth});
  }

  void judge_loose_pixels() {
    if (!block_test_) return;
    const std::optional<int> steps = block_test_->excess();
    for (const auto& [pixel, draw, says_nothing] : loose_) {
      if (!steps && says_nothing) ++tallies_.unjudged[draw];
      if (steps.value_or(0) == 0) continue;
      excess_[pixel] = static_cast<std::uint8_t>(*steps);
      ++wrong_;
    }
  }

  const Evidence& evidence_;
  Region block_;
  Tracer& tracer_;
  bool trusts_exact_;
  Excess& excess_;
  Tallies& tallies_;
  int wrong_ = 0;
  std::optional<BlockTest> block_test_;
  std::vector<LoosePixel> loose_;
};

}  // namespace

Judgement judge(const Evidence& evidence, const Model& model, const Region& area, Until until) {
  Judgement found{Excess(area)};
  const bool is_faultless = evidence.exact.pixels && model.pipeline.faults() == Faults();
  tbb::enumerable_thread_specific<Tallies> tallies;
  std::atomic<std::int64_t> wrong = 0;
  for_each_block(model, area, [&](const Region& block, Tracer& tracer) {
    const int count = BlockJudge(evidence, block, tracer, is_faultless && !tracer.is_changed(),
                                 found.excess, tallies.local())
                          .run();
    if (count > 0) wrong += count;
    return until == Until::end || wrong < kFirstFaults;
  });
  found.wrong_pixels = wrong;
  BiasTest bias;
  for (const Tallies& part : tallies) {
    bias.add(part.bias);
    for (const auto& [draw, pixels] : part.unjudged) found.unjudged[draw] += pixels;
  }
  found.biases = bias.biases(model.list().scene());
  return found;
}

}  // namespace tileref::bounds
