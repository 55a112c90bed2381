// Private: the shapes of SDL_Renderer's calls, in the renderer's own coordinates. The rules are
// those of SDL 2.26.
#pragma once

#include <SDL.h>
#include <tileref/scene/scene.h>

#include <glm/ext/vector_double2.hpp>
#include <span>
#include <vector>

namespace tileref::sdl2 {

Color color_of(SDL_Color color);

/// Halfway between pixels, GL may break a point's tie unlike a quad's, so there it is ignored too.
std::vector<Draw> point_shapes(SDL_FPoint point);

/// One cell for each pixel that the joined lines are drawn with, or one rect for a straight run.
/// If SDL is told to draw lines in another way, they are `ignore` draws.
std::vector<Draw> line_shapes(std::span<const SDL_FPoint> points);

/// `centre` counts from the rect's corner, and the angle is in degrees clockwise.
Transform turn_about(const SDL_FRect& rect, glm::dvec2 centre, double angle);

/// An `ignore` draw over where a draw of a rect shows these texels, if it shows any.
std::optional<Draw> ignored_part(const Draw& draw, const Region& texels);

/// From three vertices for each triangle. Two in a row that make a parallelogram of one colour are
/// a draw, with its part of a texture of this size. Any other triangle is an `ignore` draw.
std::vector<Draw> triangle_shapes(std::span<const SDL_Vertex> vertices, glm::ivec2 texture_size);

}  // namespace tileref::sdl2
