#include <tileref/tilemap/editing.h>

#include <algorithm>
#include <cmath>

namespace tileref {

// One call's changes to one grid.
class GridEditor::Edit {
 public:
  Edit(GridEditor& editor, Grid& grid, TileId id) : editor_(editor), grid_(grid), id_(id) {
    if (!editor.in_stroke_) editor.last_step_is_open_ = false;
  }

  void fill(const CellRect& cells) {
    const CellRect inside = cells.clipped(grid_.bounds());
    for (int y = inside.min.y; y < inside.max.y; ++y) {
      const std::span<TileId> row = grid_.row(y);
      for (int x = inside.min.x, end = x; x < inside.max.x; x = end) {
        while (end < inside.max.x && row[end] == row[x]) ++end;
        if (row[x] != id_) apply({{x, y}, end - x, row[x], id_});
      }
    }
  }

  CellRect dirty() const { return dirty_; }

 private:
  void apply(const Run& run) {
    if (!change_) change_ = &open_change();
    change_->runs.push_back(run);
    change_->dirty.cells = change_->dirty.cells.joined(run.cells());
    dirty_ = dirty_.joined(run.cells());
    grid_.fill(run.cells(), run.after);
  }

  GridChange& open_change() {
    if (!editor_.last_step_is_open_) {
      if (editor_.saved_at_ > editor_.done_) editor_.saved_at_.reset();
      editor_.steps_.resize(editor_.done_);
      editor_.steps_.emplace_back();
      ++editor_.done_;
      editor_.last_step_is_open_ = true;
    }
    Step& step = editor_.steps_.back();
    for (GridChange& change : step) {
      if (change.dirty.grid == &grid_) return change;
    }
    return step.emplace_back(GridChange{.dirty = {.grid = &grid_}});
  }

  GridEditor& editor_;
  Grid& grid_;
  TileId id_;
  GridChange* change_ = nullptr;
  CellRect dirty_;
};

CellRect GridEditor::paint(Grid& grid, glm::ivec2 cell, TileId id) {
  return fill_rect(grid, CellRect::spanning(cell, cell), id);
}

CellRect GridEditor::paint_line(Grid& grid, glm::ivec2 from, glm::ivec2 to, TileId id) {
  Edit edit(*this, grid, id);
  const glm::dvec2 delta = glm::dvec2(to) - glm::dvec2(from);
  const int major = std::abs(delta.x) >= std::abs(delta.y) ? 0 : 1;
  const int minor = 1 - major;
  const CellRect area = CellRect::spanning(from, to).clipped(grid.bounds());
  for (glm::ivec2 cell = area.min; cell[major] < area.max[major]; ++cell[major]) {
    const double along = double(cell[major]) - from[major];
    const double aside = along == 0 ? 0 : along * delta[minor] / delta[major];
    cell[minor] = int(from[minor] + std::floor(aside + 0.5));
    edit.fill(CellRect::spanning(cell, cell));
  }
  return edit.dirty();
}

CellRect GridEditor::fill_rect(Grid& grid, const CellRect& cells, TileId id) {
  Edit edit(*this, grid, id);
  edit.fill(cells);
  return edit.dirty();
}

CellRect GridEditor::flood_fill(Grid& grid, glm::ivec2 start, TileId id) {
  const TileId old = grid.at(start.x, start.y);
  if (!grid.contains(start.x, start.y) || old == id) return {};
  Edit edit(*this, grid, id);
  const auto is_old = [&](int x, int y) { return grid.contains(x, y) && grid.at(x, y) == old; };
  std::vector<glm::ivec2> seeds = {start};  // one for each run found beside a filled run
  while (!seeds.empty()) {
    const glm::ivec2 seed = seeds.back();
    seeds.pop_back();
    if (!is_old(seed.x, seed.y)) continue;
    int left = seed.x, right = seed.x + 1;
    while (is_old(left - 1, seed.y)) --left;
    while (is_old(right, seed.y)) ++right;
    edit.fill({{left, seed.y}, {right, seed.y + 1}});
    for (const int y : {seed.y - 1, seed.y + 1}) {
      for (int x = left; x < right; ++x) {
        if (is_old(x, y) && (x == left || !is_old(x - 1, y))) seeds.emplace_back(x, y);
      }
    }
  }
  return edit.dirty();
}

void GridEditor::begin_stroke() {
  end_stroke();
  in_stroke_ = true;
}

void GridEditor::end_stroke() { in_stroke_ = last_step_is_open_ = false; }

std::vector<DirtyRect> GridEditor::undo() {
  end_stroke();
  std::vector<DirtyRect> dirty;
  if (!can_undo()) return dirty;
  for (const GridChange& change : steps_[--done_]) {
    std::for_each(change.runs.rbegin(), change.runs.rend(),
                  [&](const Run& run) { change.dirty.grid->fill(run.cells(), run.before); });
    dirty.push_back(change.dirty);
  }
  return dirty;
}

std::vector<DirtyRect> GridEditor::redo() {
  end_stroke();
  std::vector<DirtyRect> dirty;
  if (!can_redo()) return dirty;
  for (const GridChange& change : steps_[done_++]) {
    for (const Run& run : change.runs) change.dirty.grid->fill(run.cells(), run.after);
    dirty.push_back(change.dirty);
  }
  return dirty;
}

void GridEditor::mark_saved() {
  end_stroke();
  saved_at_ = done_;
}

}  // namespace tileref
