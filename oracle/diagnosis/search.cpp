// Each round finds the quads on the wrong pixels, tries the bugs that they may have on a few pixels
// and then on all that they reach, and keeps the one that mends most.
#include "diagnosis/search.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <atomic>

#include "check/fit.h"
#include "diagnosis/proposals.h"

namespace tileref::bounds {
namespace {

void lower_to(std::size_t value, std::atomic<std::size_t>& least) {
  std::size_t known = least;
  while (value < known && !least.compare_exchange_weak(known, value)) continue;
}

constexpr int kMostChanges = 64;
constexpr std::size_t kMostDescribed = 3;  // for one cause
// A change that is tried later is a larger one, and must mend this much more to be preferred.
constexpr double kLeastAdvantage = 1.05;
constexpr double kMostBroken = 0.05;  // of the pixels that it mends

// Some change mends any few pixels, so a second cause needs this share of all the wrong ones, or
// must mend all that are left and at least so many.
constexpr double kLeastForACause = 0.05, kLeastRest = 32;
// Enough tints come near any mistake in the light, so they must fit better.
constexpr int kMostTints = 2;
constexpr double kMostLeftByTints = 0.02;

// The smallest changes first.
constexpr Proposer kFixed[] = {propose_removal, propose_orientations, propose_orders,
                               propose_blends, propose_sampling};
constexpr Proposer kFree[] = {propose_sources, propose_move, propose_tint};

class Search {
 public:
  Search(const Evidence& evidence, const Model& model, Excess excess)
      : evidence_(evidence), model_(model), excess_(std::move(excess)), wrong_(excess_.summary()) {}

  std::vector<Finding> run(Choices choices) {
    const std::int64_t at_first = wrong_.pixels;
    proposers_.assign(std::begin(kFixed), std::end(kFixed));
    if (choices == Choices::any)
      proposers_.insert(proposers_.end(), std::begin(kFree), std::end(kFree));
    const double most_left = (1 - kLeastExplained) * static_cast<double>(at_first);
    const int rounds = choices == Choices::any ? kMostChanges : 1;
    for (int round = 0; round < rounds && wrong_.pixels > 0; ++round) {
      std::optional<Step> step = best_step(round == 0);
      // At this rate, the rounds that are left would not do.
      if (!step || (wrong_.pixels - 2 * step->mended * (rounds - round) > most_left)) break;
      const bool is_new = round > 0 && count_of(step->finding.cause) == 0;
      const bool is_the_rest =
          step->mended >= std::max(kLeastRest, kLeastExplained * wrong_.pixels);
      if (is_new && !is_the_rest && step->mended < kLeastForACause * at_first) break;
      take(*std::move(step), round == 0);
      if (excess_.count(kRoundingSteps) == 0 || count_of(Cause::wrong_tint) == kMostTints) break;
    }
    if (wrong_.pixels > 0 && !steps_.empty() && 2 * wrong_.pixels < at_first) {
      if (find_passing_device(evidence_, model())) wrong_ = {};
    }
    if (wrong_.pixels > (count_of(Cause::wrong_tint) > 0 ? kMostLeftByTints * at_first : most_left))
      return {};
    return findings(1 - static_cast<double>(wrong_.pixels) / static_cast<double>(at_first));
  }

 private:
  struct Step {
    Finding finding;
    std::vector<Change> changes;
    Proposer proposer;
    Excess excess;            // with the changes, where they reach
    std::int64_t mended = 0;  // pixels; one that is only nearly mended counts half
  };

  std::ptrdiff_t count_of(Cause cause) const {
    return std::ranges::count(steps_, cause, [](const Step& step) { return step.finding.cause; });
  }
  Model model() const { return model_.on(device_).with(changes_); }

  Region reach_of(const Proposal& proposal, const Target& target) const {
    Region reach;
    for (const Change& change : proposal.changes) {
      const Region from =
          change.scope.tile ? target.bounds : bounds_of(model_.list(), change.scope);
      const glm::ivec2 by = change.offset;
      reach = joined(joined(reach, from),
                     grown({from.x + by.x, from.y + by.y, from.width, from.height}, 1));
    }
    return intersection(reach, evidence_.region);
  }

  std::optional<Step> attempt(const Case& on, const Proposal& proposal) const {
    const std::vector<Change> changes = on.after(proposal.changes);
    const Model changed = on.model.with(changes);
    const Probe& probe = on.target.probe;
    if (!probe.fits(evidence_, changed) ||
        (probe.is_mere_rounding() && probe.only_widens(evidence_, changed)))
      return std::nullopt;
    const Region reach = reach_of(proposal, on.target);
    Excess after = judge(evidence_, changed, reach).excess;
    std::int64_t mended = 0, broken = 0;
    for (glm::ivec2 pixel(0, reach.y); pixel.y < reach.y + reach.height; ++pixel.y) {
      const Region row{reach.x, pixel.y, reach.width, 1};
      if (excess_.is_clear(row) && after.is_clear(row)) continue;
      for (pixel.x = reach.x; pixel.x < reach.x + reach.width; ++pixel.x) {
        const bool is_near = is_nearly_mended(excess_[pixel], after[pixel]);
        // A pixel that is quite mended counts for more.
        if (excess_[pixel] > 0) mended += is_near + (after[pixel] == 0);
        if (excess_[pixel] == 0) broken += !is_near;
      }
    }
    mended /= 2;
    if (mended == 0 || broken > kMostBroken * mended) return std::nullopt;
    return Step{{proposal.cause, proposal.describe(), 0, on.target.location},
                proposal.changes,
                nullptr,
                std::move(after),
                mended - broken};
  }

  void keep_better(std::optional<Step> step, std::optional<Step>& best) const {
    if (step &&
        (!best || step->mended >= kLeastAdvantage * best->mended || step->mended == wrong_.pixels))
      best = std::move(step);
  }

  // After the first round, the first change that fits is taken, and the last kind is tried first.
  std::optional<Step> best_step(bool is_first) const {
    const Model now = model();
    const std::vector<Target> targets = find_targets(evidence_, now, excess_, wrong_.bounds);
    std::optional<Step> best;
    for (const Proposer proposer : proposers_) {
      std::vector<std::optional<Step>> steps(targets.size());
      std::atomic<std::size_t> first_enough = targets.size();  // later targets need not be tried
      const auto is_enough = [&](const Step& step) {
        return !is_first || step.mended == wrong_.pixels;
      };
      const auto try_target = [&](std::size_t i) {
        if (targets[i].probe.wrong.empty() || i > first_enough) return;
        const Case on{evidence_, now, excess_, wrong_, targets[i]};
        for (const Proposal& proposal : proposer(on)) {
          if (i > first_enough) return;
          keep_better(attempt(on, proposal), steps[i]);
          if (!steps[i] || !is_enough(*steps[i])) continue;
          return lower_to(i, first_enough);
        }
      };
      std::atomic<std::size_t> next = 0;  // so that they are started in order
      tbb::parallel_for(std::size_t{0}, targets.size(), [&](std::size_t) { try_target(next++); });
      for (std::optional<Step>& step : steps) {
        if (step) step->proposer = proposer;
        keep_better(std::move(step), best);
        if (best && is_enough(*best)) return best;
      }
      if (best && kLeastAdvantage * best->mended > wrong_.pixels) break;
    }
    return best;
  }

  void take(Step step, bool refits) {
    changes_.insert(changes_.end(), step.changes.begin(), step.changes.end());
    excess_.paste(step.excess, step.excess.area());
    if (refits && excess_.count() > 0) {
      Fit fit = find_nearest_device(evidence_, model());
      device_ = fit.device;
      excess_ = std::move(fit.judgement.excess);
    }
    wrong_ = excess_.summary();
    const auto proposer = std::ranges::find(proposers_, step.proposer);
    std::rotate(proposers_.begin(), proposer, proposer + 1);
    step.excess = Excess();
    steps_.push_back(std::move(step));
  }

  // One for each cause, sharing out what is explained.
  std::vector<Finding> findings(double explained) const {
    double mended = 0;
    for (const Step& step : steps_) mended += static_cast<double>(step.mended);
    std::vector<Finding> found;
    for (const Step& first : steps_) {
      const Cause cause = first.finding.cause;
      if (std::ranges::count(found, cause, &Finding::cause) > 0) continue;
      Finding& all = found.emplace_back(Finding{cause, "", 0, first.finding.location});
      std::size_t count = 0;
      for (const Step& step : steps_) {
        if (step.finding.cause != cause) continue;
        all.explained += static_cast<double>(step.mended);
        if (++count <= kMostDescribed)
          all.description += (count > 1 ? " Also " : "") + step.finding.description;
      }
      if (count > kMostDescribed)
        all.description += fmt::format(" And {} more.", count - kMostDescribed);
      all.explained = all.explained / mended * explained;
    }
    std::ranges::stable_sort(found, std::greater(), &Finding::explained);
    return found;
  }

  const Evidence& evidence_;
  const Model& model_;
  Device device_ = model_.device;
  std::vector<Change> changes_;
  Excess excess_;
  Difference wrong_;
  std::vector<Proposer> proposers_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Finding> search_draws(const Evidence& evidence, const Model& model,
                                  const Excess& excess, Choices choices) {
  return Search(evidence, model, excess).run(choices);
}

}  // namespace tileref::bounds
