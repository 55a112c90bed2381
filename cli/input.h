#pragma once

#include <tileref/scene/map_picture.h>
#include <tileref/scene/prepare.h>

#include "cli/commands.h"

namespace tileref::cli {

/// What the arguments say to draw: a scene file or a map. Its errors name the file, and what a map
/// leaves out is told on standard error.
struct Input {
  /// Inputs that are given one cache share their images, on any threads.
  explicit Input(const InputArguments& arguments, SheetCache* sheets = nullptr);

  /// Lets the cache see the images that an input names, and says nothing.
  static void find_images(const InputArguments& arguments, SheetCache& sheets);

  /// The same with its animations further on. It shares the maps, so it costs little.
  Input later(std::int64_t milliseconds) const;

  void prepare_into(Prepared& prepared) const;
  Image blank_frame() const;

  std::string path;
  Scene scene;
  Region region;
};

}  // namespace tileref::cli
