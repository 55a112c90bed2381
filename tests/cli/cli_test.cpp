#include "tests/cli/program.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

constexpr const char* kDemo = TILEREF_SOURCE_DIR "/images/demo/street.json";

std::string scene_with(const std::string& draw) {
  return scene_of(R"({"rect": [1, 1, 2, 1], )" + draw + "}", "4, 3");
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
  ASSERT_EQ(run("render --region 02,1,002,1 a.json a.png --background none"), 0) << err;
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
    expect_failure("render a.json out.png", message);
    EXPECT_EQ(read_file(folder / "out.png"), "precious");
  }
}

TEST_F(Program, BadArgumentsExitWith2) {
  folder.write("a.json", scene_with(R"("angle": 0)"));
  for (const char* arguments :
       {"", "paint", "render a.json", "render a.json a.png --backend abacus",
        "render a.json a.png --region 1,2,3", "render a.json a.png --region 3,0,2,1",
        "render a.json a.png --background teal", "render a.json a.json", "render a.json no/a.png",
        "render a.json a.png --shard 1/2", "render a.json out/ --shard 0/2",
        "render a.json /dev/full", "diff a.png b.png"}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_NE(err, "") << arguments;
  }
  EXPECT_FALSE(exists(folder / "a.png"));
  expect_failure("render a.json a.png --region 010,0,1,1", "region 10,0,1,1");
}

TEST_F(Program, WritesToStandardOutput) {
  folder.write("a.json", scene_with(R"("base_color": "#414243")"));
  ASSERT_EQ(run("render a.json - --format rgba --region 1,1,2,1"), 0) << err;
  EXPECT_EQ(out,
            "ABC\xFF"
            "ABC\xFF");
  ASSERT_EQ(run("render a.json - --compress best"), 0) << err;
  EXPECT_EQ(load_image(folder.write("a.png", out)).at(1, 1), (Rgba{65, 66, 67, 255}));
}

TEST_F(Program, ABatchKeepsItsFoldersApartAndGoesOnPastAFailure) {
  folder.write("in/a/map.json", scene_with(R"("base_color": "#010000")"));
  folder.write("in/b/map.json", scene_with(R"("base_color": "#020000")"));
  folder.write("in/bad.json", "{");
  expect_failure("render in/bad.json in/a/map.json in/b/map.json out", "bad.json");
  EXPECT_EQ(load_image(folder / "out/a/map.png").at(1, 1).r, 1);
  EXPECT_EQ(load_image(folder / "out/b/map.png").at(1, 1).r, 2);
  folder.write("in/b/map.json", scene_with(R"("base_color": "#030000")"));
  for (const char* backend : {"fast", "reference"}) {  // now over older pictures
    EXPECT_EQ(run(fmt::format("render in/*.json in/*/map.json out --backend {}", backend)), 2);
    EXPECT_EQ(std::ranges::count(err, '\n'), 1) << err;
    EXPECT_EQ(load_image(folder / "out/b/map.png").at(1, 1).r, 3);
  }
  EXPECT_EQ(run("render in/a/map.json in/b/map.json in/bad.json"), 2);  // a glob, with no output
  EXPECT_EQ(read_file(folder / "in/bad.json"), "{");
  folder.write("in/a/map.txt", "");
  expect_failure("render in/a/map.json in/a/map.txt out", "would both be written to out/map.png");
}

TEST_F(Program, WritesTheFramesOfAnAnimation) {
  save_image(image_of(2, {kWhite, kMagenta}), folder / "tiles.png");
  folder.write("a.tmx",
               R"(<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
      <tileset firstgid="1" name="t" tilewidth="1" tileheight="1"><image source="tiles.png" width="2" height="1"/>
      <tile id="0"><animation><frame tileid="0" duration="50"/><frame tileid="1" duration="50"/></animation></tile></tileset>
      <layer name="l" width="1" height="1"><data encoding="csv">1</data></layer></map>)");
  ASSERT_EQ(run("render a.tmx a.png --frames 3 --frame-duration 040"), 0) << err;
  EXPECT_EQ(load_image(folder / "a1.png").at(0, 0), kWhite);
  EXPECT_EQ(load_image(folder / "a2.png").at(0, 0), kMagenta);
}

// The recipe in docs/command-line.md.
TEST_F(Program, GnuParallelSpreadsABatchAndAPyramidOverShards) {
  if (shell("parallel --version") != 0) SKIP_OR_FAIL_IN_CI("GNU parallel is missing");
  for (int i = 0; i < 7; ++i) folder.write(fmt::format("{}.json", i), scene_with(R"("angle": 0)"));
  const auto in_shards = [&](const std::string& arguments) {
    return run(fmt::format("render {} --shard {{}}/3 ::: 1 2 3", arguments), "HOME=. parallel");
  };
  ASSERT_EQ(in_shards("*.json pictures/"), 0);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "pictures"), {}), 7);
  ASSERT_EQ(run("render *.json some/ --shard 2/3"), 0) << err;
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "some"), {}), 2);
  ASSERT_EQ(in_shards(fmt::format("'{}' --pyramid tiles", kDemo)), 0);
  for (const char* tile :
       {"tiles/0/0/0.png", "tiles/3/0/0.png", "tiles/3/1/0.png", "tiles/3/7/4.png"})
    EXPECT_TRUE(exists(folder / tile)) << tile;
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
  expect_failure("diff a.png b.png -o ./a.png", "a.png: is an input");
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

TEST_F(Program, DrawsAMapWithTmxrasterizersFlags) {
  const Rgba red{255, 0, 0, 255}, blue{0, 0, 255, 255};
  save_image(image_of(2, {red, blue}), folder / "two.png");
  folder.write("a.tmx",
               R"(<map width="2" height="1" tilewidth="1" tileheight="1" backgroundcolor="#ffffff">
    <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="two.png"/><tile id="0"><animation>
      <frame tileid="0" duration="9"/><frame tileid="1" duration="9"/></animation></tile></tileset>
    <layer name="A" width="2" height="1"><data encoding="csv">1,0</data></layer>
    <layer name="B" width="2" height="1" visible="0"><data encoding="csv">0,2</data></layer>
    <objectgroup><object x="1"/></objectgroup></map>)");
  const std::vector<std::pair<std::string, Image>> cases = {
      {"", image_of(2, {red, kWhite})},
      {"--background none --advance-animations 10", image_of(2, {blue, {}})},
      {"--ignore-visibility --hide-layer a", image_of(2, {kWhite, blue})},
      {"--show-layer A --bounds content -t 3", Image(3, 3, red)},
      {"-a -s 2 --no-smoothing --hide-tile-layers", Image(4, 2, kWhite)},
      {"--size 1 --background none", Image(1, 1, {255, 0, 0, 128})}};
  for (const auto& [flags, expected] : cases) {
    ASSERT_EQ(run("render " + flags + " a.tmx a.png"), 0) << err;
    EXPECT_EQ(load_image(folder / "a.png"), expected) << flags;
  }
  EXPECT_EQ(err, "tileref: a.tmx: left out 1 shape or text object (editor markup)\n");
  EXPECT_EQ(run("bench a.tmx --frames 1"), 0);
  folder.write("s.json", scene_with(R"("angle": 0)"));
  expect_failure("render s.json a.png -s 2", "do not apply to a scene file");
  expect_failure("render two.png b.png", "taken for a scene file: a map's name ends in .tmx");
}

TEST_F(Program, WritesTheSuiteAndChecksCapturesOfIt) {
  ASSERT_EQ(run("suite s --exports"), 0) << err;
  EXPECT_TRUE(std::filesystem::exists(folder / "s/exports/fog/export.json"));
  EXPECT_EQ(run("suite --check s/expected"), 0) << out;

  ASSERT_EQ(run("render s/scenes/*.json bare/ --format rgba"), 0) << err;
  EXPECT_EQ(run("suite --check bare"), 0) << out;
  EXPECT_EQ(run("suite --check bare --alpha premultiplied"), 1);
  EXPECT_EQ(run("suite --check s/expected --bottom-up"), 1);

  std::filesystem::rename(folder / "s/expected/fog.png", folder / "s/expected/tint.png");
  make_folder(folder / "pages");
  ASSERT_EQ(run("check s/scenes/seed.json s/expected/tint.png --report pages/seed.html"), 1);
  EXPECT_EQ(run("suite --check s/expected --json --junit out.xml --reports pages"), 1);
  EXPECT_THAT(read_file(folder / "pages/tint.html"), HasSubstr("FAIL"));
  EXPECT_FALSE(std::filesystem::exists(folder / "pages/seed.html"));
  EXPECT_THAT(out, HasSubstr(R"({"passed":false,"failed":2,)"));
  EXPECT_THAT(out, HasSubstr(R"({"name":"fog","passed":false,"error":"s/expected/fog.png: no)"));
  EXPECT_THAT(read_file(folder / "out.xml"), HasSubstr(R"(failures="1" errors="1")"));
  EXPECT_EQ(run("suite --check nowhere"), 2);
  EXPECT_EQ(run("suite"), 2);

  ASSERT_EQ(run("export s/scenes/tint.json part --region 8,4,30,20"), 0) << err;
  EXPECT_EQ(read_file(folder / "part/expected.rgba").size(), 4 * 30 * 20);
}

}  // namespace
}  // namespace tileref
