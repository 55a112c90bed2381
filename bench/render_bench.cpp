// Times each workload on the rasterizer and on its peers, then prints their best frames side by
// side.
//
// Our frame includes prepare. A peer's does not include building or uploading its instances, nor
// reading the frame back.
#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tileref/base/detail/files.h>
#include <tileref/gpu/gl.h>
#include <tileref/gpu/vulkan.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <cstring>
#include <deque>

#include "chart.h"
#include "race.h"
#include "sprite_frames.h"
#if TILEREF_BLEND2D
#include "blend2d_peer.h"
#endif

namespace tileref {
namespace {

constexpr const char* kSwiftShader = "/usr/lib/chromium/vk_swiftshader_icd.json";

struct Settings {
  RasterOptions raster;
  std::string chart;
  bool sprites = false;
  std::vector<Workload> workloads;
};

Settings read_settings(std::span<char*> arguments) {
  Settings settings;
  int seed = 1, width = 1920, height = 1080;
  bool linear = false;
  std::vector<std::filesystem::path> scenes;
  CLI::App app("Also takes Google Benchmark's flags.", "render_bench");
  app.add_option("SCENE", scenes, "Scene files to time in place of the workloads");
  app.add_option("--seed", seed);
  app.add_option("--width", width);
  app.add_option("--height", height);
  app.add_option("--threads", settings.raster.threads);
  app.add_option("--instruction-set", settings.raster.instruction_set);
  app.add_option("--chart", settings.chart, "Write an SVG file of the ratios");
  app.add_flag("--linear", linear);
  app.add_flag("--sprites", settings.sprites,
               "Time the sprite frames, and any scene files, beside Blend2D");
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));  // last first
  } catch (const CLI::ParseError& error) {
    throw Error(fmt::format("{}\n{}", error.what(), app.help()));
  }
  for (const auto& path : scenes)
    settings.workloads.push_back({path.parent_path().filename() / path.stem(), load_scene(path)});
  if (settings.sprites) {
    const std::vector<Workload> frames = make_sprite_frames(seed);
    settings.workloads.insert(settings.workloads.begin(), frames.begin(), frames.end());
  } else if (scenes.empty()) {
    settings.workloads = make_workloads(seed, width, height);
  }
  for (Workload& workload : settings.workloads) {
    if (linear) workload.scene.color_space = ColorSpace::linear;
    workload.scene = with_sprites(std::move(workload.scene));
  }
  return settings;
}

template <class Peer>
void add_peer(Race& race, const Workload& workload, const std::string& driver) {
  race.add(workload.name, driver, [&workload, driver] {
    return [peer = open_peer<Peer>(workload.scene, driver)] { peer->draw(); };
  });
}

std::string figure(double value, const char* unit = "", int decimals = 1) {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}{}", value, decimals, unit);
}

void print_table(const Settings& settings, const Race& race) {
  fmt::print(
      "\n| workload | tileref, ms | fills | llvmpipe, ms | ratio | SwiftShader, ms | ratio |\n| "
      "--- | ---: | ---: | ---: | ---: | ---: | ---: |\n");

  std::vector<std::pair<std::string, double>> ratios;
  glm::dvec2 log_sums(0);
  for (const auto& [name, scene] : settings.workloads) {
    const double ours = race.best_ms(name, "tileref");
    if (std::isnan(ours)) continue;  // filtered out
    const glm::dvec2 peers(race.best_ms(name, "llvmpipe"), race.best_ms(name, "SwiftShader"));
    fmt::print("| {} | {:.2f} | {} | {} | {} | {} | {} |\n", name, ours,
               figure(ours / race.best_ms(name, "fill")), figure(peers.x),
               figure(peers.x / ours, "×"), figure(peers.y), figure(peers.y / ours, "×"));
    log_sums += glm::dvec2(std::log(peers.x / ours), std::log(peers.y / ours));
    ratios.emplace_back(name, peers.x / ours);
  }
  log_sums /= static_cast<double>(ratios.size());
  fmt::print("| geometric mean | | | | {} | | {} |\n", figure(std::exp(log_sums.x), "×"),
             figure(std::exp(log_sums.y), "×"));
  if (!settings.chart.empty())
    write_file(settings.chart, bar_chart("Speed, as a multiple of llvmpipe's", ratios));
}

#if TILEREF_BLEND2D
// A peer that draws less than the picture would be quick for nothing.
void require_like_picture(const Workload& workload, const Image& frame) {
  constexpr double kMostMeanSteps = 6;  // its edges are antialiased, and its filter is coarser
  const Image ours = render(workload.scene);
  double steps = 0;
  for (std::size_t i = 0; i < ours.pixels().size(); ++i)
    steps += std::abs(ours.pixels()[i].g - frame.pixels()[i].g);
  if (steps > kMostMeanSteps * ours.pixels().size())
    throw Error(fmt::format("Blend2D's {} is {:.1f} steps off on average", workload.name,
                            steps / ours.pixels().size()));
}
#endif

void run_sprite_frames(const Settings& settings) {
  Race race;
  std::deque<Scene> as_draws;
  for (const Workload& workload : settings.workloads) {
    race.add(workload.name, "tileref", rasterizing(workload.scene, settings.raster));
    race.add(workload.name, "draws",
             rasterizing(as_draws.emplace_back(without_sprites(workload.scene)), settings.raster));
#if TILEREF_BLEND2D
    race.add(workload.name, "Blend2D", [&] {
      const auto peer =
          std::make_shared<Blend2dPeer>(workload.scene, Rasterizer(settings.raster).threads());
      peer->draw();
      require_like_picture(workload, peer->read());
      return [peer] { peer->draw(); };
    });
#endif
  }
  benchmark::RunSpecifiedBenchmarks();

  if (!TILEREF_BLEND2D)
    fmt::print("\nBlend2D was not found: name its prefix in CMAKE_PREFIX_PATH.\n");
  fmt::print(
      "\n| frame | tileref, ms | with a `Draw` each, ms | Blend2D, ms | ratio |\n| --- | ---: | "
      "---: | ---: | ---: |\n");
  double log_sum = 0, count = 0;
  for (const auto& [name, scene] : settings.workloads) {
    const double ours = race.best_ms(name, "tileref"), peer = race.best_ms(name, "Blend2D");
    if (std::isnan(ours)) continue;  // filtered out
    fmt::print("| {} | {:.2f} | {} | {} | {} |\n", name, ours,
               figure(race.best_ms(name, "draws"), "", 2), figure(peer, "", 2),
               figure(peer / ours, "×"));
    log_sum += std::log(peer / ours);
    ++count;
  }
  fmt::print("| geometric mean | | | | {} |\n", figure(std::exp(log_sum / count), "×"));
}

void run(const Settings& settings) {
  if (settings.sprites) return run_sprite_frames(settings);
  const Rasterizer rasterizer(settings.raster);
  const int threads = rasterizer.threads();
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  setenv("LP_NUM_THREADS", std::to_string(threads).c_str(), 1);
  setenv("VK_ICD_FILENAMES", kSwiftShader, 1);
  benchmark::AddCustomContext("threads", std::to_string(threads));
  benchmark::AddCustomContext("instruction set", rasterizer.instruction_set());

  Race race;
  for (const Workload& workload : settings.workloads) {
    race.add(workload.name, "tileref", rasterizing(workload.scene, settings.raster));
    race.add(workload.name, "fill", [&] {  // the least that any renderer must do
      return
          [threads, frame = std::make_shared<Image>(workload.scene.width, workload.scene.height)] {
            const std::size_t share = frame->pixels().size() / threads;
            tbb::parallel_for(0, threads, [&](int i) {
              std::memset(static_cast<void*>(&frame->pixels()[i * share]), 1, share * sizeof(Rgba));
            });
          };
    });
    add_peer<GlFloatRenderer>(race, workload, "llvmpipe");
#if TILEREF_VULKAN
    // It always uses every core.
    if (std::filesystem::exists(kSwiftShader) && threads == Rasterizer().threads())
      add_peer<VulkanFloatRenderer>(race, workload, "SwiftShader");
#endif
  }
  benchmark::RunSpecifiedBenchmarks();
  print_table(settings, race);
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) {
  return tileref::benchmark_main(argc, argv, [](std::span<char*> arguments) {
    tileref::run(tileref::read_settings(arguments));
  });
}
