#include <fmt/core.h>
#include <tileref/oracle/detail/masks.h>
#include <tileref/oracle/diff.h>
#include <tileref/scene/detail/output_guard.h>

#include <future>

#include "commands.h"
#include "mask.h"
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

void report(const DiffCommand& command, const Image& a, const Difference& found,
            std::int64_t ignored) {
  const auto [x, y, width, height] = found.bounds;
  const std::int64_t compared = std::ssize(a.pixels()) - ignored;
  const std::string note = ignored == 0   ? ""
                           : command.json ? fmt::format(R"(, "ignored": {})", ignored)
                                          : fmt::format("; {} more were ignored", ignored);
  if (command.json) {
    fmt::print(
        R"({{"equal": {}, "size": [{}, {}], "pixels": {}, "worst_step": {}, "bounds": [{}, {}, {}, {}]{}}})"
        "\n",
        found.pixels == 0, a.width(), a.height(), found.pixels, found.worst_step, x, y, width,
        height, note);
  } else if (found.pixels == 0) {
    fmt::print("identical: 0 of {} pixels differ{}\n", compared, note);
  } else {
    fmt::print(
        "{} of {} pixels differ ({:.3g}%), worst step {}, bounding box {},{},{},{} (x,y,w,h){}\n",
        found.pixels, compared, 100.0 * found.pixels / compared, found.worst_step, x, y, width,
        height, note);
  }
}

}  // namespace

ExitCode run(const DiffCommand& command) {
  OutputGuard guard;
  for (const std::string& input : {command.a, command.b, command.mask.image}) guard.protect(input);
  if (!command.picture.empty()) guard.check({command.picture});
  auto loading = std::async([&] { return load_image(command.b); });
  const Image a = load_image(command.a);
  Image b = loading.get();
  if (a.width() != b.width() || a.height() != b.height()) {
    report_sizes(command, a, b);
    return kImagesDiffer;
  }
  const Mask mask(command.mask);
  const auto masked = masked_pixels({0, 0, a.width(), a.height()}, mask.parts, mask.image);
  const std::int64_t ignored = std::ranges::count(masked, 1);
  if (ignored == std::ssize(a.pixels()))
    throw Error("all pixels are ignored, so there is nothing to compare");
  copy_masked(masked, a, b);
  const Difference found = diff(a, b);
  if (!command.picture.empty()) save_image(diff_picture(a, b), command.picture);
  report(command, a, found, ignored);
  return found.pixels == 0 ? kSuccess : kImagesDiffer;
}

}  // namespace tileref::cli
