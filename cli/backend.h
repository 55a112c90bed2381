#pragma once

#include <tileref/raster/rasterizer.h>

#include <functional>

#include "commands.h"

namespace tileref::cli {

struct Backend {
  std::string description;
  std::function<void(const Prepared&, ImageView)> draw;
  /// While this lives, TBB allows the threads that were asked for, and not just one per core.
  std::shared_ptr<void> thread_limit;
  /// For the fast back end, which can also prepare in parallel.
  std::shared_ptr<Rasterizer> rasterizer;
};

/// Throws Error if it is not in this build or cannot start.
Backend open_backend(const BackendArguments& arguments);

}  // namespace tileref::cli
