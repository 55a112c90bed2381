#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

#include "tests/support/testing.h"

namespace tileref {

/// Runs the tileref program in a scratch folder.
class Program : public testing::Test {
 protected:
  /// The exit code; what it printed is left in `out` and `err`.
  int run(const std::string& arguments) {
    const int status = std::system(fmt::format("cd '{}' && '{}' {} >.out 2>.err",
                                               folder.path().string(), TILEREF_PROGRAM, arguments)
                                       .c_str());
    out = read_file(folder / ".out");
    err = read_file(folder / ".err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  ScratchFolder folder;
  std::string out, err;
};

}  // namespace tileref
