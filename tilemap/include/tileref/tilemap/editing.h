// Changing grids with undo and redo.
#pragma once

#include <tileref/tilemap/grid.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace tileref {

/// The part of a grid that an undo or a redo changed.
struct DirtyRect {
  Grid* grid = nullptr;
  CellRect cells;

  bool operator==(const DirtyRect&) const = default;
};

/// Edits any number of grids under one history. It keeps their addresses, so they must stay where
/// they are for as long as their edits may be undone.
///
/// Each edit ignores cells outside the grid, and returns the smallest rectangle that holds the
/// cells it changed. An edit that changes nothing is not a step and keeps what can be redone.
class GridEditor {
 public:
  CellRect paint(Grid& grid, glm::ivec2 cell, TileId id);
  CellRect erase(Grid& grid, glm::ivec2 cell) { return paint(grid, cell, kAir); }
  /// Paints from one cell to another, both included, as a dragged brush should.
  CellRect paint_line(Grid& grid, glm::ivec2 from, glm::ivec2 to, TileId id);
  CellRect fill_rect(Grid& grid, const CellRect& cells, TileId id);
  /// Replaces the cells of `start`'s id that are joined to it by their sides.
  CellRect flood_fill(Grid& grid, glm::ivec2 start, TileId id);

  /// Edits from here to end_stroke, undo, redo or mark_saved are one step.
  void begin_stroke();
  void end_stroke();

  bool can_undo() const { return done_ > 0; }
  bool can_redo() const { return done_ < steps_.size(); }
  /// Each returns one rectangle for each grid of the step, and none if there is no step.
  std::vector<DirtyRect> undo();
  std::vector<DirtyRect> redo();

  /// Whether the history is at another step than at the start or the last mark_saved.
  bool is_modified() const { return saved_at_ != done_; }
  void mark_saved();

 private:
  // Neighbouring cells of a row that had one id and were given another.
  struct Run {
    glm::ivec2 start;
    int length;
    TileId before, after;

    CellRect cells() const { return {start, {start.x + length, start.y + 1}}; }
  };
  struct GridChange {
    DirtyRect dirty;
    std::vector<Run> runs;
  };
  using Step = std::vector<GridChange>;
  class Edit;

  std::vector<Step> steps_;
  std::size_t done_ = 0;
  std::optional<std::size_t> saved_at_ = 0;  // none once that step can no longer be reached
  bool in_stroke_ = false;
  bool last_step_is_open_ = false;
};

}  // namespace tileref
