// Cases worked out by hand from docs/shader.md.
#include <set>

#include "tests/support/frames.h"

namespace tileref {
namespace {

constexpr Rgba grey(std::uint8_t value) { return {value, value, value, 255}; }
Sheet sheet_of(int width, std::initializer_list<Rgba> texels) {
  return Sheet(image_of(width, texels));
}

Image fill(const Material& material, int width, int height, Color background = {0, 0, 0},
           ColorSpace space = ColorSpace::gamma) {
  return reference_frame(
      {width, height, background, space, {}, {{material, Rect{0, 0, 1.0 * width, 1.0 * height}}}});
}

Rgba one_pixel(const Material& material, Color background = {0, 0, 0},
               ColorSpace space = ColorSpace::gamma) {
  return fill(material, 1, 1, background, space).at(0, 0);
}

std::vector<int> reds(const Image& image) {
  std::vector<int> values;
  for (const Rgba pixel : image.pixels()) values.push_back(pixel.r);
  return values;
}

TEST(Sample, BilinearTapsStayInTheCellUnlessTheEdgeIsTheSheet) {
  Material m{.base_color_texture = sheet_of(4, {grey(0), grey(200), grey(40), grey(40)}),
             .frames_x = 2};
  EXPECT_THAT(reds(fill(m, 4, 1)), ElementsAre(0, 50, 150, 200));
  m.edge = Edge::sheet;
  EXPECT_THAT(reds(fill(m, 4, 1)), ElementsAre(0, 50, 150, 160));
  m.filter = Filter::nearest;
  EXPECT_THAT(reds(fill(m, 4, 1)), ElementsAre(0, 0, 200, 200));
}

TEST(Sample, InsetTrimsAndTilesRepeat) {
  Material m{.base_color_texture = sheet_of(4, {grey(10), grey(20), grey(30), grey(40)}),
             .tiles_x = 2.5,
             .inset = 0.25};
  EXPECT_THAT(reds(fill(m, 5, 1)), ElementsAre(20, 30, 20, 30, 20));
  m.flip_chance = 1;
  EXPECT_THAT(reds(fill(m, 5, 1)), ElementsAre(30, 20, 30, 20, 30));
  m.inset = 0;
  m.tiles_x = 0.25;
  EXPECT_THAT(reds(fill(m, 1, 1)), ElementsAre(40));
}

TEST(Sample, TexelsArePremultipliedBeforeFiltering) {
  const Material m{.base_color_texture = sheet_of(2, {{200, 0, 0, 255}, {0, 255, 0, 0}})};
  EXPECT_EQ(one_pixel(m, {0, 0, 0, 0}), (Rgba{100, 0, 0, 128}));
}

TEST(Sample, TwoMipsAreMixedByTheLogarithmOfTheScale) {
  // At 1.5 texels a pixel the level is 0.585. Mip 0 gives 0.75 * 0 + 0.25 * 200, and mip 1 is 100.
  Material m{.base_color_texture = sheet_of(2, {grey(0), grey(200), grey(0), grey(200)}),
             .tiles_x = 0.75,
             .tiles_y = 0.5};
  EXPECT_EQ(one_pixel(m), grey(79));
  m.mipmap = Mipmap::nearest;
  EXPECT_EQ(one_pixel(m), grey(100));
  m.mipmap = Mipmap::none;
  EXPECT_EQ(one_pixel(m), grey(50));
}

TEST(Sample, ASourceRectangleIsShownInAllEightOrientations) {
  const Sheet sheet = sheet_of(3, {grey(9), grey(1), grey(2), grey(9), grey(3), grey(4)});
  const std::vector<int> expected[8] = {{1, 2, 3, 4}, {2, 1, 4, 3}, {3, 4, 1, 2}, {4, 3, 2, 1},
                                        {1, 3, 2, 4}, {3, 1, 4, 2}, {2, 4, 1, 3}, {4, 2, 3, 1}};
  for (int bits = 0; bits < 8; ++bits) {
    const Material m{.base_color_texture = sheet,
                     .source = SourceRect{1, 0, 2, 2},
                     .transpose = (bits & 4) != 0,
                     .flip_x = (bits & 1) != 0,
                     .flip_y = (bits & 2) != 0};
    EXPECT_EQ(reds(fill(m, 2, 2)), expected[bits]) << bits;
  }
}

TEST(Vary, TilesPickAmongTheVariantsByTheirNumber) {
  Material m{
      .base_color_texture = sheet_of(3, {grey(0), grey(1), grey(2), grey(3), grey(4), grey(5)}),
      .frames_x = 3,
      .frames_y = 2,
      .tiles_x = 40,
      .frame_base = 2,
      .variants = 3};
  const std::vector<int> row = reds(fill(m, 40, 1));
  EXPECT_THAT(std::set(row.begin(), row.end()), ElementsAre(2, 3, 4));
  m.tiles_x = 30;
  m.tile_origin = {10, 0};
  EXPECT_EQ(reds(fill(m, 30, 1)), std::vector(row.begin() + 10, row.end()));
  m.seed = 1;
  EXPECT_NE(reds(fill(m, 30, 1)), std::vector(row.begin() + 10, row.end()));
}

TEST(Key, ASmallChainIsNotAMagentaBar) {
  Image chain(64, 64, kMagenta);  // links 8 texels tall and 8 apart
  for (int y = 0; y < 64; ++y) {
    for (int x = 16; x < 48; ++x) chain.at(x, y) = y / 8 % 2 ? kMagenta : grey(60);
  }
  // Mip 4 mixes the links with the background into (158, 30, 158), 0.55 from the key.
  const Material m{.base_color_texture = Sheet(chain),
                   .key_mode = KeyMode::rgb,
                   .key_tolerance = 0.3,
                   .key_despill = 0};
  const Scene scene{4, 4, {0, 0, 0}, ColorSpace::gamma, {}, {{m, Rect{0, 0.25, 4, 4}}}};
  const Image frame = reference_frame(scene);
  for (int y = 0; y < 4; ++y) {
    EXPECT_EQ(frame.at(0, y), kBlack);
    EXPECT_EQ(frame.at(1, y), grey(60));
  }
}

TEST(Key, ComesBeforeTheTint) {
  const Material m{.base_color_texture = sheet_of(2, {kMagenta, {0, 200, 0, 255}}),
                   .key_mode = KeyMode::rgb,
                   .base_color = {0.1, 0.5, 0.1}};
  EXPECT_THAT(fill(m, 2, 1, {1, 1, 1}).pixels(), ElementsAre(kWhite, Rgba{0, 100, 0, 255}));
}

TEST(Key, DespillPullsWhatIsNearTheKeyTowardItsGrey) {
  // (0.6, 0.2, 0.6) is 0.6 from the key, and its luma is 0.31392, or 80.05 steps.
  Material m{.base_color_texture = sheet_of(1, {{153, 51, 153, 255}}),
             .key_mode = KeyMode::rgb,
             .key_tolerance = 0.5};
  EXPECT_EQ(one_pixel(m), grey(80));
  m.key_despill = 0.25;
  EXPECT_EQ(one_pixel(m), (Rgba{135, 58, 135, 255}));
  m.key_tolerance = 0.19;  // now out of reach
  EXPECT_EQ(one_pixel(m), (Rgba{153, 51, 153, 255}));
}

TEST(Key, AlphaRisesSmoothlyOverTheSoftness) {
  // The luma is a quarter of the way up the ramp: 3/16 - 2/64 = 0.156.
  const Material m{.base_color_texture = sheet_of(1, {grey(51)}),
                   .key_mode = KeyMode::luma,
                   .key_color = {0, 0, 0},
                   .key_tolerance = 0.1,
                   .key_softness = 0.4};
  EXPECT_EQ(one_pixel(m, {0, 0, 0, 0}), (Rgba{8, 8, 8, 40}));
}

TEST(Light, ShadesTheUndersideAndLightsTheSkyEdge) {
  // Rows are at v = 1/8, 3/8, 5/8 and 7/8: 204 * (1 - v^2 / 2), and the first is half way down the
  // band.
  Material m{
      .base_color = {0.8, 0.8, 0.8}, .shade_bottom = 0.5, .top_light = 0.2, .top_band = 0.25};
  EXPECT_THAT(reds(fill(m, 1, 4)), ElementsAre(228, 190, 164, 126));
  m.v_up = false;
  EXPECT_THAT(reds(fill(m, 1, 4)), ElementsAre(126, 164, 190, 228));
}

TEST(Light, AThinBandOnATallQuadKeepsItsDepth) {
  const Material m{.base_color = {0, 0, 0}, .top_light = 1, .top_band = 1e-6};
  const Scene scene{.width = 1, .height = 3, .draws = {{m, Rect{0, 0, 1, 2e6}}}};
  EXPECT_THAT(reds(reference_frame(scene)),
              ElementsAre(215, 40, 0));  // a quarter and three quarters down
}

TEST(Light, FogComesAfterTintAndEmissiveAndNothingOutshinesAlpha) {
  const Material m{.base_color_texture = sheet_of(1, {grey(100)}),
                   .base_color = {4, 1, 0},
                   .emissive = {0, 0, 0.4},
                   .fog_mix = 0.25,
                   .fog_color = {0, 0.8, 1}};
  EXPECT_EQ(one_pixel(m), (Rgba{255, 126, 140, 255}));
  EXPECT_EQ(one_pixel({.base_color = {4, 0, 0, 0.2}}), (Rgba{51, 0, 0, 255}));
}

TEST(Cutoff, KeepsAnAlphaThatJustMeetsIt) {
  EXPECT_EQ(one_pixel({.base_color = {1, 1, 1, 0.7}, .alpha_cutoff = 0.7}).a, 255);
  EXPECT_GT(one_pixel({.base_color = {1, 1, 1, 0.7}, .alpha_cutoff = 0.7}).r, 170);
  EXPECT_EQ(one_pixel({.base_color = {1, 1, 1, 0.7}, .alpha_cutoff = 0.701}), kBlack);
}

TEST(Pool, FadesByAPowerOfTheDistanceToTheRim) {
  EXPECT_THAT(reds(fill({.radial = 1}, 5, 1)), ElementsAre(10, 92, 255, 92, 10));  // 0.2^2, 0.6^2
  EXPECT_EQ(fill({.radial = 1}, 9, 9).at(0, 0), kBlack);
  EXPECT_EQ(fill({.radial = 0.6}, 9, 9).at(0, 0), grey(102));
}

TEST(Blend, OverAndAddInBothSpaces) {
  Material m{.base_color = {1, 0, 0, 0.4}};
  EXPECT_EQ(one_pixel(m, "#006400"), (Rgba{102, 60, 0, 255}));
  EXPECT_EQ(one_pixel(m, {0, 1, 0}, ColorSpace::linear), (Rgba{170, 203, 0, 255}));
  m.blend = Blend::add;
  EXPECT_EQ(one_pixel(m, "#c86400"), (Rgba{255, 100, 0, 255}));
  EXPECT_EQ(one_pixel(m, {0, 0, 0, 0}), (Rgba{102, 0, 0, 0}));
}

TEST(Geometry, AnglesTurnClockwiseAndPlanesStandUpWithVZeroOnTop) {
  const Material m{.base_color_texture = sheet_of(2, {grey(1), grey(2), grey(3), grey(4)}),
                   .filter = Filter::nearest};
  Scene scene{.width = 2, .height = 2, .draws = {{m, Rect{0, 0, 2, 2, 90}}}};
  EXPECT_THAT(reds(reference_frame(scene)), ElementsAre(3, 1, 4, 2));
  scene.draws[0].shape = Plane{{0, 0, -1}, {1, 1, 0, 0}, {2, 1, 2}};
  scene.camera = Camera{.fov_y = 90};
  EXPECT_THAT(reds(reference_frame(scene)), ElementsAre(1, 2, 3, 4));
  scene.camera->position.z = -2;  // past it
  EXPECT_THAT(reds(reference_frame(scene)), ElementsAre(0, 0, 0, 0));
  scene.camera = Camera{.position = {1, 0, 0}, .ortho_height = 2};
  EXPECT_THAT(reds(reference_frame(scene)), ElementsAre(2, 0, 4, 0));
}

TEST(Geometry, ACentreOnALeftOrTopEdgeIsCovered) {
  const Scene scene{.width = 2, .height = 2, .draws = {{{}, Rect{0.5, 0.5, 1, 1}}}};
  EXPECT_THAT(reds(reference_frame(scene)), ElementsAre(255, 0, 0, 0));
}

}  // namespace
}  // namespace tileref
