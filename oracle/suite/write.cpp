// The suite as files. Names and purposes are our own text, and need no escaping.
#include <fmt/format.h>
#include <tileref/base/detail/marks.h>
#include <tileref/oracle/detail/guarded.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/scene_text.h>

#include "suite/sheets.h"

namespace tileref {
namespace {

std::string sheet_file(const Sheet& sheet) {
  return "sheets/" + suite_sheets().names.at(sheet) + ".png";
}

}  // namespace

std::vector<FixedFile> suite_files(const std::filesystem::path& folder) {
  std::vector<FixedFile> files;
  for (const auto& [sheet, name] : suite_sheets().names)
    files.push_back({folder / "scenes" / sheet_file(sheet), encode_png(sheet.image())});
  std::vector<std::string> entries;
  for (const auto& [name, purpose, scene] : conformance_suite()) {
    files.push_back({folder / "scenes" / (name + ".json"), scene_text(scene, {sheet_file})});
    files.push_back({folder / "expected" / (name + ".png"), encode_png(render(scene))});
    entries.push_back(fmt::format(R"({{"name": "{}", "size": [{}, {}], "purpose": "{}"}})", name,
                                  scene.width, scene.height, purpose));
  }
  // No release changes a scene, but one may add some, so only the index can differ.
  const std::filesystem::path index = folder / "index.json";
  files.push_back({index,
                   fmt::format("{{\n  \"version\": 1,\n  \"scenes\": [\n    {}\n  ]\n}}\n",
                               fmt::join(entries, ",\n    ")),
                   [index] { return has_mark(index, kSuiteIndexMark); }});
  return files;
}

void write_suite(const std::filesystem::path& folder) {
  const std::vector<FixedFile> files = suite_files(folder);
  OutputGuard guard;
  admit_files(files, "the suite", guard);
  for (const FixedFile& file : files) write_together({&file, 1});
}

}  // namespace tileref
