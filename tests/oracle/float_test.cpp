// The float contract on real drivers: no false alarm, no fault missed. `./dev survey` does the same
// on many more scenes.
#include <tileref/oracle/report.h>
#include <tileref/oracle/suite.h>

#include "bench/faults.h"
#include "bench/game_scenes.h"
#include "bench/mutants.h"
#include "bench/plain_gl.h"
#include "bench/random_scene.h"
#include "bench/workloads.h"
#include "tests/support/backend.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

constexpr CheckOptions kFloat{.shader = ShaderKind::floating};

class FloatDriver : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const std::string error = error_of([&] { backend = open_test_backend(GetParam()); });
    if (!backend.draw) SKIP_OR_FAIL_IN_CI(error);
    RecordProperty("device", backend.device);
  }

  // Takes every `step`th scene.
  static void expect_no_alarm(const std::function<Image(const Scene&)>& draw, int random_scenes,
                              int step) {
    std::vector<Workload> scenes = make_workloads(3, 256, 144);
    for (const SuiteCase& one : conformance_suite()) scenes.push_back({one.name, one.scene});
    for (int seed = 0; seed < random_scenes; ++seed)
      scenes.push_back(
          {"seed " + std::to_string(seed), random_scene(seed, Extremes::no, 72, 48, 1 + seed % 4)});
    for (int seed = 0; seed < random_scenes; ++seed) scenes.push_back(game_scene(seed));
    for (std::size_t i = 0; i < scenes.size(); i += step) {
      const Image frame = draw(scenes[i].scene);
      for (const Profile profile : {Profile::usual, Profile::vulkan_minimum}) {
        const Verdict verdict =
            check(scenes[i].scene, frame, {.shader = ShaderKind::floating, .profile = profile});
        EXPECT_TRUE(verdict.passed) << scenes[i].name << ": " << text_report(verdict);
      }
    }
  }

  TestBackend backend;
};
class GlDriver : public FloatDriver {};

const auto kByName = [](const auto& test) { return test.param; };
INSTANTIATE_TEST_SUITE_P(On, FloatDriver,
                         testing::Values("llvmpipe", "softpipe", "default_gl", "lavapipe",
                                         "swiftshader", "default_vulkan"),
                         kByName);
INSTANTIATE_TEST_SUITE_P(On, GlDriver, testing::Values("llvmpipe", "softpipe", "default_gl"),
                         kByName);

TEST_P(FloatDriver, TheFloatShaderRaisesNoAlarm) {
  // The others compile machine code for each material.
  expect_no_alarm(backend.draw_float, 30, GetParam() == "softpipe" ? 1 : 7);
}

TEST_P(GlDriver, AShaderWrittenAnotherWayRaisesNoAlarm) {
  PlainGlRenderer plain;
  expect_no_alarm([&](const Scene& scene) { return plain.draw(scene); }, 60, 1);
}

TEST(Multisampling, RaisesNoAlarmOnlyIfTheSceneSaysSo) {
  if (const auto error = error_of([] { open_test_backend("llvmpipe"); }); error != "no error")
    SKIP_OR_FAIL_IN_CI(error);
  PlainGlRenderer plain;
  int alarms_without = 0;
  for (int seed = 0; seed < 60; ++seed) {
    Scene scene =
        seed % 2 ? game_scene(seed / 2).scene : random_scene(seed / 2, Extremes::no, 72, 48, 3);
    scene.samples = 4;
    // With multisampling, Mesa 22's llvmpipe draws a pixel past its scissor rectangle.
    for (Draw& draw : scene.draws) draw.clip.reset();
    const Image frame = plain.draw(scene);
    const Verdict verdict = check(scene, frame, kFloat);
    EXPECT_TRUE(verdict.passed) << seed << ": " << text_report(verdict);
    scene.samples = 1;
    alarms_without +=
        !check(scene, frame, {.shader = ShaderKind::floating, .diagnose = false}).passed;
  }
  EXPECT_GT(alarms_without, 30);
}

TEST_P(GlDriver, TheSuiteCatchesEachFaultAndNamesItsCause) {
  for (const auto& [name, shown_by, cause, draw] : float_faults()) {
    const auto shown = std::ranges::find(conformance_suite(), shown_by, &SuiteCase::name);
    ASSERT_NE(shown, conformance_suite().end()) << shown_by;
    const Verdict verdict = check(shown->scene, draw(shown->scene), kFloat);
    SCOPED_TRACE(name + ": " + text_report(verdict));
    EXPECT_FALSE(verdict.passed);
    EXPECT_EQ(verdict.causes.empty() ? "none" : name_of(verdict.causes[0].cause),
              cause ? name_of(*cause) : "none");
    EXPECT_LE(verdict.causes.size(), 1);
  }
}

// Deep stacks are slow to diagnose, so they are left to the survey.
TEST(Mutants, FailAndMostlyGetTheRightCause) {
  if (const auto error = error_of([] { open_test_backend("llvmpipe"); }); error != "no error")
    SKIP_OR_FAIL_IN_CI(error);
  PlainGlRenderer plain;
  int visible = 0, right = 0, wrong = 0;
  for (int seed = 0; seed < 20; ++seed) {
    const auto [name, scene] = game_scene(seed);
    if (name.starts_with("deep_stack")) continue;
    const std::vector<Image> right_frames = {plain.draw(scene), reference_frame(scene)};
    for (const Mutant& mutant : mutants_of(scene, seed)) {
      const Image frame = plain.draw(mutant.scene);
      if (!is_visible(frame, right_frames)) continue;
      const Verdict verdict = check(scene, frame, kFloat);
      EXPECT_FALSE(verdict.passed) << name << ' ' << mutant.name;
      ++visible;
      if (!verdict.causes.empty())
        ++(name_of(verdict.causes[0].cause) == mutant.cause ? right : wrong);
    }
  }
  EXPECT_GT(visible, 100);
  EXPECT_GE(right, 0.9 * visible);
  EXPECT_LE(wrong, 0.01 * visible);
}

TEST_P(GlDriver, TheBiasTestCatchesFogThreePercentTooStrong) {
  const Scene scene = make_workloads(1, 240, 1080)[1].scene;
  Scene foggier = scene;
  foggier.draws[0].material.fog_mix *= 1.03;
  const Verdict verdict = check(scene, backend.draw_float(foggier), kFloat);
  ASSERT_EQ(verdict.biases.size(), 1) << text_report(verdict);
  EXPECT_LT(verdict.biases[0].steps, 0);
  EXPECT_LT(verdict.wrong.pixels, 240 * 1080 / 100);
  EXPECT_TRUE(check(scene, backend.draw_float(scene), kFloat).passed);
}

// The text between a line "```language" and the next fence.
std::string fenced(const std::string& page, const std::string& language) {
  const std::size_t start = page.find('\n', page.find("```" + language)) + 1;
  return page.substr(start, page.find("```", start) - start);
}

TEST(Tutorial, FailsAndThenPassesAsThePageSays) {
  if (const auto error = error_of([] { open_test_backend("default_gl"); }); error != "no error")
    SKIP_OR_FAIL_IN_CI(error);
  const std::filesystem::path root = TILEREF_SOURCE_DIR;
  const std::string page = read_file(root / "docs/tutorial.md");
  EXPECT_EQ(fenced(page, "cpp"), read_file(root / "examples/tutorial/tutorial_test.cpp"));
  const ScratchFolder folder;
  const auto passes_with = [&](const std::string& shader) {
    folder.write("sprite.frag", shader);
    return std::system(("cd '" + folder.path().string() +
                        "' && TILEREF_REPORTS= '" TILEREF_TUTORIAL "' >log 2>&1")
                           .c_str()) == 0;
  };

  std::string shader = read_file(root / "examples/tutorial/sprite.frag");
  EXPECT_FALSE(passes_with(shader));
  const std::string quoted = fenced(page, "text"), log = read_file(folder / "log");
  EXPECT_THAT(log, HasSubstr(quoted.substr(quoted.find("Cause"),
                                           quoted.find("Report") - quoted.find("Cause"))));
  EXPECT_TRUE(exists(folder / "tileref-reports/Renderer.DrawsTintedSprites.html"));

  std::string before, after;
  std::istringstream patch(fenced(page, "diff"));
  for (std::string line; std::getline(patch, line);) {
    if (line[0] != '+') before += line.substr(1) + '\n';
    if (line[0] != '-') after += line.substr(1) + '\n';
  }
  ASSERT_THAT(shader, HasSubstr(before));
  EXPECT_TRUE(passes_with(shader.replace(shader.find(before), before.size(), after)))
      << read_file(folder / "log");
}

}  // namespace
}  // namespace tileref
