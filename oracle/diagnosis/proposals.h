// Private: the bugs that games have, as changes to a target's quads.
#pragma once

#include "diagnosis/targets.h"

namespace tileref::bounds {

struct Proposal {
  Cause cause;
  std::vector<Change> changes;
  /// Made only for a proposal that fits, since a sheet may have thousands of frames to propose.
  std::function<std::string()> describe;
};

/// What a proposer may look at.
struct Case {
  const Evidence& evidence;
  const Model& model;  // with the changes that were already found
  const Excess& excess;
  const Difference& wrong;
  const Target& target;

  const Quad& quad() const { return model.list().quads()[target.quad]; }
  bool is_everything() const {
    const Scope& scope = target.scope;
    return scope.end - scope.first == std::ssize(model.list().quads()) && !scope.filter &&
           !scope.tile;
  }
  /// The model's changes, and then these.
  std::vector<Change> after(const std::vector<Change>& more) const {
    std::vector<Change> all(model.changes.begin(), model.changes.end());
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }
};

using Proposer = std::vector<Proposal> (*)(const Case&);

// Each of these lists a few fixed choices.
std::vector<Proposal> propose_removal(const Case& on);
std::vector<Proposal> propose_orientations(const Case& on);
std::vector<Proposal> propose_orders(const Case& on);
std::vector<Proposal> propose_blends(const Case& on);
std::vector<Proposal> propose_sampling(const Case& on);
std::vector<Proposal> propose_sources(const Case& on);

// Each of these fits numbers to the frame.
std::vector<Proposal> propose_move(const Case& on);
std::vector<Proposal> propose_tint(const Case& on);

}  // namespace tileref::bounds
