#include <fmt/core.h>
#include <tileref/oracle/diff.h>
#include <tileref/oracle/golden.h>
#include <tileref/tilemap/error.h>

#include <map>
#include <mutex>

#include "tilemap/files.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

GoldenResult compare(const fs::path& path, ConstImageView frame) {
  GoldenResult result;
  try {
    result.golden = load_image(path);
  } catch (const Error& error) {
    return {false, error.what()};
  }
  const Image& golden = result.golden;
  if (golden.width() != frame.width || golden.height() != frame.height) {
    result.message = fmt::format("the frame is {}x{}, but {} is {}x{}", frame.width, frame.height,
                                 path.string(), golden.width(), golden.height());
    return result;
  }
  const Difference found = diff(golden, frame);
  result.passed = found.pixels == 0;
  result.message = fmt::format("{} pixels differ from {}, worst step {}", found.pixels,
                               path.string(), found.worst_step);
  return result;
}

}  // namespace

GoldenResult check_golden(const fs::path& path, ConstImageView frame) {
  if (!same_letters(path.extension().string(), ".png"))
    return {false, path.string() + ": a golden is a .png file"};
  GoldenResult result = compare(path, frame);
  if (result.passed) return result;
  if (variable("TILEREF_UPDATE_GOLDENS") != "1") {
    result.message += "; to accept this frame, run with TILEREF_UPDATE_GOLDENS=1";
    return result;
  }
  make_folder(fs::absolute(path).parent_path());
  save_image(frame, path);
  return {true, "updated " + path.string(), Image(frame)};
}

fs::path leave_report(std::string name, std::string_view html, ConstImageView frame) {
  static std::mutex mutex;
  static std::map<std::string, int> uses;
  constexpr std::size_t kLongestName = 200;  // file systems stop at 255
  name.resize(std::min(name.size(), kLongestName));
  std::ranges::replace_if(
      name, [](char c) { return !is_letter(c) && !is_digit(c) && c != '.'; }, '_');
  const std::lock_guard lock(mutex);
  if (const int use = ++uses[name]; use > 1) name += fmt::format("-{}", use);

  const std::string_view chosen = variable("TILEREF_REPORTS");
  const fs::path folder = fs::absolute(chosen.empty() ? "tileref-reports" : chosen);
  make_folder(folder);
  if (frame.width > 0 && frame.height > 0) save_image(frame, folder / (name + ".png"));
  write_file(folder / (name + ".html"), html);
  return folder / (name + ".html");
}

}  // namespace tileref
