// What the GoogleTest matchers are made of, for use with other test frameworks.
#pragma once

#include <tileref/scene/image.h>

#include <filesystem>
#include <string>

namespace tileref {

struct GoldenResult {
  bool passed = false;
  std::string message;  ///< one line
  Image golden;         ///< empty if it could not be read
};

/// Compares the frame's bytes, as they are, with a PNG file. A missing or damaged file fails. But
/// with TILEREF_UPDATE_GOLDENS=1 in the environment, the frame becomes the golden and passes.
GoldenResult check_golden(const std::filesystem::path& path, ConstImageView frame);

/// Writes NAME.html and the frame as NAME.png to the folder that TILEREF_REPORTS names, by default
/// ./tileref-reports, and returns the page's path. A name that this process has already used, or
/// that belongs to a file that tileref did not write, gets a number.
std::filesystem::path leave_report(std::string name, std::string_view html, ConstImageView frame);

}  // namespace tileref
