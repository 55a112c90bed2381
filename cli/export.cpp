#include <fmt/format.h>
#include <tileref/oracle/export.h>

#include "cli/input.h"
#include "cli/outputs.h"

namespace tileref::cli {

ExitCode run(const ExportCommand& command) {
  SheetCache sheets;
  const Input input(command.input, sheets);
  input.tell_notes();
  const std::filesystem::path folder = command.folder;
  refuse_overwriting(folder / "export.json", {input.path});
  refuse_overwriting(folder / "expected.png", sheets);
  input.check_fits_one_image();
  Prepared prepared;
  input.prepare_into(prepared);
  write_export(prepared, command.folder);
  if (const auto missing = missing_export_shaders(); !missing.empty()) {
    tell(fmt::format(
        "tileref: left out {}: install glslang-tools and spirv-cross, and build again\n",
        fmt::join(missing, ", ")));
  }
  return kSuccess;
}

}  // namespace tileref::cli
