#include <fmt/core.h>
#include <tileref/oracle/report.h>

#include "input.h"

namespace tileref::cli {

ExitCode run(const ExplainCommand& command) {
  const Input input(command.input);
  const Explanation found = with_context(
      input.path, [&] { return explain(input.scene, command.pixel[0], command.pixel[1]); });
  fmt::print("{}", command.json ? json_report(found) : text_report(found));
  return kSuccess;
}

}  // namespace tileref::cli
