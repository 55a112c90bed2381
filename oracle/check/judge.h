// Private: holding a frame against one model.
#pragma once

#include "check/evidence.h"

namespace tileref::bounds {

struct Judgement {
  Excess excess;
  std::int64_t wrong_pixels = 0;
  std::vector<Bias> biases;
  std::map<int, std::int64_t> unjudged;  // pixels, by the draw on top

  bool passed() const { return wrong_pixels == 0 && biases.empty(); }
};

enum class Until { end, first_faults };

/// Called from any thread with the nearest bounds of each pixel that needed them.
using Observer = std::function<void(glm::ivec2, const Colors&)>;

/// Judges the part of the frame that is in `area`.
Judgement judge(const Evidence& evidence, const Model& model, const Region& area,
                Until until = Until::end, const Observer& observer = {});

}  // namespace tileref::bounds
