#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "backend.h"
#include "input.h"

namespace tileref::cli {

ExitCode run(const BenchCommand& command) {
  const Input input(command.input);
  input.check_fits_one_image();
  const Backend backend = open_backend(command.backend);
  Prepared prepared;
  input.prepare_into(prepared);
  Image frame(input.region.width, input.region.height);
  const auto draw_frame = [&] {
    if (backend.rasterizer) return backend.rasterizer->draw(input.scene, input.region, frame);
    input.prepare_into(prepared);
    backend.draw(prepared, frame);
  };
  draw_frame();  // untimed: it builds mips, starts threads and touches the memory

  constexpr double kDefaultMs = 1000;
  constexpr int kLeastFrames = 3;
  std::vector<double> times;
  double total = 0;
  while (command.frames > 0 ? std::ssize(times) < command.frames
                            : total < kDefaultMs || times.size() < kLeastFrames) {
    const auto start = std::chrono::steady_clock::now();
    draw_frame();
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
            .count());
    total += times.back();
  }
  std::ranges::sort(times);
  const double best = times.front(),
               median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  if (command.json) {
    fmt::print(R"({{"best_ms": {:.6f}, "median_ms": {:.6f}, "frames": {}}})"
               "\n",
               best, median, times.size());
  } else {
    fmt::print("best {:.3f} ms, median {:.3f} ms over {} frames of {}x{} ({})\n", best, median,
               times.size(), frame.width(), frame.height(), backend.description);
  }
  return kSuccess;
}

}  // namespace tileref::cli
