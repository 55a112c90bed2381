// Private: a few pixels on which a guess can be tried quickly.
#pragma once

#include "check/evidence.h"

namespace tileref::bounds {

/// A cause, or several together, must account for this share of the wrong pixels.
inline constexpr double kLeastExplained = 0.9;
/// A pixel this many steps outside its bounds, or fewer, may be so by another GPU's rounding.
inline constexpr int kRoundingSteps = 2;

/// Whether a guess took a pixel that was `before` steps outside its bounds near enough to them.
/// The rest may be the fault of a device that was fitted to a wrong frame.
inline bool is_nearly_mended(int before, int after) {
  return after <= (before == 0 ? kRoundingSteps : before / 4);
}

struct Probe {
  struct Pixel {
    glm::ivec2 at;
    int excess;   // before any guess
    float width;  // of its bounds then
  };
  std::vector<Pixel> wrong, right;

  /// Up to `count` of each kind, from those in the area that `accepts`.
  Probe(const Evidence& evidence, const Model& model, const Excess& excess, const Region& area,
        std::size_t count, const std::function<bool(glm::ivec2)>& accepts = {});

  /// Whether the model nearly mends the wrong pixels, and leaves the right ones so. Bounds that
  /// have become loose mend nothing, unless the pipeline has faults, some of which are loose by
  /// nature.
  bool fits(const Evidence& evidence, const Model& model) const;
  /// Whether the model also allows the exact frame, at most of the wrong pixels.
  bool only_widens(const Evidence& evidence, const Model& model) const;
  /// Whether most wrong pixels may be so by another GPU's rounding.
  bool is_mere_rounding() const;
  /// The sum of the squared steps that bytes are outside the model's bounds. Counting stops soon
  /// after `enough`.
  double cost(const Evidence& evidence, const Model& model, double enough = INFINITY) const;
};

}  // namespace tileref::bounds
