// What holds exactly on every back end, and that the GPU ones give the reference's bytes.
#include <tileref/oracle/suite.h>

#include <glm/gtc/quaternion.hpp>

#include "bench/random_scene.h"
#include "bench/workloads.h"
#include "tests/support/backend.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

class Backend : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      backend = open_test_backend(GetParam());
      RecordProperty("device", backend.device);
    } catch (const Error& error) {
      SKIP_OR_FAIL_IN_CI(error.what());
    }
  }

  Image frame_of(const Scene& scene) const { return frame_of(scene, scene.canvas()); }
  Image frame_of(const Scene& scene, const Region& region) const {
    Image frame(region.width, region.height);
    backend.draw(prepare(scene, region), frame);
    return frame;
  }

  // Fewer cases on softpipe, which interprets the shader.
  int cases(int count) const { return GetParam() == "softpipe" ? count / 5 : count; }

  TestBackend backend;
};
// All but the reference itself.
class Peer : public Backend {};
class Gpu : public Backend {};
// Those with 8 sub-pixel bits. SwiftShader has 4, which moves quads by up to 1/32 of a pixel.
class FineGpu : public Backend {};

// Ordered so that each suite takes one back end and all those after it.
const std::vector<std::string> kBackends = {"reference", "fast",          "swiftshader",
                                            "llvmpipe",  "softpipe",      "default_gl",
                                            "lavapipe",  "default_vulkan"};
auto backends_from(const char* first) {
  return testing::ValuesIn(std::ranges::find(kBackends, first), kBackends.end());
}

const auto kByName = [](const auto& test) { return test.param; };
INSTANTIATE_TEST_SUITE_P(On, Backend, backends_from("reference"), kByName);
INSTANTIATE_TEST_SUITE_P(On, Peer, backends_from("fast"), kByName);
INSTANTIATE_TEST_SUITE_P(On, Gpu, backends_from("swiftshader"), kByName);
INSTANTIATE_TEST_SUITE_P(On, FineGpu, backends_from("llvmpipe"), kByName);

const Material kCounter{.base_color = {0.2, 0, 0}, .blend = Blend::add};
constexpr Rgba kHitOnce{51, 0, 0, 255};

// Calls add(centre, size) for rows of bricks of unequal widths, which make T-junctions, over a
// square of 2 * reach. Whole and half numbers put many edges through pixel centres.
template <class Add>
void lay_bricks(Random& random, double reach, const Add& add) {
  const bool halves = random.chance(0.5);
  const auto side = [&] {
    return halves ? random.integer(8, 60) / 2.0 : random.integer(40, 300) / 10.0;
  };
  for (double y = -reach, height = 0; y < reach; y += height) {
    height = side();
    for (double x = -reach, width = 0; x < reach; x += width) {
      width = side();
      add(glm::dvec2(x + width / 2, y + height / 2), glm::dvec2(width, height));
    }
  }
}

TEST_P(Peer, GivesTheReferenceBytesInEveryBlendMode) {
  for (int seed = 0; seed < 24; ++seed) {
    const Scene scene = random_blend_scene(seed);
    ASSERT_TRUE(same_pixels(frame_of(scene), reference_frame(scene))) << "seed " << seed;
  }
}

TEST_P(Backend, RectsThatShareEdgesHitEachPixelOnce) {
  Random random(1);
  for (int i = 0; i < cases(60); ++i) {
    const double angle = i % 3 == 0   ? 0
                         : i % 3 == 1 ? 15 * random.integer(-12, 12)
                                      : random.uniform(-180, 180);
    const glm::dvec2 across(std::cos(glm::radians(angle)), std::sin(glm::radians(angle))),
        down(-across.y, across.x);
    Scene scene{64, 48};
    lay_bricks(random, 50, [&](glm::dvec2 centre, glm::dvec2 size) {
      const glm::dvec2 corner =
          glm::dvec2(32.5, 24.5) + across * centre.x + down * centre.y - size / 2.0;
      scene.draws.push_back({kCounter, Rect{corner.x, corner.y, size.x, size.y, angle}});
    });
    ASSERT_TRUE(same_pixels(frame_of(scene), Image(64, 48, kHitOnce))) << "case " << i;
  }
}

TEST_P(Backend, PlanesThatShareEdgesHitEachPixelOnce) {
  Random random(2);
  for (int i = 0; i < cases(30); ++i) {
    const glm::dquat tilt = glm::normalize(
        glm::dquat{1, random.uniform(0.6, 1), random.uniform(-0.1, 0.1), i % 2 ? 0.1 : 0});
    Scene scene{.width = 64, .height = 48, .camera = Camera{.position = {0, 0, 40}, .fov_y = 50}};
    lay_bricks(random, 120, [&](glm::dvec2 centre, glm::dvec2 size) {
      scene.draws.push_back(
          {kCounter, Plane{tilt * glm::dvec3(centre.x, 0, centre.y), tilt, {size.x, 1, size.y}}});
    });
    ASSERT_TRUE(same_pixels(frame_of(scene), Image(64, 48, kHitOnce))) << "case " << i;
  }
}

TEST_P(Backend, ARegionIsACropOfTheWholeFrame) {
  Random random(3);
  for (int seed = 0; seed < cases(40); ++seed) {
    const Scene scene = random_scene(seed, Extremes::yes, 300, 90, 6);
    const Region region = intersection({random.integer(0, 299), random.integer(0, 89),
                                        random.integer(1, 300), random.integer(1, 90)},
                                       scene.canvas());
    ASSERT_TRUE(same_pixels(frame_of(scene, region), reference_frame(scene).view().crop(region)))
        << "seed " << seed;
  }
}

TEST_P(Backend, ARegionFarFromTheOriginIsAsExact) {
  for (int seed = 0; seed < cases(40); ++seed) {
    Scene vast = random_scene(seed, Extremes::no, kMaxCanvasSide, kMaxCanvasSide, 8);
    const Region outer{700'000'000, 400'000'001, 80, 50}, inner{13, 7, 41, 30};
    ASSERT_TRUE(same_pixels(
        frame_of(vast, {outer.x + inner.x, outer.y + inner.y, inner.width, inner.height}),
        frame_of(vast, outer).view().crop(inner)))
        << "seed " << seed;

    // Small quads look the same there as near the origin.
    Random random(seed);
    const Rect near{random.integer(200, 400) / 16.0, random.integer(200, 300) / 16.0, 30.5, 17.25,
                    seed % 2 ? 0 : random.uniform(0, 360)};
    const Scene small{
        80, 50, vast.background, vast.color_space, {}, {{vast.draws[0].material, near}}};
    vast.draws = {{small.draws[0].material,
                   Rect{near.x + outer.x, near.y + outer.y, near.width, near.height, near.angle}}};
    ASSERT_TRUE(same_pixels(frame_of(vast, outer), frame_of(small))) << "seed " << seed;
  }
}

TEST_P(Backend, ASheetAtOneTexelAPixelGivesBackItsBytes) {
  Random random(4);
  for (int i = 0; i < cases(60); ++i) {
    const int width = i < 4 ? kMaxSheetSide - i : random.integer(1, 90),
              height = i < 4 ? 1 : random.integer(1, 50);
    const Sheet sheet(random_image(random, width, height, i % 3 > 0));
    const auto space = static_cast<ColorSpace>(i % 2);
    const Material material{.base_color_texture = sheet,
                            .filter = random.chance(0.3) ? Filter::nearest : Filter::linear};
    const Scene scene{width + 5, height + 3, {0, 0, 0, 0},
                      space,     {},         {{material, Rect{5, 3, 1.0 * width, 1.0 * height}}}};
    const Image frame = frame_of(scene, {5, 3, width, height});
    ASSERT_TRUE(same_pixels(frame, i % 3 > 0 ? sheet.image().view() : sheet.level(0, space).view()))
        << "case " << i;
  }
}

TEST_P(Gpu, GivesTheReferenceBytesOnTheWorkloads) {
  const int height = GetParam() == "softpipe" ? 90 : GetParam() == "swiftshader" ? 180 : 360;
  for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
    for (const auto& [name, scene] : make_workloads(2, height * 16 / 9, height, space)) {
      EXPECT_TRUE(same_pixels(frame_of(scene), reference_frame(scene))) << name;
    }
  }
}

TEST_P(Gpu, GivesTheReferenceBytesOnTheSuite) {
  const std::size_t step = GetParam() == "softpipe" || GetParam() == "swiftshader" ? 5 : 1;
  for (std::size_t i = 0; i < conformance_suite().size(); i += step) {
    const auto& [name, purpose, scene] = conformance_suite()[i];
    EXPECT_TRUE(same_pixels(frame_of(scene), reference_frame(scene))) << name;
  }
}

TEST_P(Gpu, DrawsAFrameOfSeveralBlocks) {
  for (const Scene& scene :
       {random_scene(1, Extremes::no, 2100, 5, 8), random_scene(2, Extremes::no, 5, 2100, 8)}) {
    EXPECT_TRUE(same_pixels(frame_of(scene), reference_frame(scene)));
  }
}

TEST_P(Gpu, GivesTheReferenceBytesOnRandomScenes) {
  for (int seed = 0; seed < cases(600); ++seed) {
    const Scene scene = random_scene(seed, Extremes::yes, 61, 43, 1 + seed % 7);
    ASSERT_TRUE(same_pixels(frame_of(scene), reference_frame(scene))) << "seed " << seed;
  }
}

TEST_P(Gpu, DrawsMoreQuadsOnOnePixelThanOnePassHolds) {
  Scene scene{1, 1};
  scene.draws.resize(cases(70'000), {{.base_color = {1, 0, 0, 0.001}}, Rect{0, 0, 1, 1}});
  scene.draws.front().material.base_color = {0, 0, 1};
  scene.draws.back().material.base_color = {0, 1, 0, 0.4};
  EXPECT_EQ(frame_of(scene).at(0, 0), (Rgba{0, 102, 153, 255}));
}

// NVIDIA's driver stops starting if it is unloaded some thirty times.
TEST(Vulkan, OpensAgainAndAgain) {
  TestBackend backend;
  const std::string error = error_of([&] { backend = open_test_backend("default_vulkan"); });
  if (!backend.draw) SKIP_OR_FAIL_IN_CI(error);
  backend.draw = nullptr;  // it holds a device open
  for (int i = 0; i < 40; ++i) ASSERT_EQ(backend.draw_float({1, 1, "#ff00ff"}).at(0, 0), kMagenta);
}

// The benchmark's peer must do the same job. Drivers round, and choose levels, in their own ways.
TEST_P(FineGpu, TheFloatShaderDrawsTheSamePictures) {
  for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
    for (const auto& [name, scene] : make_workloads(2, 320, 180, space)) {
      const Image exact = reference_frame(scene), floats = backend.draw_float(scene);
      double far = 0;
      for (int y = 0; y < scene.height; ++y) {
        for (int x = 0; x < scene.width; ++x)
          far +=
              diff(exact.view().crop({x, y, 1, 1}), floats.view().crop({x, y, 1, 1})).worst_step >
              6;
      }
      EXPECT_LT(far / exact.pixels().size(), 0.005) << name;
    }
  }
}

}  // namespace
}  // namespace tileref
