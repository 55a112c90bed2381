// Running other programs, such as Tiled, from a test.
#pragma once

#include <fmt/core.h>

#include "tests/support/testing.h"

namespace tileref {

inline bool runs_in(const ScratchFolder& folder, const std::string& command) {
  const std::string line = fmt::format(
      "cd '{0}' && export HOME='{0}' XDG_RUNTIME_DIR='{0}' "
      "QT_QPA_PLATFORM=offscreen && {1}",
      folder.path().string(), command);
  return std::system(line.c_str()) == 0;
}

}  // namespace tileref
