#include "workloads.h"

#include <glm/vec2.hpp>

#include "workload_sheets.h"

namespace tileref {
namespace {

constexpr Color kFog{0.16, 0.17, 0.23};

class Builder {
 public:
  Builder(int seed, int width, int height, ColorSpace space)
      : random_(seed),
        width_(width),
        height_(height),
        unit_(height / random_.uniform(11, 13)),
        scene_{width, height, kFog, space} {
    wall_ = ledge_ = {.base_color_texture = paint_masonry(random_),
                      .frames_x = 4,
                      .frames_y = 2,
                      .variants = 4,
                      .flip_chance = 0.5,
                      .fog_color = kFog};
    wall_.base_color = {0.75, 0.72, 0.75};
    wall_.shade_bottom = 0.55;
    wall_.fog_mix = 0.25;
    ledge_.frame_base = 4;
    ledge_.top_light = 0.45;
    ledge_.top_band = 0.22;
    ledge_.shade_bottom = 0.8;
    prop_ = {.base_color_texture = paint_props(random_),
             .frames_x = 4,
             .key_mode = KeyMode::rgb,
             .key_tolerance = 0.78,
             .key_despill = 0.9,
             .base_color = {0.95, 0.88, 0.8},
             .alpha_cutoff = 0.05};
    pool_ = {
        .base_color = {1, 0.6, 0.25, 0.55}, .radial = 1, .radial_power = 2.2, .blend = Blend::add};
    pixel_art_ = {.base_color_texture = paint_pixel_art(random_),
                  .frames_x = 16,
                  .frames_y = 16,
                  .filter = Filter::nearest,
                  .mipmap = Mipmap::none};
  }

  Workload build(const char* name, void (Builder::*add_draws)()) {
    scene_.draws.clear();
    (this->*add_draws)();
    return {name, scene_};
  }

  void district() {
    backdrop(unit_ / 2).fog_mix = 0.9;
    skyline(unit_ * 0.62, 0.7, 17);
    skyline(unit_ * 0.85, 0.35, 10);
    run(ledge_, {-0.3 * unit_, height_ - 1.8 * unit_}, {width_ / unit_ + 2, 2}, unit_);
    std::vector<Rect> lights;
    for (int k = 0; k < 12; ++k) {
      const glm::dvec2 at((k + random_.uniform(0, 0.5)) * width_ / 12,
                          height_ - unit_ * (4 + k % 3 * 2.4));
      const auto near = [&](double x, double y, double width, double height) {
        return Rect{at.x + x * unit_, at.y + y * unit_, width * unit_, height * unit_};
      };
      run(ledge_, at, {random_.integer(2, 4), 1}, unit_);
      add(prop_, near(0.5, 1, 0.5, 1)).tiles_y = 2;
      add(prop_, near(0.25, 1.95, 1, 1)).frame_base = 1;
      add(prop_, near(1, -1.3, 1.3, 1.3)).frame_base = 2 + k % 2;
      lights.push_back(near(-1.75, 0.1, 5, 5));
    }
    for (const Rect& light : lights) add(pool_, light);
  }

  void masonry() { backdrop(unit_).top_light = 0.3; }
  void minified() { backdrop(random_.uniform(20, 26)); }

  void props() {
    for (int k = 0; k < 150; ++k) add(prop_, anywhere(0.6, 4)).frame_base = k % 4;
  }

  void pools() {
    for (int k = 0; k < 40; ++k) add(pool_, anywhere(2, 8));
  }

  void rotated() {
    for (int k = 0; k < 24; ++k)
      run(ledge_, {random_.uniform(-unit_, width_), random_.uniform(-unit_, height_)}, {6, 3},
          unit_);
    for (int k = 0; k < 40; ++k) add(prop_, anywhere(1, 3)).frame_base = k % 4;
    for (Draw& draw : scene_.draws) std::get<Rect>(draw.shape).angle = random_.uniform(-180, 180);
  }

  void sprites() {
    const int size = 16 * std::max(1, height_ / 540);
    for (const int layer : {0, 1}) {
      for (int y = 0; y < height_; y += size) {
        for (int x = 0; x < width_; x += size) {
          if (layer == 1 && !random_.chance(0.4)) continue;
          add(pixel_art_, Rect{1.0 * x, 1.0 * y, 1.0 * size, 1.0 * size}).frame_base =
              random_.integer(0, 127) + 128 * layer;
        }
      }
    }
  }

  void stage() {
    const glm::dquat upright(1, 1, 0, 0);
    scene_.camera = {.position = {0, 3, 11}, .fov_y = 45};
    Material& wall = add(wall_, Plane{{0, 6, -14}, upright, {48, 1, 12}});
    wall.tiles_x = 48;
    wall.tiles_y = 12;
    wall.fog_mix = 0.6;
    Material& floor = add(ledge_, Plane{.scale = {48, 1, 28}});
    floor.tiles_x = 48;
    floor.tiles_y = 28;
    floor.top_light = 0;
    floor.v_up = false;
    for (int k = 0; k < 14; ++k) {
      const glm::dvec3 at(random_.uniform(-7, 7), 1, -10 + k * 14.0 / 13);
      add(prop_, Plane{at, upright, {2, 1, 2}}).frame_base = random_.integer(1, 3);
      add(pool_, Plane{at, upright, {5, 1, 5}});
    }
  }

 private:
  template <class Shape>
  Material& add(const Material& material, const Shape& shape) {
    return scene_.draws.emplace_back(Draw{material, shape}).material;
  }

  Material& run(const Material& material, glm::dvec2 at, glm::ivec2 tiles, double unit) {
    Material& added = add(material, Rect{at.x, at.y, tiles.x * unit, tiles.y * unit});
    added.tiles_x = tiles.x;
    added.tiles_y = tiles.y;
    added.seed = random_.integer(0, 65535);
    return added;
  }

  Material& backdrop(double unit) {
    return run(wall_, {-0.37 * unit, -0.21 * unit}, {width_ / unit + 2, height_ / unit + 2}, unit);
  }

  void skyline(double unit, double fog, int tallest) {
    for (double x = -random_.uniform(0, unit_); x < width_;) {
      const glm::ivec2 tiles{random_.integer(3, 6), random_.integer(tallest - 5, tallest - 1)};
      Material& building = run(wall_, {x, height_ - tiles.y * unit}, tiles, unit);
      building.fog_mix = fog;
      building.top_light = 0.2;
      building.top_band = 0.04;
      x += (tiles.x + random_.uniform(0.3, 1.6)) * unit;
    }
  }

  Rect anywhere(double smallest, double largest) {
    const double size = unit_ * random_.uniform(smallest, largest);
    return {random_.uniform(0, width_) - size / 2, random_.uniform(0, height_) - size / 2, size,
            size};
  }

  Random random_;
  int width_, height_;
  double unit_;
  Scene scene_;
  Material wall_, ledge_, prop_, pool_, pixel_art_;
};

}  // namespace

std::vector<Workload> make_workloads(int seed, int width, int height, ColorSpace space) {
  Builder builder(seed, width, height, space);
  return {
      builder.build("district", &Builder::district), builder.build("masonry", &Builder::masonry),
      builder.build("minified", &Builder::minified), builder.build("props", &Builder::props),
      builder.build("pools", &Builder::pools),       builder.build("rotated", &Builder::rotated),
      builder.build("sprites", &Builder::sprites),   builder.build("stage", &Builder::stage)};
}

Scene scattered_quads(const Scene& sprites, int count) {
  Random random(count);
  Scene scene{sprites.width, sprites.height};
  Material material = sprites.draws[0].material;
  for (int i = 0; i < count; ++i) {
    material.frame_base = random.integer(128, 255);
    scene.draws.push_back(
        {material, Rect{random.uniform(0, scene.width), random.uniform(0, scene.height), 8, 8}});
  }
  return scene;
}

Scene sprites_as_grids(const Scene& sprites) {
  const double side = std::get<Rect>(sprites.draws[0].shape).width;
  Scene scene = sprites;
  scene.draws.clear();
  for (const int layer : {0, 1}) {
    const glm::ivec2 size(std::ceil(scene.width / side), std::ceil(scene.height / side));
    const auto grid = std::make_shared<Grid>(size.x, size.y, glm::dvec2(side));
    for (const Draw& draw : sprites.draws) {
      const Rect& rect = std::get<Rect>(draw.shape);
      const glm::ivec2 cell(rect.x / side, rect.y / side);
      if (draw.material.frame_base / 128 == layer)
        grid->set(cell.x, cell.y, draw.material.frame_base + 1);
    }
    scene.draws.push_back({sprites.draws[0].material, GridLayer{grid}});
    scene.draws.back().material.frame_base = 0;
  }
  return scene;
}

}  // namespace tileref
