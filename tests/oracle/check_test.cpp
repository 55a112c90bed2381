// Checking, explaining and the matchers, on frames from the CPU.
#include <tbb/task_group.h>
#include <tileref/oracle/capture.h>
#include <tileref/oracle/matchers.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>

#include "bench/random_scene.h"
#include "bench/workloads.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::Not;

constexpr CheckOptions kFloat{.shader = ShaderKind::floating};

const Scene& suite_scene(const std::string& name) {
  return std::ranges::find(conformance_suite(), name, &SuiteCase::name)->scene;
}

Scene two_squares() {
  return {16,
          8,
          "#203040",
          ColorSpace::gamma,
          {},
          {{{.base_color = "#c86432"}, Rect{1, 1, 6, 6}, "clay"},
           {{.base_color = "#3264c8"}, Rect{9, 1, 6, 6}, "<sky>"}}};
}

auto has_cause(Cause cause) {
  return Field(&Verdict::causes, ElementsAre(Field(&Finding::cause, cause)));
}

TEST(Check, OneStepInOneByteFailsAndIsTraced) {
  const Scene scene = two_squares();
  Image frame = reference_frame(scene);
  EXPECT_TRUE(check(scene, frame).passed);
  ++frame.at(10, 3).g;
  for (const CheckOptions& options : {CheckOptions{}, kFloat}) {
    const Verdict verdict = check(scene, frame, options);
    EXPECT_FALSE(verdict.passed || verdict.passes_as_float);
    EXPECT_EQ(verdict.wrong, (Difference{1, 1, {10, 3, 1, 1}}));
    EXPECT_THAT(verdict.causes, IsEmpty());
    EXPECT_THAT(text_report(verdict), HasSubstr("draws[1] (material \"<sky>\"): 1 of its 36"));
    EXPECT_THAT(text_report(verdict), HasSubstr("is (50, 101, 200, 255), not (50, 100, 200, 255)"));
  }
}

TEST(Check, FailsAWrongFrameInsideACancelledTask) {
  const Scene scene = two_squares();
  Image frame = reference_frame(scene);
  frame.at(10, 3) = kWhite;
  std::int64_t wrong_pixels = 0;
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    wrong_pixels = check(scene, frame, kFloat).wrong.pixels;
  });
  EXPECT_EQ(wrong_pixels, 1);
}

TEST(Check, SaysWhenAFrameWouldPassAsFloat) {
  const Scene scene{4, 4, {0.5, 0.5, 0.5}};
  const Image rounded_down(4, 4, {127, 127, 127, 255});
  const Verdict verdict = check(scene, rounded_down);
  EXPECT_TRUE(!verdict.passed && verdict.passes_as_float);
  EXPECT_THAT(text_report(verdict), HasSubstr("would pass as float"));
  EXPECT_TRUE(check(scene, rounded_down, kFloat).passed);
}

TEST(Check, TheVulkanMinimumsAllowMore) {
  const Scene scene = suite_scene("subpixel");
  Scene nudged = scene;
  for (Draw& draw : nudged.draws) std::get<Rect>(draw.shape).x -= 1.0 / 20;
  const Image frame = reference_frame(nudged);
  EXPECT_FALSE(check(scene, frame, kFloat).passed);
  EXPECT_THAT(frame, MatchesScene(scene, {ShaderKind::floating, Profile::vulkan_minimum}));
}

TEST(Check, AnOpaquePictureIsJudgedAsItsFramebufferIs) {
  Scene scene = two_squares();
  scene.draws[0].material.base_color = {0.2, 0.6, 0.2, 0.5};
  Image frame = reference_frame(scene);
  CheckOptions options{ShaderKind::floating, Profile::vulkan_minimum};
  while (check(scene, frame, options).passed) ++frame.at(3, 3).g;
  options.alpha = Alpha::straight;
  EXPECT_FALSE(check(scene, frame, options).passed);
}

TEST(Check, AllowsMipsThatRoundTiesDown) {
  Random random(1);
  const Image image = random_image(random, 128, 128, true);
  Image mip(64, 64, kBlack);
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      for (const auto channel : {&Rgba::r, &Rgba::g, &Rgba::b}) {
        int sum = 1;
        for (int i = 0; i < 4; ++i) sum += image.at(2 * x + i % 2, 2 * y + i / 2).*channel;
        mip.at(x, y).*channel = sum / 4;
      }
    }
  }
  const Material m{
      .base_color_texture = Sheet(image), .filter = Filter::nearest, .mipmap = Mipmap::nearest};
  const Scene scene{.width = 64, .height = 64, .draws = {{m, Rect{0, 0, 64, 64}}}};
  const Verdict verdict = check(scene, mip, {.shader = ShaderKind::floating});
  EXPECT_TRUE(verdict.passed);
  EXPECT_TRUE(verdict.other_mips);
  for (Rgba& pixel : mip.pixels()) pixel.g -= pixel.g > 0;
  EXPECT_FALSE(check(scene, mip, {.shader = ShaderKind::floating}).passed);
}

TEST(Check, DoesNotTakeRoundingForMipSeams) {
  const Scene& scene = suite_scene("mipmap_nearest");
  Image frame = reference_frame(scene);
  for (int y = 2; y < 34; ++y) --frame.at(126, y).b;
  frame.at(0, 0).r += 5;  // alone, they would pass as the rounding of mips
  const Verdict verdict = check(scene, frame, kFloat);
  EXPECT_FALSE(verdict.passed);
  EXPECT_THAT(verdict.causes, IsEmpty());
}

TEST(Check, DoesNotBlameSheetsForLightThatAPictureLost) {
  const Scene& scene = suite_scene("clear_background");
  Image frame = reference_frame(scene);
  for (Rgba& pixel : frame.pixels()) {
    for (std::uint8_t* c : {&pixel.r, &pixel.g, &pixel.b}) {
      if (pixel.a > 0) *c = static_cast<std::uint8_t>(std::min(255, *c * 255 / pixel.a));
    }
  }
  const Verdict verdict =
      check(scene, frame, {.shader = ShaderKind::floating, .alpha = Alpha::straight});
  EXPECT_FALSE(verdict.passed);
  EXPECT_THAT(verdict.causes, IsEmpty());
}

TEST(Check, TakesRegionsAndRefusesOtherSizes) {
  const Scene scene = two_squares();
  Image frame = reference_frame(scene);
  const Region part{8, 2, 5, 4};
  EXPECT_TRUE(check(scene, frame.view().crop(part), {.region = part}).passed);
  frame.at(10, 3) = kWhite;
  EXPECT_EQ(check(scene, frame.view().crop(part), {.shader = ShaderKind::floating, .region = part})
                .wrong.bounds,
            (Region{10, 3, 1, 1}));
  EXPECT_EQ(headline(check(scene, frame.view().crop(part))),
            "FAIL: the image is 5x4, but the scene is 16x8");
  EXPECT_FALSE(check(scene, Image()).passed);
}

TEST(Check, TellsTheTwoKindsOfAlphaApart) {
  for (const char* name : {"clear_background", "translucent_background_linear"}) {
    const Scene& scene = suite_scene(name);
    EXPECT_TRUE(check(scene, render(scene), {.alpha = Alpha::straight}).passed);
    EXPECT_THAT(check(scene, render(scene).view()), has_cause(Cause::alpha_mixed_up));
    EXPECT_THAT(check(scene, render(scene), {.alpha = Alpha::premultiplied}),
                has_cause(Cause::alpha_mixed_up));
    EXPECT_THAT(check(scene, reference_frame(scene), {.alpha = Alpha::straight}),
                has_cause(Cause::alpha_mixed_up));
  }
}

TEST(Check, TakesARenderedImageAsStraightUntilItChanges) {
  const Scene& scene = suite_scene("clear_background");
  const Image picture = render(scene);
  Image copy = picture;
  EXPECT_EQ(copy.view().at(0, 0), picture.at(0, 0));  // reading is no change
  EXPECT_TRUE(check(scene, copy).passed);
  EXPECT_THAT(copy, MatchesScene(scene));
  // The same bytes from a renderer that should have premultiplied them.
  const Image wrong(picture.view());
  EXPECT_EQ(wrong, picture);
  EXPECT_FALSE(check(scene, wrong).passed);

  draw_reference(prepare(scene), copy.view());
  EXPECT_EQ(copy.alpha(), Alpha::premultiplied);
  EXPECT_TRUE(check(scene, copy).passed);
}

TEST(Check, BlamesTheMaterialThatIsWrongAndNotThoseAroundIt) {
  const Scene scene = make_workloads(1, 320, 180)[0].scene;
  Scene wrong = scene;
  for (Draw& draw : wrong.draws) {
    if (draw.material.key_mode != KeyMode::off) draw.material.emissive = {0.2, 0, 0};
  }
  const Verdict verdict = check(scene, reference_frame(wrong), kFloat);
  std::int64_t rightly = 0;
  for (const Suspect& suspect : verdict.suspects)
    rightly += suspect.draw >= 0 && scene.draws[suspect.draw].material.key_mode != KeyMode::off
                   ? suspect.wrong_pixels
                   : 0;
  EXPECT_GT(rightly, 0.9 * verdict.wrong.pixels);
  EXPECT_THAT(verdict.causes, IsEmpty());
}

// Framebuffers of PlainGlRenderer on an NVIDIA H100 (driver 580.178.04), saved as they are.
TEST(Check, PassesFramesFromHardware) {
  const auto random = [](int seed) {
    return frozen_scene(seed, Extremes::no, 120, 80, 1 + seed % 5);
  };
  const std::vector<Workload> captures = {
      {"filter_linear_linear", suite_scene("filter_linear_linear")},  // the sRGB filter
      {"random_43", random(43)},                                      // the sRGB filter too
      {"random_174", random(174)},     // the level of detail of sheared pixels
      {"random_1217", random(1217)}};  // the sRGB blender
  for (const auto& [name, scene] : captures) {
    const Image frame = load_image(TILEREF_SOURCE_DIR "/tests/oracle/h100/" + name + ".png");
    const Verdict verdict = check(scene, frame, kFloat);
    EXPECT_TRUE(verdict.passed) << name << ": " << text_report(verdict);
    EXPECT_FALSE(verdict.coarse_grids || verdict.other_mips) << name;
  }
}

TEST(Capture, ReadsPaddedBottomUpBgra) {
  const std::vector<std::uint8_t> bytes = {1, 2, 3, 4, 0, 0, 5, 6, 7, 8};
  const auto read = [&](const RawLayout& layout) {
    return read_raw(std::as_bytes(std::span(bytes)), layout);
  };
  EXPECT_EQ(read({1, 2, ChannelOrder::bgra, 6, true}), image_of(1, {{7, 6, 5, 8}, {3, 2, 1, 4}}));
  EXPECT_THAT(error_of([&] { read({1, 2}); }), HasSubstr("take 8 bytes, not 10; is the stride 5?"));
  EXPECT_THAT(error_of([&] { read({2, 2, {}, 5}); }), HasSubstr("stride: must be from 8"));
}

TEST(Explain, AgreesWithTheFrameAndWithItself) {
  for (int seed = 0; seed < 300; ++seed) {
    const Scene scene = random_scene(2 * seed, Extremes::no, 24, 16, 4);
    const int x = seed % 24, y = seed % 16;
    const Explanation found = explain(scene, x, y);
    ASSERT_EQ(found.frame, reference_frame(scene).at(x, y)) << seed;
    double under = found.background.g;
    for (const FragmentTrace& fragment : found.fragments) {
      const Material& material = scene.draws[fragment.draw].material;
      double mixed = fragment.texels.empty() ? 255 : 0;
      for (const auto& [mip, at_x, at_y, color, weight] : fragment.texels) {
        const MipLevel& level =
            material.base_color_texture.level(mip, ColorSpace::gamma, {material.filter_alpha});
        ASSERT_TRUE(at_x >= 0 && at_x < level.width && at_y >= 0 && at_y < level.height) << seed;
        ASSERT_EQ(level.view().at(at_x, at_y), color) << seed;
        mixed += color.g * weight;
      }
      if (material.filter_alpha == Alpha::straight) mixed *= fragment.stages.front().color[3] / 255;
      EXPECT_NEAR(fragment.stages.front().color[1], mixed, 0.05) << seed;
      const auto& last = fragment.stages.back().color;
      const double blended =
          last[1] + under * (fragment.blend == Blend::add ? 1 : 1 - last[3] / 255);
      EXPECT_NEAR(fragment.after.g, fragment.cut_off ? under : std::min(blended, 255.0), 0.55)
          << seed;
      under = fragment.after.g;
    }
  }
}

TEST(Explain, GivesTheTileAndTheFrame) {
  const Sheet sheet(image_of(4, {{0, 0, 0, 255}, {1, 0, 0, 255}, {2, 0, 0, 255}, {3, 0, 0, 255}}));
  const Scene scene{
      8,
      1,
      {},
      {},
      {},
      {{{.base_color_texture = sheet, .frames_x = 4, .tiles_x = 8, .frame_base = 1, .variants = 3},
        Rect{0, 0, 8, 1}}}};
  for (int x = 0; x < 8; ++x) {
    const Explanation found = explain(scene, x, 0);
    EXPECT_EQ(found.fragments.at(0).tile_x, x);
    EXPECT_EQ(found.fragments.at(0).frame, found.frame.r);
  }
  EXPECT_EQ(error_of([&] { explain(scene, 8, 0); }), "pixel 8,0 is not on the 8x1 canvas");
}

class Matchers : public testing::Test {
 protected:
  void SetUp() override {
    setenv("TILEREF_REPORTS", (folder / "reports").c_str(), 1);
    unsetenv("TILEREF_UPDATE_GOLDENS");
  }
  void TearDown() override {
    for (const char* name : {"TILEREF_REPORTS", "TILEREF_UPDATE_GOLDENS"}) unsetenv(name);
  }

  template <class Matcher>
  static std::string failure_of(const Image& frame, const Matcher& matcher) {
    testing::StringMatchResultListener listener;
    return testing::ExplainMatchResult(matcher, frame, &listener) ? "no failure" : listener.str();
  }

  const ScratchFolder folder;
  const Scene scene = two_squares();
};

TEST_F(Matchers, AFailureLeavesAReport) {
  Image frame = reference_frame(scene);
  EXPECT_THAT(frame, MatchesScene(scene));
  EXPECT_THAT(frame.view(), MatchesScene(scene));
  for (Rgba& pixel : frame.pixels()) std::swap(pixel.r, pixel.b);
  EXPECT_THAT(frame, Not(MatchesScene(scene)));
  EXPECT_FALSE(exists(folder / "reports"));
  EXPECT_THAT(failure_of(frame, MatchesScene(scene)), HasSubstr("red and blue are swapped"));
  EXPECT_THAT(read_file(folder / "reports/Matchers.AFailureLeavesAReport.html"),
              HasSubstr("red and blue"));
  EXPECT_THAT(failure_of(frame, MatchesScene(scene)), HasSubstr("AFailureLeavesAReport-2.html"));
}

TEST_F(Matchers, AGoldenMustExistAndChangesOnlyOnRequest) {
  const auto path = folder / "goldens/a.png";
  const Image frame = reference_frame(scene), other(16, 8, {9, 9, 9, 0});
  EXPECT_THAT(failure_of(frame, MatchesGolden(path)), HasSubstr("TILEREF_UPDATE_GOLDENS=1"));
  EXPECT_FALSE(exists(path));
  setenv("TILEREF_UPDATE_GOLDENS", "1", 1);
  EXPECT_THAT(frame, MatchesGolden(path));
  setenv("TILEREF_UPDATE_GOLDENS", "0", 1);
  EXPECT_THAT(failure_of(other, MatchesGolden(path)), HasSubstr("128 pixels differ"));
  EXPECT_THAT(failure_of(Image(2, 2), MatchesGolden(path)), HasSubstr("the frame is 2x2"));
  EXPECT_THAT(frame, MatchesGolden(path));
}

}  // namespace
}  // namespace tileref
