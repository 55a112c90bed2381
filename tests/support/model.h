// The shader in double precision, straight from its definition. It shares no arithmetic with the
// product, so it catches a formula mistake that every back end would repeat.
#pragma once

#include <tileref/scene/scene.h>

namespace tileref {

/// The share of the frame's pixels that are more than 2 steps from the model. A pixel may match it
/// anywhere within 1/64 of a pixel, which forgives centres that fall on an edge.
double share_unlike_model(const Scene& scene, const Image& frame);

/// What a faithful frame stays within.
inline constexpr double kAllowedShare = 0.001;

}  // namespace tileref
