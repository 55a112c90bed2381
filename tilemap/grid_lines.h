// Private: the one mapping between world positions and cells.
//
// With cells of 0.1, line 3 is 0.30000000000000004 and a box typed as starting at 0.3 is past it.
// So a position within rounding error of a line, the slack, counts as on the line. Everything
// after that one decision is done on whole cell indices.
#pragma once

#include <tileref/tilemap/grid.h>

#include <algorithm>
#include <cmath>

namespace tileref {

/// A grid along one axis, 0 for x or 1 for y. Line i is where cell i starts.
struct GridLines {
  GridLines(const Grid& grid, int axis)
      : origin(grid.origin()[axis]),
        cell_size(grid.cell_size()[axis]),
        cells_per_unit(grid.cells_per_unit_[axis]),
        count(axis == 0 ? grid.width() : grid.height()),
        slack(grid.slack_[axis]) {}

  double line(int index) const { return origin + index * cell_size; }

  /// All that lies before the grid is cell -1, and all that lies after it is cell `count`.
  int cell_of(double position) const {
    const double from_before = (position - origin) * cells_per_unit + 1;
    return int(std::min(std::max(from_before, 0.0), count + 1.0)) - 1;
  }
  /// The first cell of something that starts at `min`, and the last of one that ends at `max`.
  int first_cell(double min) const { return cell_of(min + slack); }
  int last_cell(double max) const { return cell_of(max - slack); }

  double origin;
  double cell_size;
  double cells_per_unit;
  int count;
  double slack;
};

inline bool is_finite(glm::dvec2 v) { return std::isfinite(v.x) && std::isfinite(v.y); }

[[noreturn]] void refuse_vector(const char* name, glm::dvec2 v);
[[noreturn]] void refuse_box(const Box& box);

inline void check_finite(const char* name, glm::dvec2 v) {
  if (!is_finite(v)) refuse_vector(name, v);
}

inline void check_box(const Box& box) {
  const glm::dvec2 size = box.max - box.min;  // finite only if both corners are
  if (!is_finite(size) || size.x < 0 || size.y < 0) refuse_box(box);
}

}  // namespace tileref
