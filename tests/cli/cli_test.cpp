#include "tests/cli/program.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

constexpr const char* kDemo = TILEREF_SOURCE_DIR "/images/demo/street.json";

std::string scene_with(const std::string& draw) {
  return R"({"version": 1, "size": [4, 3], "draws": [{"rect": [1, 1, 2, 1], )" + draw + "}]}";
}

TEST_F(Program, RendersTheDemoTheSameOnEachBackEnd) {
  ASSERT_EQ(run(fmt::format("render '{}' fast.png --threads 7", kDemo)), 0) << err;
  EXPECT_EQ(out + err, "");
  ASSERT_EQ(run(fmt::format("render '{}' reference.png --backend reference", kDemo)), 0) << err;
  EXPECT_EQ(run("diff fast.png reference.png"), 0) << out;
  if (run(fmt::format("render '{}' gl.png --backend gl", kDemo)) != 0) SKIP_OR_FAIL_IN_CI(err);
  EXPECT_EQ(run("diff fast.png gl.png"), 0) << out;
}

TEST_F(Program, RendersARegionOnAnotherBackground) {
  folder.write("a.json", scene_with(R"("base_color": [1, 0, 0, 0.4])"));
  ASSERT_EQ(run("render --region 2,1,2,1 a.json a.png --background none"), 0) << err;
  EXPECT_TRUE(same_pixels(load_image(folder / "a.png"), image_of(2, {{255, 0, 0, 102}, {}})));
  ASSERT_EQ(run("render a.json a.png --region 0,0,1,1 --background '#102030'"), 0) << err;
  EXPECT_EQ(load_image(folder / "a.png").at(0, 0), (Rgba{16, 32, 48, 255}));
}

TEST_F(Program, BadInputExitsWith2AndLeavesTheOutput) {
  save_image(Image(4, 4, kWhite), folder / "good.png");
  folder.write("cut.png", read_file(folder / "good.png").substr(0, 50));
  const std::pair<std::string, std::string> cases[] = {
      {scene_with(R"("top_lite": 1)"),
       R"(a.json: draws[0].top_lite: unknown property; did you mean "top_light"?)"},
      {scene_with(R"("flip_chance": 2)"), "a.json: draws[0]: flip_chance: must be"},
      {scene_with(R"("base_color_texture": "good.png", "frames_x": 2, "frame_base": 2)"),
       "a.json: draws[0]: frame_base:"},
      {scene_with(R"("base_color_texture": "none.png")"),
       "a.json: draws[0].base_color_texture: none.png: cannot read"},
      {scene_with(R"("base_color_texture": "cut.png")"),
       "a.json: draws[0].base_color_texture: cut.png: damaged PNG"},
      {R"({"version": 9})", "a.json: version: unknown version 9"},
      {R"({"version": 1, "size": [1000000, 1000000], "draws": []})", "a.json: size:"}};
  folder.write("out.png", "precious");
  for (const auto& [scene, message] : cases) {
    folder.write("a.json", scene);
    EXPECT_EQ(run("render a.json out.png"), 2);
    EXPECT_THAT(err, HasSubstr(message));
    EXPECT_EQ(read_file(folder / "out.png"), "precious");
  }
}

TEST_F(Program, BadArgumentsExitWith2) {
  folder.write("a.json", scene_with(R"("angle": 0)"));
  for (const char* arguments :
       {"", "paint", "render a.json", "render a.json a.png --backend abacus",
        "render a.json a.png --region 1,2,3", "render a.json a.png --region 3,0,2,1",
        "render a.json a.png --background teal", "render a.json a.json", "render a.json no/a.png",
        "diff a.png b.png"}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_NE(err, "") << arguments;
  }
  EXPECT_FALSE(exists(folder / "a.png"));
}

TEST_F(Program, DiffCountsBoundsAndPicturesTheDifference) {
  Image image(9, 8, kBlack);
  save_image(image, folder / "a.png");
  image.at(2, 5).g = 1;
  image.at(6, 3).a = 155;
  save_image(image, folder / "b.png");
  save_image(Image(9, 7), folder / "c.png");
  EXPECT_EQ(run("diff a.png b.png -o d.png"), 1);
  EXPECT_EQ(out, "2 of 72 pixels differ (2.78%), worst step 100, bounding box 2,3,5,3 (x,y,w,h)\n");
  image.at(2, 5) = {255, 252, 0, 255};
  image.at(6, 3) = {255, 0, 0, 255};
  EXPECT_TRUE(same_pixels(load_image(folder / "d.png"), image));
  EXPECT_EQ(run("diff a.png b.png --json"), 1);
  EXPECT_THAT(out, HasSubstr(R"("pixels": 2, "worst_step": 100, "bounds": [2, 3, 5, 3])"));
  EXPECT_EQ(run("diff a.png c.png"), 1);
  EXPECT_THAT(out, HasSubstr("a.png is 9x8, c.png is 9x7"));
}

TEST_F(Program, BenchInfoAndHelpDescribeThemselves) {
  folder.write("a.json", scene_with(R"("angle": 0)"));
  EXPECT_EQ(run("bench a.json --json --frames 5"), 0);
  EXPECT_THAT(
      out, testing::MatchesRegex(R"(\{"best_ms": [0-9.]+, "median_ms": [0-9.]+, "frames": 5\}.)"));
  EXPECT_EQ(run("info"), 0);
  EXPECT_THAT(out, testing::ContainsRegex(
                       "tileref [0-9.]+.instruction set: .*threads: [0-9]+.*fast.*reference.*gl"));
  EXPECT_EQ(run("render --help"), 0);
  EXPECT_THAT(out, HasSubstr("--region X,Y,W,H"));
}

}  // namespace
}  // namespace tileref
