#include <fmt/core.h>
#include <tileref/base/detail/marks.h>
#include <tileref/base/detail/text.h>
#include <tileref/base/error.h>
#include <tileref/oracle/diff.h>
#include <tileref/oracle/golden.h>
#include <tileref/scene/detail/fixed_files.h>

#include <map>
#include <mutex>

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

// The picture has no mark, as people copy it to make a golden. It counts as ours if its page is.
bool is_free_for_report(const fs::path& page, std::string_view html, const fs::path& picture,
                        ConstImageView frame) {
  const auto page_is_ours = [&] { return has_mark(page, kPageMark) || holds(page, html); };
  const auto picture_is_ours = [&] { return page_is_ours() || holds(picture, Image(frame)); };
  OutputGuard guard;
  return !guard.objection({.path = page, .has_fixed_name = true, .is_ours = page_is_ours}) &&
         !guard.objection({.path = picture, .has_fixed_name = true, .is_ours = picture_is_ours});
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
  const std::string_view chosen = variable("TILEREF_REPORTS");
  const fs::path folder = fs::absolute(chosen.empty() ? "tileref-reports" : chosen);
  fs::path page, picture;
  do {
    const int use = ++uses[name];
    const std::string numbered = use > 1 ? fmt::format("{}-{}", name, use) : name;
    page = folder / (numbered + ".html");
    picture = folder / (numbered + ".png");
  } while (!is_free_for_report(page, html, picture, frame));
  make_folder(folder);
  if (frame.width > 0 && frame.height > 0) save_image(frame, picture);
  write_file(page, html);
  return page;
}

}  // namespace tileref
