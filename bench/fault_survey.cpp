// Checks correct and faulty renderers on the default driver. Float frames are saved beside the
// exact ones, so that peers.mjs can put other tools to the same images.
#include <fmt/core.h>
#include <tileref/gpu/gl.h>
#include <tileref/gpu/vulkan.h>
#include <tileref/oracle/report.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>

#include <fstream>
#include <map>

#include "faults.h"
#include "plain_gl.h"
#include "random_scene.h"
#include "workloads.h"

namespace tileref {
namespace {

constexpr const char* kUsage =
    "usage: fault_survey FOLDER float|plain|vulkan [RANDOM_SCENES [WORKLOAD_HEIGHT]]\n"
    "       fault_survey FOLDER faults\n"
    "       fault_survey FOLDER exact-gl|exact-vulkan [RANDOM_SCENES [WORKLOAD_HEIGHT]]\n";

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

std::string device_of([[maybe_unused]] const std::string& renderer) {
#if TILEREF_VULKAN
  if (renderer == "vulkan") return VulkanFloatRenderer({1, 1}).device();
#endif
  return GlContext().device();
}

std::vector<Workload> survey_scenes(int random_scenes, int height, Extremes extremes) {
  std::vector<Workload> scenes;
  for (const SuiteCase& one : conformance_suite()) scenes.push_back({one.name, one.scene});
  for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
    for (const auto& [name, scene] : make_workloads(1, height * 16 / 9, height, space))
      scenes.push_back({name + (space == ColorSpace::linear ? "_linear" : ""), scene});
  }
  for (int seed = 0; seed < random_scenes; ++seed)
    scenes.push_back(
        {fmt::format("random_{}", seed), random_scene(seed, extremes, 120, 80, 1 + seed % 5)});
  return scenes;
}

// Each survey returns its number of failures.
template <class Renderer>
int survey_exact(std::vector<Workload> scenes) {
  for (int seed = 0; seed < 240; ++seed)
    scenes.push_back({fmt::format("blend_{}", seed), random_blend_scene(seed)});
  Renderer renderer;
  int wrong = 0;
  for (const auto& [name, scene] : scenes) {
    Image frame(scene.width, scene.height);
    renderer.draw(prepare(scene), frame);
    const Verdict verdict = check(scene, frame, {.diagnose = false});
    if (!verdict.passed) fmt::print("{}: {}", name, text_report(verdict));
    wrong += !verdict.passed;
  }
  fmt::print("{} of {} frames differ on {}\n", wrong, scenes.size(), renderer.device());
  return wrong;
}

int survey_correct(Survey& survey, const std::string& renderer,
                   const std::vector<Workload>& scenes) {
  const auto draw = renderer_named(renderer);
  int alarms = 0;
  for (const Workload& workload : scenes) {
    const Verdict verdict = survey.record("correct", workload, draw(workload.scene));
    if (!verdict.passed) fmt::print("{}: {}", workload.name, text_report(verdict));
    alarms += !verdict.passed;
  }
  fmt::print("{} false alarms in {} scenes on {}\n", alarms, scenes.size(), device_of(renderer));
  return alarms;
}

int survey_faults(Survey& survey) {
  fmt::print("| fault | changed | failed | named | named otherwise |\n|---|--:|--:|--:|---|\n");
  std::map<std::string, Image> correct;
  int missed = 0;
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
    missed += failed == 0;
  }
  fmt::print("{} of {} faults missed on {}\n", missed, float_faults().size(), GlContext().device());
  return missed;
}

int run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) throw Error(kUsage);
  const std::string& kind = arguments[1];
  const auto scenes = [&](Extremes extremes) {
    return survey_scenes(arguments.size() > 2 ? std::stoi(arguments[2]) : 200,
                         arguments.size() > 3 ? std::stoi(arguments[3]) : 540, extremes);
  };
  if (kind == "exact-gl") return survey_exact<GlRenderer>(scenes(Extremes::yes));
#if TILEREF_VULKAN
  if (kind == "exact-vulkan") return survey_exact<VulkanRenderer>(scenes(Extremes::yes));
#endif
  Survey survey(arguments[0]);
  return kind == "faults" ? survey_faults(survey)
                          : survey_correct(survey, kind, scenes(Extremes::no));
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) try {
  return tileref::run({argv + 1, argv + argc}) == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
