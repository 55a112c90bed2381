// Scenes with one of the bugs that games have.
#pragma once

#include <tileref/scene/scene.h>

namespace tileref {

struct Mutant {
  std::string name;  ///< such as "move"
  std::string
      cause;  ///< the right first cause, as reports name it; `missing_draw` if it only hides one
  Scene scene;
};

/// One of each kind that the scene allows. Each changes one draw, or one cell of a grid.
std::vector<Mutant> mutants_of(const Scene& scene, int seed);

/// Whether a person would see that the frame is wrong: 16 of its pixels are at least 32 steps from
/// the same pixel of every right frame.
bool is_visible(const Image& frame, const std::vector<Image>& right_frames);

}  // namespace tileref
