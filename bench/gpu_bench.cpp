// Times the workloads at 1920x1080 on the machine's own GPU, beside the rasterizer.
//
// The rasterizer and the exact back ends do the same job: from the scene to a frame in the host's
// memory. The float shader's time is only that of drawing what has been uploaded.
#include <fmt/core.h>
#include <tileref/gpu/gl.h>
#include <tileref/gpu/vulkan.h>

#include "race.h"
#include "workloads.h"

namespace tileref {
namespace {

template <class Renderer>
std::function<Race::Frame()> drawing_exactly(const Scene& scene, Renderer& renderer) {
  return [&] {
    return [&, prepared = std::make_shared<Prepared>(),
            frame = std::make_shared<Image>(scene.width, scene.height)] {
      prepare(scene, scene.canvas(), *prepared);
      renderer.draw(*prepared, *frame);
    };
  };
}

template <class Renderer>
std::function<Race::Frame()> drawing_floats(const Scene& scene) {
  return [&] { return [renderer = std::make_shared<Renderer>(scene)] { renderer->draw(); }; };
}

void run(std::span<char*> arguments) {
  const bool linear = arguments.size() == 1 && arguments[0] == std::string_view("--linear");
  if (!arguments.empty() && !linear)
    throw Error("usage: gpu_bench [--linear] [Google Benchmark's flags]");
  const auto workloads =
      make_workloads(1, 1920, 1080, linear ? ColorSpace::linear : ColorSpace::gamma);
  GlRenderer gl;
  VulkanRenderer vulkan;
  Race race;
  for (const auto& [name, scene] : workloads) {
    race.add(name, "one_thread", rasterizing(scene, {.threads = 1}));
    race.add(name, "all_threads", rasterizing(scene, {}));
    race.add(name, "exact_gl", drawing_exactly(scene, gl));
    race.add(name, "exact_vulkan", drawing_exactly(scene, vulkan));
    race.add(name, "float_gl", drawing_floats<GlFloatRenderer>(scene));
    race.add(name, "float_vulkan", drawing_floats<VulkanFloatRenderer>(scene));
  }
  benchmark::RunSpecifiedBenchmarks();

  const Rasterizer rasterizer;
  fmt::print("\nMilliseconds on {}; {}; {}\n\n", rasterizer.instruction_set(), gl.device(),
             vulkan.device());
  fmt::print(
      "| workload | 1 thread | {} threads | exact, GL | exact, Vulkan | float, GL | float, Vulkan "
      "|\n"
      "| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n",
      rasterizer.threads());
  for (const auto& [name, scene] : workloads) {
    fmt::print("| {} |", name);
    for (const char* contender :
         {"one_thread", "all_threads", "exact_gl", "exact_vulkan", "float_gl", "float_vulkan"})
      fmt::print(" {:.2f} |", race.best_ms(name, contender));
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) { return tileref::benchmark_main(argc, argv, tileref::run); }
