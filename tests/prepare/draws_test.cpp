// What a draw of any shape may have (a transform, a clip, `ignore`), and a scene's engine.
#include <tileref/scene/detail/input.h>

#include "bench/random_scene.h"
#include "tests/raster/every_rasterizer.h"

namespace tileref {
namespace {

class Draws : public EveryRasterizer {
 protected:
  Draws() {
    save_image(random_image(random, 32, 16, false), folder / "tiles.png");
    folder.write("level.tmx", R"(<map width="3" height="2" tilewidth="8" tileheight="8">
      <tileset firstgid="1" tilewidth="8" tileheight="8" columns="4" tilecount="8"><image source="tiles.png"/></tileset>
      <layer width="3" height="2"><data encoding="csv">1,2,7,8,0,4</data></layer></map>)");
  }

  Scene parse(const std::string& draws, const std::string& more = "") const {
    return parse_scene(
        fmt::format(R"({{"version": 1, "size": [60, 50], "background": "#406080", {} "draws": [{}],
        "materials": {{"m": {{"base_color_texture": "tiles.png", "frames_x": 4, "frames_y": 2}}}}}})",
                    more, draws),
        folder.path(), {});
  }
  Image frame(const std::string& draws, const std::string& more = "") const {
    return reference_frame(parse(draws, more));
  }

  Random random{1};
  ScratchFolder folder;
  const std::string grid = R"("material": "m", "grid": [[1, 2, 7], [8, 0, 4]])";
};

TEST_F(Draws, AClipCropsAndChangesNoOtherPixel) {
  for (int seed = 0; seed < 150; ++seed) {
    Scene scene =
        seed < 140 ? random_scene(seed, Extremes::yes, 96, 80, 2)
                   : parse(seed % 2 ? "{" + grid + "}" : R"({"map": "level.tmx", "scale": 0.8})");
    for (Draw& draw : scene.draws) draw.clip.reset();
    const Image whole = reference_frame(scene);
    Image expected =
        reference_frame({scene.width, scene.height, scene.background, scene.color_space});
    const Region clip{random.integer(0, 12), random.integer(0, 12), random.integer(0, 48),
                      random.integer(0, 38)};
    for (int y = clip.y; y < clip.y + clip.height; ++y)
      std::copy_n(&whole.at(clip.x, y), clip.width, &expected.at(clip.x, y));
    for (Draw& draw : scene.draws) draw.clip = clip;
    ASSERT_TRUE(same_pixels(reference_frame(scene), expected)) << seed;
    ASSERT_TRUE(matches_reference(scene)) << seed;
  }
}

TEST_F(Draws, AClipInAFileHoldsThePixelsWhoseCentresAreInIt) {
  EXPECT_EQ(parse(R"({"rect": [0, 0, 9, 9], "clip": [1.5, 1.6, 2, 1.8]})").draws[0].clip,
            (Region{1, 2, 2, 1}));
  EXPECT_ERROR(parse(R"({"rect": [0, 0, 9, 9], "clip": [5, 5, -1, 1]})"),
               "draws[0].clip: its width");
}

TEST_F(Draws, ATransformIsACanvass) {
  const std::string sprite = R"({"material": "m", "frame_base": 2, )";
  EXPECT_EQ(frame(sprite + R"("rect": [1, 2, 8, 8], "transform": [4, 0, 0, 2, 3, 5]})"),
            frame(sprite + R"("rect": [7, 9, 32, 16]})"));
  EXPECT_EQ(frame(sprite + R"("rect": [900, 0, 16, 16], "transform": [0, 1, -1, 0, 20, -896]})"),
            frame(sprite + R"("rect": [4, 4, 16, 16], "angle": 90})"));
  // It brings into view cells that lie off the canvas.
  EXPECT_EQ(frame("{" + grid + R"(, "origin": [-500, 0], "transform": [2, 0, 0, 2, 1004, 3]})"),
            frame("{" + grid + R"(, "origin": [4, 3], "cell": [16, 16]})"));
  EXPECT_EQ(frame("{" + grid + R"(, "transform": [1, 2, 2, 4, 0, 0]})"), frame(""));
}

TEST_F(Draws, AnIgnoredDrawDrawsNothing) {
  EXPECT_EQ(frame(R"({"rect": [0, 0, 9, 9], "ignore": true})"), frame(""));
}

TEST_F(Draws, AnEngineGivesDefaultsThatMaterialsAndDrawsOverride) {
  const Scene scene =
      parse(R"({"rect": [0, 0, 1, 1]}, {"rect": [0, 0, 1, 1], "material": "m", "edge": "cell"})",
            R"("engine": "SDL2",)");
  EXPECT_TRUE(
      (scene.draws[0].material ==
       Material{.mipmap = Mipmap::none, .edge = Edge::sheet, .filter_alpha = Alpha::straight}));
  EXPECT_EQ(scene.draws[1].material.edge, Edge::cell);
  EXPECT_EQ(scene.draws[1].material.filter_alpha, Alpha::straight);

  Scene changed = scene;
  changed.draws[0].material = {};
  changed.samples = 8;
  save_scene(changed, folder / "saved.json");
  const Scene loaded = load_scene(folder / "saved.json");
  EXPECT_TRUE(loaded.engine == Engine::sdl2 && loaded.samples == 8 &&
              loaded.draws[0].material == Material());
}

TEST_F(Draws, AnEngineRoundsColoursItsOwnWay) {
  const auto pixel = [&](const char* engine, const char* color) {
    return frame(fmt::format(
                     R"({{"rect": [0, 0, 1, 1]}}, {{"rect": [0, 0, 1, 1], "base_color": {}}})",
                     color),
                 fmt::format(R"("engine": "{}",)", engine))
        .at(0, 0);
  };
  EXPECT_EQ(pixel("sfml", "[0.999, 0.503, 0.2]"), (Rgba{255, 128, 51, 255}));
  EXPECT_EQ(pixel("love", "[0.999, 0.501, 0.2]"), (Rgba{254, 127, 51, 255}));
  EXPECT_EQ(pixel("pixi", "[0, 0, 0, 0.999]"), (Rgba{1, 1, 1, 255}));
  EXPECT_EQ(pixel("godot3", "[0, 0, 0, 0.999]"), kBlack);
}

TEST_F(Draws, PhaserWrapsOnlyPowersOfTwo) {
  for (const int width : {8, 9}) {
    save_image(random_image(random, width, 8, true), folder / "noise.png");
    const std::string draw = R"({"rect": [0, 0, 50, 50], "base_color_texture": "noise.png")";
    EXPECT_EQ(frame(draw + "}", R"("engine": "phaser",)"),
              frame(draw + (width == 8 ? R"(, "edge": "repeat"})" : "}")));
  }
}

TEST_F(Draws, AMapWithAnEngineOrItsOwnSamplingIsPlainQuads) {
  const std::string map = R"({"map": "level.tmx", "origin": [1.25, 2.75], "scale": 0.75)";
  const std::string cells =
      "{" + grid + R"(, "origin": [1.25, 2.75], "cell": [6, 6], "mipmap": "none")";
  EXPECT_EQ(frame(map + "}", R"("engine": "love",)"), frame(cells + "}", R"("engine": "love",)"));
  for (const std::string own :
       {R"(, "edge": "repeat"})", R"(, "filter_alpha": "straight"})", R"(, "inset": 0.125})"})
    EXPECT_EQ(frame(map + own), frame(cells + own)) << own;
  EXPECT_NE(frame(map + "}"), frame(cells + "}"));
}

}  // namespace
}  // namespace tileref
