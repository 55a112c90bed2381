// Private: the usual mistakes that reach a whole frame.
#pragma once

#include "check/evidence.h"

namespace tileref::bounds {

enum class Misreading { none, flipped, swapped, other_alpha };

struct Guess {
  Cause cause;
  std::string description;
  Faults faults;
  Misreading misreading = Misreading::none;
  glm::dvec2 offset{0, 0};  // of everything drawn
};

/// The frame is right, but was read in the wrong way.
std::vector<Guess> capture_guesses(const Evidence& evidence);
/// The shader, or how the GPU is set up, is wrong.
std::vector<Guess> pipeline_guesses(const Evidence& evidence);

/// The description of Cause::half_pixel_offset.
std::string describe_half_pixel(glm::dvec2 offset);

}  // namespace tileref::bounds
