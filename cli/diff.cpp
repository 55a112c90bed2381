#include <fmt/core.h>
#include <tileref/oracle/diff.h>
#include <tileref/scene/detail/output_guard.h>

#include <future>

#include "commands.h"
#include "terminal.h"

namespace tileref::cli {
namespace {

void report_sizes(const DiffCommand& command, const Image& a, const Image& b) {
  if (command.json) {
    fmt::print(R"({{"equal": false, "size": [{}, {}], "other_size": [{}, {}]}})"
               "\n",
               a.width(), a.height(), b.width(), b.height());
  } else {
    say("sizes differ: {} is {}x{}, {} is {}x{}", command.a, a.width(), a.height(), command.b,
        b.width(), b.height());
  }
}

void report(const DiffCommand& command, const Image& a, const Difference& found) {
  const auto [x, y, width, height] = found.bounds;
  if (command.json) {
    fmt::print(
        R"({{"equal": {}, "size": [{}, {}], "pixels": {}, "worst_step": {}, "bounds": [{}, {}, {}, {}]}})"
        "\n",
        found.pixels == 0, a.width(), a.height(), found.pixels, found.worst_step, x, y, width,
        height);
  } else if (found.pixels == 0) {
    fmt::print("identical: 0 of {} pixels differ\n", a.pixels().size());
  } else {
    fmt::print(
        "{} of {} pixels differ ({:.3g}%), worst step {}, bounding box {},{},{},{} (x,y,w,h)\n",
        found.pixels, a.pixels().size(), 100.0 * found.pixels / a.pixels().size(), found.worst_step,
        x, y, width, height);
  }
}

}  // namespace

ExitCode run(const DiffCommand& command) {
  OutputGuard guard;
  for (const std::string& input : {command.a, command.b}) guard.protect(input);
  if (!command.picture.empty()) guard.check({command.picture});
  auto loading = std::async([&] { return load_image(command.b); });
  const Image a = load_image(command.a), b = loading.get();
  if (a.width() != b.width() || a.height() != b.height()) {
    report_sizes(command, a, b);
    return kImagesDiffer;
  }
  const Difference found = diff(a, b);
  if (!command.picture.empty()) save_image(diff_picture(a, b), command.picture);
  report(command, a, found);
  return found.pixels == 0 ? kSuccess : kImagesDiffer;
}

}  // namespace tileref::cli
