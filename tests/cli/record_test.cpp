// `tileref record` on sdl2_game.c. `./dev games` does the same on real games.
#include <tileref/oracle/report.h>
#include <tileref/raster/rasterizer.h>

#include "tests/cli/program.h"

#ifndef TILEREF_SDL2_GAME
#define TILEREF_SDL2_GAME ""
#endif

namespace tileref {
namespace {

// The game's frames.
enum { kEmpty = 1, kSprites, kShapes, kBlendModes, kViews, kTriangles, kTarget, kOffScreen, kLast };

class Record : public Program {
 protected:
  void SetUp() override {
    if (!fs::exists(TILEREF_SDL2_GAME)) SKIP_OR_FAIL_IN_CI("SDL2 was not found");
  }

  int record(const std::string& arguments, const std::string& environment = "") {
    return run(fmt::format("record {} -- '{}'", arguments, TILEREF_SDL2_GAME),
               "SDL_VIDEODRIVER=offscreen LIBGL_ALWAYS_SOFTWARE=1 " + environment);
  }

  Scene scene(const std::string& name, int frame) const {
    return load_scene(folder / fmt::format("{}/{}.json", name, frame));
  }
  Image picture(const std::string& name, int frame) const {
    return load_image(folder / fmt::format("{}/{}.png", name, frame));
  }
};

TEST_F(Record, EachFramePassesOnEachRendererAndGivesTheSameGolden) {
  const std::map<std::string, std::string> drivers = {
      {"opengl", "SDL_RENDER_DRIVER=opengl"},
      {"opengles2", "SDL_RENDER_DRIVER=opengles2"},
      {"softpipe", "SDL_RENDER_DRIVER=opengl GALLIUM_DRIVER=softpipe"}};
  for (const auto& [name, environment] : drivers) {
    ASSERT_EQ(record(name + " --frames 1,2,3,4,5,6,7,8,9", environment), 0) << err;
    EXPECT_THAT(out, HasSubstr("6.json: 200x150, 2 draws, 1 ignored, on opengl"));
    for (int frame = kEmpty; frame <= kLast; ++frame) {
      SCOPED_TRACE(fmt::format("frame {} on {}", frame, name));
      const Verdict verdict = check(scene(name, frame), picture(name, frame));
      EXPECT_TRUE(verdict.passed) << text_report(verdict);
      EXPECT_GE(verdict.judged, frame == kTriangles ? 0.95 : 1);
      EXPECT_TRUE(render(scene(name, frame)) == render(scene("opengl", frame)));
      // The streaming texture and all else differ from frame to frame.
      EXPECT_FALSE(
          check(scene(name, frame), picture(name, frame % kLast + 1), {.diagnose = false}).passed);
    }
  }
  EXPECT_GT(without_sprites(scene("opengl", kOffScreen)).draws.size(), 100)
      << "the target's draws, not one copy";
}

TEST_F(Record, LinesThatTheDriverDrawsItsOwnWayAreIgnored) {
  for (const char* method : {"2", "3"}) {
    ASSERT_EQ(record("frames --frames 3", std::string("SDL_RENDER_LINE_METHOD=") + method), 0)
        << err;
    const Verdict verdict = check(scene("frames", kShapes), picture("frames", kShapes));
    EXPECT_TRUE(verdict.passed) << text_report(verdict);
    EXPECT_THAT(verdict.judged, AllOf(testing::Gt(0.9), testing::Lt(1)));
  }
}

TEST_F(Record, TexelsThatCouldNotBeCheckedAreNotCountedAsJudged) {
  ASSERT_EQ(record("frames --frames 7", "PUNCH_HOLE=1"), 0) << err;
  const Verdict verdict = check(scene("frames", kTarget), picture("frames", kTarget));
  EXPECT_TRUE(verdict.passed) << text_report(verdict);
  EXPECT_EQ(verdict.ignored.at(135 * 200 + 20), 1) << "the hole is the target's left half";
  EXPECT_GT(verdict.judged, 1 - 88.0 * 132 / (200 * 150)) << "and nothing else is ignored";
}

TEST_F(Record, SaysWhyAFrameIsMissingAndLeavesNoOlderOne) {
  ASSERT_EQ(record("'my frames' --frames 2"), 0) << err;
  expect_failure("record 'my frames' --frames 2 -- sh -c 'exit 3'",
                 "sh: it exited with 3 before frame 2. Only");
  EXPECT_FALSE(exists(folder / "my frames/2.json"));
  EXPECT_EQ(record("frames --frames 10,2"), 2);
  EXPECT_THAT(err, HasSubstr("it exited with 0 before frame 10\n"));
  EXPECT_TRUE(exists(folder / "frames/2.json"));
  expect_failure("record frames --frames 2 -- ./absent", "./absent: cannot run: No such file");
  EXPECT_TRUE(exists(folder / "frames/2.json"));
  EXPECT_EQ(run(fmt::format("record frames --frames 2 -- sh -c '$0; $0' '{}'", TILEREF_SDL2_GAME),
                "SDL_VIDEODRIVER=offscreen"),
            2);
  EXPECT_THAT(err, HasSubstr("two SDL programs"));
  expect_failure("record frames --frames 0 -- true", "--frames");
}

TEST_F(Record, ReplacesNoFileOfTheUsers) {
  for (const char* name : {"2.json", "2.png"}) {
    const fs::path own = folder.write(name, "mine");
    EXPECT_EQ(record(". --frames 2"), 2);
    EXPECT_EQ(read_file(own), "mine");
    fs::remove(own);
  }
  const fs::path own =
      folder.write("2.json", R"({"version": 1, "size": [4, 4], "engine": "sdl2", "draws": []})");
  ASSERT_EQ(run("render 2.json 2.png"), 0) << err;
  EXPECT_EQ(record(". --frames 2"), 2);
  EXPECT_TRUE(exists(own));
}

}  // namespace
}  // namespace tileref
