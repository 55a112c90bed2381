#pragma once

#include <tileref/oracle/report.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tileref {

/// A small scene that shows one feature.
struct SuiteCase {
  std::string name;     ///< lower case, digits and underscores, so fit for a file or a test
  std::string purpose;  ///< one line on what it shows
  Scene scene;
};

/// The conformance suite, from the simplest scene to those that combine features. Between them, the
/// scenes use every material property. Later releases may add scenes, but change none.
const std::vector<SuiteCase>& conformance_suite();

/// Writes scenes/NAME.json with their sheets, expected/NAME.png, and index.json, which lists them.
/// Makes the folder if need be, and leaves other files in it alone. Throws Error, with nothing
/// written, where one of the names is that of a file that tileref did not write.
void write_suite(const std::filesystem::path& folder);

struct SuiteOptions {
  ShaderKind shader = ShaderKind::exact;
  Profile profile = Profile::usual;
  /// Of the captures. By default, image files are straight and bare bytes are premultiplied.
  std::optional<Alpha> alpha;
  bool bottom_up = false;  ///< captures have their last row first
  int row_alignment = 1;   ///< bare rows are padded to a multiple of this many bytes
  /// A folder to get NAME.html for each wrong frame. The other scenes' pages are removed from it.
  /// A file that tileref did not write stays, and is an Error if a page needs its name.
  std::filesystem::path reports;
};

/// Judges the folder's capture of each scene, in the suite's order. A capture is NAME.png, .bmp,
/// .tga, or bare bytes as NAME.rgba or .bgra. One that is missing, unreadable or present twice
/// gives a case with an `error`, whose verdict has not passed. Throws Error if the folder cannot be
/// read.
std::vector<TestCase> check_suite(const std::filesystem::path& captures,
                                  const SuiteOptions& options = {});

/// One JSON object; docs/other-engines.md lists its keys. junit_report takes the same results.
std::string suite_json_report(std::span<const TestCase> results);

}  // namespace tileref
