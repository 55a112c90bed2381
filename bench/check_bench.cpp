// The cost of a check beside the cost of drawing, at 1920x1080, and that of large failures.
#include <fmt/core.h>
#include <tileref/gpu/gl.h>
#include <tileref/oracle/report.h>

#include <chrono>

#include "race.h"
#include "workloads.h"

namespace tileref {
namespace {

Race::Frame checking(const Scene& scene, Image frame, ShaderKind shader) {
  return [&scene, frame = std::move(frame), shader] {
    if (!check(scene, frame, {.shader = shader}).passed) throw Error("a check failed");
  };
}

void time_failure(const char* name, const Scene& scene, void (*spoil)(Scene&)) {
  Scene wrong = scene;
  spoil(wrong);
  const auto peer = open_peer<GlFloatRenderer>(wrong, "llvmpipe");
  peer->draw();
  const Image frame = peer->read();
  const auto start = std::chrono::steady_clock::now();
  const Verdict verdict = check(scene, frame, {.shader = ShaderKind::floating});
  const std::size_t page_size = html_report(scene, frame, verdict).size();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  fmt::print("| {} | {} | {:.2f} | {:.0f} |\n", name,
             verdict.causes.empty() ? "none" : name_of(verdict.causes[0].cause), took.count(),
             static_cast<double>(page_size) / 1e6);
}

void time_failures() {
  const Scene district = make_workloads(1, 3840, 2160)[0].scene;
  const Scene crowd = scattered_quads(make_workloads(1, 1920, 1080)[6].scene, 100'000);
  const auto drop_last = [](Scene& scene) { scene.draws.pop_back(); };
  const auto thicken_fog = [](Scene& scene) {
    for (Draw& draw : scene.draws) draw.material.fog_mix = 0.1 + 0.9 * draw.material.fog_mix;
  };
  const auto in_light = [](Scene& scene) { scene.color_space = ColorSpace::linear; };
  fmt::print(
      "\n| failure | cause | check and report, s | page, MB |\n| --- | --- | ---: | ---: |\n");
  time_failure("4K, a draw dropped", district, drop_last);
  time_failure("4K, in the wrong space", district, in_light);
  time_failure("4K, thicker fog", district, thicken_fog);
  time_failure("100,000 draws, one dropped", crowd, drop_last);
  time_failure("100,000 draws, thicker fog", crowd, thicken_fog);
}

void run(std::span<char*> arguments) {
  if (!arguments.empty()) throw Error("usage: check_bench [Google Benchmark's flags]");
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  const auto workloads = make_workloads(1, 1920, 1080);
  Race race;
  for (const Workload& workload : workloads) {
    const Scene& scene = workload.scene;
    race.add(workload.name, "tileref", rasterizing(scene, {}));
    race.add(workload.name, "exact_check",
             [&] { return checking(scene, render(scene), ShaderKind::exact); });
    race.add(workload.name, "llvmpipe", [&] {
      return [peer = open_peer<GlFloatRenderer>(scene, "llvmpipe")] { peer->draw(); };
    });
    race.add(workload.name, "float_check", [&] {
      const auto peer = open_peer<GlFloatRenderer>(scene, "llvmpipe");
      peer->draw();
      return checking(scene, peer->read(), ShaderKind::floating);
    });
  }
  benchmark::RunSpecifiedBenchmarks();
  fmt::print(
      "\n| workload | exact check, ms | tileref's frames | float check, ms | llvmpipe's frames |\n"
      "| --- | ---: | ---: | ---: | ---: |\n");
  for (const auto& [name, scene] : workloads) {
    const double exact = race.best_ms(name, "exact_check"),
                 floating = race.best_ms(name, "float_check");
    fmt::print("| {} | {:.2f} | {:.2f} | {:.0f} | {:.1f} |\n", name, exact,
               exact / race.best_ms(name, "tileref"), floating,
               floating / race.best_ms(name, "llvmpipe"));
  }
  time_failures();
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) { return tileref::benchmark_main(argc, argv, tileref::run); }
