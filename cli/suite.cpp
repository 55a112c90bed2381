#include <fmt/core.h>
#include <tileref/oracle/suite.h>

#include "cli/commands.h"

namespace tileref::cli {

ExitCode run(const SuiteCommand& command) {
  write_suite(command.folder);
  fmt::print("wrote {} scenes to {}\n", conformance_suite().size(), command.folder);
  return kSuccess;
}

}  // namespace tileref::cli
