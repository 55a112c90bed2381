#pragma once

#include <tileref/scene/prepare.h>

#include <functional>

#include "cli/commands.h"

namespace tileref::cli {

struct Backend {
  std::string description;
  std::function<void(const Prepared&, ImageView)> draw;
};

/// Throws Error if it is not in this build or cannot start.
Backend open_backend(const BackendArguments& arguments);

}  // namespace tileref::cli
