#include <fmt/core.h>
#include <tileref/base/detail/marks.h>
#include <tileref/base/detail/text.h>
#include <tileref/oracle/capture.h>
#include <tileref/oracle/detail/guarded.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>

#include <map>
#include <nlohmann/json.hpp>

namespace tileref {
namespace {

namespace fs = std::filesystem;

// By their names in lower case, without the extension.
using Captures = std::map<std::string, std::vector<fs::path>>;

std::string extension_of(const fs::path& path) { return lowercase(path.extension().string()); }
bool is_bare(const fs::path& path) {
  return extension_of(path) == ".rgba" || extension_of(path) == ".bgra";
}

Captures list_captures(const fs::path& folder, std::error_code& error) {
  Captures captures;
  for (const fs::path& path : fs::directory_iterator(folder, error)) {
    const std::string extension = extension_of(path);
    if (is_bare(path) || extension == ".png" || extension == ".bmp" || extension == ".tga")
      captures[lowercase(path.stem().string())].push_back(path);
  }
  return captures;
}

Image load_capture(const fs::path& path, const Scene& scene, const SuiteOptions& options) {
  if (!is_bare(path)) {
    const Image image = load_image(path);
    return read_raw(
        std::as_bytes(image.pixels()),
        {.width = image.width(), .height = image.height(), .bottom_up = options.bottom_up});
  }
  const std::size_t unit = options.row_alignment;
  return load_raw(path, {scene.width, scene.height,
                         extension_of(path) == ".bgra" ? ChannelOrder::bgra : ChannelOrder::rgba,
                         (sizeof(Rgba) * scene.width + unit - 1) / unit * unit, options.bottom_up});
}

// Bare bytes are a framebuffer's, unless they are just what `tileref render` writes.
Alpha alpha_of(const fs::path& path, const Scene& scene, const Image& frame) {
  const bool is_picture = !is_bare(path) || (scene.background.a < 1 && frame == render(scene));
  return is_picture ? Alpha::straight : Alpha::premultiplied;
}

fs::path page_of(const std::string& name, const SuiteOptions& options) {
  return options.reports / (name + ".html");
}

// Writes the pages of the wrong frames, and removes tileref's earlier pages of the others.
void update_reports(std::span<const FixedFile> pages, const SuiteOptions& options,
                    OutputGuard& guard) {
  for (const FixedFile& page : pages)
    guard.check({.path = page.path, .has_fixed_name = true, .is_ours = page.is_ours});
  make_folder(options.reports);
  for (const SuiteCase& one : conformance_suite()) {
    const fs::path path = page_of(one.name, options);
    if (const auto page = std::ranges::find(pages, path, &FixedFile::path); page != pages.end()) {
      write_file(path, page->bytes);
    } else if (has_mark(path, kPageMark)) {
      guard.remove(path);
    }
  }
}

}  // namespace

void guard_suite_check(const fs::path& captures, const SuiteOptions& options, OutputGuard& guard) {
  std::error_code unreadable;  // left for check_suite to report
  Captures files = list_captures(captures, unreadable);
  for (const SuiteCase& one : conformance_suite()) {
    for (const fs::path& capture : files[one.name]) guard.protect(capture);
    if (!options.reports.empty()) guard.reserve(page_of(one.name, options), "a report");
  }
}

std::vector<TestCase> check_suite(const fs::path& captures, const SuiteOptions& options) {
  OutputGuard guard;
  guard_suite_check(captures, options, guard);
  return check_suite(captures, options, guard);
}

std::vector<TestCase> check_suite(const fs::path& captures, const SuiteOptions& options,
                                  OutputGuard& guard) {
  if (options.row_alignment < 1) throw Error("row_alignment: must be at least 1");
  std::error_code unreadable;
  Captures files = list_captures(captures, unreadable);
  if (unreadable)
    throw Error(fmt::format("{}: cannot read: {}", captures.string(), unreadable.message()));
  std::vector<FixedFile> pages;
  std::vector<TestCase> results;
  for (const auto& [name, purpose, scene] : conformance_suite()) {
    TestCase& result = results.emplace_back(TestCase{name});
    std::vector<fs::path>& found = files[name];
    std::ranges::sort(found);
    Image frame;
    try {
      if (found.empty()) throw Error(fmt::format("{}.png: no capture", (captures / name).string()));
      // One of them may be left from an earlier run, and pass in place of the other.
      if (found.size() > 1) {
        throw Error(fmt::format("{}: there is also {}; keep one", found[0].string(),
                                found[1].filename().string()));
      }
      frame = load_capture(found[0], scene, options);
      result.verdict = check(scene, frame,
                             {options.shader, options.profile,
                              options.alpha ? *options.alpha : alpha_of(found[0], scene, frame)});
    } catch (const Error& error) {
      result.error = error.what();
    }
    if (options.reports.empty() || !result.error.empty() || result.verdict.passed) continue;
    const fs::path page = page_of(name, options);
    pages.push_back({page, html_report(scene, frame, result.verdict),
                     [page] { return has_mark(page, kPageMark); }});
  }
  if (!options.reports.empty()) update_reports(pages, options, guard);
  return results;
}

std::string suite_json_report(std::span<const TestCase> results) {
  using Json = nlohmann::ordered_json;
  Json scenes = Json::array();
  int failed = 0;
  for (const auto& [name, verdict, error] : results) {
    Json scene = {{"name", name}, {"passed", verdict.passed}};
    if (error.empty()) {
      scene["verdict"] = Json::parse(json_report(verdict));
    } else {
      scene["error"] = error;
    }
    scenes.push_back(std::move(scene));
    failed += !verdict.passed;
  }
  const Json report = {{"passed", failed == 0}, {"failed", failed}, {"scenes", scenes}};
  return report.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tileref
