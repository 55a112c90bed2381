// A segment's walk from cell to cell, after Amanatides and Woo, with two exact cases added: through
// a corner and along a line, where it has a cell on each side and stops only if both are closed.
#include <tileref/tilemap/collision.h>

#include <array>

#include "collision/travel.h"

namespace tileref {
namespace {

class Ray {
 public:
  Ray(const CellKinds& cells, glm::dvec2 from, glm::dvec2 to, bool sees_through_one_way)
      : cells_(cells),
        axes_{Travel(cells.grid, 0, from.x, from.x, to.x - from.x),
              Travel(cells.grid, 1, from.y, from.y, to.y - from.y)},
        sees_through_one_way_(sees_through_one_way) {}

  std::optional<RayHit> cast() {
    Travel& x = axes_[0];
    Travel& y = axes_[1];
    const glm::dvec2 from(x.ends[0], y.ends[0]);
    if (overlaps(cells_.grid, {from, from}, cells_.rules)) {
      const glm::ivec2 cell(x.first(), y.first());
      return RayHit{{.cell = cell, .id = cells_.id(cell)}, from};
    }
    while (x.has_next() || y.has_next()) {
      const auto [axis, time, is_corner] = next_crossing(axes_);
      if (const auto found = is_corner ? cross_corner(axis) : cross_line(axis)) return found;
    }
    return {};
  }

 private:
  bool stops_at(glm::ivec2 cell, int axis) const {
    return sees_through_one_way_ ? cells_.is_solid(cell)
                                 : stops(cells_.at(cell), axis, axes_[axis].step);
  }

  // Whether the ray started on the line that it is about to cross. One that starts where two solid
  // cells touch has not come between them.
  static bool is_at_start(const Travel& travel) { return travel.is_on_line(); }

  static void enter_next(Travel& travel) { travel.cells.fill(travel.next_cell()); }

  std::optional<RayHit> cross_line(int axis) {
    Travel& travel = axes_[axis];
    const Travel& other = axes_[1 - axis];
    // The two sides are the same cell unless the ray runs along a line.
    std::optional<glm::ivec2> wall;
    bool is_closed = true;
    for (const int side : other.cells) {
      const glm::ivec2 ahead = cell_on(axis, travel.next_cell(), side);
      if (stops_at(ahead, axis)) {
        wall = ahead;
      } else if (is_at_start(travel) ||
                 !cells_.is_solid(cell_on(axis, travel.leading_cell(), side))) {
        is_closed = false;
      }
    }
    if (wall && is_closed) return hit(*wall, axis);
    enter_next(travel);
    return {};
  }

  std::optional<RayHit> cross_corner(int fast) {
    Travel& x = axes_[0];
    Travel& y = axes_[1];
    const glm::ivec2 diagonal(x.next_cell(), y.next_cell());
    const std::array<glm::ivec2, 2> beside = {glm::ivec2(diagonal.x, y.leading_cell()),
                                              glm::ivec2(x.leading_cell(), diagonal.y)};
    if (!(is_at_start(x) && is_at_start(y)) && stops_at(beside[0], 0) && stops_at(beside[1], 1)) {
      return hit(beside[fast], fast);
    }
    // The diagonal cell is met on a face that the cell beside it does not cover.
    for (const int axis : {fast, 1 - fast}) {
      if (stops_at(diagonal, axis) && !cells_.is_solid(beside[1 - axis])) {
        return hit(diagonal, axis);
      }
    }
    if (cells_.is_solid(diagonal)) return hit(diagonal, fast);
    enter_next(x);
    enter_next(y);
    return {};
  }

  RayHit hit(glm::ivec2 cell, int axis) const {
    const Travel& other = axes_[1 - axis];
    const double time = std::clamp(axes_[axis].next_time(), 0.0, 1.0);
    glm::dvec2 point(other.ends[0] + other.delta * time);
    point[axis] = axes_[axis].next_line();
    return {{cell, entry_normal(axis, axes_[axis].step), time, cells_.id(cell)}, point};
  }

  CellKinds cells_;
  std::array<Travel, 2> axes_;
  bool sees_through_one_way_;
};

std::optional<RayHit> cast(const CellKinds& cells, glm::dvec2 from, glm::dvec2 to,
                           bool sees_through_one_way) {
  check_finite("a ray's start", from);
  check_finite("a ray's end", to);
  check_finite("a ray's length", to - from);
  return Ray(cells, from, to, sees_through_one_way).cast();
}

}  // namespace

std::optional<RayHit> raycast(const Grid& grid, glm::dvec2 from, glm::dvec2 to,
                              const CollisionRules& rules) {
  return cast({grid, rules}, from, to, /*sees_through_one_way=*/false);
}

bool line_of_sight(const Grid& grid, glm::dvec2 from, glm::dvec2 to, const CollisionRules& rules) {
  return !cast({grid, rules}, from, to, /*sees_through_one_way=*/true);
}

}  // namespace tileref
