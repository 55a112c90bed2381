// Private: finding the device that drew a frame.
#pragma once

#include "check/judge.h"

namespace tileref::bounds {

struct Fit {
  Device device;
  Judgement judgement;
};

/// The first device on which the whole frame passes, if there is one.
std::optional<Fit> find_passing_device(const Evidence& evidence, const Model& model);

/// A device that leaves few wrong pixels, found by changing one trait of the model's at a time.
Fit find_nearest_device(const Evidence& evidence, const Model& model);

}  // namespace tileref::bounds
