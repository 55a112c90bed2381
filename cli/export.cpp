#include <fmt/format.h>
#include <tileref/oracle/export.h>

#include "cli/input.h"

namespace tileref::cli {

ExitCode run(const ExportCommand& command) {
  const Input input(command.input);
  input.check_fits_one_image();
  Prepared prepared;
  input.prepare_into(prepared);
  write_export(prepared, command.folder);
  if (const auto missing = missing_export_shaders(); !missing.empty()) {
    fmt::print(stderr,
               "tileref: left out {}: install glslang-tools and spirv-cross, and build again\n",
               fmt::join(missing, ", "));
  }
  return kSuccess;
}

}  // namespace tileref::cli
