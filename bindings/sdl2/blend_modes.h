// Private: SDL's blend modes, in terms of a scene's.
#pragma once

#include <SDL.h>
#include <tileref/scene/scene.h>

#include <map>

namespace tileref::sdl2 {

/// Appends to a scene the draws that do what SDL's do, or an `ignore` draw where none would.
class BlendModes {
 public:
  /// `has_alpha` says that the target's alpha matters, as a window's does not.
  BlendModes(Scene& scene, bool has_alpha)
      : scene_(scene), has_alpha_(has_alpha), is_opaque_(!has_alpha) {}

  /// Before any draw.
  void clear(SDL_Color color);
  void add(Draw draw, SDL_BlendMode blend);

 private:
  Draw without_alpha(Draw draw, Blend blend);
  void add_multiplied(const Draw& draw);

  Scene& scene_;
  bool has_alpha_;
  bool is_opaque_;  // every pixel so far
  std::map<Sheet, Sheet> opaque_sheets_;
  std::map<std::pair<Sheet, std::array<float, 4>>, Sheet> factor_sheets_;
};

}  // namespace tileref::sdl2
