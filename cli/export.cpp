#include <fmt/format.h>
#include <tileref/gpu/detail/export_files.h>
#include <tileref/gpu/export.h>

#include "input.h"
#include "terminal.h"

namespace tileref::cli {

ExitCode run(const ExportCommand& command) {
  const Input input(command.input);
  input.check_fits_one_image();
  Prepared prepared;
  input.prepare_into(prepared);
  const std::vector<FixedFile> files = export_files(prepared, command.folder);
  OutputGuard guard;
  guard.protect_with_its_files(input.path);
  admit_files(files, "the export", guard);
  write_together(files);
  if (const auto missing = missing_export_shaders(); !missing.empty()) {
    tell("left out {}: install glslang-tools and spirv-cross, and build again",
         fmt::join(missing, ", "));
  }
  return kSuccess;
}

}  // namespace tileref::cli
