#include "canvas.h"

#include <algorithm>

#include "blend_modes.h"
#include "shapes.h"

namespace tileref::sdl2 {
namespace {

// A target that is never cleared would otherwise keep every call that was ever made on it.
constexpr std::size_t kMostBytes = std::size_t{1} << 30, kMostCalls = 1 << 19;

Rect rect_of(const Region& r) { return {1.0 * r.x, 1.0 * r.y, 1.0 * r.width, 1.0 * r.height}; }

Draw unknown(const Region& part) {
  return {.shape = rect_of(part),
          .material_name = "what was not cleared",
          .clip = part,
          .ignore = true};
}

}  // namespace

void place(Draw& draw, glm::dvec2 origin, glm::dvec2 scale) {
  const auto moved = [&](double x, double y) { return origin + scale * glm::dvec2(x, y); };
  if (auto& t = draw.transform) {
    const glm::dvec2 shift = moved(t->x, t->y);
    t = {t->a * scale.x, t->b * scale.y, t->c * scale.x, t->d * scale.y, shift.x, shift.y};
    return;
  }
  Rect& rect = std::get<Rect>(draw.shape);
  const glm::dvec2 corner = moved(rect.x, rect.y);
  rect = {corner.x, corner.y, rect.width * scale.x, rect.height * scale.y};
}

void Canvas::clear(SDL_Color color) {
  *this = {};
  background_ = color;
}

void Canvas::add(Draw draw, SDL_BlendMode blend) {
  // GPUs draw nothing where a program has let a number go to infinity.
  const Rect& r = std::get<Rect>(draw.shape);
  const Transform t = draw.transform.value_or(Transform());
  const auto is_sane = [](auto... values) { return ((std::abs(values) < 1e30) && ...); };
  if (draw.clip->empty() || !is_sane(r.x, r.y, r.width, r.height, t.a, t.b, t.c, t.d, t.x, t.y))
    return;

  if (bytes_ > kMostBytes || calls_.size() == kMostCalls) *this = {};
  const Sheet& sheet = draw.material.base_color_texture;
  if (sheets_.insert(sheet).second) bytes_ += sheet.image().pixels().size_bytes();
  calls_.push_back({std::move(draw), blend});
}

void Canvas::add(const Canvas& other, glm::ivec2 offset, const Region& clip) {
  Draw ground = unknown(clip);
  if (other.background_)
    ground = {{.base_color = color_of(*other.background_)}, rect_of(clip), "a clear", {}, clip};
  add(ground, SDL_BLENDMODE_NONE);
  for (auto [draw, blend] : other.calls_) {
    place(draw, offset, {1, 1});
    const auto [x, y, width, height] = *draw.clip;
    draw.clip = intersection(clip, {x + offset.x, y + offset.y, width, height});
    add(std::move(draw), blend);
  }
}

Scene Canvas::scene(int width, int height, bool has_alpha) const {
  Scene scene{.width = width, .height = height, .engine = Engine::sdl2};
  BlendModes modes(scene, has_alpha);
  if (background_) {
    modes.clear(*background_);
  } else {
    modes.add(unknown(scene.canvas()), SDL_BLENDMODE_NONE);
  }
  for (const auto& [draw, blend] : calls_) modes.add(draw, blend);
  for (Draw& draw : scene.draws) {
    if (draw.clip && intersection(*draw.clip, scene.canvas()) == scene.canvas()) draw.clip.reset();
  }
  return scene;
}

}  // namespace tileref::sdl2
