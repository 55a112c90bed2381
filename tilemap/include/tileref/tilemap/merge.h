// Covering a grid's full cells with few large rectangles, to draw each as one quad.
#pragma once

#include <tileref/tilemap/grid.h>

#include <functional>
#include <vector>

namespace tileref {

struct MergedRect {
  CellRect cells;
  /// The id of the top left cell.
  TileId id = kAir;
  /// Whether the edge faces air along its whole length.
  bool open_top = false;
  bool open_bottom = false;

  bool operator==(const MergedRect&) const = default;
};

struct MergeOptions {
  /// Set these where a quad's top or bottom edge is painted. Cells that face air on that side then
  /// form runs one cell high, so that each cell looks the same whatever the window.
  bool lit_top = false;
  bool lit_bottom = false;
  /// Whether cells of different ids may share a rectangle.
  bool mix_ids = false;
  Beyond beyond = Beyond::air;
};

/// Rectangles that cover each full cell of `window` once, ordered by top edge and then left edge.
/// The cost follows the window's area. Cells outside the window still decide which edges are open.
std::vector<MergedRect> merge_cells(const Grid& grid, const CellRect& window,
                                    const MergeOptions& options = {});

/// The same rectangles, one by one. It allocates nothing for a window up to 256 cells wide.
void for_each_merged_rect(const Grid& grid, const CellRect& window, const MergeOptions& options,
                          const std::function<void(const MergedRect&)>& visit);

}  // namespace tileref
