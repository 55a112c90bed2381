#include <tileref/raster/rasterizer.h>

#include "bench/random_scene.h"
#include "bench/workloads.h"
#include "tests/raster/every_rasterizer.h"
#include "tests/support/allocations.h"

namespace tileref {
namespace {

TEST_F(EveryRasterizer, MatchesTheReferenceOnTheWorkloads) {
  for (const auto& [name, scene] : make_workloads(7, 1031, 563))
    EXPECT_TRUE(matches_reference(scene)) << name;
  for (const auto& [name, scene] : make_workloads(8, 533, 301, ColorSpace::linear))
    EXPECT_TRUE(matches_reference(scene)) << name;
}

TEST_F(EveryRasterizer, MatchesTheReferenceOnRandomScenes) {
  for (int seed = 0; seed < 300; ++seed) {
    ASSERT_TRUE(matches_reference(
        random_scene(seed, Extremes::yes, 1 + seed * 37 % 330, 1 + seed * 11 % 150, 10)))
        << "seed " << seed;
  }
}

// One draw at a time, so that no later one can cover a mistake.
TEST_F(EveryRasterizer, MatchesTheReferenceOnSingleDraws) {
  for (int seed = 0; seed < 3000; ++seed) {
    ASSERT_TRUE(matches_reference(random_scene(seed, Extremes::yes, 75, 40, 1))) << "seed " << seed;
  }
}

// The ratios go through each way of reading a strip: copy, one, two and four windows, and gather.
TEST_F(EveryRasterizer, MatchesTheReferenceAtEveryScaleOfAnAlignedSheet) {
  Random random(4);
  for (const double texels_per_pixel : {0.1, 0.5, 1.0, 1.01, 1.9, 2.0, 2.1, 3.9, 4.2, 9.0}) {
    for (int bits = 0; bits < 8; ++bits) {
      const Material m{.base_color_texture = Sheet(random_image(random, 200, 200, false)),
                       .transpose = bits == 7,
                       .flip_x = (bits & 1) != 0,
                       .flip_y = (bits & 2) != 0,
                       .filter = static_cast<Filter>(bits / 4),
                       .mipmap = Mipmap::none};
      const Rect rect{3, 2, 200 / texels_per_pixel, 200 / texels_per_pixel};
      ASSERT_TRUE(matches_reference(
          {120, 90, {0.2, 0.3, 0.4}, static_cast<ColorSpace>(bits % 2), {}, {{m, rect}}}))
          << texels_per_pixel << " " << bits;
    }
  }
}

// Large flat areas make whole blocks blank, or opaque, and the key's edge falls near some of them.
TEST_F(EveryRasterizer, MatchesTheReferenceWhereBlocksOfASheetAreSkipped) {
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    Image image(150, 100, seed % 3 ? kMagenta : Rgba{});
    std::fill_n(image.pixels().begin(), 150 * 8 * random.integer(0, 6), Rgba{});
    for (int patch = 0; patch < 4; ++patch) {
      const Region part = intersection({random.integer(0, 149), random.integer(0, 99),
                                        1 << random.integer(0, 6), 1 << random.integer(0, 6)},
                                       {0, 0, 150, 100});
      const Rgba color{static_cast<std::uint8_t>(random.integer(0, 255)),
                       static_cast<std::uint8_t>(100 + patch), 255, 255};
      for (int y = 0; y < part.height; ++y)
        std::fill_n(&image.at(part.x, part.y + y), part.width, color);
    }
    const int frames = random.integer(1, 5);
    const Material m{.base_color_texture = Sheet(image),
                     .frames_x = frames,
                     .frames_y = frames,
                     .tiles_x = 1.0 * random.integer(1, 2),
                     .frame_base = random.integer(0, frames * frames - 1),
                     .flip_x = random.chance(0.5),
                     .flip_y = random.chance(0.5),
                     .mipmap = Mipmap::nearest,
                     .key_mode = static_cast<KeyMode>(seed % 3),
                     .key_tolerance = random.uniform(0.38, 0.41),
                     .key_softness = 0};
    const Rect rect{random.uniform(-9, 9), random.uniform(-9, 9), random.magnitude(5, 9),
                    random.magnitude(5, 8), seed % 5 < 2 ? random.uniform(-60, 60) : 0};
    ASSERT_TRUE(matches_reference(
        {280, 100, {0.2, 0.3, 0.4}, static_cast<ColorSpace>(seed % 2), {}, {{m, rect}}}))
        << "seed " << seed;
  }
}

// At these widths, a step across the quad is nearly a whole turn of its 64-bit place.
TEST_F(EveryRasterizer, MatchesTheReferenceOnTurnedSliversOfAProp) {
  Image prop(64, 64);
  for (int y = 16; y < 48; ++y) std::fill_n(&prop.at(16, y), 32, kWhite);
  const Material m{.base_color_texture = Sheet(prop), .mipmap = Mipmap::none};
  for (const Rect& rect : {Rect{0, 50, 1900, 0.25, 1.5}, Rect{0, 50, 256, 0.177, 44}}) {
    EXPECT_TRUE(matches_reference({1920, 100, {0, 0, 0}, ColorSpace::gamma, {}, {{m, rect}}}));
  }
}

// Powers that take roots and squares, on a ramp that has every byte for their faint rims to fall
// on.
TEST_F(EveryRasterizer, MatchesTheReferenceOnPoolsOfManyPowers) {
  for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
    Random random(6);
    Scene scene{300, 260, {0, 0, 0}, space, {}, {{{.shade_bottom = 1}, Rect{0, 0, 300, 260}}}};
    for (int i = 0; i < 80; ++i) {
      const Material m{.base_color = {1, 0.5, 0},
                       .radial = i % 5 ? 1 : 0.999,
                       .radial_power = random.magnitude(-3, 6),
                       .blend = static_cast<Blend>(i % 2)};
      scene.draws.push_back({m, Rect{random.uniform(-30, 250), random.uniform(-30, 200), 90, 90}});
    }
    EXPECT_TRUE(matches_reference(scene));
  }
}

// Each byte, plus each amount of light up to the widest gap between bytes, is every light there is.
TEST_F(EveryRasterizer, MatchesTheReferenceAllAlongTheSrgbCurve) {
  Image ramp(256, 1);
  for (int x = 0; x < 256; ++x) {
    const auto byte = static_cast<std::uint8_t>(x);
    ramp.at(x, 0) = {byte, byte, byte, 255};
  }
  Scene scene{256, 300, {0, 0, 0}, ColorSpace::linear};
  scene.draws.push_back(
      {{.base_color_texture = Sheet(ramp), .mipmap = Mipmap::none}, Rect{0, 0, 256, 300}});
  for (int y = 0; y < 300; ++y) {  // past its rim, a pool dims in finer steps than a tint
    const Material light{.base_color = {0.009, 0.009, 0.009},
                         .radial = (y + 1) / 300.0,
                         .radial_power = 64,
                         .blend = Blend::add};
    scene.draws.push_back({light, Rect{-9000, 1.0 * y, 9256, 1}});
  }
  EXPECT_TRUE(matches_reference(scene));
}

TEST_F(EveryRasterizer, MatchesTheReferenceUnderThousandsOfOccluders) {
  Random random(5);
  Scene scene{300, 70};
  for (int i = 0; i < 3000; ++i) {
    const Color color{random.uniform(), random.uniform(), random.uniform(),
                      random.chance(0.5) ? 1 : 0.3};
    const double size = i < 1500 ? 90 : 20;
    scene.draws.push_back(
        {{.base_color = color},
         Rect{random.uniform(-20, 300), random.uniform(-20, 70), random.uniform(0, size),
              random.uniform(0, size), i % 4 ? 0 : random.uniform(0, 90)}});
  }
  EXPECT_TRUE(matches_reference(scene));
}

TEST(Rasterizer, DrawsIntoAnyStrideAndTouchesNothingElse) {
  const Scene scene = random_scene(2, Extremes::no, 301, 70, 12);
  const Image expected = reference_frame(scene);
  constexpr std::ptrdiff_t kRow = 301 * 4, kStride = kRow + 7;
  for (const bool bottom_up : {false, true}) {
    std::vector<std::uint8_t> memory(1 + kStride * 70, 0xAB);
    const ImageView view{reinterpret_cast<Rgba*>(&memory[1 + (bottom_up ? 69 * kStride : 0)]), 301,
                         70, bottom_up ? -kStride : kStride};
    Rasterizer().draw(scene, view);
    EXPECT_TRUE(same_pixels(view, expected));
    for (std::ptrdiff_t i = 0; i < std::ssize(memory); ++i) {
      ASSERT_TRUE(memory[i] == 0xAB || (i > 0 && (i - 1) % kStride < kRow)) << "byte " << i;
    }
  }
}

// Such a frame is written around the cache, and its rows start anywhere in a cache line.
TEST(Rasterizer, DrawsAFrameThatOutgrowsTheCache) {
  const Scene scene = make_workloads(1, 4099, 4097)[1].scene;
  Image expected(scene.width, scene.height);
  for (const Region half : {Region{0, 0, 4099, 2000}, Region{0, 2000, 4099, 2097}})
    Rasterizer().draw(scene, half, expected.view().crop(half));
  for (const std::string& name : instruction_sets()) {
    if (name == "SCALAR" || name == "EMU128") continue;  // they copy as usual, and take long
    Image frame(scene.width, scene.height);
    Rasterizer({.instruction_set = name}).draw(scene, frame);
    EXPECT_TRUE(frame == expected) << name;
  }
}

TEST(Rasterizer, AllocatesNothingOnceWarm) {
  std::vector<Workload> workloads = make_workloads(1, 640, 360);
  workloads.push_back({"grids", sprites_as_grids(workloads[6].scene)});
  Image frame(640, 360);
  for (const auto& [name, scene] : workloads) {
    Rasterizer rasterizer({.threads = 1});
    rasterizer.draw(scene, frame);
    const std::size_t before = allocation_count();
    rasterizer.draw(scene, frame);
    EXPECT_EQ(allocation_count(), before) << name;
  }
}

TEST(Rasterizer, RefusesAWrongFrameOrOption) {
  const Scene scene{8, 8};
  Image frame(8, 8), small(8, 7);
  EXPECT_ERROR(Rasterizer().draw(scene, small), "cannot draw 8x8 pixels into a frame of 8x7");
  EXPECT_ERROR(Rasterizer().draw(scene, {&frame.at(0, 0), 8, 8, 8}), "stride of 8 bytes");
  EXPECT_ERROR(Rasterizer({.instruction_set = "abacus"}), "\"abacus\" is not one of");
}

TEST(Render, GivesStraightAlphaAndKeepsAddedLight) {
  const Draw red{{.base_color = {1, 0, 0, 0.4}}, Rect{0, 0, 1, 1}};
  const Draw light{{.base_color = {0, 0.2, 0}, .blend = Blend::add}, Rect{1, 0, 1, 1}};
  const Scene scene{.width = 2, .height = 1, .background = {0, 0, 0, 0}, .draws = {red, light}};
  EXPECT_THAT(render(scene).pixels(), ElementsAre(Rgba{255, 0, 0, 102}, Rgba{0, 255, 0, 51}));
}

}  // namespace
}  // namespace tileref
