// The cost of a check beside the cost of drawing, at 1920x1080. The two take turns, so that both
// meet the same noise, and the best time of each is kept.
#include <benchmark/benchmark.h>
#include <tileref/gpu/gl.h>
#include <tileref/oracle/check.h>
#include <tileref/raster/rasterizer.h>

#include <chrono>
#include <cmath>

#include "bench/workloads.h"

namespace tileref {
namespace {

using Work = std::function<void()>;

void compare(benchmark::State& state, const Work& drawing, const Scene& scene, const Image& frame,
             ShaderKind shader) {
  const auto keep_best = [](double& best, const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(
        best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                  .count());
  };
  double draw_ms = INFINITY, check_ms = INFINITY;
  while (state.KeepRunning()) {
    keep_best(draw_ms, drawing);
    keep_best(check_ms, [&] {
      if (!check(scene, frame, {.shader = shader}).passed) state.SkipWithError("the check failed");
    });
  }
  state.counters = {{"draw_ms", draw_ms}, {"check_ms", check_ms}, {"ratio", check_ms / draw_ms}};
}

void add_benchmarks(const std::string& name, const Scene& scene) {
  const auto add = [&](const char* kind, int rounds,
                       const std::function<void(benchmark::State&)>& body) {
    benchmark::RegisterBenchmark((name + kind).c_str(), body)
        ->Iterations(rounds)
        ->Unit(benchmark::kMillisecond);
  };
  add("/exact/render", 100, [&](benchmark::State& state) {
    compare(
        state, [&] { render(scene); }, scene, render(scene), ShaderKind::exact);
  });
  add("/exact/kept_buffers", 100, [&](benchmark::State& state) {
    Rasterizer rasterizer;
    Image frame(scene.width, scene.height);
    compare(
        state, [&] { rasterizer.draw(scene, frame); }, scene, render(scene), ShaderKind::exact);
  });
  add("/float/llvmpipe", 10, [&](benchmark::State& state) {
    GlFloatRenderer peer(scene);
    if (!peer.device().starts_with("llvmpipe")) state.SkipWithError("the peer is not llvmpipe");
    peer.draw();
    compare(
        state, [&] { peer.draw(); }, scene, peer.read(), ShaderKind::floating);
  });
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) {
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  benchmark::Initialize(&argc, argv);
  const auto workloads = tileref::make_workloads(1, 1920, 1080);
  for (const auto& workload : workloads) tileref::add_benchmarks(workload.name, workload.scene);
  benchmark::RunSpecifiedBenchmarks();
}
