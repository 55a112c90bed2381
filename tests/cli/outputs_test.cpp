// The rule of "What an output may replace", in docs/command-line.md.
#include <tileref/base/detail/printable.h>
#include <tileref/gpu/export.h>
#include <tileref/oracle/golden.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/output.h>
#include <tileref/tilemap/sprite_ids.h>

#include <map>

#include "tests/cli/program.h"

namespace tileref {
namespace {

constexpr Rgba kArt{1, 2, 3, 255};
constexpr const char* kUsed = "that the input uses";
constexpr const char* kForeign = "tileref did not write this file";

std::string tinted(std::string_view color) {
  return scene_of(fmt::format(R"({{"rect": [0, 0, 4, 4], "base_color": "{}"}})", color));
}

std::string map_of(std::string_view inside, std::string_view in_layer = "") {
  return fmt::format(R"(<map width="1" height="1" tilewidth="4" tileheight="4">{}
    <layer name="l" width="1" height="1">{}<data encoding="csv">0</data></layer></map>)",
                     inside, in_layer);
}

std::string tileset_of(std::string_view image) {
  return fmt::format(
      R"(<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="{}"/></tileset>)",
      image);
}

class OutputRule : public Program {
 protected:
  void SetUp() override {
    write("plain.json", tinted("#ff0000"));
    art("art.png");
  }

  void write(const std::string& name, std::string_view text) const { folder.write(name, text); }
  void art(const std::string& name) const { save_image(Image(4, 4, kArt), folder.place(name)); }

  // With each file's inode, so that writing the same bytes again shows too.
  std::map<fs::path, std::string> everything() const {
    std::map<fs::path, std::string> all;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
      if (entry.path().filename() == ".out" || entry.path().filename() == ".err") continue;
      std::string& state = all[entry];
      if (entry.is_regular_file())
        state = std::to_string(file_id(entry).value_or(FileId{}).second) + read_file(entry);
    }
    return all;
  }

  void expect_refusal(const std::string& arguments, const std::string& cause) {
    const auto before = everything();
    expect_failure(arguments, cause);
    EXPECT_TRUE(everything() == before) << arguments;
  }

  void expect_to_run_twice(const std::string& arguments, int exit_code = 0) {
    for (int time = 0; time < 2; ++time) {
      EXPECT_EQ(run(arguments), exit_code) << arguments << '\n' << err;
      EXPECT_THAT(err, Not(HasSubstr("elsewhere"))) << arguments;
    }
  }
};

TEST_F(OutputRule, NoPictureFrameOrTileReplacesASheet) {
  art("b1.png");
  write("b.json", tinted("#00ff00"));
  write("z.json", scene_of(textured("b1.png")));
  for (const char* shard : {"1/1", "1/2", "2/2"}) {
    expect_refusal(fmt::format("render b.json z.json . --frames 2 --shard {}", shard),
                   "b1.png: is an image that the input uses (z.json)");
  }
  write("art.json", tinted("#00ff00"));
  write("y.json", scene_of(textured("./art.png")));
  for (const char* paths :
       {"y.json art.png", "art.json y.json . --threads 1", "art.json y.json . --shard 1/2"})
    expect_refusal(fmt::format("render {}", paths), "art.png: is an image that the input uses");
  art("p/0/0/0.png");
  write("s.json", scene_of(textured("p/0/0/0.png"), "600, 600"));
  for (const char* shard : {"1/1", "1/2"})
    expect_refusal(fmt::format("render s.json --pyramid p --shard {}", shard), kUsed);
}

TEST_F(OutputRule, FilesThatAreNamedButNotDrawnAreKept) {
  write("sets/a.tsx", tileset_of("../art.png"));
  write("sets/a.tx", R"(<template><tileset firstgid="1" source="a.tsx"/><object/></template>)");
  write("a_0_0.tmx", map_of(""));
  write("a_1_0.tmx", map_of(tileset_of("art.png")));
  write("levels/one.ldtkl", R"({"bgRelPath": "art.png"})");
  const std::string external = R"(<tileset firstgid="1" source="sets\a.tsx"/>)";
  write("external.tmx", map_of(external));
  const std::string cells = "0" + repeated(", 0", 399);
  const std::pair<const char*, std::string> inputs[] = {
      {"unused.tmx", map_of(external)},
      {"template.tmx", map_of(R"(<objectgroup><object template="sets/a.tx"/></objectgroup>)")},
      {"hidden.tmx", map_of(R"(<imagelayer visible="0"><image source="art.png"/></imagelayer>)")},
      {"property.tmx",
       map_of(R"(<properties><property name="p" type="file" value="art.png"/></properties>)")},
      {"cells.tmj", R"({"width": 20, "height": 20, "tilewidth": 1, "tileheight": 1, "layers": [
         {"type": "tilelayer", "width": 20, "height": 20, "data": [)" +
                        cells + R"(], "properties": [
         {"name": "p", "type": "file", "value": "\u0061rt.png"}]}]})"},
      {"listed.world", R"({"maps": [{"fileName": "a_0_0.tmx"}, {"fileName": "a_1_0.tmx"}]})"},
      {"pattern.world", R"x({"patterns": [{"regexp": "a_(\\d)_(\\d)"}]})x"},
      {"grid.json", scene_of(R"({"grid": "external.tmx"},)")},
      {"map.json", scene_of(R"({"map": "listed.world", "level": "a_0_0"})")}};
  for (const auto& [name, text] : inputs) {
    write(name, text);
    const char* level = std::string_view(name).ends_with(".world") ? "--level a_0_0" : "";
    expect_refusal(fmt::format("render {} art.png {}", name, level), kUsed);
    expect_to_run_twice(fmt::format("render {} other.jpg {}", name, level));
  }
  // These do not load, so it is another input's picture that would do the harm.
  write("art.json", tinted("#00ff00"));
  write("misspelt.json", scene_of(R"({"rect": [0, 0, 1, 1], "base_colour_texture": "art.png"})"));
  write("project.ldtk", R"({"defs": {}, "levels": [{"externalRelPath": "levels/one.ldtkl"}]})");
  for (const char* name : {"misspelt.json", "project.ldtk"})
    expect_refusal(fmt::format("render art.json {} .", name), fmt::format("{} ({})", kUsed, name));
}

TEST_F(OutputRule, ATerrainsFolderKeepsItsImagesAndSprites) {
  for (const char* name :
       {"t/Grass/spr_grass_center.png", "t/Mud/Grass/spr_mud_top.png", "t/oak.png"})
    art(name);
  write("scene.json", scene_of(R"({"terrain": "t", "hierarchy": ["Grass"], "grid": [[1]],
                                  "sprites": {"grid": [[0]], "names": ["oak.png"]}})"));
  write("level.tmx", map_of("", R"(<properties>
    <property name="tileref.art" type="file" value="t"/>
    <property name="tileref.art_kind" value="sprites"/>
    <property name="tileref.art_names">oak.png
      t.png</property></properties>)"));
  art("t/t.png");
  for (const char* input : {"scene.json", "level.tmx"}) {
    for (const char* image : {"Grass/spr_grass_center", "Mud/Grass/spr_mud_top", "oak"})
      expect_refusal(fmt::format("render {} t/{}.png", input, image), kUsed);
    expect_to_run_twice(fmt::format("render {} t/picture.png", input));
  }
  expect_refusal("render level.tmx t/t.png", kUsed);

  art("t/trees/fir.png");
  write("loose.json", scene_of(R"({"terrain": "t", "hierarchy": ["Grass"], "grid": [[1]],
                                  "sprites": {"grid": [[0]], "names": ["Trees\\FIR.png"]}})"));
  expect_refusal("render loose.json t/trees/fir.png", kUsed);
}

TEST_F(OutputRule, TextThatOnlyLooksLikeAPathDoesNotStopARerun) {
  write("town.tmx", map_of(R"(<imagelayer name="town.png"/>)"));
  expect_to_run_twice("render town.tmx town.png");
}

TEST_F(OutputRule, LinksLeadToTheSameFile) {
  write("s.json", scene_of(textured("art.png")));
  fs::create_symlink("art.png", folder / "soft.png");
  fs::create_hard_link(folder / "art.png", folder / "hard.png");
  for (const std::string link : {"soft.png", "hard.png"}) {
    expect_refusal("render s.json " + link, kUsed);
    expect_refusal("diff art.png art.png -o " + link, "is an input");
  }
  expect_refusal("sprites . --ids soft.png", "is an input");
}

TEST_F(OutputRule, NoNewFileHidesOneInAnotherCase) {
  art("Town.png");
  art("Sheets/a.png");
  write("town.tmx", map_of(tileset_of("town.png")));
  write("deep.tmx", map_of(tileset_of("sheets/a.png")));
  expect_refusal("render town.tmx .", "would hide Town.png from town.tmx");
  expect_refusal("render town.tmx TOWN.png", "would hide Town.png");
  expect_refusal("render deep.tmx sheets/", "would hide Sheets");
  expect_refusal("render deep.tmx --pyramid sheets", "would hide Sheets");
  write("town.tmx", map_of(tileset_of("Town.png")));
  expect_to_run_twice("render town.tmx .");
}

TEST_F(OutputRule, ABrokenInputMayUseAnyFileButTilerefsOwn) {
  art("town.png");
  write("town.tmx", map_of(""));
  write("broken.tmx", "<map>\n<tileset");
  write("indirect.tmx", map_of(R"(<tileset firstgid="1" source="broken.tmx"/>)"));
  for (const char* input : {"broken.tmx", "indirect.tmx"}) {
    expect_refusal(fmt::format("render {} town.tmx .", input),
                   fmt::format("town.png: may be a file that {} uses", input));
    EXPECT_THAT(err, HasSubstr("broken.tmx: line 2: not valid XML"));
  }
  expect_refusal("render broken.tmx town.png", "tileref: broken.tmx: line 2: not valid XML");

  fs::rename(folder / "town.png", folder / "broken.png");  // never written, so in nobody's way
  for (const char* output : {".", ". --format jpg", ". --frames 2", "--pyramid p"})
    expect_to_run_twice(fmt::format("render broken.tmx town.tmx {}", output), 2);
  EXPECT_EQ(load_image(folder / "broken.png").at(0, 0), kArt);
  write("town.tmx", map_of(R"(<imagelayer><image source="art.png"/></imagelayer>)"));
  EXPECT_EQ(run("render broken.tmx town.tmx ."), 2);
  EXPECT_EQ(load_image(folder / "town.png").at(0, 0), kArt);

  for (const char* mention :
       {R"(<map <image source="town.png"/>)", "<map><image source=town.png>"}) {
    write("broken.tmx", mention);
    expect_refusal("render broken.tmx town.tmx .", "town.png: is an image that the input uses");
  }
}

TEST_F(OutputRule, APictureWithNoMarkIsTilerefsIfItWouldNotChange) {
  write("broken.json", "{");
  save_image(Image(4, 4, {255, 0, 0, 255}), folder / "plain.png");
  expect_to_run_twice("render broken.json plain.json .", 2);
}

TEST_F(OutputRule, APipeIsReadOnlyOnce) {
  write("s.json", scene_of(textured((folder / "art.png").string())));
  for (const char* output : {"a.png", "a.png", "a.bmp", "a.bmp"})
    EXPECT_EQ(run(fmt::format("render /dev/stdin {}", output), "cat s.json |"), 0) << err;
  const auto before = everything();
  EXPECT_EQ(run("render /dev/stdin art.png --region 0,0,1,1", "cat s.json |"), 2);
  EXPECT_TRUE(everything() == before);
}

TEST_F(OutputRule, TwoOutputsNeverShareAName) {
  for (const char* name : {"level1.tmx", "level11.tmx"}) write(name, map_of(""));
  for (const char* shard : {"1/1", "1/2", "2/2"}) {
    expect_refusal(fmt::format("render level1.tmx level11.tmx out/ --frames 12 --shard {}", shard),
                   "level1.tmx and level11.tmx would both be written to out/level110.png");
  }
  fs::create_symlink("r.html", folder / "link");
  for (const std::string name : {"./r.html", "link"})
    expect_refusal("check plain.json art.png --report r.html --junit " + name, "would both");
  expect_refusal("suite s --check . --junit s/index.json", "would both");
  expect_refusal("suite --check . --reports r --junit r/fog.html", "would both");
  EXPECT_EQ(run("check plain.json art.png --report /dev/null --junit /dev/null"), 1) << err;
}

TEST_F(OutputRule, AnExportReplacesOnlyItsOwnFiles) {
  for (const std::string name : {"tile.frag", "export.json", "heap.bin"}) {
    write(name, "mine");
    expect_refusal("export plain.json .", name + ": " + kForeign);
    EXPECT_ERROR(write_export(prepare({1, 1}), folder.path()), kForeign);
    write(name, "");
  }
  expect_to_run_twice("export plain.json .");
  write("plain.json", tinted("#00ff00"));
  expect_to_run_twice("export plain.json .");
  fs::remove(folder / "export.json");
  expect_to_run_twice("export plain.json .");

  write("tile.frag", read_file(folder / "tile.frag") + "// mine\n");
  expect_refusal("export plain.json .", "tile.frag: tileref did not write");
  const std::string index = read_file(folder / "export.json");
  write("export.json", index.substr(0, index.find(",\n  \"crc32\"")) + "}");  // as 0.1 wrote it
  write("plain.json", tinted("#0000ff"));
  const auto written = last_write_time(folder / "heap.bin");
  last_write_time(folder / "heap.bin", written + std::chrono::hours(1));
  expect_refusal("export plain.json .", kForeign);
  last_write_time(folder / "heap.bin", written);
  expect_to_run_twice("export plain.json .");

  write("s.json", scene_of(textured("expected.png")));
  expect_refusal("export s.json .", kUsed);
}

TEST_F(OutputRule, TheSuiteReplacesOnlyItsOwnFiles) {
  for (const std::string name :
       {"index.json", "scenes/fog.json", "expected/fog.png", "exports/fog/tile.frag"}) {
    write(name, R"({"version": 1, "scenes": []})");
    expect_refusal("suite . --exports", name + ": " + kForeign);
    fs::remove(folder / name);
  }
  expect_to_run_twice("suite . --exports --check expected");
  save_image(load_image(folder / "expected/fog.png"), folder / "expected/fog.png",
             Compression::best);
  write("index.json", read_file(folder / "index.json") + "\n");
  EXPECT_EQ(run("suite ."), 0) << err;
  art("expected/fog.png");
  EXPECT_ERROR(write_suite(folder.path()), kForeign);
}

TEST_F(OutputRule, TheSuitesReportsLeaveOtherPagesAndTheCaptures) {
  ASSERT_EQ(run("suite s"), 0) << err;
  const std::string page = "<!DOCTYPE html><title>FAIL or PASS: on fog</title>";
  write("docs/fog.html", page);
  const std::string check = "suite --check s/expected --reports docs";
  expect_to_run_twice(check + " --junit j.xml");
  EXPECT_EQ(err, "");
  EXPECT_EQ(read_file(folder / "docs/fog.html"), page);
  expect_refusal(check + " --junit s/expected/fog.png", "is an input");

  for (const char* name : {"s/expected/fog.png", "s/expected/tint.png"}) art(name);
  expect_refusal(check, "docs/fog.html: tileref did not write");
  EXPECT_ERROR(check_suite(folder / "s/expected", {.reports = folder / "docs"}), kForeign);
  EXPECT_EQ(run(check + " --junit j.xml"), 2);
  EXPECT_FALSE(exists(folder / "j.xml"));  // it told of a pass
  fs::remove(folder / "docs/fog.html");
  expect_to_run_twice(check, 1);
}

TEST_F(OutputRule, ACheckReplacesNoInputAndRemovesOnlyItsOwnReports) {
  write("g.csv", "1,1\n");
  write("s.json", scene_of(R"({"grid": "g.csv"})"));
  for (const std::string option : {"--report", "--junit"}) {
    expect_refusal("check s.json art.png " + option + " g.csv", "g.csv: is a file that the input");
    expect_refusal("check s.json art.png " + option + " art.png", "is an input");
  }
  for (const char* text : {"<title>PASS</title>", R"(<?xml?><a failures="0" errors="0"/>)"}) {
    write("mine", text);
    expect_refusal("check s.json none.png --report mine", "none.png: cannot read");
  }
  expect_to_run_twice("check s.json art.png --report mine --junit j.xml", 1);

  write("s.json", "{");
  write("mine", "mine");
  expect_refusal("check s.json art.png --junit mine", "may be a file that s.json uses");
  expect_to_run_twice("check s.json art.png --report mine --junit j.xml", 2);
  EXPECT_THAT(read_file(folder / "j.xml"), HasSubstr(R"(<error message="s.json: )"));
  EXPECT_EQ(read_file(folder / "mine"), "mine");
}

TEST_F(OutputRule, AMatchersReportTakesTheNextFreeName) {
  setenv("TILEREF_REPORTS", folder.path().c_str(), 1);
  const Image frame(2, 2);
  const std::string page = html_report("FAIL", frame, frame);
  write("art-2.html", "mine");
  write("art-3.html", html_report("FAIL: earlier", frame, frame));
  art("art-3.png");
  EXPECT_EQ(leave_report("art", page, frame), folder / "art-3.html");
  unsetenv("TILEREF_REPORTS");
  EXPECT_EQ(load_image(folder / "art.png").at(0, 0), kArt);
  EXPECT_EQ(read_file(folder / "art-2.html"), "mine");
  EXPECT_TRUE(load_image(folder / "art-3.png") == frame);
}

TEST_F(OutputRule, APyramidThatShrinksRemovesOnlyItsOwnTiles) {
  write("s.json", scene_of("", "2000, 600"));
  ASSERT_EQ(run("render s.json --pyramid p"), 0) << err;
  art("p/2/3/0.png");
  write("s.json", scene_of(textured("p/2/1/1.png"), "300, 200"));
  ASSERT_EQ(
      shell("for i in 1 2 3; do $tileref render s.json --pyramid p --shard $i/3 & done; wait"), 0);
  EXPECT_EQ(err, "");
  ASSERT_EQ(shell("find p -type f -o -empty | sort"), 0);
  EXPECT_EQ(out, "p/0/0/0.png\np/1/0/0.png\np/1/1/0.png\np/2/1/1.png\np/2/3/0.png\n");

  render_pyramid({1, 1}, {0, 0, 1, 1}, folder / "p");
  EXPECT_FALSE(exists(folder / "p/1"));
}

TEST_F(OutputRule, TheLibraryTakesNoAtlasOrOtherFileForASprite) {
  ASSERT_EQ(run("sprites ."), 0) << err;
  write("b.WebP", "");
  EXPECT_THAT(find_sprite_files(folder.path()), ElementsAre("art.png", "b.WebP"));
}

TEST(Printable, EscapesControlsAndNothingElse) {
  EXPECT_EQ(printable("a\x1b[0m\n\t\x7f"), R"(a\x1b[0m\x0a\x09\x7f)");
  EXPECT_EQ(printable("\u009b \x9b \xe8\x9b"), "\\x9b \\x9b \xe8\\x9b");
  EXPECT_EQ(printable("scène 街 \u00a0 🙂 a\\b"), "scène 街 \u00a0 🙂 a\\b");
}

TEST_F(OutputRule, NoControlCharacterReachesTheTerminal) {
  const std::string name = "a\x1b\nb";
  write("s.json", R"({"version": 1, "size": [4, 4], "materials": {"a\u001b\nb": {}},
                      "draws": [{"material": "a\u001b\nb", "rect": [0, 0, 4, 4]}]})");
  write("bad.json", scene_of(R"({"material": "a\u001b\nb"})"));
  write(name + ".tmx", map_of("<objectgroup><object/></objectgroup>"));
  save_image(Image(4, 4, {0, 0, 0, 255}), folder / "black.png");
  save_image(Image(1, 1), folder / (name + ".png"));
  make_folder(folder / name);
  for (const char* arguments :
       {"explain s.json 0,0", "check s.json art.png", "check s.json black.png", "bench bad.json",
        "render bad.json a.png", "render '{}.tmx' a.png", "render s.json --pyramid '{}'",
        "check plain.json art.png --report '{}.html'", "diff art.png '{}.png'",
        "suite --check '{}'", "suite '{}'", "sprites '{}'", "info '{}'"}) {
    run(fmt::format(fmt::runtime(arguments), name));
    EXPECT_THAT(out + err, AllOf(HasSubstr(R"(a\x1b\x0ab)"), Not(HasSubstr("\x1b")))) << arguments;
  }
}

}  // namespace
}  // namespace tileref
