#pragma once

#include <vector>

#include "commands.h"

namespace tileref::cli {

/// What --ignore and --mask say.
struct Mask {
  explicit Mask(const MaskArguments& arguments) {
    for (const auto& [x, y, width, height] : arguments.ignore)
      parts.push_back({x, y, width, height});
    if (!arguments.image.empty()) image = load_image(arguments.image);
  }

  std::vector<Region> parts;
  Image image;  // with no pixels if there is none
};

}  // namespace tileref::cli
