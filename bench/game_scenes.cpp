#include "game_scenes.h"

#include <fmt/core.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/map_picture.h>

#include <glm/geometric.hpp>
#include <glm/gtc/type_precision.hpp>

#include "frozen_scenes.h"

namespace tileref {
namespace {

constexpr int kCell = 16, kFrames = 4;

class GameBuilder {
 public:
  explicit GameBuilder(int seed)
      : random_(seed),
        scene_{random_.integer(96, 200), random_.integer(72, 140), color(0, 0.6),
               random_.chance(0.25) ? ColorSpace::linear : ColorSpace::gamma} {
    tile_ = {.base_color_texture = Sheet(paint_game_sheet(seed, true)),
             .frames_x = kFrames,
             .frames_y = kFrames,
             .filter = random_.chance(0.5) ? Filter::nearest : Filter::linear,
             .mipmap = random_.chance(0.5) ? Mipmap::none : Mipmap(random_.integer(0, 1)),
             .edge = random_.chance(0.3) ? Edge::sheet : Edge::cell};
    sprite_ = tile_;
    sprite_.base_color_texture = Sheet(paint_game_sheet(seed + 1, false));
  }

  const Scene& scene() const { return scene_; }

  void half_pixel() {
    const double zoom = random_.integer(1, 3);
    tiles(zoom, {-0.5, random_.chance(0.7) ? -0.5 : 0});
    sprites(zoom, 0.5);
  }

  void half_zoom() { zoomed_out(1.0 / 2); }
  void third_zoom() { zoomed_out(1.0 / 3); }

  void thin_lines() {
    tiles(2, {0, 0});
    for (int count = random_.integer(4, 20); count-- > 0;) {
      const glm::dvec2 at = anywhere(random_.chance(0.7) ? 0.5 : 0);
      Rect line{at.x, at.y, random_.chance(0.8) ? 1 : 0.5, 1.0 * random_.integer(20, 90)};
      if (random_.chance(0.5)) std::swap(line.width, line.height);
      if (random_.chance(0.3)) line.angle = random_.chance(0.5) ? 45 : random_.uniform(0, 180);
      add({.base_color = color(0, 1)}, line);
    }
  }

  void deep_stack() {
    tiles(2, {0, 0});
    sprites(1, 1);
    const bool textured = random_.chance(0.3), additive = random_.chance(0.25);
    const double opacity = random_.uniform(0.005, additive ? 0.01 : 0.04);
    const Color tint = color(0.3, 1);
    for (int count = 100; count-- > 0;) {
      Material smoke = textured ? sprite_ : Material{.radial = 1};
      smoke.base_color = {tint.r, tint.g, tint.b, opacity};
      smoke.blend = additive ? Blend::add : Blend::over;
      const double side = scene_.height;
      add(smoke, Rect{(scene_.width - side) / 2 + random_.uniform(-20, 20),
                      random_.uniform(-20, 20), side, side});
    }
  }

  void horizon() {
    scene_.camera = Camera{{random_.uniform(-3, 3), random_.uniform(1, 3), 0},
                           {1, random_.uniform(-0.15, 0.05), random_.uniform(-0.3, 0.3), 0},
                           random_.uniform(40, 80)};
    const double side = std::round(random_.magnitude(5, 12));
    Material floor = tile_;
    floor.tiles_x = floor.tiles_y = side / 2;
    floor.variants = random_.integer(1, 4);
    add(floor, Plane{.scale = {side, 1, side}});
    sprites(1, 1);
  }

  void far_origin() {
    const double zoom = random_.integer(1, 3), tiles = std::round(random_.magnitude(6, 11));
    Material ground = tile_;
    ground.tiles_x = ground.tiles_y = tiles;
    ground.variants = kFrames * kFrames;
    const double side = tiles * kCell * zoom;
    add(ground, Rect{-std::round(side * random_.uniform(0.3, 0.7)),
                     -std::round(side * random_.uniform(0.3, 0.7)), side, side});
    sprites(zoom, 1);
  }

  void noisy_sheets() {
    tile_.base_color_texture = Sheet(random_image(random_, 64, 64, true));
    sprite_.base_color_texture = Sheet(random_image(random_, 64, 64, false));
    tiles(random_.uniform(0.6, 3), {random_.uniform(-9, 0), random_.uniform(-9, 0)});
    const std::size_t first = scene_.draws.size();
    sprites(random_.uniform(0.6, 3), 0);
    for (Draw& draw : std::span(scene_.draws).subspan(first))
      std::get<Rect>(draw.shape).angle = random_.uniform(0, 360);
  }

  void scrolled_map() {
    const auto tileset = std::make_shared<MapTileset>(MapTileset{
        "ground", MapImage{.bytes = encode_png(tile_.base_color_texture.image())}, {kCell, kCell}});
    const Grid grid = random_grid();
    MapLayer layer{.name = "Ground", .area = grid.bounds(), .cell_size = {kCell, kCell}};
    std::vector<TileId> ids(grid.ids().begin(), grid.ids().end());
    for (TileId& id : ids)
      id |= id != kAir && random_.chance(0.2) ? random_.integer(0, 7) << 29 : 0;
    layer.cells.add(grid.bounds(), ids);
    Map map{.bounds = {{0, 0}, grid.bounds().max * kCell},
            .geometry = {.size = grid.bounds().max, .cell_size = {kCell, kCell}},
            .tilesets = {{1, tileset}},
            .layers = {layer}};
    SheetCache sheets;
    const double zoom = any_zoom();
    add({.filter = tile_.filter},
        MapView{std::make_shared<MapPicture>(World{.maps = {map}}, MapOptions(), sheets),
                -anywhere(0) / 8.0, glm::dvec2(zoom)});
    sprites(std::max(zoom, 1.0), 0);
  }

  void scrolled_grid() {
    const double zoom = any_zoom();
    add(tile_, GridLayer{std::make_shared<Grid>(random_grid()), -anywhere(0) / 8.0,
                         glm::dvec2(zoom * kCell)});
    sprites(std::max(zoom, 1.0), 0);
  }

 private:
  Color color(double low, double high) {
    return {random_.uniform(low, high), random_.uniform(low, high), random_.uniform(low, high)};
  }

  double any_zoom() { return std::array{0.5, 1.0, 1.0, 2.0, 1.37}[random_.integer(0, 4)]; }

  // On multiples of `step`, unless that is 0.
  glm::dvec2 anywhere(double step) {
    const glm::dvec2 at{random_.uniform(-8, scene_.width - 16),
                        random_.uniform(-8, scene_.height - 16)};
    return step > 0 ? glm::round(at / step) * step : at + 8.0;
  }

  Grid random_grid() {
    Grid grid(30, 22);
    for (TileId& id : grid.ids()) id = random_.integer(0, kFrames * kFrames);
    return grid;
  }

  template <class Shape>
  void add(const Material& material, const Shape& shape) {
    scene_.draws.push_back({material, shape});
  }

  void zoomed_out(double zoom) {
    tiles(zoom, random_.chance(0.5) ? glm::dvec2(0) : -anywhere(0) / 32.0);
    sprites(zoom, zoom);
    sprites(1, 1);
  }

  void tiles(double zoom, glm::dvec2 origin) {
    const double side = zoom * kCell;
    for (int row = 0; origin.y + row * side < scene_.height; ++row) {
      for (int column = 0; origin.x + column * side < scene_.width; ++column) {
        tile_.frame_base = random_.integer(0, kFrames * kFrames - 1);
        add(tile_, Rect{origin.x + column * side, origin.y + row * side, side, side});
      }
    }
  }

  void sprites(double zoom, double step) {
    for (int count = random_.integer(6, 12); count-- > 0;) {
      Material look = sprite_;
      look.frame_base = random_.integer(0, kFrames * kFrames - 1);
      look.flip_x = random_.chance(0.3);
      if (random_.chance(0.2)) look.base_color = color(0.4, 1);
      if (random_.chance(0.15)) look.base_color.a = static_cast<float>(random_.uniform(0.4, 0.9));
      if (random_.chance(0.1)) look.blend = Blend::add;
      const glm::dvec2 at = anywhere(step);
      add(look, Rect{at.x, at.y, zoom * kCell, zoom * kCell});
    }
  }

  Random random_;
  Scene scene_;
  Material tile_, sprite_;
};

}  // namespace

Image paint_game_sheet(int seed, bool opaque) {
  Random random(seed);
  const auto color = [&] {
    return glm::dvec3{random.uniform(20, 235), random.uniform(20, 235), random.uniform(20, 235)};
  };
  const double softness = random.chance(0.5) ? 0.01 : 2;  // of a sprite's rim, in texels
  Image sheet(kFrames * kCell, kFrames * kCell);
  for (int frame = 0; frame < kFrames * kFrames; ++frame) {
    const glm::dvec3 body = color(), spot = color(), stripe = color();
    const glm::dvec2 centre{random.uniform(4, 7), random.uniform(8, 11)};
    const double radius = random.uniform(6, 9);
    for (int y = 0; y < kCell; ++y) {
      for (int x = 0; x < kCell; ++x) {
        const glm::dvec2 at(x, y);
        const glm::dvec3 paint = glm::distance(at, centre) < 3 ? spot
                                 : (x + 2 * y + frame) % 9 < 2 ? stripe
                                                               : body;
        const glm::u8vec3 rgb = paint + random.uniform(-20, 20);
        const double inward = (radius - glm::distance(at, glm::dvec2(7.5))) / softness;
        const auto alpha = static_cast<std::uint8_t>(255 * std::clamp(opaque ? 1 : inward, 0., 1.));
        sheet.at(frame % kFrames * kCell + x, frame / kFrames * kCell + y) = {rgb.r, rgb.g, rgb.b,
                                                                              alpha};
      }
    }
  }
  return sheet;
}

Workload game_scene(int seed) {
  using B = GameBuilder;
  constexpr std::pair<const char*, void (B::*)()> kKinds[] = {
      {"half_pixel", &B::half_pixel},     {"half_zoom", &B::half_zoom},
      {"third_zoom", &B::third_zoom},     {"thin_lines", &B::thin_lines},
      {"deep_stack", &B::deep_stack},     {"horizon", &B::horizon},
      {"far_origin", &B::far_origin},     {"noisy_sheets", &B::noisy_sheets},
      {"scrolled_map", &B::scrolled_map}, {"scrolled_grid", &B::scrolled_grid}};
  const auto& [name, add_draws] = kKinds[seed % std::size(kKinds)];
  GameBuilder builder(seed);
  (builder.*add_draws)();
  return {fmt::format("{}_{}", name, seed), builder.scene()};
}

}  // namespace tileref
