// Sprites must be nothing but a compact form of draws, wherever a scene goes.
#include <tileref/oracle/check.h>
#include <tileref/scene/detail/properties.h>

#include "bench/random_scene.h"
#include "tests/raster/every_rasterizer.h"
#include "tests/support/testing.h"

namespace tileref {
namespace {

constexpr std::size_t kCount = kLeastSpriteRun + 44;

// One run of rects, between two draws that do not belong to it. Each changes one thing of the last.
Scene crowd(Random& random, Engine engine) {
  Scene scene{.width = 150, .height = 140, .background = {0.3, 0.5, 0.2}, .engine = engine};
  Draw draw{default_material(engine)};
  Material& m = draw.material;
  m.base_color_texture = Sheet(random_image(random, 32, 32, false));
  m.frames_x = m.frames_y = 2;
  if (random.chance(0.3)) draw.transform = Transform{1, 0.2, 0, 1, 3, -9};
  if (random.chance(0.3)) draw.clip = Region{9, 7, 120, 111};
  scene.draws.push_back({{.base_color = "#804020"}, Rect{5, 5, 90, 90}});
  for (std::size_t i = 0; i < kCount; ++i) {
    const int change = random.integer(0, 9);
    if (change == 0) m.base_color = random.chance(0.7) ? Color(1, 1, 1) : Color(1, 0.5, 0.25, 0.5);
    if (change == 1) m.flip_x = random.chance(0.2);
    if (change == 2) m.flip_y = random.chance(0.2);
    if (change == 3)
      m.source = random.chance(0.7) ? std::nullopt : std::optional(SourceRect{4, 8, 16, 16});
    if (change >= 4) m.frame_base = random.integer(0, 3);
    const double shift = random.chance(0.2) ? 0.3 : 0, angle = random.chance(0.1) ? 30 : 0;
    draw.shape =
        Rect{random.integer(-30, 160) + shift, random.integer(-30, 150) + shift, 16, 16, angle};
    scene.draws.push_back(draw);
  }
  scene.draws.push_back({{.base_color = "#00ff00"}, Rect{60, 60, 20, 20}});
  return scene;
}

TEST_F(EveryRasterizer, SpritesGiveThePixelsOfADrawForEach) {
  Random random(1);
  for (int i = 0; i < 12; ++i) {
    const Scene draws = crowd(random, i % 2 == 0 ? Engine::none : Engine::sdl2);
    const Scene compact = with_sprites(draws);
    ASSERT_EQ(compact.draws.size(), 3);
    EXPECT_TRUE(same_pixels(reference_frame(compact), reference_frame(draws))) << i;
    EXPECT_TRUE(same_pixels(reference_frame(without_sprites(compact)), reference_frame(draws)))
        << i;
    EXPECT_TRUE(matches_reference(compact)) << i;
  }
}

TEST(Sprites, ASceneFileGivesThemAndReportsStillCountDraws) {
  Random random(2);
  Scene draws = crowd(random, Engine::none);
  const ScratchFolder folder;
  save_scene(with_sprites(draws), folder / "crowd.json");
  const Scene loaded = load_scene(folder / "crowd.json");
  ASSERT_EQ(loaded.draws.size(), 3);
  EXPECT_TRUE(same_pixels(render(loaded), render(draws)));

  draws.draws.pop_back();
  const Verdict verdict = check(loaded, render(draws));
  ASSERT_FALSE(verdict.suspects.empty());
  EXPECT_EQ(verdict.suspects[0].draw, kCount + 1);
}

TEST(Sprites, ABadOneIsNamed) {
  const Scene scene{
      .width = 8,
      .height = 8,
      .draws = {{{}, Sprites{{.rect = {0, 0, 4, 4}}, {.rect = {0, 0, 4, 4}, .frame_base = 1}}}}};
  EXPECT_THAT([&] { render(scene); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("sprites[1]: frame_base")));
}

TEST_F(EveryRasterizer, EachBlendModeMatchesTheReferenceOnRandomPixels) {
  Random random(3);
  const Sheet under(random_image(random, 96, 96, false)), over(random_image(random, 96, 96, false));
  for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
    for (std::size_t mode = 0; mode < kBlendNames.size(); ++mode) {
      const Material top{.base_color_texture = over, .blend = static_cast<Blend>(mode)};
      const Scene scene{.width = 128,
                        .height = 128,
                        .background = {0, 0, 0, 0},
                        .color_space = space,
                        .draws = {{{.base_color_texture = under}, Rect{0, 0, 128, 128}},
                                  {top, Rect{-3.3, -7.1, 141, 139}}}};
      EXPECT_TRUE(matches_reference(scene)) << kBlendNames[mode];
    }
  }
}

}  // namespace
}  // namespace tileref
