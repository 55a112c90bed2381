// Grids for tests: random ones, and readable failures.
#pragma once

#include <tileref/tilemap/level.h>

#include <ostream>
#include <random>

namespace tileref {

inline int random_int(std::mt19937& random, int lowest, int highest) {
  return lowest + int(random() % (highest - lowest + 1));
}

/// Ids from 1 to `highest_id` in about `percent_full` of the cells.
inline Grid random_grid(std::mt19937& random, int width, int height, int percent_full,
                        int highest_id = 1) {
  Grid grid(width, height);
  for (TileId& id : grid.ids()) {
    if (random_int(random, 0, 99) < percent_full) id = random_int(random, 1, highest_id);
  }
  return grid;
}

inline void PrintTo(const Grid& grid, std::ostream* out) { *out << '\n' << to_csv(grid); }

inline void PrintTo(const CellRect& cells, std::ostream* out) {
  *out << cells.min.x << ',' << cells.min.y << " to " << cells.max.x << ',' << cells.max.y;
}

inline void PrintTo(const Box& box, std::ostream* out) {
  out->precision(17);
  *out << box.min.x << ',' << box.min.y << " to " << box.max.x << ',' << box.max.y;
}

}  // namespace tileref
