// What a check leaves out or allows for: `ignore`, masks, `texel_error` and `samples`.
#include <tileref/oracle/report.h>

#include "bench/random_scene.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

constexpr CheckOptions kFloat{.shader = ShaderKind::floating};

Image with_patch(Image frame, const Region& patch, Rgba color = kMagenta) {
  for (int y = patch.y; y < patch.y + patch.height; ++y)
    std::fill_n(&frame.at(patch.x, y), patch.width, color);
  return frame;
}

TEST(Ignore, ADrawIsNotJudgedUnlessALaterOpaqueOneHidesIt) {
  const Scene scene{.width = 40,
                    .height = 40,
                    .draws = {{.shape = Rect{0, 0, 20, 20}, .ignore = true},
                              {{.base_color = {1, 0, 0}}, Rect{0, 0, 10, 20}},
                              {{.base_color = {0, 1, 0, 0.5}}, Rect{10, 0, 30, 10}}}};
  const Image right = reference_frame(scene);
  for (const CheckOptions& options : {CheckOptions(), kFloat}) {
    const Verdict verdict = check(scene, with_patch(right, {10, 0, 10, 20}), options);
    EXPECT_TRUE(verdict.passed);
    EXPECT_EQ(verdict.judged, 0.875);
    EXPECT_THAT(headline(verdict), HasSubstr("200 more (12.5%) were ignored"));
    for (const Region& outside : {Region{9, 5, 1, 1}, {20, 5, 1, 1}, {15, 20, 1, 1}})
      EXPECT_EQ(check(scene, with_patch(right, outside), options).wrong.bounds, outside);
  }
}

TEST(Ignore, PixelsThatEitherEdgeRuleCoversAreLeftOut) {
  const Scene scene{
      .width = 9, .height = 9, .draws = {{.shape = Rect{2.5, 2.5, 3, 3}, .ignore = true}}};
  EXPECT_EQ(std::ranges::count(check(scene, reference_frame(scene)).ignored, 1), 16);
}

TEST(Ignore, RegionsAndMasksAreLeftOutOfTheDiagnosisToo) {
  Random random(1);
  const Scene scene{.width = 64,
                    .height = 48,
                    .draws = {{{Sheet(random_image(random, 24, 24, true))}, Rect{8, 8, 24, 24}}}};
  Scene moved = scene;
  std::get<Rect>(moved.draws[0].shape).x += 3;
  const Region hud[] = {{0, 0, 64, 12}};
  const Image on_black = with_patch(Image(64, 48, kBlack), hud[0], kWhite),
              on_nothing = with_patch(Image(64, 48), hud[0], kBlack);
  for (const CheckOptions& options :
       {CheckOptions{.ignore = hud}, {.mask = on_black}, {.mask = on_nothing}}) {
    EXPECT_EQ(check(scene, with_patch(reference_frame(scene), hud[0]), options).judged, 0.75);
    const Verdict verdict = check(scene, with_patch(reference_frame(moved), hud[0]), options);
    ASSERT_EQ(verdict.causes.size(), 1) << text_report(verdict);
    EXPECT_THAT(verdict.causes[0].description, HasSubstr("(+3, +0) pixels off"));
  }
  EXPECT_ERROR(check(scene, on_black, {.mask = Image(3, 3)}), "the mask is 3x3");
  EXPECT_ERROR(check(scene, on_black, {.mask = Image(64, 48, kWhite)}), "nothing to judge");
}

TEST(TexelError, AllowsJustThatManySteps) {
  const auto grey = [](std::uint8_t value) { return Image(8, 8, {value, value, value, 255}); };
  const Scene scene{
      .width = 8,
      .height = 8,
      .draws = {{.material = {.base_color_texture = Sheet(grey(100)), .mipmap = Mipmap::none},
                 .shape = Rect{0, 0, 8, 8},
                 .texel_error = 2}}};
  EXPECT_TRUE(check(scene, grey(102), kFloat).passed);
  EXPECT_FALSE(check(scene, grey(103), kFloat).passed);
}

TEST(Samples, AnEdgeMayBeAMixOfAboutTheAreaCovered) {
  Scene scene{.width = 8, .height = 8, .draws = {{{}, Rect{2.3, 0, 9, 8}}}};
  const auto passes = [&](int x, std::uint8_t grey) {
    return check(scene, with_patch(reference_frame(scene), {x, 0, 1, 8}, {grey, grey, grey, 255}),
                 kFloat)
        .passed;
  };
  EXPECT_FALSE(passes(2, 191));
  scene.samples = 4;
  EXPECT_TRUE(passes(2, 191));
  EXPECT_TRUE(passes(2, 179));
  EXPECT_FALSE(passes(2, 64));
  EXPECT_FALSE(passes(1, 64));
  EXPECT_FALSE(passes(3, 191));
}

TEST(Samples, OpenNoSeamAndLoseNoLine) {
  const Scene tiles{.width = 8,
                    .height = 8,
                    .draws = {{{}, Rect{0, 0, 3.4, 8}}, {{}, Rect{3.4, 0, 9, 8}}},
                    .samples = 4};
  EXPECT_FALSE(
      check(tiles, with_patch(reference_frame(tiles), {3, 0, 1, 8}, {191, 191, 191, 255}), kFloat)
          .passed);
  const Scene line{.width = 8, .height = 8, .draws = {{{}, Rect{3.5, 0, 1, 8}}}, .samples = 4};
  EXPECT_FALSE(check(line, Image(8, 8, kBlack), kFloat).passed);
}

}  // namespace
}  // namespace tileref
