// The shader against real numbers.
#include <tileref/prepare/detail/fade.h>
#include <tileref/reference/detail/shader.h>

#include <cmath>

#include "bench/random_scene.h"
#include "bench/workloads.h"
#include "tests/support/frames.h"
#include "tests/support/model.h"

namespace tileref {
namespace {

TEST(Model, AgreesOnTheWorkloadsInBothSpaces) {
  for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
    for (const auto& [name, scene] : make_workloads(3, 480, 270, space)) {
      EXPECT_LE(share_unlike_model(scene, reference_frame(scene)), kAllowedShare) << name;
    }
  }
}

TEST(Model, AgreesOnRandomScenes) {
  for (int seed = 0; seed < 400; ++seed) {
    const Scene scene = random_scene(seed, Extremes::no, 200, 150, 3);
    EXPECT_LE(share_unlike_model(scene, reference_frame(scene)), kAllowedShare) << "seed " << seed;
  }
}

TEST(Model, AgreesOnEveryBlendMode) {
  for (int seed = 0; seed < 120; ++seed) {
    const Scene scene = random_blend_scene(seed);
    EXPECT_LE(share_unlike_model(scene, reference_frame(scene)), kAllowedShare) << "seed " << seed;
  }
}

TEST(Model, AgreesOnAFloorThatReachesTheHorizonAndBehindTheCamera) {
  Random random(1);
  const Material tiles{.base_color_texture = Sheet(random_image(random, 64, 32, true)),
                       .frames_x = 2,
                       .tiles_x = 1e6,
                       .tiles_y = 1e6,
                       .variants = 2};
  const Scene scene{.width = 320,
                    .height = 200,
                    .camera = Camera{{0.3, 1, 7}, {9, -1, 2, 0.4}, 70},
                    .draws = {{tiles, Plane{.scale = {1e6, 1, 1e6}}}}};
  EXPECT_LE(share_unlike_model(scene, reference_frame(scene)), kAllowedShare);
}

TEST(Model, NoticesSlightlyWrongFog) {
  Scene scene = make_workloads(3, 160, 90)[1].scene;
  const Image frame = reference_frame(scene);
  scene.draws[0].material.fog_mix += 0.06;
  EXPECT_GT(share_unlike_model(scene, frame), kAllowedShare);
}

class Arithmetic : public testing::Test {
 protected:
  Prepared nothing;
  records::Shader shader{nothing};
};

TEST_F(Arithmetic, CurvesStayInRangeAndNearTheirFormulas) {
  using records::kOne;
  EXPECT_EQ(shader.smooth15(0), 0);
  EXPECT_EQ(shader.smooth15(kOne), kOne);
  for (int n = 1; n <= kOne; ++n) {
    const double t = n / 32768.0;
    ASSERT_NEAR(shader.smooth15(n), t * t * (3 - 2 * t) * kOne, 1.01) << n;
    ASSERT_TRUE(shader.smooth15(n) >= 0 && shader.smooth15(n) <= kOne) << n;
    ASSERT_NEAR(shader.log2_15(n), std::log2(n) * kOne, 4) << n;
    ASSERT_LE(shader.log2_15(n), 15 * kOne) << n;
    ASSERT_NEAR(shader.log2_15(n * 511), std::log2(n * 511) * kOne, 4) << n;
    ASSERT_EQ(shader.square_root(n * n), n);
    ASSERT_EQ(shader.square_root(n * n - 1), n - 1);
  }
}

TEST_F(Arithmetic, FadesAreNearTheirFormulaAndFallToTheRim) {
  Random random(3);
  for (int i = 0; i < 400; ++i) {
    const double power = i < 64 ? i + 1 : random.magnitude(-16, 6),
                 radial = i % 4 ? 1 : random.uniform();
    const records::Fade fade = make_fade(radial, power);
    int least = records::kOne - 1;
    for (int radius = 0; radius <= records::kPoolRim; ++radius) {
      const double x = std::max(1 - (radius + 0.5) / records::kPoolRim, 0.0);
      const int factor = shader.pool_fade(fade, radius);
      ASSERT_NEAR(factor / 32768.0, 1 - radial + radial * std::pow(x, power), 0.001)
          << power << " at " << radius;
      ASSERT_GE(factor, 0) << power << " at " << radius;
      // The rasterizer skips a dark rim.
      ASSERT_LE(factor, least <= 62 ? least + 2 : records::kOne - 1) << power << " at " << radius;
      least = std::min(least, factor);
    }
  }
}

TEST(Srgb, KeepsEveryByteAndStaysNearTheFormula) {
  const auto in_steps = [](int light) {
    const double value = 1.0 * light / records::kFull;
    return 255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055);
  };
  const SrgbTables& srgb = srgb_tables();
  EXPECT_EQ(srgb.decode[0], 0);
  EXPECT_EQ(srgb.decode[255], records::kFull);
  for (int byte = 0; byte < 256; ++byte) {
    ASSERT_NEAR(in_steps(srgb.decode[byte]), byte, 0.05);
    for (int off = -4; off <= 4; ++off)  // the rasterizer skips what is fainter
      ASSERT_EQ(srgb.encoded(std::clamp(srgb.decode[byte] + off, 0, records::kFull)), byte) << off;
  }
  for (int light = 1; light <= records::kFull; ++light) {
    ASSERT_NEAR(srgb.encoded(light), in_steps(light), 0.53) << light;
    ASSERT_GE(srgb.encoded(light), srgb.encoded(light - 1)) << light;
    ASSERT_EQ(srgb.nearest_byte(1.0 * light / records::kFull), std::lround(in_steps(light)))
        << light;
  }
}

TEST_F(Arithmetic, WideProductsAndQuotientsAreTheHardwareOnes) {
  Random random(2);
  for (int i = 0; i < 200'000; ++i) {
    const auto a = static_cast<std::uint32_t>(random.magnitude(0, 32)),
               b = static_cast<std::uint32_t>(random.uniform(0, 0x1p32));
    ASSERT_EQ(shader.mul_high(a, b), std::uint64_t{a} * b >> 32);

    const int numerator = static_cast<int>(random.magnitude(-1, 24)) * (i % 2 ? 1 : -1);
    const int depth = static_cast<int>(random.magnitude(0, 24)), shift = random.integer(-32, 32);
    const double quotient =
        std::ldexp(static_cast<float>(numerator) / static_cast<float>(depth), shift);
    const glm::uvec2 place = shader.divide(numerator, depth, {0, shift});
    ASSERT_EQ(static_cast<std::int64_t>(std::uint64_t{place.y} << 32 | place.x),
              static_cast<std::int64_t>(std::clamp(quotient, -0x1p30, 0x1p30) * 0x1p24) * 256)
        << numerator << " / " << depth << " << " << shift;
  }
}

}  // namespace
}  // namespace tileref
