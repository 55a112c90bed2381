#include <tileref/scene/image.h>
#include <unistd.h>

#include "tests/cli/program.h"

namespace tileref {
namespace {

using testing::AllOf;
using testing::Not;

class CheckCommand : public Program {
 protected:
  void SetUp() override {
    folder.write("s.json", R"({"version": 1, "size": [6, 4], "background": [0, 0, 0, 0],
      "materials": {"</pre><b>&{{place}}": {"base_color": "#c8643280"}},
      "draws": [{"material": "</pre><b>&{{place}}", "rect": [1, 0, 4, 1]}]})");
    ASSERT_EQ(run("render s.json good.png"), 0) << err;
    Image bad = load_image(folder / "good.png");
    bad.at(2, 0) = {7, 201, 93, 3};
    save_image(bad, folder / "bad.png");
  }
};

TEST_F(CheckCommand, PassesFailsAndReports) {
  for (const char* shader : {"exact", "FLOAT --profile vulkan-minimum"}) {
    EXPECT_EQ(run(fmt::format("check s.json good.png --junit j.xml --shader {}", shader)), 0)
        << err;
    EXPECT_THAT(out, HasSubstr("PASS"));
    EXPECT_THAT(read_file(folder / "j.xml"), HasSubstr(R"(tests="1" failures="0" errors="0")"));
    EXPECT_EQ(run(fmt::format("check s.json bad.png --json --junit j.xml --shader {}", shader)), 1);
    EXPECT_THAT(out, AllOf(HasSubstr(R"("passed":false)"), HasSubstr(R"("bounds":[2,0,1,1])"),
                           HasSubstr(R"("material":"</pre><b>&{{place}}")")));
    EXPECT_THAT(read_file(folder / "j.xml"),
                AllOf(HasSubstr(R"(failures="1")"), Not(HasSubstr("<b>"))));
  }
  EXPECT_EQ(run("check s.json none.png --junit j.xml"), 2);
  EXPECT_THAT(read_file(folder / "j.xml"), HasSubstr(R"(errors="1")"));
  EXPECT_EQ(run("check s.json good.png --report ./good.png"), 2);
  EXPECT_EQ(run("check s.json good.png --region 0,0,3,3 --report r.html"), 1);
  EXPECT_THAT(out, HasSubstr("the image is 6x4, but the scene is 3x3"));
}

TEST_F(CheckCommand, ReadsBareBytes) {
  std::string bytes(4 * 32, '\0');
  for (int x = 1; x < 5; ++x) bytes.replace(3 * 32 + 4 * x, 4, "\x19\x32\x64\x80");
  folder.write("f.bgra", bytes);
  folder.write("f.dump", bytes);
  EXPECT_EQ(run("check s.json f.bgra --stride 32 --bottom-up"), 0) << out << err;
  EXPECT_EQ(run("check s.json f.dump --format bgra --stride 32 --bottom-up"), 0) << out << err;
  EXPECT_EQ(run("check s.json f.bgra --stride 32"), 1);
  EXPECT_THAT(out, HasSubstr("flipped vertically"));
  EXPECT_EQ(run("check s.json f.bgra"), 2);
  EXPECT_THAT(err, HasSubstr("is the stride 32?"));
  ASSERT_EQ(run("render s.json own.rgba"), 0);
  EXPECT_EQ(run("check s.json own.rgba"), 0) << out;
  EXPECT_EQ(run("check s.json own.rgba --alpha premultiplied"), 1);
}

TEST_F(CheckCommand, ExplainFollowsAPixel) {
  EXPECT_EQ(run("explain s.json 2,0"), 0) << err;
  EXPECT_THAT(out, AllOf(HasSubstr("draws[0] (material"), HasSubstr("frame (100, 50, 25, 128)")));
  EXPECT_EQ(run("explain s.json 2,0 --json"), 0);
  EXPECT_THAT(out, HasSubstr(R"("color":[100,50,25,128])"));
  EXPECT_EQ(run("explain s.json 6,0"), 2);
  EXPECT_THAT(err, HasSubstr("s.json: pixel 6,0 is not on the 6x4 canvas"));
}

TEST_F(CheckCommand, ExplainNamesTheCellAndTheBlend) {
  folder.write("g.json", R"({"version": 1, "size": [6, 4], "draws": [
    {"grid": [[1, 1, 1], [1, 1, 1]], "cell": [2, 2], "blend": "multiply"}]})");
  EXPECT_EQ(run("explain g.json 5,3"), 0) << err;
  EXPECT_THAT(out, AllOf(HasSubstr("tile    2,1:"), HasSubstr("255), multiply\n")));
}

TEST_F(CheckCommand, JUnitIsNeverStaleOrIllFormed) {
  EXPECT_EQ(run("check s.json good.png --junit j.xml"), 0);
  EXPECT_EQ(run("suite --check 'none\uFFFF' --junit j.xml"), 2);
  EXPECT_THAT(read_file(folder / "j.xml"),
              AllOf(HasSubstr(R"(errors="1")"), HasSubstr("none\uFFFD")));
}

TEST_F(CheckCommand, AnErrorRemovesAnOlderReportButNoOtherFile) {
  for (const char* image : {"good.png", "bad.png"}) {
    EXPECT_LE(run(fmt::format("check s.json {} --report r.html", image)), 1);
    EXPECT_EQ(run("check s.json none.png --report r.html"), 2);
    EXPECT_FALSE(exists(folder / "r.html"));
  }
  folder.write("r.html", "<title>Mine</title>");
  EXPECT_EQ(run("check s.json none.png --report r.html"), 2);
  EXPECT_TRUE(exists(folder / "r.html"));
}

// Each row is a folder, the arguments, and `pass`, or `fail` and perhaps the first cause. The right
// frames are captures from llvmpipe, softpipe and PixiJS, but for six_bits/, which is emulated.
TEST_F(CheckCommand, JudgesKnownFrames) {
  const std::string cases = TILEREF_SOURCE_DIR "/tests/oracle/cases/";
  std::istringstream rows(read_file(cases + "cases.tsv"));
  int count = 0;
  for (std::string place, arguments, outcome;
       std::getline(rows, place, '\t') && std::getline(rows, arguments, '\t') &&
       std::getline(rows, outcome);
       ++count) {
    std::istringstream words(arguments);
    std::string command, scene, frame, options;
    std::getline(words >> command >> scene >> frame, options);
    EXPECT_EQ(run(fmt::format("check '{0}{1}/{2}' '{0}{1}/{3}' --json {4}", cases, place, scene,
                              frame, options)),
              outcome == "pass" ? 0 : 1)
        << frame << out << err;
    if (!outcome.starts_with("fail ")) continue;
    EXPECT_THAT(out, HasSubstr(R"("causes":[{"cause":")" + outcome.substr(5))) << frame;
  }
  EXPECT_EQ(count, 23);
}

TEST_F(CheckCommand, TheReportWorksInChromium) {
  if (shell("command -v chromium") != 0) SKIP_OR_FAIL_IN_CI("no chromium on the PATH");
  ASSERT_EQ(run("check s.json bad.png --shader float --report r.html"), 1) << err;
  // Uses the page as a person would, and writes down what it shows.
  folder.write("used.html",
               read_file(folder / "r.html") + R"(<script>addEventListener("load", () => {
    const note = text => document.body.append(`[${text}]`);
    const table = () => note([...document.querySelectorAll("#values th, #values td")].map(cell => cell.textContent).join(" "));
    const shown = (id, x, y) => byId(id).getContext("2d").getImageData(x, y, 1, 1).data.join();
    table();
    note("heat " + shown("view", 2, 0));
    note("zoom " + shown("zoom-actual", 82, 82));
    note("draws " + [...document.querySelectorAll("#draws .wrong")].map(item => item.textContent));
    note("outline " + document.querySelector("#outlines path").getAttribute("d"));
    byId("show-loose").click();
    note("loose " + shown("view", 0, 0) + " " + (shown("view", 2, 0) !== shown("view", 3, 0)));
    dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
    table();
    const box = view.getBoundingClientRect();
    view.dispatchEvent(new MouseEvent("click", {clientX: box.right - 3, clientY: box.bottom - 3}));
    table();
    byId("show-blink").click();
    setTimeout(() => note("first " + shown("view", 2, 0)), 200);
    setTimeout(() => note("then " + shown("view", 2, 0)), 650);
  });</script>)");
  const std::string command = fmt::format(
      "timeout 120 chromium --headless {1} --disable-gpu --user-data-dir=profile "
      "--no-first-run --disable-quic "
      "--disable-background-networking --disable-component-update --disable-sync "
      "'--host-resolver-rules=MAP * ~NOTFOUND' "
      "--virtual-time-budget=2000 --dump-dom 'file://{0}/used.html'",
      folder.path().string(), geteuid() == 0 ? "--no-sandbox" : "");
  ASSERT_EQ(shell(command), 0) << err;
  for (const char* text :
       {"[Pixel 2,0 R G B A Expected 199 100 50 128 Nearest bounds ",
        "Actual 7 201 93 3 Difference -192 101 43 -125]", "[heat 255,0,0,255]",
        "[zoom 7,201,93,255]", "[draws draws[0] (material ", "[outline M1 0 5 0 5 1 1 1Z]",
        "[loose 0,0,0,255 true]", "[Pixel 3,0 ", "[Pixel 5,3 ", "[first 199,100,50,255]",
        "[then 7,201,93,255]", "&lt;/pre&gt;&lt;b&gt;&amp;{{place}}"})
    EXPECT_TRUE(out.find(text) != std::string::npos)
        << text << " is not in " << out.substr(out.rfind("</script>"));
}

TEST_F(CheckCommand, TakesAnEngineAndLeavesOutWhatItIsTold) {
  folder.write("s.json", scene_of(R"({"rect": [0, 0, 4, 4], "base_color": [0.999, 0, 0]})"));
  ASSERT_EQ(run("render s.json love.png --engine LOVE"), 0) << err;
  Image image = load_image(folder / "love.png"), mask(4, 4);
  EXPECT_EQ(image.at(0, 0).r, 254);
  image.at(0, 0) = image.at(3, 2) = mask.at(3, 2) = {0, 200, 0, 255};
  save_image(image, folder / "hud.png");
  save_image(mask, folder / "mask.png");
  for (const std::string command : {"check --engine love s.json", "diff love.png"}) {
    EXPECT_EQ(run(command + " hud.png --ignore 0,0,1,1"), 1) << err;
    EXPECT_EQ(run(command + " --ignore -5,0,6,1 --ignore 3,2,9,1 hud.png"), 0) << err;
    EXPECT_EQ(run(command + " hud.png --ignore 0,0,1,1 --mask mask.png"), 0) << err;
    EXPECT_THAT(out, AllOf(HasSubstr("14 pixels"), HasSubstr("2 more")));
    expect_failure(command + " hud.png --ignore 0,0,4,4", "ignored");
    expect_failure(command + " hud.png --ignore 0,0,4", "--ignore");
  }
  expect_failure("check s.json hud.png --mask mask.png --report mask.png", "is an input");
}

}  // namespace
}  // namespace tileref
