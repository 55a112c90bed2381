#pragma once

#include <tileref/scene/sheet.h>

#include <filesystem>
#include <memory>

namespace tileref {

struct MapImage;

/// Lets scenes and maps share their images. Any number of threads may use it at once. It lets go of
/// what it holds when that passes 256 MiB.
class SheetCache {
 public:
  SheetCache();
  ~SheetCache();

  /// Each throws an Error that names a missing or damaged file.
  Sheet load(const std::filesystem::path& path);
  Sheet load(const MapImage& image);

  /// Records an image that is named but not drawn.
  void note(const std::filesystem::path& path);
  /// Whether this file was ever loaded or noted, by any path: a program should not write over it.
  bool has_seen(const std::filesystem::path& path) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tileref
