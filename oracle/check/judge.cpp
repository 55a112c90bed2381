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
// In such a frame, a block's first pixels that are one step off are judged, and then one in so
// many. If any is wrong, all are judged.
constexpr int kFirstNearPixels = 16, kNearPixelStride = 16;
// In a frame that is larger still, a block that has this many wrong pixels has failed. Most of its
// other pixels are then only compared with the exact frame, to count them.
constexpr std::int64_t kLargeFrame = 1 << 20;
constexpr int kPlainlyWrong = 24, kWrongPixelStride = 31;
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
             Excess& excess, Tallies& tallies, const Observer& observer)
      : evidence_(evidence),
        block_(block),
        tracer_(tracer),
        trusts_exact_(trusts_exact),
        excess_(excess),
        tallies_(tallies),
        observer_(observer) {}

  // Returns the number of wrong pixels.
  int run() {
    constexpr double kGoldenRatio = 0.6180339887;  // so that the choice repeats with no tile size
    const double bias_share = kMostBiasPixels / static_cast<double>(area_of(evidence_.region));
    const auto edges =
        trusts_exact_ ? tracer_.edge_pixels() : std::array<std::uint32_t, kBlockSide>{};
    std::array<std::uint32_t, kBlockSide> put_off{};
    int near_pixels = 0;
    for (int y = 0; y < block_.height; ++y) {
      const glm::ivec2 start(block_.x, block_.y + y);
      const double turn = (start.y + start.x / 4.0) * kGoldenRatio;
      const bool for_bias = turn - static_cast<double>(floor_to_int(turn)) < bias_share;
      const std::uint32_t all = pixels_to_judge(start);
      const auto [equal, near] = trusts_exact_ ? compare_row(start, edges[y]) : RowMatch{};
      std::uint32_t chosen = for_bias ? all : all & ~(equal | near);
      for (std::uint32_t rest = for_bias ? 0 : all & near; rest != 0; rest &= rest - 1) {
        const bool is_chosen =
            ++near_pixels <= kFirstNearPixels || near_pixels % kNearPixelStride == 0;
        chosen |= is_chosen ? rest & -rest : 0;
      }
      put_off[y] = all & near & ~chosen;
      for (; chosen != 0; chosen &= chosen - 1) {
        const int x = std::countr_zero(chosen);
        const glm::ivec2 pixel(start.x + x, start.y);
        if (for_bias || (edges[y] >> x & 1) || !is_plainly_wrong(pixel))
          judge(pixel, (equal >> x & 1) != 0, for_bias);
      }
    }
    for (int y = 0; y < block_.height && has_wrong_near_pixel_; ++y) {
      for (; put_off[y] != 0; put_off[y] &= put_off[y] - 1)
        judge({block_.x + std::countr_zero(put_off[y]), block_.y + y}, false, false);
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

  // A bit for each pixel that is the exact frame's, and for each that is one step from it.
  struct RowMatch {
    std::uint32_t equal = 0, near = 0;
  };

  // A bit for each in the block's row.
  std::uint32_t pixels_to_judge(glm::ivec2 start) const {
    std::uint32_t bits = ~0U >> (kBlockSide - block_.width);
    for (int x = 0; x < block_.width && !evidence_.ignored.empty(); ++x)
      bits &= ~(std::uint32_t{evidence_.is_ignored({start.x + x, start.y})} << x);
    return bits;
  }

  RowMatch compare_row(glm::ivec2 start, std::uint32_t edges) const {
    const auto bytes_of = [&](ConstImageView view) {
      return reinterpret_cast<const std::uint8_t*>(
          &view.at(start.x - evidence_.region.x, start.y - evidence_.region.y));
    };
    const std::uint8_t *actual = bytes_of(evidence_.frame), *exact = bytes_of(evidence_.exact);
    std::array<std::uint8_t, 4 * kBlockSide> steps{};
    for (int i = 0; i < 4 * block_.width; ++i)
      steps[i] = std::max(actual[i], exact[i]) - std::min(actual[i], exact[i]);
    const auto words = std::bit_cast<std::array<std::uint32_t, kBlockSide>>(steps);
    std::uint32_t differs = 0, is_far = edges;
    for (int x = 0; x < kBlockSide; ++x) {
      differs |= std::uint32_t{words[x] != 0} << x;
      is_far |= std::uint32_t{(words[x] & 0xFEFEFEFE) != 0} << x;
    }
    return {~differs & ~is_far, differs & ~is_far};
  }

  // Notes the pixel as wrong if it is further from the exact one than any bounds here have reached.
  bool is_plainly_wrong(glm::ivec2 pixel) {
    if (wrong_ < kPlainlyWrong || !trusts_exact_ || area_of(evidence_.region) <= kLargeFrame ||
        wrong_ % kWrongPixelStride == 0)
      return false;
    const Vec4 exact = to_floats(evidence_.exact_at(pixel));
    const Colors allowed = Colors{exact, exact}.widened(reach_).clamped();
    const float steps = largest(allowed.excess(to_floats(evidence_.actual_at(pixel))));
    if (steps == 0) return false;
    excess_[pixel] = static_cast<std::uint8_t>(steps);
    ++wrong_;
    if (observer_) observer_(pixel, allowed);
    return true;
  }

  void judge(glm::ivec2 pixel, bool is_exact, bool for_bias) {
    const Rgba actual = evidence_.actual_at(pixel);
    const auto outcomes =
        tracer_.at(pixel.x, pixel.y, for_bias ? Detail::statistics : Detail::bounds);
    const bool is_divided =
        evidence_.alpha == Alpha::straight && (actual.a < 255 || outcomes[0].typical[3] < 255);
    if (for_bias && outcomes.size() == 1 && tracer_.top_draw() >= 0 && !is_divided)
      tallies_.bias.add(tracer_.top_draw(), outcomes[0], actual);
    if (is_exact) return;
    Match found = match(actual, outcomes, evidence_);
    if (observer_) observer_(pixel, found.allowed);
    if (trusts_exact_) {
      const Vec4 exact = to_floats(evidence_.exact_at(pixel));
      reach_ = max(reach_, max(exact - found.allowed.low, found.allowed.high - exact));
      has_wrong_near_pixel_ |= found.steps() > 0 && largest(abs(exact - to_floats(actual))) == 1;
    }
    if (found.steps() > 0) {
      excess_[pixel] = static_cast<std::uint8_t>(found.steps());
      ++wrong_;
    }
    // The exact frame has no mixes of samples, so their mean cannot be held to it.
    if (!trusts_exact_ || found.width() <= kLooseWidth || found.outcome->is_mix ||
        steps_between(actual, evidence_.exact_at(pixel)) <= 1)
      return;
    if (!for_bias)
      found = match(actual, tracer_.at(pixel.x, pixel.y, Detail::statistics), evidence_);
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
  const Observer& observer_;
  int wrong_ = 0;
  bool has_wrong_near_pixel_ = false;
  Vec4 reach_{};  // of bounds from the exact frame
  std::optional<BlockTest> block_test_;
  std::vector<LoosePixel> loose_;
};

}  // namespace

Judgement judge(const Evidence& evidence, const Model& model, const Region& area, Until until,
                const Observer& observer) {
  Judgement found{Excess(area)};
  const bool is_faultless = evidence.exact.pixels && model.pipeline.faults() == Faults();
  tbb::enumerable_thread_specific<Tallies> tallies;
  std::atomic<std::int64_t> wrong = 0;
  for_each_block(model, area, [&](const Region& block, Tracer& tracer) {
    if (!evidence.is_block_examined({block.x, block.y})) return true;
    tracer.move_to(block);
    const int count = BlockJudge(evidence, block, tracer, is_faultless && !tracer.is_changed(),
                                 found.excess, tallies.local(), observer)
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
