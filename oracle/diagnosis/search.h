// Private: finding changes to a scene's draws under which a frame passes.
#pragma once

#include "check/evidence.h"

namespace tileref::bounds {

enum class Choices {
  fixed,  ///< one change, from a short list
  any,    ///< also other frames and fitted numbers, and several changes together
};

/// Empty unless the findings together explain kLeastExplained of the wrong pixels.
std::vector<Finding> search_draws(const Evidence& evidence, const Model& model,
                                  const Excess& excess, Choices choices);

}  // namespace tileref::bounds
