// Checks right and wrong frames from the default driver. Each frame is kept in FOLDER and drawn
// only if it is not there yet, so a folder from another machine's GPU can be checked again here.
// index.tsv lists the verdicts, so that peers.mjs can put other tools to the same images.
#include <fmt/core.h>
#include <tileref/gpu/gl.h>
#include <tileref/gpu/vulkan.h>
#include <tileref/oracle/report.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>

#include <fstream>
#include <map>

#include "faults.h"
#include "game_scenes.h"
#include "mutants.h"
#include "plain_gl.h"
#include "random_scene.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsage =
    "usage: fault_survey right|mutants|faults|exact float|plain|vulkan FOLDER FIRST_SEED SEEDS\n";

template <class Renderer>
Image draw_on(const Scene& scene) {
  Renderer renderer(scene);
  renderer.draw();
  return renderer.read();
}

struct Outcome {
  std::string verdict, cause = "none", report;  // the verdict is pass, fail or unjudged
};

class Survey {
 public:
  explicit Survey(const std::vector<std::string>& arguments)
      : renderer_(arguments[1]),
        folder_(arguments[2]),
        first_seed_(std::stoi(arguments[3])),
        end_seed_(first_seed_ + std::stoi(arguments[4])) {
    fs::create_directories(folder_);
    index_.open(folder_ / "index.tsv");
  }

  // Each survey returns its number of failures.
  template <class Renderer>
  int exact_frames() {
    std::vector<Workload> all = scenes(Extremes::yes);
    for (int seed = 0; seed < 240; ++seed)
      all.push_back({fmt::format("blend_{}", seed), random_blend_scene(seed)});
    Renderer renderer;
    int wrong = 0;
    for (const auto& [name, scene] : all) {
      Image frame(scene.width, scene.height);
      renderer.draw(prepare(scene), frame);
      const Verdict verdict = check(scene, frame, {.diagnose = false});
      if (!verdict.passed) fmt::print("{}: {}", name, text_report(verdict));
      wrong += !verdict.passed;
    }
    fmt::print("{} of {} frames differ on {}\n", wrong, all.size(), renderer.device());
    return wrong;
  }

  int right_frames() {
    std::map<std::string, int> counts;
    const std::vector<Workload> all = scenes(Extremes::no);
    for (const Workload& workload : all) {
      const Image frame = kept(workload.name, [&] { return draw(workload.scene); });
      const Outcome outcome = record("right", workload, workload.name, frame);
      if (outcome.verdict != "pass") fmt::print("{}: {}", workload.name, outcome.report);
      ++counts[outcome.verdict];
    }
    fmt::print("{} false alarms and {} not judged, in {} frames\n", counts["fail"],
               counts["unjudged"], all.size());
    return counts["fail"];
  }

  int mutants() {
    struct Count {
      int visible = 0, failed = 0, right = 0, wrong = 0;
    };
    std::map<std::string, Count> counts;
    for (int seed = first_seed_; seed < end_seed_; ++seed) {
      const Workload game = game_scene(seed);
      const std::vector<Image> right = right_frames_of(game);
      for (const Mutant& mutant : mutants_of(game.scene, seed)) {
        const std::string name = game.name + "." + mutant.name;
        const Image frame = kept(name, [&] { return draw(mutant.scene); });
        if (!is_visible(frame, right)) continue;
        const Outcome outcome = record("mutant", game, name, frame);
        if (outcome.cause != mutant.cause)
          fmt::print("{}: {}, cause {}\n", name, outcome.verdict, outcome.cause);
        for (Count* count : {&counts[mutant.name], &counts["all"]}) {
          ++count->visible;
          count->failed += outcome.verdict == "fail";
          count->right += outcome.cause == mutant.cause;
          count->wrong += outcome.cause != mutant.cause && outcome.cause != "none";
        }
      }
    }
    fmt::print("| mutation | visible | failed | right cause | wrong cause |\n");
    for (const auto& [name, n] : counts)
      fmt::print("| {} | {} | {} | {} | {} |\n", name, n.visible, n.failed, n.right, n.wrong);
    return counts["all"].visible - counts["all"].failed;
  }

  // Each fault runs over the whole suite.
  int faults() {
    fmt::print("| fault | changed | failed | named | named otherwise |\n");
    int missed = 0;
    for (const Fault& fault : float_faults()) {
      int changed = 0, failed = 0, right = 0;
      std::string wrong;
      for (const SuiteCase& one : conformance_suite()) {
        const std::string name = one.name + "." + fault.name;
        const Image frame = kept(name, [&] { return fault.draw(one.scene); });
        if (frame == kept(one.name, [&] { return draw_on<GlFloatRenderer>(one.scene); })) continue;
        ++changed;
        const Outcome outcome = record("fault", {one.name, one.scene}, name, frame);
        failed += outcome.verdict == "fail";
        if (fault.cause && outcome.cause == name_of(*fault.cause)) {
          ++right;
        } else if (outcome.cause != "none") {
          wrong += fmt::format("{} as {}; ", one.name, outcome.cause);
        }
      }
      fmt::print("| {} | {} | {} | {} | {}|\n", fault.name, changed, failed, right, wrong);
      missed += failed == 0;
    }
    fmt::print("{} of {} faults missed\n", missed, float_faults().size());
    return missed;
  }

 private:
  // A random scene for every fourth game scene, and from seed 0 the suite and the workloads too.
  std::vector<Workload> scenes(Extremes extremes) const {
    std::vector<Workload> all;
    if (first_seed_ == 0) {
      for (const SuiteCase& one : conformance_suite()) all.push_back({one.name, one.scene});
      for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
        for (const auto& [name, scene] : make_workloads(1, 640, 360, space))
          all.push_back({name + (space == ColorSpace::linear ? "_in_light" : ""), scene});
      }
    }
    for (int seed = first_seed_; seed < end_seed_; ++seed) {
      all.push_back(game_scene(seed));
      if (const int other = seed / 4; seed % 4 == 0) {
        all.push_back({fmt::format("random_{}", other),
                       random_scene(other, extremes, 120, 80, 1 + other % 5)});
      }
    }
    return all;
  }

  Image draw(const Scene& scene) {
    if (renderer_ == "float") return draw_on<GlFloatRenderer>(scene);
#if TILEREF_VULKAN
    if (renderer_ == "vulkan") return draw_on<VulkanFloatRenderer>(scene);
#endif
    if (renderer_ != "plain") throw Error(kUsage);
    if (!plain_) plain_.emplace();
    return plain_->draw(scene);
  }

  // The file holds the framebuffer as it is.
  Image kept(const std::string& name, const std::function<Image()>& make) const {
    const fs::path path = folder_ / (name + ".png");
    if (!exists(path)) save_image(make(), path);
    return load_image(path);
  }

  Image exact_frame(const Workload& workload) const {
    return kept(workload.name + ".exact", [&] {
      Image frame(workload.scene.width, workload.scene.height);
      Rasterizer().draw(workload.scene, workload.scene.canvas(), frame);
      return frame;
    });
  }

  // The exact one, this driver's, and those that other surveys left in the folders beside this one.
  std::vector<Image> right_frames_of(const Workload& workload) {
    std::vector<Image> frames{exact_frame(workload)};
    kept(workload.name, [&] { return draw(workload.scene); });
    for (const fs::path& folder : fs::directory_iterator(folder_ / "..")) {
      const fs::path path = folder / (workload.name + ".png");
      if (exists(path)) frames.push_back(load_image(path));
    }
    return frames;
  }

  Outcome record(const std::string& group, const Workload& workload, const std::string& name,
                 const Image& frame) {
    Outcome outcome;
    try {
      const Verdict verdict = check(workload.scene, frame, {.shader = ShaderKind::floating});
      outcome = {verdict.passed ? "pass" : "fail", "none", text_report(verdict)};
      if (!verdict.causes.empty()) outcome.cause = name_of(verdict.causes[0].cause);
    } catch (const Error& error) {
      outcome = {"unjudged", "none", std::string(error.what()) + '\n'};
    }
    exact_frame(workload);
    index_ << fmt::format("{}\t{}.exact.png\t{}.png\t{}\n", group, workload.name, name,
                          outcome.verdict);
    return outcome;
  }

  std::string renderer_;
  fs::path folder_;
  int first_seed_, end_seed_;
  std::ofstream index_;
  std::optional<PlainGlRenderer> plain_;
};

int run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 5) throw Error(kUsage);
  Survey survey(arguments);
  const std::string& kind = arguments[0];
  if (kind == "right") return survey.right_frames();
  if (kind == "mutants") return survey.mutants();
  if (kind == "faults") return survey.faults();
  if (kind != "exact") throw Error(kUsage);
#if TILEREF_VULKAN
  if (arguments[1] == "vulkan") return survey.exact_frames<VulkanRenderer>();
#endif
  return survey.exact_frames<GlRenderer>();
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) try {
  return tileref::run({argv + 1, argv + argc}) == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
