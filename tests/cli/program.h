#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

#include "tests/support/testing.h"

namespace tileref {

/// Runs the tileref program in a scratch folder.
class Program : public testing::Test {
 protected:
  /// `prefix` is shell text that goes in front of the program.
  int run(const std::string& arguments, const std::string& prefix = "") {
    return shell(fmt::format("{} \"$tileref\" {}", prefix, arguments));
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
