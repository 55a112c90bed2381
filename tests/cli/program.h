#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

#include "tests/support/testing.h"

namespace tileref {

inline std::string scene_of(std::string_view draws, std::string_view size = "4, 4") {
  return fmt::format(R"({{"version": 1, "size": [{}], "draws": [{}]}})", size, draws);
}

/// A square draw of an image.
inline std::string textured(std::string_view file, int side = 4) {
  return fmt::format(R"({{"rect": [0, 0, {0}, {0}], "base_color_texture": "{1}"}})", side, file);
}

/// Runs the tileref program in a scratch folder.
class Program : public testing::Test {
 protected:
  /// `prefix` is shell text that goes in front of the program.
  int run(const std::string& arguments, const std::string& prefix = "") {
    return shell(fmt::format("{} \"$tileref\" {}", prefix, arguments));
  }

  void expect_failure(const std::string& arguments, const std::string& cause,
                      const std::string& prefix = "") {
    EXPECT_EQ(run(arguments, prefix), 2) << arguments << ", for " << cause;
    EXPECT_THAT(err, HasSubstr(cause)) << arguments;
  }

  /// The exit code; what it printed is left in `out` and `err`. $tileref is the program.
  int shell(const std::string& script) {
    const int status = std::system(fmt::format("cd '{}' && tileref='{}' && ({}) >.out 2>.err",
                                               folder.path().string(), TILEREF_PROGRAM, script)
                                       .c_str());
    out = read_file(folder / ".out");
    err = read_file(folder / ".err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  ScratchFolder folder;
  std::string out, err;
};

}  // namespace tileref
