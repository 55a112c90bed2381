// The float check's device: what it is fitted to, and what it then allows.
#include <tileref/oracle/report.h>

#include "bench/frozen_scenes.h"
#include "bench/game_scenes.h"
#include "bench/random_scene.h"
#include "oracle/check/evidence.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

constexpr CheckOptions kFloat{.shader = ShaderKind::floating};

Scene lines_at(std::initializer_list<double> rows) {
  Scene scene{8, 16};
  for (const double y : rows) scene.draws.push_back({{}, Rect{0, y, 8, 1}});
  return scene;
}

TEST(Device, OneFillRuleHoldsForTheWholeFrame) {
  const Scene scene = lines_at({2.5, 8.5});
  const Verdict bottom = check(scene, reference_frame(lines_at({3, 9})), kFloat);
  ASSERT_TRUE(bottom.passed);
  EXPECT_FALSE(bottom.device->top_edges_in);
  EXPECT_THAT(text_report(bottom), HasSubstr("bottom and left edges in"));
  for (const Scene& wrong : {lines_at({2, 9}), lines_at({2}), lines_at({2, 3, 8, 9}), lines_at({})})
    EXPECT_FALSE(check(scene, reference_frame(wrong), kFloat).passed);
}

TEST(Device, IsFoundForEachNumberOfSubPixelBits) {
  Random random(1);
  const Material noise{.base_color_texture = Sheet(random_image(random, 16, 16, true))};
  Scene scene{120, 100};
  for (int i = 0; i < 30; ++i) {
    scene.draws.push_back(
        {noise, Rect{i % 6 * 20 + random.uniform(), i % 5 * 20 + random.uniform(), 16, 16}});
  }
  for (int bits = 4; bits <= 6; ++bits) {
    Scene snapped = scene;
    for (Draw& draw : snapped.draws) {
      auto& rect = std::get<Rect>(draw.shape);
      for (double* at : {&rect.x, &rect.y}) *at = std::round(*at * (1 << bits)) / (1 << bits);
    }
    const Verdict verdict = check(scene, reference_frame(snapped), kFloat);
    ASSERT_TRUE(verdict.passed) << text_report(verdict);
    EXPECT_EQ(verdict.device->subpixel_bits, bits);
  }
}

TEST(Device, QuadsThatShareAVertexInDoubtLeaveNoSeam) {
  const auto halves = [](double end, double start) {
    return Scene{8,
                 2,
                 "#ff00ff",
                 {},
                 {},
                 {{{.base_color = "#204060"}, Rect{0, 0, end, 2}},
                  {{.base_color = "#604020"}, Rect{start, 0, 8 - start, 2}}}};
  };
  for (const double edge : {3.5, 3.5 + 1.0 / 512, 3.5 + 1.0 / 32}) {
    for (const double whole : {3, 4})
      EXPECT_TRUE(check(halves(edge, edge), reference_frame(halves(whole, whole)), kFloat).passed);
    EXPECT_FALSE(check(halves(edge, edge), reference_frame(halves(3, 4)), kFloat).passed) << edge;
  }
}

TEST(Device, ATieAllowsEitherTexelButNoMixOfThem) {
  constexpr Rgba kRed{255, 0, 0, 255}, kBlue{0, 0, 255, 255};
  const Material pair{.base_color_texture = Sheet(image_of(2, {kRed, kBlue})),
                      .filter = Filter::nearest};
  const Scene scene{.width = 1, .height = 1, .draws = {{pair, Rect{0, 0, 1, 1}}}};
  for (const Rgba texel : {kRed, kBlue})
    EXPECT_TRUE(check(scene, Image(1, 1, texel), kFloat).passed);
  for (const Rgba mixed : {Rgba{128, 0, 128, 255}, Rgba{255, 0, 255, 255}, kBlack})
    EXPECT_FALSE(check(scene, Image(1, 1, mixed), kFloat).passed);
}

TEST(Device, MayTruncateVertexColors) {
  const auto tinted = [](double level) {
    return Scene{.width = 4,
                 .height = 4,
                 .draws = {{{.base_color = {level / 255, 0, 0}}, Rect{0, 0, 4, 4}}}};
  };
  const Verdict verdict = check(tinted(100.9), reference_frame(tinted(100)), kFloat);
  ASSERT_TRUE(verdict.passed);
  EXPECT_EQ(verdict.device->vertex_colors, VertexColors::truncated);
  EXPECT_FALSE(check(tinted(101), reference_frame(tinted(100)), kFloat).passed);
}

// Thousands of texels to a pixel, with no mips: any texel is right in any one pixel.
Scene aliased(int height, int seed) {
  Image checks(64, 64);
  Random random(1);
  for (Rgba& texel : checks.pixels()) texel = random.chance(0.5) ? kWhite : kBlack;
  const Material noise{.base_color_texture = Sheet(checks),
                       .tiles_x = 70001.3 + seed,
                       .tiles_y = 1100.7 * height + seed,
                       .filter = Filter::nearest,
                       .mipmap = Mipmap::none};
  return {.width = 64, .height = 64, .draws = {{noise, Rect{0, 0, 64, 1.0 * height}, "static"}}};
}

TEST(LoosePixels, AreHeldToTheMeanAndSpreadOfTheirBlock) {
  const Scene scene = aliased(64, 0);
  for (const Rgba flat : {kBlack, Rgba{128, 128, 128, 255}})
    EXPECT_FALSE(check(scene, Image(64, 64, flat), kFloat).passed);
}

TEST(LoosePixels, ThatCannotBeHeldAreCountedAndTooManyAreAnError) {
  const Verdict verdict = check(aliased(4, 0), reference_frame(aliased(4, 1)), kFloat);
  EXPECT_TRUE(verdict.passed);
  EXPECT_NEAR(verdict.judged, 1 - 0.5 * 4 / 64, 0.01);  // half are the exact frame's by chance
  EXPECT_THAT(headline(verdict), HasSubstr("could not be judged"));
  EXPECT_THAT(json_report(verdict), HasSubstr(R"("judged":0.9)"));

  CheckOptions strip = kFloat;
  strip.region = {0, 0, 64, 4};
  EXPECT_ERROR(
      check(aliased(4, 0), reference_frame(aliased(4, 1)).view().crop(*strip.region), strip),
      "cannot be judged, most of it in draws[0] (material \"static\")");
}

TEST(LargeFrames, StillShowOneStepInOnePixel) {
  const Scene scene{.width = 1500,
                    .height = 1000,
                    .draws = {{{.base_color = "#406080"}, Rect{0, 0, 1500, 1000}}}};
  Image frame(1500, 1000, {0x40, 0x60, 0x80, 255});
  ++frame.at(777, 555).r;
  EXPECT_EQ(check(scene, frame, kFloat).wrong, (Difference{1, 1, {777, 555, 1, 1}}));
  EXPECT_EQ(check(scene, Image(1500, 1000, kWhite), kFloat).wrong.pixels, 1'500'000);
}

// The exact frame passes without the bounds being asked, so they are asked here.
TEST(Bounds, HoldTheExactFrame) {
  using namespace bounds;
  for (int seed = 0; seed < 144; ++seed) {
    const Scene scene = seed >= 120 ? random_blend_scene(seed)
                                    : random_scene(seed, seed < 60 ? Extremes::no : Extremes::yes,
                                                   48, 32, 1 + seed % 4);
    const Image frame = reference_frame(scene);
    const QuadList list(scene, scene.canvas(), {});
    const Pipeline pipeline(list);
    Tracer tracer({pipeline, Profile::usual, {.subpixel_bits = 0, .blending = Blending::other}});
    const Evidence evidence{scene.canvas(), frame, frame, Alpha::premultiplied, scene.color_space};
    int outside = 0;
    for (int y = 0; y < scene.height; ++y) {
      for (int x = 0; x < scene.width; ++x)
        outside += match(frame.at(x, y), tracer.at({x, y}), evidence).steps() > 0;
    }
    EXPECT_EQ(outside, 0) << "seed " << seed;
  }
}

}  // namespace
}  // namespace tileref
