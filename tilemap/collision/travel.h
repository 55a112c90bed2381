// Private: what boxes and rays share, which is crossing a grid's lines in order of time.
#pragma once

#include <tileref/tilemap/collision.h>

#include <limits>

#include "tilemap/grid_lines.h"

namespace tileref {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// An interval that travels along one axis from time 0 to time 1. Whole indices say which cells
/// it is in, so rounding in a position or a time can never skip a cell.
struct Travel {
  Travel(const Grid& grid, int axis, double from_min, double from_max, double distance)
      : lines(grid, axis),
        min(from_min),
        max(from_max),
        delta(distance),
        step(distance > 0 ? 1 : -1),
        first(lines.first_cell(min)),
        last(lines.last_cell(max)),
        goal(step > 0 ? lines.last_cell(max + delta) : lines.first_cell(min + delta)) {}

  int leading_cell() const { return step > 0 ? last : first; }
  int trailing_cell() const { return step > 0 ? first : last; }
  int next_cell() const { return leading_cell() + step; }
  double next_line() const { return lines.line(step > 0 ? last + 1 : first); }
  bool has_next() const { return (goal - leading_cell()) * step > 0 && delta != 0; }

  /// When the leading end reaches the next line; infinity if it crosses no more.
  double next_time() const {
    return has_next() ? std::min(std::max(0.0, gap() / delta), 1.0) : kInfinity;
  }
  /// Whether the leading end is on the next line at `time`.
  bool is_on_line_at(double time) const { return std::abs(gap() - delta * time) <= lines.slack; }
  void enter_next() { (step > 0 ? last : first) += step; }

  GridLines lines;
  double min, max;  // at time 0
  double delta;
  int step;
  int first, last;  // the cells it is in; first is last + 1 for a point on a line
  int goal;         // the leading cell at time 1

 private:
  double gap() const { return next_line() - (step > 0 ? max : min); }
};

inline bool is_faster(const Travel& x, const Travel& y) {
  return std::abs(x.delta) >= std::abs(y.delta);
}

/// Whether both have a next line and reach it together. Measured where the faster one crosses,
/// which is the better-conditioned of the two points.
inline bool meet_at_corner(const Travel& x, const Travel& y) {
  if (!x.has_next() || !y.has_next()) return false;
  return is_faster(x, y) ? y.is_on_line_at(x.next_time()) : x.is_on_line_at(y.next_time());
}

/// The cell that is at `along` on `axis`, and at `across` on the other axis.
inline glm::ivec2 cell_on(int axis, int along, int across) {
  return axis == 0 ? glm::ivec2(along, across) : glm::ivec2(across, along);
}

/// The normal of the face that travel in direction `step` enters by.
inline glm::dvec2 entry_normal(int axis, int step) { return cell_on(axis, -step, 0); }

/// Whether a cell of this kind stops travel in direction `step`.
inline bool stops(CellKind kind, int axis, int step) {
  const CellKind one_way = axis == 0 ? (step > 0 ? CellKind::kOneWayLeft : CellKind::kOneWayRight)
                                     : (step > 0 ? CellKind::kOneWayTop : CellKind::kOneWayBottom);
  return kind == CellKind::kSolid || kind == one_way;
}

/// A grid as the rules see it.
struct CellKinds {
  TileId id(glm::ivec2 cell) const { return grid.at(cell.x, cell.y); }
  CellKind at(glm::ivec2 cell) const { return rules.kind(id(cell)); }
  bool is_solid(glm::ivec2 cell) const { return at(cell) == CellKind::kSolid; }

  const Grid& grid;
  const CollisionRules& rules;
};

}  // namespace tileref
