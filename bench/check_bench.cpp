// The cost of a check beside the cost of drawing, at 1920x1080.
#include <fmt/core.h>
#include <tileref/gpu/gl.h>
#include <tileref/oracle/check.h>

#include "race.h"
#include "workloads.h"

namespace tileref {
namespace {

Race::Frame checking(const Scene& scene, Image frame, ShaderKind shader) {
  return [&scene, frame = std::move(frame), shader] {
    if (!check(scene, frame, {.shader = shader}).passed) throw Error("a check failed");
  };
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
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) { return tileref::benchmark_main(argc, argv, tileref::run); }
