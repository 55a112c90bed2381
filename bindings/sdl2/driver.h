// Private: what the recorder asks of SDL. Each call leaves the renderer as it found it.
#pragma once

#include <SDL.h>
#include <tileref/scene/scene.h>

#include <glm/ext/vector_double2.hpp>

namespace tileref::sdl2 {

/// Where a renderer's coordinates land on its target, in pixels.
struct View {
  explicit View(SDL_Renderer* renderer);

  glm::dvec2 origin, scale;
  glm::dvec2 size;  ///< of the viewport, in the renderer's coordinates
  Region clip;      ///< the viewport, within the clip rectangle if there is one
};

// `target` is the renderer's now, or null for the window. SDL_GetRenderTarget will not do, as for
// some formats it gives an inner texture that the program never saw.

/// The frame so far. It is opaque, as a window is.
Image read_window(SDL_Renderer* renderer, SDL_Texture* target);

/// The texels as the driver holds them, whatever their format and however they got there.
Image read_texture(SDL_Renderer* renderer, SDL_Texture* target, SDL_Texture* texture);

}  // namespace tileref::sdl2
