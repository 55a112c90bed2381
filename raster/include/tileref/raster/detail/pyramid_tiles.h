// Private: which tiles a pyramid has, and their files.
#pragma once

#include <tileref/raster/output.h>

namespace tileref {

struct PyramidTile {
  int zoom, x, y;

  PyramidTile child(int quarter) const {
    return {zoom + 1, 2 * x + quarter % 2, 2 * y + quarter / 2};
  }
  bool is_in_pyramid_of(const Region& region) const;
  std::filesystem::path path_in(const std::filesystem::path& folder) const;
};

/// The tiles that the folder has files for, from whatever pyramid, in any letter case.
std::vector<PyramidTile> existing_tiles(const std::filesystem::path& folder);

}  // namespace tileref
