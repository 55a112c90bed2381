#pragma once

#include <tileref/scene/scene.h>

#include <filesystem>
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
/// Makes the folder if need be, and leaves other files in it alone.
void write_suite(const std::filesystem::path& folder);

}  // namespace tileref
