// GoogleTest matchers for an Image or an image view. The library itself does not link GoogleTest:
// link GTest::gmock to use this header.
#pragma once

#include <gmock/gmock.h>
#include <tileref/oracle/golden.h>
#include <tileref/oracle/report.h>

namespace tileref {

inline void PrintTo(ConstImageView view, std::ostream* out) {
  *out << "a frame of " << view.width << 'x' << view.height;
}
inline void PrintTo(ImageView view, std::ostream* out) { PrintTo(ConstImageView(view), out); }
inline void PrintTo(const Image& image, std::ostream* out) { PrintTo(image.view(), out); }

namespace detail {

inline void report_failure(std::string_view html, ConstImageView frame, std::ostream& out) {
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  const std::string name =
      test ? std::string(test->test_suite_name()) + '.' + test->name() : "frame";
  try {
    out << "Report: " << leave_report(name, html, frame).string();
  } catch (const Error& error) {
    out << "No report: " << error.what();
  }
}

// GoogleTest first asks with no stream, and again with one only if the assertion fails.
struct SceneMatcher {
  using is_gtest_matcher = void;
  Scene scene;
  CheckOptions options;

  template <class ImageOrView>
  bool MatchAndExplain(const ImageOrView& frame, std::ostream* out) const {
    CheckOptions now = options;
    now.diagnose &= out != nullptr;
    const Verdict verdict = check(scene, frame, now);
    if (out) *out << '\n' << text_report(verdict);
    if (out && !verdict.passed) report_failure(html_report(scene, frame, verdict), frame, *out);
    return verdict.passed;
  }
  void DescribeTo(std::ostream* out) const { *out << "matches the scene"; }
  void DescribeNegationTo(std::ostream* out) const { *out << "does not match the scene"; }
};

struct GoldenMatcher {
  using is_gtest_matcher = void;
  std::filesystem::path path;

  bool MatchAndExplain(ConstImageView frame, std::ostream* out) const {
    const GoldenResult result = check_golden(path, frame);
    if (out) *out << '\n' << result.message << '\n';
    if (out && !result.passed)
      report_failure(html_report("FAIL: " + result.message, result.golden, frame), frame, *out);
    return result.passed;
  }
  void DescribeTo(std::ostream* out) const { *out << "matches " << path; }
  void DescribeNegationTo(std::ostream* out) const { *out << "does not match " << path; }
};

}  // namespace detail

/// EXPECT_THAT(frame, MatchesScene(scene)) runs `check`. A failure prints the diagnosis, and leaves
/// an HTML report: see leave_report.
inline detail::SceneMatcher MatchesScene(Scene scene, const CheckOptions& options = {}) {
  return {std::move(scene), options};
}

/// EXPECT_THAT(frame, MatchesGolden("goldens/title.png")) runs check_golden, and reports likewise.
inline detail::GoldenMatcher MatchesGolden(std::filesystem::path path) { return {std::move(path)}; }

}  // namespace tileref
