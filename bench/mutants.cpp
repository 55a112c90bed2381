#include "mutants.h"

#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/box_index.h>

#include <algorithm>
#include <utility>

#include "game_scenes.h"
#include "random.h"

namespace tileref {
namespace {

std::optional<Box> box_of(const Draw& draw) {
  const auto* rect = std::get_if<Rect>(&draw.shape);
  if (!rect) return std::nullopt;
  return Box{{rect->x, rect->y}, {rect->x + rect->width, rect->y + rect->height}};
}

// Each mutation returns false if it does not apply to the draw.
class Mutator {
 public:
  explicit Mutator(int seed) : random_(seed) {}

  // Sprites come last, and are far fewer than tiles, so half of the picks are among the last draws.
  int pick(const Scene& scene) {
    const int last = static_cast<int>(scene.draws.size()) - 1;
    return random_.integer(random_.chance(0.5) ? 0 : std::max(last - 10, 0), last);
  }

  bool drop(Scene& scene, int index) {
    scene.draws.erase(scene.draws.begin() + index);
    return true;
  }

  bool move(Scene& scene, int index) {
    const double reach = random_.chance(0.8) ? 6 : 40;
    glm::dvec2 by{random_.uniform(-reach, reach), random_.uniform(-reach, reach)};
    if (random_.chance(0.7)) by = glm::round(by);
    auto& shape = scene.draws[index].shape;
    if (auto* map = std::get_if<MapView>(&shape)) map->origin += by;
    if (auto* grid = std::get_if<GridLayer>(&shape)) *grid->origin += by;
    if (auto* rect = std::get_if<Rect>(&shape)) {
      rect->x += by.x;
      rect->y += by.y;
    }
    return !std::holds_alternative<Plane>(shape);
  }

  bool swap(Scene& scene, int index) {
    const int other = pick(scene);
    const auto a = box_of(scene.draws[index]), b = box_of(scene.draws[other]);
    std::swap(scene.draws[index], scene.draws[other]);
    return other != index && a && b && overlaps(*a, *b);
  }

  bool flip(Scene& scene, int index) {
    Material& m = scene.draws[index].material;
    const int change = random_.integer(1, 7);
    m.flip_x ^= (change & 1) != 0;
    m.flip_y ^= (change & 2) != 0;
    m.transpose ^= (change & 4) != 0;
    return static_cast<bool>(m.base_color_texture);
  }

  bool tint(Scene& scene, int index) {
    Color& color = scene.draws[index].material.base_color;
    if (random_.chance(0.3)) {
      color.a *= static_cast<float>(random_.uniform(0.3, 0.7));
    } else {
      color = {random_.uniform(), random_.uniform(), random_.uniform(), color.a};
    }
    return true;
  }

  bool blur(Scene& scene, int index) {
    return std::exchange(scene.draws[index].material.filter, Filter::linear) == Filter::nearest;
  }

  bool source(Scene& scene, int index) {
    Material& m = scene.draws[index].material;
    const int last = m.frames_x * m.frames_y - m.variants;
    auto* layer = std::get_if<GridLayer>(&scene.draws[index].shape);
    if (!layer) {
      m.frame_base = random_.integer(0, last);
      return last > 0;
    }
    const auto grid = std::make_shared<Grid>(*layer->grid);
    const glm::ivec2 cell{random_.integer(1, 3), random_.integer(1, 2)};
    grid->set(cell.x, cell.y, random_.integer(1, last + 1));
    return std::exchange(layer->grid, grid)->at(cell.x, cell.y) != kAir;
  }

  bool blend(Scene& scene, int index) {
    Blend& blend = scene.draws[index].material.blend;
    blend = blend == Blend::over ? Blend::add : Blend::over;
    return true;
  }

  bool extra(Scene& scene, int /*index*/) {
    const Material stray{
        .base_color_texture = Sheet(paint_game_sheet(random_.integer(0, 99), false)),
        .frames_x = 4,
        .frames_y = 4};
    scene.draws.push_back({stray, Rect{random_.uniform(0, scene.width - 20),
                                       random_.uniform(0, scene.height - 20), 20, 20}});
    return true;
  }

 private:
  Random random_;
};

// A draw that moves off the frame, or goes under others, cannot be told from one that is missing.
bool only_hides(const Scene& changed, const Scene& scene) {
  if (changed.draws.size() != scene.draws.size()) return false;
  const Image frame = render(changed);
  for (std::size_t i = 0; i < scene.draws.size(); ++i) {
    if (box_of(scene.draws[i]) == box_of(changed.draws[i])) continue;
    Scene dropped = scene;
    dropped.draws.erase(dropped.draws.begin() + static_cast<std::ptrdiff_t>(i));
    if (render(dropped) == frame) return true;
  }
  return false;
}

}  // namespace

std::vector<Mutant> mutants_of(const Scene& scene, int seed) {
  constexpr int kTries = 20;
  constexpr std::tuple<const char*, const char*, bool (Mutator::*)(Scene&, int)> kKinds[] = {
      {"drop", "missing_draw", &Mutator::drop},     {"move", "moved_draw", &Mutator::move},
      {"swap", "wrong_order", &Mutator::swap},      {"flip", "wrong_orientation", &Mutator::flip},
      {"tint", "wrong_tint", &Mutator::tint},       {"blur", "wrong_filter", &Mutator::blur},
      {"source", "wrong_source", &Mutator::source}, {"blend", "wrong_blend", &Mutator::blend},
      {"extra", "extra_draw", &Mutator::extra}};
  Mutator mutator(seed);
  std::vector<Mutant> mutants;
  for (const auto& [name, cause, mutate] : kKinds) {
    for (int tries = 0; tries < kTries; ++tries) {
      Scene changed = scene;
      if (!(mutator.*mutate)(changed, mutator.pick(scene))) continue;
      mutants.push_back({name, only_hides(changed, scene) ? "missing_draw" : cause, changed});
      break;
    }
  }
  return mutants;
}

bool is_visible(const Image& frame, const std::vector<Image>& right_frames) {
  constexpr int kLeastPixels = 16, kLeastSteps = 32;
  int count = 0;
  for (std::size_t i = 0; i < frame.pixels().size(); ++i) {
    count += std::ranges::all_of(right_frames, [&, a = frame.pixels()[i]](const Image& right) {
      const Rgba b = right.pixels()[i];
      return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) >=
             kLeastSteps;
    });
  }
  return count >= kLeastPixels;
}

}  // namespace tileref
