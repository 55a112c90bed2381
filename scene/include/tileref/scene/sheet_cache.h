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

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tileref
