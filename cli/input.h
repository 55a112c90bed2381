#pragma once

#include <tileref/prepare/prepare.h>

#include "commands.h"

namespace tileref::cli {

/// What the arguments say to draw: a scene file or a map. Its errors name the file, and what a map
/// leaves out is told on standard error.
struct Input {
  explicit Input(const InputArguments& arguments);
  /// Inputs that are given one cache share their images, on any threads. This leaves tell_notes
  /// to the caller.
  Input(const InputArguments& arguments, SheetCache& sheets);

  void tell_notes() const;

  /// The same with its animations further on. It shares the maps, so it costs little.
  Input later(std::int64_t milliseconds) const;

  void prepare_into(Prepared& prepared) const;
  /// For the commands that hold the whole frame.
  void check_fits_one_image() const;

  std::string path;
  Scene scene;
  Region region;
};

}  // namespace tileref::cli
