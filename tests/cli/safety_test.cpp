// The limits of docs/limits.md, and outputs that cannot be finished.
#include <tileref/scene/detail/codecs.h>
#include <unistd.h>
#include <zlib.h>

#include <map>

#include "bench/random.h"
#include "scene/file/keys.h"
#include "tests/cli/program.h"

namespace tileref {
namespace {

class Limits : public Program {
 protected:
  void SetUp() override {
    if (kSanitized) GTEST_SKIP() << "a sanitizer cannot run under a cap on memory";
  }

  void expect_refusal(const std::string& scene, const std::string& cause,
                      const std::string& command = "render s.json out.png --threads 2",
                      int cap_mib = 2048) {
    folder.write("s.json", scene);
    expect_failure(command, cause, fmt::format("ulimit -v {};", cap_mib << 10));
    EXPECT_FALSE(exists(folder / "out.png"));
  }

  // It has only one row, but is long enough to hold them all.
  void write_png_claiming(const std::string& name, std::uint32_t width,
                          std::uint32_t height) const {
    std::string png = encode_png(Image(1, 1));
    const auto put = [&](int offset, std::uint32_t value) {
      for (const int shift : {24, 16, 8, 0}) png[offset++] = static_cast<char>(value >> shift);
    };
    put(16, width);
    put(20, height);
    put(29, crc32(0, reinterpret_cast<const Bytef*>(&png[12]), 17));
    fs::resize_file(folder.write(name, png), 4 << 20);
  }
};

TEST_F(Limits, OfTheCanvasAndThePicture) {
  expect_refusal(scene_of("", "1073741825, 1"), "at most 1073741824");
  expect_refusal(scene_of("", "16777217, 1"), "16777216 pixels a side");
  expect_refusal(scene_of("", "524288, 524289"), "274877906944 in all");
  expect_refusal(scene_of("", "65536, 1"), "too large for this format", "render s.json out.jpg");
  for (const char* command : {"export s.json out", "bench s.json"})
    expect_refusal(scene_of("", "32768, 32769"), "the limit is 1073741824 pixels", command);
}

TEST_F(Limits, OfImagesAreCheckedBeforeTheyAreUnpacked) {
  write_png_claiming("wide.png", 32768, 1);
  expect_refusal(scene_of(textured("wide.png")), "wide.png: a sheet cannot be 32768x1");
  write_png_claiming("big.png", 30000, 30000);
  expect_refusal(scene_of(textured("big.png")), "with 268435456 texels at most");
  write_png_claiming("huge.png", 40000, 40000);
  expect_refusal("", "huge.png: an image cannot be 40000x40000", "diff huge.png huge.png");
  folder.write("big.gif", std::string("GIF89a\x30\x75\x30\x75\0\0\0", 13));
  expect_refusal(scene_of(textured("big.gif")), "a sheet cannot be 30000x30000");
  fs::resize_file(folder / "huge.png", kMaxFileBytes + 1);
  expect_refusal(scene_of(textured("huge.png")), "larger than the limit of 1024 MiB");
}

TEST_F(Limits, OfASceneFile) {
  expect_refusal(scene_of(repeated("{},", kMaxDraws) + "{}"),
                 "draws: more than the limit of 2097152");
  expect_refusal(scene_of(repeated("[", 1'000'000)), "nested over 200 deep");
  expect_refusal(scene_of(R"({"rect": [0, 0, 1e31, 1]})"), "at most 1e+30");
  expect_refusal(scene_of(R"({"rect": [0, 0, 1, 1], "tiles_x": 2e8})"), "at most 100000000");
  expect_refusal(scene_of(R"({"rect": [0, 0, 1, 1], "variants": 65537})"), "from 1 to 65536");
  std::string names = R"("0")";
  for (int i = 1; i <= 256; ++i) names += fmt::format(R"(, "{}")", i);
  expect_refusal(scene_of(R"({"terrain": ".", "grid": [[1]], "hierarchy": [)" + names + "]}"),
                 "1 to 256 terrains");
}

TEST_F(Limits, OfTheFramesInUse) {
  std::string draws;
  for (int i = 0; i < 300; ++i) {
    draws += fmt::format(R"({}{{"rect": [0, 0, 1, 1], "frames_x": 999, "frames_y": 999, )"
                         R"("variants": 65536, "frame_base": {}}})",
                         i ? "," : "", i);
  }
  expect_refusal(scene_of(draws), "variants: the scene uses over");
}

TEST_F(Limits, OfTheQuadsPreparedAtOnce) {
  folder.write("g.csv",
               repeated(repeated("1,2,", 1024) + "\n" + repeated("2,1,", 1024) + "\n", 1024));
  const std::string layer = R"({"grid": "g.csv", "cell": [1, 1], "frames_x": 2})";
  expect_refusal(scene_of(fmt::format("{0},{0},{0}", layer), "2048, 2048"), "over 8 million quads",
                 "export s.json out");
}

TEST_F(Limits, OfATextGrid) {
  const std::pair<std::string, const char*> cases[] = {
      {repeated("1,", (1 << 20) + 1), "1048576 cells a side"},
      {repeated("1\n", (1 << 20) + 1), "1048576 cells a side"},
      {repeated("\n", 5 << 20), "more than the limit of 1048576 rows"},
      {std::string(33 << 20, '1'), "line 1: longer than the limit of 32 MiB"},
      {repeated("1,", 20000) + repeated("\n1,", 20000), "pass the limit of 268435456 cells"},
      {repeated("#", 20000) + repeated("\n#", 20000), "at most 268435456 in all"}};
  for (const auto& [text, cause] : cases) {
    folder.write("g.csv", text);
    expect_refusal(scene_of(R"({"grid": "g.csv"})"), cause);
  }
}

TEST_F(Limits, NoFileLeadsBackToItselfOrWaitsForEver) {
  for (const char* draw : {R"({"map": "s.json"})", R"({"grid": "s.json"})"})
    expect_refusal(scene_of(draw), "s.json: draws[0]");
  fs::create_symlink("loop.png", folder / "loop.png");
  expect_refusal(scene_of(textured("loop.png")), "Too many levels of symbolic links");
  ASSERT_EQ(shell("mkfifo pipe.png"), 0);
  expect_refusal(scene_of(textured("pipe.png")), "pipe.png: not an ordinary file");
}

TEST_F(Limits, RunningOutOfMemoryWithinThemIsAnError) {
  write_png_claiming("big.png", 16000, 16000);
  const std::string render = "render s.json out.png --threads 1";
  expect_refusal(scene_of(textured("big.png")), "s.json: out of memory", render, 256);
  expect_refusal(scene_of(R"({"grid": [[)" + repeated("0,", 9'000'000) + "0]]}"),
                 "s.json: out of memory", render, 256);
  expect_refusal(scene_of("", "30000, 30000"), "out of memory", "export s.json out");
}

// Every command has written its files under out/, and then the inputs have changed.
class Outputs : public Program {
 protected:
  static constexpr std::array kCommands = {
      "render a.json out/a.png",
      "render a.json out/a.jpg",
      "render a.json b.json out",
      "render a.json --pyramid out/tiles",
      "check a.json flat.png --report out/report.html",
      "diff art.png flat.png -o out/diff.png",
      "export a.json out/export",
      "suite out/suite",
      "sprites icons --atlas out/atlas.png --header out/sprites.h"};

  void SetUp() override {
    for (const char* name : {"out", "icons"}) make_folder(folder / name);
    for (const char* name : {"a.json", "b.json"})
      folder.write(name, scene_of(textured("art.png", 300), "300, 300"));
    save_image(Image(300, 300), folder / "flat.png");
    paint(1);
    for (const char* command : kCommands) ASSERT_LE(run(command), 1) << command << err;
    paint(2);
    older = files();
  }

  void paint(int version) const {
    Random random(version);
    Image noise(300, 300);
    for (Rgba& pixel : noise.pixels())
      pixel = {static_cast<std::uint8_t>(random.integer(0, 255)), 0, 0, 255};
    save_image(noise, folder / "art.png");
    // The atlas is then smaller than its header, so one might be written without the other.
    save_image(Image(version, 1), folder / "icons/dot.png");
  }

  std::map<fs::path, std::size_t> files() const {
    std::map<fs::path, std::size_t> hashes;
    for (const auto& entry : fs::recursive_directory_iterator(folder / "out")) {
      if (entry.is_regular_file()) hashes[entry] = std::hash<std::string>()(read_file(entry));
    }
    return hashes;
  }

  void expect_all_to_fail(const std::string& prefix, const char* cause) {
    for (const char* command : kCommands) {
      expect_failure(command, cause, prefix);
      EXPECT_TRUE(std::exchange(older, files()) == older) << command;
    }
  }

  std::map<fs::path, std::size_t> older;
};

TEST_F(Outputs, AFullDiskLeavesTheOlderFiles) {
  expect_all_to_fail("ulimit -f 1;", "cannot write: File too large");
}

TEST_F(Outputs, UnwritableFoldersAndFilesAreLeftAlone) {
  const std::string as_a_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override" : "";
  if (shell(as_a_user + " true") != 0) SKIP_OR_FAIL_IN_CI("root cannot give up its rights: " + err);
  for (const char* type : {"d", "f"}) {
    ASSERT_EQ(shell(fmt::format("find out -type {} -exec chmod a-w {{}} +", type)), 0);
    expect_all_to_fail(as_a_user, "cannot write: Permission denied");
    ASSERT_EQ(shell("chmod -R u+w out"), 0);
  }
}

TEST_F(Program, AClosedOrFullStandardOutputIsAnError) {
  folder.write("a.json", scene_of("", "2000, 2000"));
  shell(R"({ "$tileref" render a.json - --format rgba; echo "exit $?" >&2; } | head -c 1)");
  EXPECT_THAT(err, testing::EndsWith("standard output: cannot write: Broken pipe\nexit 2\n"));
  for (const char* command :
       {"render a.json -", "explain a.json 0,0", "render a.json --pyramid t --region 0,0,9,9"})
    expect_failure(command + std::string(" >/dev/full"), "No space left on device");
}

TEST_F(Outputs, NoEarlierPassOutlivesACheckThatCannotWrite) {
  ASSERT_EQ(run("render a.json right.png"), 0);
  ASSERT_EQ(run("check a.json right.png --report r.html --junit j.xml"), 0);
  ASSERT_TRUE(exists(folder / "r.html") && exists(folder / "j.xml"));
  EXPECT_EQ(run("check a.json flat.png --report r.html --junit j.xml", "ulimit -f 0;"), 2);
  EXPECT_FALSE(exists(folder / "r.html") || exists(folder / "j.xml"));

  EXPECT_EQ(run("suite --check icons --junit j.xml >/dev/full"), 2);
  EXPECT_THAT(read_file(folder / "j.xml"), HasSubstr("<testsuite"));
}

TEST_F(Outputs, NeverReplaceAnInput) {
  copy(folder / "art.png", folder / "expected.png");
  folder.write("c.json", scene_of(textured("expected.png")));
  for (const char* name : {"export.json", "bare"}) copy(folder / "a.json", folder / name);
  for (const char* command :
       {"export c.json .", "export export.json .", "render bare bare",
        "check a.json flat.png --report art.png", "check a.json flat.png --junit art.png"})
    expect_failure(command, "write the result elsewhere");
}

TEST_F(Program, AMapIsDrawnThroughALinkAndWithNoStandardError) {
  create_directory_symlink("real/maps", folder / "link");
  const Image right(1, 1, {1, 2, 3, 255});
  save_image(right, folder.place("real/art.png"));
  save_image(Image(1, 1, {9, 9, 9, 255}), folder / "art.png");
  folder.write("real/maps/a.tmx",
               R"(<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
    <imagelayer><image source="../art.png"/></imagelayer>
    <objectgroup><object id="1" x="0" y="0" width="1" height="1"/></objectgroup></map>)");
  ASSERT_EQ(run("render link/a.tmx a.png"), 0);
  ASSERT_NE(err, "");
  ASSERT_EQ(run("render link/a.tmx b.png 2>/dev/full"), 0);
  EXPECT_TRUE(load_image(folder / "b.png") == right);
}

TEST_F(Program, CtrlCLeavesOnlyWholeFiles) {
  folder.write("a.json", scene_of("", "400000, 400000"));
  folder.write("out/a.png", "precious");
  for (const char* output : {"out/a.png", "--pyramid out/tiles", "--pyramid out/tiles"}) {
    EXPECT_EQ(run(fmt::format("render a.json {}", output), "timeout --preserve-status -s INT 0.2"),
              128 + SIGINT);
  }
  EXPECT_EQ(read_file(folder / "out/a.png"), "precious");
  fs::remove(folder / "out/a.png");
  for (const auto& entry : fs::recursive_directory_iterator(folder / "out")) {
    if (entry.is_directory()) continue;
    ASSERT_EQ(entry.path().extension(), ".png");
    ASSERT_EQ(load_image(entry).width(), 256);
  }
}

}  // namespace
}  // namespace tileref
