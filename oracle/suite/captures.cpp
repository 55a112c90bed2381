#include <fmt/core.h>
#include <tileref/oracle/capture.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>

#include <map>
#include <nlohmann/json.hpp>

#include "tilemap/files.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;

// By their names in lower case, without the extension.
using Captures = std::map<std::string, std::vector<fs::path>>;

std::string extension_of(const fs::path& path) { return lowercase(path.extension().string()); }
bool is_bare(const fs::path& path) {
  return extension_of(path) == ".rgba" || extension_of(path) == ".bgra";
}

Captures list_captures(const fs::path& folder) {
  Captures captures;
  std::error_code error;
  for (const fs::path& path : fs::directory_iterator(folder, error)) {
    const std::string extension = extension_of(path);
    if (is_bare(path) || extension == ".png" || extension == ".bmp" || extension == ".tga")
      captures[lowercase(path.stem().string())].push_back(path);
  }
  if (error) throw Error(fmt::format("{}: cannot read: {}", folder.string(), error.message()));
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

void update_report(const fs::path& page, const Scene& scene, const Image& frame,
                   const TestCase& result) {
  if (result.error.empty() && !result.verdict.passed) {
    write_file(page, html_report(scene, frame, result.verdict));
  } else {
    std::error_code none_left;
    fs::remove(page, none_left);
  }
}

}  // namespace

std::vector<TestCase> check_suite(const fs::path& captures, const SuiteOptions& options) {
  if (options.row_alignment < 1) throw Error("row_alignment: must be at least 1");
  Captures files = list_captures(captures);
  if (!options.reports.empty()) make_folder(options.reports);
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
    if (!options.reports.empty())
      update_report(options.reports / (name + ".html"), scene, frame, result);
  }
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
