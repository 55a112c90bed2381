// Private: where a frame is wrong, and why.
#pragma once

#include "check/evidence.h"

namespace tileref::bounds {

/// In pixels. The model's list needs this margin, as a scene that moves brings in what was outside.
inline constexpr int kFurthestSceneMove = 128;

std::vector<Suspect> find_suspects(const Model& model, const Excess& excess);

/// `excess` is the frame's under the model, and has wrong pixels.
std::vector<Finding> find_causes(const Evidence& evidence, const Model& model, const Excess& excess,
                                 const std::vector<Suspect>& suspects);

}  // namespace tileref::bounds
