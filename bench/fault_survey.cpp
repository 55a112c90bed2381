// Checks correct and faulty float renderers on the default driver, and saves each frame beside the
// exact one so that peers.mjs can put other tools to the same images.
#include <fmt/core.h>
#include <tileref/gpu/gl.h>
#include <tileref/gpu/vulkan.h>
#include <tileref/oracle/report.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>

#include <fstream>
#include <map>

#include "bench/faults.h"
#include "bench/plain_gl.h"
#include "bench/workloads.h"
#include "tests/support/random_scene.h"

namespace tileref {
namespace {

constexpr const char* kUsage =
    "usage: fault_survey FOLDER float|plain|vulkan [RANDOM_SCENES [WORKLOAD_HEIGHT]]\n"
    "       fault_survey FOLDER faults\n";

class Survey {
 public:
  explicit Survey(const std::filesystem::path& folder) : folder_(folder) {
    std::filesystem::create_directories(folder);
    index_.open(folder / "index.tsv");
  }

  // `group` is "correct", or a fault's name.
  Verdict record(const std::string& group, const Workload& workload, Image frame) {
    Verdict verdict = check(workload.scene, frame, {.shader = ShaderKind::floating});
    const std::string actual = fmt::format("{}.{}.png", workload.name, group),
                      expected = workload.name + ".png";
    to_straight_alpha(frame, workload.scene.color_space);
    save_image(frame, folder_ / actual);
    save_image(render(workload.scene), folder_ / expected);
    index_ << fmt::format("{}\t{}\t{}\t{}\n", group, expected, actual,
                          verdict.passed ? "pass" : "fail");
    return verdict;
  }

 private:
  std::filesystem::path folder_;
  std::ofstream index_;
};

template <class Renderer>
Image draw_on(const Scene& scene) {
  Renderer renderer(scene);
  renderer.draw();
  return renderer.read();
}

std::function<Image(const Scene&)> renderer_named(const std::string& name) {
  if (name == "float") return draw_on<GlFloatRenderer>;
#if TILEREF_VULKAN
  if (name == "vulkan") return draw_on<VulkanFloatRenderer>;
#endif
  if (name != "plain") throw Error(kUsage);
  return [plain = std::make_shared<PlainGlRenderer>()](const Scene& scene) {
    return plain->draw(scene);
  };
}

void survey_correct(Survey& survey, const std::string& renderer, int random_scenes, int height) {
  std::vector<Workload> scenes;
  for (const SuiteCase& one : conformance_suite()) scenes.push_back({one.name, one.scene});
  for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
    for (const auto& [name, scene] : make_workloads(1, height * 16 / 9, height, space))
      scenes.push_back({name + (space == ColorSpace::linear ? "_linear" : ""), scene});
  }
  for (int seed = 0; seed < random_scenes; ++seed)
    scenes.push_back(
        {fmt::format("random_{}", seed), random_scene(seed, Extremes::no, 120, 80, 1 + seed % 5)});

  const auto draw = renderer_named(renderer);
  int alarms = 0;
  for (const Workload& workload : scenes) {
    const Verdict verdict = survey.record("correct", workload, draw(workload.scene));
    if (!verdict.passed) fmt::print("{}: {}", workload.name, text_report(verdict));
    alarms += !verdict.passed;
  }
  fmt::print("{} false alarms in {} scenes\n", alarms, scenes.size());
}

void survey_faults(Survey& survey) {
  fmt::print("| fault | changed | failed | named | named otherwise |\n|---|--:|--:|--:|---|\n");
  std::map<std::string, Image> correct;
  for (const Fault& fault : float_faults()) {
    int changed = 0, failed = 0, right = 0;
    std::string wrong;
    for (const SuiteCase& one : conformance_suite()) {
      Image frame = fault.draw(one.scene);
      Image& sound = correct[one.name];
      if (sound.pixels().empty()) sound = draw_on<GlFloatRenderer>(one.scene);
      if (frame == sound) continue;
      ++changed;
      const Verdict verdict = survey.record(fault.name, {one.name, one.scene}, std::move(frame));
      failed += !verdict.passed;
      if (std::ranges::count(verdict.causes, fault.cause, &Finding::cause) > 0) {
        ++right;
      } else if (!verdict.causes.empty()) {
        wrong += fmt::format("{} as {}; ", one.name, name_of(verdict.causes[0].cause));
      }
    }
    fmt::print("| {} | {} | {} | {} | {}|\n", fault.name, changed, failed, right, wrong);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) {
  using namespace tileref;
  try {
    if (argc < 3) throw Error(kUsage);
    Survey survey(argv[1]);
    if (std::string_view(argv[2]) == "faults") {
      survey_faults(survey);
    } else {
      survey_correct(survey, argv[2], argc > 3 ? std::stoi(argv[3]) : 200,
                     argc > 4 ? std::stoi(argv[4]) : 540);
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
