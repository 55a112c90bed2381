// What most test files need: a scratch folder, error messages, and visible skips.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/error.h>

#include <cstdlib>
#include <filesystem>
#include <string>

/// Ends a test that lacks a driver, a program or the corpus: a skip, but in CI a failure.
#define SKIP_OR_FAIL_IN_CI(reason)             \
  do {                                         \
    if (std::getenv("CI")) FAIL() << (reason); \
    GTEST_SKIP() << (reason);                  \
  } while (false)

#define REQUIRE_CORPUS() \
  if (!has_corpus()) SKIP_OR_FAIL_IN_CI("no corpus: run ./dev corpus, or set TILEREF_CORPUS")

/// Expects the expression to throw an Error whose message has `cause` in it.
#define EXPECT_ERROR(expression, cause) \
  EXPECT_THAT(tileref::error_of([&] { static_cast<void>(expression); }), testing::HasSubstr(cause))

namespace tileref {

namespace fs = std::filesystem;
using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::Not, testing::StartsWith;

/// A sanitizer reserves terabytes for itself, so it cannot run under a cap on memory.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#elif defined(__has_feature)
inline constexpr bool kSanitized =  // NOLINTNEXTLINE(misc-redundant-expression)
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
inline constexpr bool kSanitized = false;
#endif

inline fs::path corpus() {
  const char* folder = std::getenv("TILEREF_CORPUS");
  return folder ? folder : "";
}

inline bool has_corpus() { return fs::is_directory(corpus()); }

/// A new, empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = fs::temp_directory_path() / "tileref-XXXXXX";
    if (!mkdtemp(pattern.data())) throw Error("cannot make " + pattern);
    path_ = pattern;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }
  fs::path operator/(const std::string& name) const { return path_ / name; }

  /// The path for a new file, whose folders this makes.
  fs::path place(const std::string& name) const {
    make_folder((path_ / name).parent_path());
    return path_ / name;
  }

  fs::path write(const std::string& name, std::string_view bytes) const {
    write_file(place(name), bytes);
    return path_ / name;
  }

 private:
  fs::path path_;
};

/// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline std::string repeated(const std::string& text, std::size_t count) {
  std::string all = text;
  while (all.size() < text.size() * count) all += all;
  all.resize(text.size() * count);
  return all;
}

}  // namespace tileref
