// Private: what a program has drawn on a window or a target texture, and that as a scene.
#pragma once

#include <SDL.h>
#include <tileref/scene/scene.h>

#include <set>
#include <vector>

namespace tileref::sdl2 {

/// Puts the draw's shape at `origin` + `scale` times where it was.
void place(Draw& draw, glm::dvec2 origin, glm::dvec2 scale);

class Canvas {
 public:
  /// Until it is cleared, what lies under its draws is unknown.
  void clear(SDL_Color color);
  /// The draw is in pixels, and has a clip. Its material has no blend: SDL's stands for that.
  void add(Draw draw, SDL_BlendMode blend);
  /// Adds what the other holds, as an unscaled copy with no blending would show it on a window.
  void add(const Canvas& other, glm::ivec2 offset, const Region& clip);

  /// Without `has_alpha`, the scene is opaque. With it, a frame of the scene has the target's
  /// bytes.
  Scene scene(int width, int height, bool has_alpha) const;

 private:
  struct Call {
    Draw draw;
    SDL_BlendMode blend;
  };

  std::optional<SDL_Color> background_;
  std::vector<Call> calls_;
  std::set<Sheet> sheets_;
  std::size_t bytes_ = 0;  // of those sheets
};

}  // namespace tileref::sdl2
