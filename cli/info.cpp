#include <fmt/format.h>
#include <tileref/raster/rasterizer.h>

#include "backend.h"

namespace tileref::cli {

ExitCode run(const InfoCommand& /*command*/) {
  const Rasterizer rasterizer;
  fmt::print("tileref {}\ninstruction set: {} (of {})\nthreads: {}\nback ends:\n", TILEREF_VERSION,
             rasterizer.instruction_set(), fmt::join(instruction_sets(), ", "),
             rasterizer.threads());
  for (const char* name : {"fast", "reference", "gl", "vulkan"}) {
    try {
      fmt::print("  {}: {}\n", name, open_backend({name}).description);
    } catch (const Error& error) {
      fmt::print("  {}: unavailable: {}\n", name, error.what());
    }
  }
  return kSuccess;
}

}  // namespace tileref::cli
