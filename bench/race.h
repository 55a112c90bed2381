// Times contenders on the same jobs through Google Benchmark, and keeps each one's best time.
#pragma once

#include <benchmark/benchmark.h>
#include <tileref/raster/rasterizer.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <span>
#include <string>

namespace tileref {

class Race {
 public:
  /// The same for all, since the best of more frames would be better by luck.
  static constexpr int kFrames = 30;

  using Frame = std::function<void()>;

  /// `start` sets the contender up, untimed, and returns what to time.
  void add(const std::string& job, const std::string& contender,
           const std::function<Frame()>& start) {
    const std::string name = job + "/" + contender;
    const auto body = [this, name, start](benchmark::State& state) {
      const Frame frame = start();
      frame();  // builds mips, or compiles shaders
      double& best = best_ms_.try_emplace(name, INFINITY).first->second;
      while (state.KeepRunning()) {
        const auto began = std::chrono::steady_clock::now();
        frame();
        const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
        state.SetIterationTime(seconds.count());
        best = std::min(best, seconds.count() * 1000);
      }
      state.counters["best_ms"] = best;
    };
    benchmark::RegisterBenchmark(name.c_str(), body)
        ->Iterations(kFrames)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }

  /// NaN if it did not run.
  double best_ms(const std::string& job, const std::string& contender) const {
    const auto found = best_ms_.find(job + "/" + contender);
    return found == best_ms_.end() ? NAN : found->second;
  }

 private:
  std::map<std::string, double> best_ms_;
};

/// A contender that prepares, clears and draws the scene, which must outlive the race.
inline std::function<Race::Frame()> rasterizing(const Scene& scene, const RasterOptions& options) {
  return [&scene, options] {
    return [&scene, rasterizer = std::make_shared<Rasterizer>(options),
            frame = std::make_shared<Image>(scene.width, scene.height)] {
      rasterizer->draw(scene, *frame);
    };
  };
}

/// A float renderer of the scene. Throws Error unless it is on that driver.
template <class Peer>
std::shared_ptr<Peer> open_peer(const Scene& scene, const std::string& driver) {
  auto peer = std::make_shared<Peer>(scene);
  if (peer->device().starts_with(driver)) return peer;
  throw Error("the peer is not " + driver + " but " + peer->device());
}

/// Calls run(arguments) with those that are not Google Benchmark's, and reports what it throws.
template <class Run>
int benchmark_main(int argc, char** argv, const Run& run) {
  benchmark::Initialize(&argc, argv);
  try {
    run(std::span(argv, argc).subspan(1));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
  return 0;
}

}  // namespace tileref
