#include <tileref/scene/detail/sprite_runs.h>

#include <algorithm>
#include <span>
#include <utility>

namespace tileref {
namespace {

SpriteInstance sprite_of(const Draw& draw) {
  SpriteInstance sprite{std::get<Rect>(draw.shape)};
  copy_look(draw.material, sprite);
  return sprite;
}

// Whether a rect could be a sprite of the other draw. That one's material is put back as it was.
bool is_like(const Draw& rect, Draw& other) {
  if (rect.transform != other.transform || rect.clip != other.clip || rect.ignore != other.ignore ||
      rect.texel_error != other.texel_error || rect.material_name != other.material_name)
    return false;
  Material& m = other.material;
  SpriteInstance own;
  copy_look(m, own);
  copy_look(rect.material, m);
  const bool is_same = m == rect.material;
  copy_look(own, m);
  return is_same;
}

}  // namespace

bool has_sprites(const Scene& scene) {
  return std::ranges::any_of(
      scene.draws, [](const Draw& draw) { return std::holds_alternative<Sprites>(draw.shape); });
}

void SpriteRuns::note_last_draw() {
  const Draw& last = draws_.back();
  if (!std::holds_alternative<Rect>(last.shape)) {
    run_ = 0;
    return;
  }
  run_ = run_ > 0 && is_like(last, draws_.end()[-2]) ? run_ + 1 : 1;
  if (run_ == kLeastSpriteRun) {
    Sprites sprites(run_);
    std::ranges::transform(std::span(draws_).last(run_), sprites.begin(), sprite_of);
    draws_.resize(draws_.size() - run_ + 1);
    draws_.back().shape = std::move(sprites);
  } else if (run_ > kLeastSpriteRun) {
    std::get<Sprites>(draws_.end()[-2].shape).push_back(sprite_of(last));
    draws_.pop_back();
  }
}

Scene with_sprites(Scene scene) {
  std::vector<Draw> given = std::exchange(scene.draws, {});
  SpriteRuns runs(scene.draws);
  for (Draw& draw : given) {
    scene.draws.push_back(std::move(draw));
    runs.note_last_draw();
  }
  return scene;
}

Scene without_sprites(Scene scene) {
  std::vector<Draw> given = std::exchange(scene.draws, {});
  std::size_t count = 0;
  for (const Draw& draw : given) {
    const auto* sprites = std::get_if<Sprites>(&draw.shape);
    count += sprites ? sprites->size() : 1;
  }
  scene.draws.reserve(count);
  for (Draw& draw : given) {
    if (!std::holds_alternative<Sprites>(draw.shape)) {
      scene.draws.push_back(std::move(draw));
      continue;
    }
    const Sprites sprites = std::get<Sprites>(std::exchange(draw.shape, Rect()));
    for (const SpriteInstance& sprite : sprites) {
      draw.shape = sprite.rect;
      copy_look(sprite, draw.material);
      scene.draws.push_back(draw);
    }
  }
  return scene;
}

}  // namespace tileref
