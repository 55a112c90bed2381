// Private: what boxes and rays share, which is crossing a grid's lines in order of time.
#pragma once

#include <tileref/tilemap/collision.h>

#include <array>

#include "grid_lines.h"

namespace tileref {

/// An interval that travels along one axis from time 0 to time 1. Whole indices say which cells
/// it is in, so rounding in a position or a time can never skip a cell.
///
/// Its two ends are picked by index and not by a branch, as no predictor can guess a direction.
struct Travel {
  Travel(const Grid& grid, int axis, double min, double max, double distance)
      : lines(grid, axis),
        ends{min, max},
        cells{lines.first_cell(min), lines.last_cell(max)},
        delta(distance),
        front(distance > 0),
        step(2 * front - 1),
        goal(lines.cell_of(ends[front] + delta - step * lines.slack)) {}

  int first() const { return cells[0]; }
  int last() const { return cells[1]; }
  /// Whether it is a point on a line, and so in no cell: first() is last() + 1.
  bool is_on_line() const { return first() > last(); }
  int leading_cell() const { return cells[front]; }
  int trailing_cell() const { return cells[1 - front]; }
  int next_cell() const { return leading_cell() + step; }
  double next_line() const { return lines.line(leading_cell() + front); }
  bool has_next() const { return (goal - leading_cell()) * step > 0; }

  /// When the leading end reaches the next line, given that it has one. Below 0 if it starts
  /// past the line but within the slack.
  double next_time() const { return gap() / delta; }
  /// Whether the leading end is on the next line at `time`.
  bool reaches_line_at(double time) const { return std::abs(gap() - delta * time) <= lines.slack; }

  void stop() {
    delta = 0;
    goal = leading_cell();
  }

  GridLines lines;
  std::array<double, 2> ends;  // min and max, at time 0
  std::array<int, 2> cells;    // the first and the last that it is in
  double delta;
  int front;  // the index of the leading end
  int step;   // 1 or -1
  int goal;   // the leading cell at time 1

 private:
  double gap() const { return next_line() - ends[front]; }
};

struct Crossing {
  int axis;
  double time;
  /// Both axes cross together, and `axis` is the faster one.
  bool is_corner = false;
};

/// The next line to be crossed, given that there is one.
inline Crossing next_crossing(const std::array<Travel, 2>& axes) {
  if (axes[0].has_next() != axes[1].has_next()) {
    const int axis = axes[1].has_next();
    return {axis, axes[axis].next_time()};
  }
  const std::array times = {axes[0].next_time(), axes[1].next_time()};
  // A corner is judged where the faster one crosses, which is the better-conditioned point.
  const int fast = std::abs(axes[1].delta) > std::abs(axes[0].delta);
  const bool is_corner = axes[1 - fast].reaches_line_at(times[fast]);
  const int axis = fast ^ (int(!is_corner) & int(times[1 - fast] < times[fast]));
  return {axis, times[axis], is_corner};
}

/// The cell that is at `along` on `axis`, and at `across` on the other axis.
inline glm::ivec2 cell_on(int axis, int along, int across) {
  return axis == 0 ? glm::ivec2(along, across) : glm::ivec2(across, along);
}

/// The normal of the face that travel in direction `step` enters by.
inline glm::dvec2 entry_normal(int axis, int step) { return cell_on(axis, -step, 0); }

/// Whether a cell of this kind stops travel in direction `step`.
inline bool stops(CellKind kind, int axis, int step) {
  const CellKind one_way = axis == 0
                               ? (step > 0 ? CellKind::one_way_left : CellKind::one_way_right)
                               : (step > 0 ? CellKind::one_way_top : CellKind::one_way_bottom);
  return (kind == CellKind::solid) | (kind == one_way);
}

/// A grid as the rules see it.
struct CellKinds {
  TileId id(glm::ivec2 cell) const { return grid.at(cell.x, cell.y); }
  CellKind at(glm::ivec2 cell) const { return rules.kind(id(cell)); }
  bool is_solid(glm::ivec2 cell) const { return at(cell) == CellKind::solid; }

  const Grid& grid;
  const CollisionRules& rules;
};

}  // namespace tileref
