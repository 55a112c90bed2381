// NEVER CHANGE what this file makes: the pinned hashes and the GPU captures are pictures of it. A
// new property or mode goes in random_scene.cpp.
#include "frozen_scenes.h"

#include <algorithm>
#include <limits>

namespace tileref {
namespace {

// Mostly inside the range, and sometimes at one of its ends.
double in_range(Random& random, double low, double high) {
  if (random.chance(0.15)) return random.chance(0.5) ? low : high;
  return random.uniform(low, high);
}

Color random_color(Random& random, double brightest, bool translucent = false) {
  Color color{in_range(random, 0, brightest), in_range(random, 0, brightest),
              in_range(random, 0, brightest), translucent ? in_range(random, 0, 1) : 1};
  color.is_srgb = brightest <= 1 && random.chance(0.3);
  return color;
}

void choose_frames(Random& random, Material& m) {
  const int cell = 1 << random.integer(0, 5), most_frames = random.chance(0.2) ? 7 : 3;
  m.frames_x = random.integer(1, most_frames);
  m.frames_y = random.integer(1, most_frames);
  const glm::ivec2 size = random.chance(0.4)
                              ? glm::ivec2(m.frames_x, m.frames_y) * cell
                              : glm::ivec2{random.integer(1, 150), random.integer(1, 90)};
  m.base_color_texture = Sheet(random_image(random, size.x, size.y, random.chance(0.5)));
  if (random.chance(0.2)) {
    const double x = random.integer(0, size.x - 1), y = random.integer(0, size.y - 1);
    m.source = {x, y, (size.x - x) / random.integer(1, 2), (size.y - y) / random.integer(1, 2)};
  }
  const int frames = m.frames_x * m.frames_y;
  m.variants = random.chance(0.4) ? 1 : random.integer(1, frames);
  m.frame_base = random.integer(0, frames - m.variants);
}

void choose_tiling(Random& random, Material& m, bool extreme) {
  constexpr int kLowest = std::numeric_limits<int>::min(),
                kHighest = std::numeric_limits<int>::max();
  for (double* tiles : {&m.tiles_x, &m.tiles_y}) {
    if (random.chance(0.6))
      *tiles = random.chance(0.5) ? random.integer(1, 9) : random.magnitude(-3, 4);
    if (extreme && random.chance(0.15)) *tiles = random.magnitude(random.chance(0.2) ? -40 : 0, 26);
  }
  m.seed = random.integer(kLowest, kHighest);
  if (random.chance(0.5))
    m.tile_origin = glm::ivec2{random.integer(kLowest, kHighest), random.integer(-9, 9)};
  if (random.chance(0.5)) m.flip_chance = in_range(random, 0, 1);
  for (bool* flag : {&m.transpose, &m.flip_x, &m.flip_y}) *flag = random.chance(0.2);
  if (random.chance(0.3)) m.inset = in_range(random, 0, 0.499);
  m.filter = random.chance(0.3) ? Filter::nearest : Filter::linear;
  m.mipmap = random.chance(0.5) ? Mipmap::linear : static_cast<Mipmap>(random.integer(1, 2));
  m.edge = random.chance(0.25) ? Edge::sheet : Edge::cell;
}

void choose_look(Random& random, Material& m, bool extreme) {
  if (random.chance(0.3)) {
    m.key_mode = random.chance(0.7) ? KeyMode::rgb : KeyMode::luma;
    if (random.chance(0.4)) m.key_color = random_color(random, 1);
    m.key_tolerance = extreme && random.chance(0.3)
                          ? in_range(random, 0, 2)
                          : random.uniform(0.02, m.key_mode == KeyMode::rgb ? 0.9 : 0.3);
    m.key_softness =
        extreme && random.chance(0.3) ? in_range(random, 0, 2) : random.uniform(0.03, 0.4);
    m.key_despill = in_range(random, 0, 1);
  }
  const double brightest = random.chance(0.25) ? 4 : 1;
  if (random.chance(0.6)) m.base_color = random_color(random, brightest, random.chance(0.4));
  if (random.chance(0.4)) m.shade_bottom = in_range(random, 0, 1);
  if (random.chance(0.4)) {
    m.top_light = in_range(random, 0, brightest);
    m.top_color = random_color(random, brightest);
    m.top_band = random.chance(0.2) ? random.magnitude(-20, 0) : in_range(random, 0, 1);
  }
  m.v_up = random.chance(0.7);
  if (random.chance(0.2)) m.emissive = random_color(random, brightest * (extreme ? 1 : 0.2));
  if (random.chance(0.4)) m.fog_mix = in_range(random, 0, 1);
  m.fog_color = random_color(random, 1);
  if (random.chance(0.25)) m.alpha_cutoff = in_range(random, 0, 1);
  if (random.chance(0.25)) {
    m.radial = random.chance(0.6) ? 1 : random.uniform();
    m.radial_power =
        extreme && random.chance(0.2) ? in_range(random, 0, 64) : random.magnitude(-3, 4);
  }
  m.blend = random.chance(0.2) ? Blend::add : Blend::over;
}

Rect random_rect(Random& random, const Scene& scene, const Material& m, bool extreme) {
  const auto side = [&](int canvas) {
    if (extreme && random.chance(0.25)) return random.magnitude(-12, random.chance(0.1) ? 90 : 34);
    return random.uniform(0.02, 1.2) * canvas * (random.chance(0.05) ? -1 : 1);
  };
  Rect rect{0, 0, side(scene.width), side(scene.height)};
  const bool on_pixels = random.chance(0.25);
  if (on_pixels && m.tiles_x * m.tiles_y < 1e6) {  // a whole number of pixels a texel
    const double zoom = random.integer(1, 2);
    rect.width = zoom * m.tiles_x * m.base_color_texture.width() / m.frames_x;
    rect.height = zoom * m.tiles_y * m.base_color_texture.height() / m.frames_y;
  }
  const double stray = extreme && random.chance(0.1) ? 3 : 0;
  rect.x = random.uniform(-stray, 1 + stray) * scene.width;
  rect.y = random.uniform(-stray, 1 + stray) * scene.height;
  rect.x -= rect.width * (random.chance(0.5) ? 0.5 : random.uniform());
  rect.y -= rect.height / 2;
  if (on_pixels) return {std::floor(rect.x), std::floor(rect.y), rect.width, rect.height};
  if (random.chance(0.4))
    rect.angle = random.chance(0.3) ? 45 * random.integer(-8, 8) : random.uniform(-400, 400);
  return rect;
}

glm::dquat random_rotation(Random& random, double w) {
  return glm::dquat{w, random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
}

Plane random_plane(Random& random, bool extreme) {
  Plane plane{glm::dvec3{random.uniform(-4, 4), random.uniform(-3, 3), random.uniform(-12, 4)}};
  const int pose = random.integer(0, 3);  // 0 is a floor
  if (pose == 1) plane.rotation = {1, 1, 0, 0};
  if (pose > 1) plane.rotation = random_rotation(random, 0.7);
  const int reach = extreme && random.chance(0.3) ? 24 : 0;
  plane.scale =
      glm::dvec3{random.magnitude(-reach, 5 + reach), 1, random.magnitude(-reach, 5 + reach)};
  return plane;
}

}  // namespace

// Blocks of noise, flat colour, magenta and holes.
Image random_image(Random& random, int width, int height, bool opaque) {
  const auto byte = [&] { return static_cast<std::uint8_t>(random.integer(0, 255)); };
  const int block = random.integer(2, 24);
  const bool cut_out = random.chance(0.5);
  Image image(width, height);
  for (int top = 0; top < height; top += block) {
    for (int left = 0; left < width; left += block) {
      const int kind = random.integer(0, 4);
      Rgba color = kind == 0 ? Rgba{255, 0, 255, 255} : Rgba{byte(), byte(), byte(), byte()};
      for (int y = top; y < std::min(height, top + block); ++y) {
        for (int x = left; x < std::min(width, left + block); ++x) {
          if (kind > 2) color = {byte(), byte(), byte(), byte()};
          if (opaque || cut_out) color.a = opaque || color.a > 100 ? 255 : 0;
          image.at(x, y) = color;
        }
      }
    }
  }
  return image;
}

Material frozen_material(Random& random, Extremes extremes) {
  Material material;
  if (random.chance(0.85)) choose_frames(random, material);
  choose_tiling(random, material, extremes == Extremes::yes);
  if (random.chance(0.8)) choose_look(random, material, extremes == Extremes::yes);
  return material;
}

Scene frozen_scene(int seed, Extremes extremes, int width, int height, int draws) {
  Random random(seed);
  const bool extreme = extremes == Extremes::yes;
  Scene scene{width, height, random_color(random, 1, random.chance(0.3)),
              static_cast<ColorSpace>(seed % 2), Camera{{0, 0.5, 3}}};
  if (random.chance(0.5)) scene.camera->rotation = random_rotation(random, 5);
  if (random.chance(0.25)) {
    scene.camera->ortho_height = random.uniform(4, 20);
  } else {
    scene.camera->fov_y = extreme ? random.uniform(1, 179) : random.uniform(25, 100);
  }
  for (int i = 0; i < draws; ++i) {
    Draw draw{frozen_material(random, extremes)};
    if (random.chance(0.3)) {
      draw.shape = random_plane(random, extreme);
    } else {
      draw.shape = random_rect(random, scene, draw.material, extreme);
    }
    scene.draws.push_back(draw);
  }
  return scene;
}

Scene frozen_blend_scene(int seed) {
  constexpr int kSide = 40, kModes = int(Blend::exclusion) - int(Blend::add);
  Random random(seed);
  Scene scene{
      kSide, kSide, {0, 0, 0, 0}, seed / kModes % 2 ? ColorSpace::linear : ColorSpace::gamma};
  for (const Blend blend : {Blend::over, Blend(int(Blend::plus) + seed % kModes)}) {
    const Sheet sheet(random_image(random, kSide, kSide, random.chance(0.5)));
    scene.draws.push_back(
        {{.base_color_texture = sheet, .blend = blend}, Rect{0, 0, kSide, kSide}});
  }
  return scene;
}

}  // namespace tileref
