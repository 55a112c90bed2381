// SDL's own functions, for the dynamic loader to find first. Each calls the real one, and then
// tells the recorder. SDL's calls to itself do not come this way, so nothing is told twice.
#include <tileref/base/detail/programs.h>
#include <tileref/base/detail/standard_floats.h>

#include <cstring>
#include <functional>
#include <mutex>
#include <thread>

#include "recorder.h"
#include "shapes.h"

using namespace tileref;
using namespace tileref::sdl2;

// The real function behind the hook that this is used in.
#define REAL(function) next_definition<function>(#function)

namespace {

// Calls action(recorder), unless it is the recorder itself that has called SDL. An error ends the
// program, since no exception may reach it.
void with_recorder(const std::function<void(Recorder&)>& action) {
  thread_local bool is_recorders_call = false;
  static std::mutex mutex;
  // It is never destroyed, as a program may call SDL from its own destructors.
  static Recorder* const recorder = [] {
    const std::optional<Request> request = Request::from_environment();
    return request ? new Recorder(*request) : nullptr;
  }();
  if (!recorder || is_recorders_call) return;
  const std::lock_guard lock(mutex);
  const StandardFloats standard;
  is_recorders_call = true;
  try {
    action(*recorder);
  } catch (const std::exception& error) {
    recorder->request().add_answer({.text = error.what(), .is_error = true});
    end_process();
  }
  is_recorders_call = false;
}

// For a call that returned `status`, which this returns too.
template <class Action>
int after(int status, const Action& action) {
  if (status == 0) with_recorder(action);
  return status;
}

template <class Action>
int after_drawing(int status, SDL_Renderer* renderer, const Action& action) {
  return after(status, [&](Recorder& recorder) {
    if (recorder.follows(renderer)) action(recorder);
  });
}

int after_update(int status, SDL_Texture* texture) {
  return after(status, [&](Recorder& recorder) { recorder.update(texture); });
}

SDL_FPoint in_floats(SDL_FPoint point) { return point; }
SDL_FPoint in_floats(SDL_Point point) { return {1.0F * point.x, 1.0F * point.y}; }
SDL_FRect in_floats(SDL_FRect rect) { return rect; }
SDL_FRect in_floats(SDL_Rect r) { return {1.0F * r.x, 1.0F * r.y, 1.0F * r.w, 1.0F * r.h}; }

// Null stands for the whole viewport.
template <class SdlRect>
SDL_FRect rect_or_viewport(SDL_Renderer* renderer, const SdlRect* rect) {
  if (rect) return in_floats(*rect);
  const glm::vec2 size = View(renderer).size;
  return {0, 0, size.x, size.y};
}

Draw shape_of(const SDL_FRect& rect) { return {.shape = Rect{rect.x, rect.y, rect.w, rect.h}}; }

template <class Point>
int after_points(int status, SDL_Renderer* renderer, const Point* points, int count) {
  return after_drawing(status, renderer, [&](Recorder& recorder) {
    for (int i = 0; i < count; ++i) {
      const auto [x, y] = in_floats(points[i]);
      recorder.fill(renderer, point_shapes({x, y}));
    }
  });
}

template <class Point>
int after_lines(int status, SDL_Renderer* renderer, const Point* points, int count) {
  return after_drawing(status, renderer, [&](Recorder& recorder) {
    std::vector<SDL_FPoint> path(std::max(count, 0));
    for (int i = 0; i < count; ++i) path[i] = in_floats(points[i]);
    recorder.fill(renderer, line_shapes(path));
  });
}

template <class SdlRect>
int after_outlines(int status, SDL_Renderer* renderer, const SdlRect* rects, int count) {
  return after_drawing(status, renderer, [&](Recorder& recorder) {
    for (int i = 0; i < count; ++i) {
      const auto [x, y, width, height] = rect_or_viewport(renderer, rects + i);
      const float right = x + width - 1, bottom = y + height - 1;
      const SDL_FPoint path[] = {{x, y}, {right, y}, {right, bottom}, {x, bottom}, {x, y}};
      recorder.fill(renderer, line_shapes(path));
    }
  });
}

template <class SdlRect>
int after_fills(int status, SDL_Renderer* renderer, const SdlRect* rects, int count) {
  return after_drawing(status, renderer, [&](Recorder& recorder) {
    for (int i = 0; i < count; ++i)
      recorder.fill(renderer, {shape_of(rect_or_viewport(renderer, rects + i))});
  });
}

template <class SdlRect, class Point = SDL_FPoint>
int after_copy(int status, SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect* source,
               const SdlRect* destination, double angle = 0, const Point* centre = nullptr,
               SDL_RendererFlip flip = SDL_FLIP_NONE) {
  return after_drawing(status, renderer, [&](Recorder& recorder) {
    const SDL_FRect rect = rect_or_viewport(renderer, destination);
    const bool is_turned = std::fmod(angle, 360) != 0;
    // A plain copy, unlike the others, is dropped if a side is negative.
    if (!is_turned && flip == SDL_FLIP_NONE && std::min(rect.w, rect.h) <= 0) return;
    Draw shape = shape_of(rect);
    const SDL_FPoint pivot = centre ? in_floats(*centre) : SDL_FPoint{rect.w / 2, rect.h / 2};
    if (is_turned) shape.transform = turn_about(rect, {pivot.x, pivot.y}, angle);
    shape.material.flip_x = flip & SDL_FLIP_HORIZONTAL;
    shape.material.flip_y = flip & SDL_FLIP_VERTICAL;
    recorder.copy(renderer, texture, source, std::move(shape));
  });
}

template <class VertexAt>
int after_triangles(int status, SDL_Renderer* renderer, SDL_Texture* texture, int count,
                    const VertexAt& vertex_at) {
  return after_drawing(status, renderer, [&](Recorder& recorder) {
    std::vector<SDL_Vertex> vertices(std::max(count, 0));
    for (int i = 0; i < count; ++i) vertices[i] = vertex_at(i);
    recorder.draw_triangles(renderer, texture, vertices);
  });
}

// Of an array whose elements lie `stride` bytes apart.
template <class Element>
Element element_of(const void* array, std::ptrdiff_t stride, int index) {
  Element element;
  std::memcpy(&element, static_cast<const char*>(array) + index * stride, sizeof element);
  return element;
}

// A game that is killed may leave its lock file, so it is first asked, as closing its window would.
void ask_to_quit() {
  constexpr std::chrono::seconds kPatience(2);
  SDL_Event quit{.type = SDL_QUIT};
  SDL_PushEvent(&quit);
  std::thread([=] {
    std::this_thread::sleep_for(kPatience);
    end_process();
  }).detach();
}

// The program has shown a frame in some way that is not recorded. SDL_Renderer has no part in it
// if that happens often before the first SDL_RenderPresent.
void note_other_frame(const char* function) {
  constexpr int kMostOtherFrames = 100;
  with_recorder([&](const Recorder& recorder) {
    static int count = 0;
    if (!recorder.has_begun() && ++count > kMostOtherFrames)
      throw Error(std::string("it shows its frames with ") + function +
                  ", and only SDL_Renderer can be recorded");
  });
}

}  // namespace

// The names of parameters are SDL's own.

void SDL_RenderPresent(SDL_Renderer* renderer) {
  with_recorder([&](Recorder& recorder) {
    if (recorder.present(renderer)) ask_to_quit();
  });
  REAL(SDL_RenderPresent)(renderer);
}

void SDL_GL_SwapWindow(SDL_Window* window) {
  note_other_frame("SDL_GL_SwapWindow");
  REAL(SDL_GL_SwapWindow)(window);
}

int SDL_UpdateWindowSurface(SDL_Window* window) {
  note_other_frame("SDL_UpdateWindowSurface");
  return REAL(SDL_UpdateWindowSurface)(window);
}

int SDL_UpdateWindowSurfaceRects(SDL_Window* window, const SDL_Rect* rects, int numrects) {
  note_other_frame("SDL_UpdateWindowSurfaceRects");
  return REAL(SDL_UpdateWindowSurfaceRects)(window, rects, numrects);
}

void SDL_DestroyRenderer(SDL_Renderer* renderer) {
  with_recorder([&](Recorder& recorder) { recorder.forget(renderer); });
  REAL(SDL_DestroyRenderer)(renderer);
}

void SDL_DestroyTexture(SDL_Texture* texture) {
  with_recorder([&](Recorder& recorder) { recorder.forget(texture); });
  REAL(SDL_DestroyTexture)(texture);
}

int SDL_UpdateTexture(SDL_Texture* texture, const SDL_Rect* rect, const void* pixels, int pitch) {
  return after_update(REAL(SDL_UpdateTexture)(texture, rect, pixels, pitch), texture);
}

int SDL_UpdateYUVTexture(SDL_Texture* texture, const SDL_Rect* rect, const Uint8* Yplane,
                         int Ypitch, const Uint8* Uplane, int Upitch, const Uint8* Vplane,
                         int Vpitch) {
  return after_update(
      REAL(SDL_UpdateYUVTexture)(texture, rect, Yplane, Ypitch, Uplane, Upitch, Vplane, Vpitch),
      texture);
}

int SDL_UpdateNVTexture(SDL_Texture* texture, const SDL_Rect* rect, const Uint8* Yplane, int Ypitch,
                        const Uint8* UVplane, int UVpitch) {
  return after_update(REAL(SDL_UpdateNVTexture)(texture, rect, Yplane, Ypitch, UVplane, UVpitch),
                      texture);
}

void SDL_UnlockTexture(SDL_Texture* texture) {
  REAL(SDL_UnlockTexture)(texture);
  after_update(0, texture);
}

int SDL_SetRenderTarget(SDL_Renderer* renderer, SDL_Texture* texture) {
  return after(REAL(SDL_SetRenderTarget)(renderer, texture),
               [&](Recorder& recorder) { recorder.set_target(renderer, texture); });
}

int SDL_RenderClear(SDL_Renderer* renderer) {
  return after_drawing(REAL(SDL_RenderClear)(renderer), renderer,
                       [&](Recorder& recorder) { recorder.clear(renderer); });
}

int SDL_RenderDrawPoint(SDL_Renderer* renderer, int x, int y) {
  const SDL_Point point{x, y};
  return after_points(REAL(SDL_RenderDrawPoint)(renderer, x, y), renderer, &point, 1);
}

int SDL_RenderDrawPoints(SDL_Renderer* renderer, const SDL_Point* points, int count) {
  return after_points(REAL(SDL_RenderDrawPoints)(renderer, points, count), renderer, points, count);
}

int SDL_RenderDrawLine(SDL_Renderer* renderer, int x1, int y1, int x2, int y2) {
  const SDL_Point ends[] = {{x1, y1}, {x2, y2}};
  return after_lines(REAL(SDL_RenderDrawLine)(renderer, x1, y1, x2, y2), renderer, ends, 2);
}

int SDL_RenderDrawLines(SDL_Renderer* renderer, const SDL_Point* points, int count) {
  return after_lines(REAL(SDL_RenderDrawLines)(renderer, points, count), renderer, points, count);
}

int SDL_RenderDrawRect(SDL_Renderer* renderer, const SDL_Rect* rect) {
  return after_outlines(REAL(SDL_RenderDrawRect)(renderer, rect), renderer, rect, 1);
}

int SDL_RenderDrawRects(SDL_Renderer* renderer, const SDL_Rect* rects, int count) {
  return after_outlines(REAL(SDL_RenderDrawRects)(renderer, rects, count), renderer, rects, count);
}

int SDL_RenderFillRect(SDL_Renderer* renderer, const SDL_Rect* rect) {
  return after_fills(REAL(SDL_RenderFillRect)(renderer, rect), renderer, rect, 1);
}

int SDL_RenderFillRects(SDL_Renderer* renderer, const SDL_Rect* rects, int count) {
  return after_fills(REAL(SDL_RenderFillRects)(renderer, rects, count), renderer, rects, count);
}

int SDL_RenderCopy(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect* srcrect,
                   const SDL_Rect* dstrect) {
  return after_copy(REAL(SDL_RenderCopy)(renderer, texture, srcrect, dstrect), renderer, texture,
                    srcrect, dstrect);
}

int SDL_RenderCopyEx(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect* srcrect,
                     const SDL_Rect* dstrect, double angle, const SDL_Point* center,
                     SDL_RendererFlip flip) {
  return after_copy(
      REAL(SDL_RenderCopyEx)(renderer, texture, srcrect, dstrect, angle, center, flip), renderer,
      texture, srcrect, dstrect, angle, center, flip);
}

int SDL_RenderDrawPointF(SDL_Renderer* renderer, float x, float y) {
  const SDL_FPoint point{x, y};
  return after_points(REAL(SDL_RenderDrawPointF)(renderer, x, y), renderer, &point, 1);
}

int SDL_RenderDrawPointsF(SDL_Renderer* renderer, const SDL_FPoint* points, int count) {
  return after_points(REAL(SDL_RenderDrawPointsF)(renderer, points, count), renderer, points,
                      count);
}

int SDL_RenderDrawLineF(SDL_Renderer* renderer, float x1, float y1, float x2, float y2) {
  const SDL_FPoint ends[] = {{x1, y1}, {x2, y2}};
  return after_lines(REAL(SDL_RenderDrawLineF)(renderer, x1, y1, x2, y2), renderer, ends, 2);
}

int SDL_RenderDrawLinesF(SDL_Renderer* renderer, const SDL_FPoint* points, int count) {
  return after_lines(REAL(SDL_RenderDrawLinesF)(renderer, points, count), renderer, points, count);
}

int SDL_RenderDrawRectF(SDL_Renderer* renderer, const SDL_FRect* rect) {
  return after_outlines(REAL(SDL_RenderDrawRectF)(renderer, rect), renderer, rect, 1);
}

int SDL_RenderDrawRectsF(SDL_Renderer* renderer, const SDL_FRect* rects, int count) {
  return after_outlines(REAL(SDL_RenderDrawRectsF)(renderer, rects, count), renderer, rects, count);
}

int SDL_RenderFillRectF(SDL_Renderer* renderer, const SDL_FRect* rect) {
  return after_fills(REAL(SDL_RenderFillRectF)(renderer, rect), renderer, rect, 1);
}

int SDL_RenderFillRectsF(SDL_Renderer* renderer, const SDL_FRect* rects, int count) {
  return after_fills(REAL(SDL_RenderFillRectsF)(renderer, rects, count), renderer, rects, count);
}

int SDL_RenderCopyF(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect* srcrect,
                    const SDL_FRect* dstrect) {
  return after_copy(REAL(SDL_RenderCopyF)(renderer, texture, srcrect, dstrect), renderer, texture,
                    srcrect, dstrect);
}

int SDL_RenderCopyExF(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect* srcrect,
                      const SDL_FRect* dstrect, double angle, const SDL_FPoint* center,
                      SDL_RendererFlip flip) {
  return after_copy(
      REAL(SDL_RenderCopyExF)(renderer, texture, srcrect, dstrect, angle, center, flip), renderer,
      texture, srcrect, dstrect, angle, center, flip);
}

int SDL_RenderGeometry(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Vertex* vertices,
                       int num_vertices, const int* indices, int num_indices) {
  const int status =
      REAL(SDL_RenderGeometry)(renderer, texture, vertices, num_vertices, indices, num_indices);
  return after_triangles(status, renderer, texture, indices ? num_indices : num_vertices,
                         [&](int i) { return vertices[indices ? indices[i] : i]; });
}

int SDL_RenderGeometryRaw(SDL_Renderer* renderer, SDL_Texture* texture, const float* xy,
                          int xy_stride, const SDL_Color* color, int color_stride, const float* uv,
                          int uv_stride, int num_vertices, const void* indices, int num_indices,
                          int size_indices) {
  const int status =
      REAL(SDL_RenderGeometryRaw)(renderer, texture, xy, xy_stride, color, color_stride, uv,
                                  uv_stride, num_vertices, indices, num_indices, size_indices);
  return after_triangles(
      status, renderer, texture, indices ? num_indices : num_vertices, [&](int i) {
        const int index = !indices            ? i
                          : size_indices == 1 ? element_of<Uint8>(indices, 1, i)
                          : size_indices == 2 ? element_of<Uint16>(indices, 2, i)
                                              : element_of<int>(indices, 4, i);
        return SDL_Vertex{element_of<SDL_FPoint>(xy, xy_stride, index),
                          element_of<SDL_Color>(color, color_stride, index),
                          texture ? element_of<SDL_FPoint>(uv, uv_stride, index) : SDL_FPoint{}};
      });
}
