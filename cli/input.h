#pragma once

#include <tileref/scene/prepare.h>

#include "cli/commands.h"

namespace tileref::cli {

/// What the arguments say to draw. Its errors name the file.
struct Input {
  explicit Input(const InputArguments& arguments);

  void prepare_into(Prepared& prepared) const;
  Image blank_frame() const;

  std::string path;
  Scene scene;
  Region region;
};

}  // namespace tileref::cli
