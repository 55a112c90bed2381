// Times each workload on the rasterizer and on llvmpipe, then prints their best frames side by
// side.
//
// Our frame includes prepare. The peer's does not include building or uploading its instances, nor
// reading the frame back.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <tileref/gpu/gl.h>
#include <tileref/raster/rasterizer.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <map>

#include "bench/workloads.h"

namespace tileref {
namespace {

constexpr const char* kUsage =
    "usage: render_bench [--seed=N] [--width=N] [--height=N] [--threads=N] [--linear]\n"
    "                    [--instruction-set=NAME] [SCENE.json ...] [Google Benchmark's flags]\n";

struct Settings {
  int seed = 1, width = 1920, height = 1080;
  ColorSpace space = ColorSpace::gamma;
  RasterOptions raster;
  std::vector<Workload> workloads;
};

Settings read_settings(std::span<char*> arguments) {
  Settings settings;
  const std::map<std::string, int*> numbers = {{"--seed", &settings.seed},
                                               {"--width", &settings.width},
                                               {"--height", &settings.height},
                                               {"--threads", &settings.raster.threads}};
  for (const std::string argument : arguments) {
    const std::string flag = argument.substr(0, argument.find('=')),
                      value = argument.substr(argument.find('=') + 1);
    if (numbers.contains(flag)) {
      *numbers.at(flag) = std::stoi(value);
    } else if (flag == "--instruction-set") {
      settings.raster.instruction_set = value;
    } else if (flag == "--linear") {
      settings.space = ColorSpace::linear;
    } else if (flag.starts_with("-")) {
      throw Error(kUsage);
    } else {
      settings.workloads.push_back({std::filesystem::path(argument).stem(), load_scene(argument)});
    }
  }
  if (settings.workloads.empty())
    settings.workloads = make_workloads(settings.seed, settings.width, settings.height);
  for (Workload& workload : settings.workloads) {
    if (settings.space == ColorSpace::linear) workload.scene.color_space = settings.space;
  }
  return settings;
}

struct BestFrames {
  double tileref = INFINITY, llvmpipe = INFINITY;  // milliseconds
};

template <class Frame>
void time_frames(benchmark::State& state, double& best_ms, const Frame& frame) {
  frame();  // builds mips, or compiles shaders
  while (state.KeepRunning()) {
    const auto start = std::chrono::steady_clock::now();
    frame();
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    state.SetIterationTime(seconds.count());
    best_ms = std::min(best_ms, seconds.count() * 1000);
  }
  state.counters["best_ms"] = best_ms;
}

void add_benchmarks(const Workload& workload, Rasterizer& rasterizer, BestFrames& best) {
  const auto add = [&](const char* renderer, const auto& body) {
    benchmark::RegisterBenchmark(fmt::format("{}/{}", workload.name, renderer).c_str(), body)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  };
  add("tileref", [&](benchmark::State& state) {
    Image frame(workload.scene.width, workload.scene.height);
    time_frames(state, best.tileref, [&] { rasterizer.draw(workload.scene, frame); });
  });
  add("llvmpipe", [&](benchmark::State& state) {
    GlFloatRenderer peer(workload.scene);
    if (!peer.device().starts_with("llvmpipe"))
      throw Error("the peer is not llvmpipe but " + peer.device());
    state.SetLabel(peer.device());
    time_frames(state, best.llvmpipe, [&] { peer.draw(); });
  });
}

void print_table(const std::vector<Workload>& workloads, const std::vector<BestFrames>& best) {
  fmt::print("\n| workload | tileref, ms | llvmpipe, ms | ratio |\n| --- | ---: | ---: | ---: |\n");
  double log_sum = 0;
  int count = 0;
  for (std::size_t i = 0; i < workloads.size(); ++i) {
    if (std::isinf(best[i].tileref + best[i].llvmpipe)) continue;  // filtered out
    const double ratio = best[i].llvmpipe / best[i].tileref;
    fmt::print("| {} | {:.2f} | {:.1f} | {:.1f}× |\n", workloads[i].name, best[i].tileref,
               best[i].llvmpipe, ratio);
    log_sum += std::log(ratio);
    ++count;
  }
  if (count > 0) fmt::print("| geometric mean | | | {:.1f}× |\n", std::exp(log_sum / count));
}

void run(const Settings& settings) {
  Rasterizer rasterizer(settings.raster);
  const std::string threads = std::to_string(rasterizer.threads());
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  setenv("LP_NUM_THREADS", threads.c_str(), 1);
  benchmark::AddCustomContext("threads", threads);
  benchmark::AddCustomContext("instruction set", rasterizer.instruction_set());

  std::vector<BestFrames> best(settings.workloads.size());
  for (std::size_t i = 0; i < best.size(); ++i)
    add_benchmarks(settings.workloads[i], rasterizer, best[i]);
  benchmark::RunSpecifiedBenchmarks();
  print_table(settings.workloads, best);
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    tileref::run(tileref::read_settings(std::span(argv, argc).subspan(1)));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
