#pragma once

#include <tileref/oracle/check.h>
#include <tileref/oracle/explain.h>

#include <span>
#include <string>
#include <string_view>

namespace tileref {

/// The name that reports use, such as "tint_before_key".
std::string_view name_of(Cause cause);

/// One line, with no line break: "PASS: ..." or "FAIL: ...".
std::string headline(const Verdict& verdict);
/// For a terminal: the headline, then the worst pixel, the draws at fault and the cause.
std::string text_report(const Verdict& verdict);
/// One JSON object; docs/oracle.md lists its keys.
std::string json_report(const Verdict& verdict);

/// A page that needs no other file: expected, actual, heat map, blink, and a zoom with each pixel's
/// values. `verdict` is check's for this scene and frame.
std::string html_report(const Scene& scene, ConstImageView frame, const Verdict& verdict);
/// The same page for any two images. The first line of `text` is its headline.
std::string html_report(std::string_view text, ConstImageView expected, ConstImageView actual);

std::string text_report(const Explanation& explanation);
std::string json_report(const Explanation& explanation);

struct TestCase {
  std::string name;
  Verdict verdict;
  std::string error;  ///< why there is no verdict, such as a missing capture
};
/// A JUnit XML document with one test suite.
std::string junit_report(std::span<const TestCase> cases);

}  // namespace tileref
