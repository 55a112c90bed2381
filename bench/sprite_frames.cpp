#include "sprite_frames.h"

#include <algorithm>
#include <functional>
#include <glm/geometric.hpp>

namespace tileref {
namespace {

constexpr int kWidth = 1920, kHeight = 1080, kSide = 32, kCells = 8;

// `alpha_at` takes a point from 0 to 1 across a cell, and the cell's number.
template <class AlphaAt>
Sheet paint(Random& random, int cells, glm::ivec2 cell, const AlphaAt& alpha_at) {
  Image image(cells * cell.x, cells * cell.y);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const int number = y / cell.y * cells + x / cell.x;
      const auto channel = [&](int stride) {
        return static_cast<std::uint8_t>(30 + number * stride % 190 + random.integer(0, 30));
      };
      const glm::dvec2 at = (glm::dvec2(x % cell.x, y % cell.y) + 0.5) / glm::dvec2(cell);
      const double alpha = std::clamp(alpha_at(at, number), 0.0, 1.0);
      image.at(x, y) = {channel(37), channel(59), channel(83),
                        static_cast<std::uint8_t>(255 * alpha)};
    }
  }
  return Sheet(std::move(image));
}

class Builder {
 public:
  explicit Builder(int seed) : random_(seed) {
    tile_.base_color_texture =
        paint(random_, kCells, {kSide, kSide}, [](glm::dvec2, int) { return 1.0; });
    sprite_.base_color_texture = paint_soft_sprites(random_);
  }

  Workload build(const char* name, const std::function<void(Builder&)>& add_draws) {
    scene_.draws.clear();
    add_draws(*this);
    return {name, scene_};
  }

  // A full layer of ground, and one of props on a third of the cells.
  void tile_layers(double zoom, Filter filter, glm::dvec2 origin) {
    const double side = kSide * zoom;
    for (Material material : {tile_, sprite_}) {
      const auto grid =
          std::make_shared<Grid>(kWidth / side + 2, kHeight / side + 2, glm::dvec2(side), origin);
      for (TileId& id : grid->ids())
        id = material == tile_ || random_.chance(1.0 / 3) ? random_.integer(1, kCells * kCells)
                                                          : kAir;
      material.filter = filter;
      scene_.draws.push_back({material, GridLayer{grid}});
    }
  }

  Material& sprite(double side, bool on_pixels, double angle = 0) {
    glm::dvec2 at{random_.uniform(0, kWidth) - side / 2, random_.uniform(0, kHeight) - side / 2};
    if (on_pixels) at = glm::floor(at);
    Material& material =
        scene_.draws.emplace_back(Draw{sprite_, Rect{at.x, at.y, side, side, angle}}).material;
    material.frame_base = random_.integer(0, kCells * kCells - 1);
    return material;
  }

  void sprites(bool on_pixels) {
    for (int i = 0; i < 20'000; ++i) sprite(kSide, on_pixels);
  }

  void sparks() {
    for (int i = 0; i < 30'000; ++i) {
      Material& spark = sprite(random_.uniform(6, 20), false);
      spark.base_color.a = static_cast<float>(random_.uniform(0.1, 1));
      spark.blend = Blend::add;
    }
  }

  void turned() {
    for (int i = 0; i < 5'000; ++i) {
      const double side = kSide * random_.uniform(0.5, 2.5);
      sprite(side, false, random_.uniform(0, 360));
    }
  }

  void night() {
    tile_layers(1, Filter::nearest, {-5, -9});
    scene_.draws.push_back(
        {{.base_color = "#506090", .blend = Blend::multiply}, Rect{0, 0, kWidth, kHeight}});
    const Material light{.base_color_texture = paint(
                             random_, 1, {256, 256},
                             [](glm::dvec2 at, int) { return 1 - 2 * glm::length(at - 0.5); }),
                         .mipmap = Mipmap::none,
                         .blend = Blend::screen};
    for (int i = 0; i < 30; ++i) sprite(random_.uniform(200, 500), false) = light;
  }

  // Hills that rise from the frame's bottom, each scrolled its own way.
  void backdrops() {
    for (int i = 0; i < 5; ++i) {
      const auto hills = [i](glm::dvec2 at, int) {
        return 8 * (at.y - 0.12 * i + 0.05 * std::sin(at.x * (9 + i)));
      };
      const Material layer{.base_color_texture = paint(random_, 1, {1024, 576}, hills),
                           .mipmap = Mipmap::none,
                           .base_color = {1, 1, 1, 0.8}};
      scene_.draws.push_back(
          {layer, Rect{-random_.uniform(0, 100), -random_.uniform(0, 50), 2048, 1152}});
    }
  }

 private:
  Random random_;
  Scene scene_{kWidth, kHeight, "#292b3b"};
  Material tile_{.frames_x = kCells, .frames_y = kCells, .mipmap = Mipmap::none}, sprite_ = tile_;
};

}  // namespace

Sheet paint_soft_sprites(Random& random) {
  return paint(random, kCells, {kSide, kSide}, [](glm::dvec2 at, int number) {
    const glm::dvec2 radii(0.5 - 0.02 * (number % 5), 0.5 - 0.02 * (number % 3));
    return 4 * (1 - glm::length((at - 0.5) / radii));
  });
}

std::vector<Workload> make_sprite_frames(int seed) {
  Builder builder(seed);
  return {builder.build("whole_pixels", [](Builder& b) { b.sprites(true); }),
          builder.build("fractional", [](Builder& b) { b.sprites(false); }),
          builder.build("sparks", &Builder::sparks),
          builder.build("turned", &Builder::turned),
          builder.build("night", &Builder::night),
          builder.build("zoomed_in",
                        [](Builder& b) {
                          b.tile_layers(1.37, Filter::nearest, {-5.3, -9.6});
                        }),
          builder.build("zoomed_out",
                        [](Builder& b) {
                          b.tile_layers(0.83, Filter::linear, {-5.3, -9.6});
                        }),
          builder.build("backdrops", &Builder::backdrops)};
}

}  // namespace tileref
