// A box's sweep. Each time a leading edge reaches a grid line, the lane of cells just beyond that
// edge is tested, and the box either enters it or stops on that axis. A lane is only as wide as the
// box, so a seam in a floor that the box merely touches is never looked at. At the end the box is
// fitted into the cells that it was let into, so it cannot end in a wall.
#include <tileref/tilemap/collision.h>

#include <array>

#include "tilemap/collision/travel.h"

namespace tileref {
namespace {

// Forgets the cells that the trailing end has left by `time`.
void leave_cells_behind(Travel& travel, double time) {
  const double moved = travel.delta * time;
  if (travel.step > 0) {
    travel.first =
        std::clamp(travel.lines.first_cell(travel.min + moved), travel.first, travel.last);
  } else {
    travel.last = std::clamp(travel.lines.last_cell(travel.max + moved), travel.first, travel.last);
  }
}

// Moves the interval to where it ends, within its cells.
void finish(Travel& travel) {
  const GridLines& lines = travel.lines;
  double& min = travel.min;
  double& max = travel.max;
  const double size = max - min;
  if (travel.delta != 0) {
    // The end farther from zero is rounded and the other follows exactly, so that the size does
    // not drift over many moves.
    min += travel.delta;
    max += travel.delta;
    const bool max_is_farther = max > -min;
    min = max_is_farther ? max - size : min;
    max = max_is_farther ? max : min + size;
  }
  // A point stays clear of the lines, or the next move could not tell which side it is on.
  const double margin = size < 4 * lines.slack ? 2 * lines.slack : 0;
  const double low = travel.first < 0 ? -kInfinity : lines.line(travel.first) + margin;
  const double high = travel.last == lines.count ? kInfinity : lines.line(travel.last + 1) - margin;
  if (max > high) {
    max = high;
    min = std::max(low, high - size);
  } else if (min < low) {
    min = low;
    max = std::min(high, low + size);
  }
}

class Sweep {
 public:
  Sweep(const CellKinds& cells, const Box& box, glm::dvec2 delta, std::vector<Contact>* triggers)
      : cells_(cells),
        axes_{Travel(cells.grid, 0, box.min.x, box.max.x, delta.x),
              Travel(cells.grid, 1, box.min.y, box.max.y, delta.y)},
        triggers_(triggers) {
    if (axes_[0].first > axes_[0].last || axes_[1].first > axes_[1].last) choose_side_of_line();
  }

  bool is_in_wall() const {
    return any_cell([&](glm::ivec2 cell) { return cells_.is_solid(cell); });
  }

  void run(MoveResult& result) {
    if (triggers_) note_triggers_at_start();
    if (is_in_wall()) stop_going_deeper(result);
    Travel& x = axes_[0];
    Travel& y = axes_[1];
    for (double time = 0; x.has_next() || y.has_next();) {
      // Where corner meets corner the faster axis goes first, and so is the one that carries on:
      // a box that is lined up with a gap goes into it.
      if (meet_at_corner(x, y) ? is_faster(x, y) : x.next_time() < y.next_time()) {
        time = std::max(time, x.next_time());
        cross_line<0>(time, result);
      } else {
        time = std::max(time, y.next_time());
        cross_line<1>(time, result);
      }
    }
    finish(x);
    finish(y);
    result.box = {{x.min, y.min}, {x.max, y.max}};
  }

 private:
  template <class Test>
  bool any_cell(const Test& test) const {
    for (int y = axes_[1].first; y <= axes_[1].last; ++y) {
      for (int x = axes_[0].first; x <= axes_[0].last; ++x) {
        if (test(glm::ivec2(x, y))) return true;
      }
    }
    return false;
  }

  // A box of no thickness on a line is in no cell, and would slip along the seam. It is put on a
  // side that is free, if there is one.
  [[gnu::cold]] void choose_side_of_line() {
    const Travel x = axes_[0], y = axes_[1];
    for (const int side : {0, 1, 2, 3}) {
      if (x.first > x.last) axes_[0].first = axes_[0].last = x.last + side % 2;
      if (y.first > y.last) axes_[1].first = axes_[1].last = y.last + side / 2;
      if (!is_in_wall()) return;
    }
  }

  void note_triggers_at_start() {
    any_cell([&](glm::ivec2 cell) {
      if (cells_.at(cell) == CellKind::kTrigger) {
        triggers_->push_back({.cell = cell, .id = cells_.id(cell)});
      }
      return false;
    });
  }

  // Deeper is toward the edge of the box that is in more solid cells. That holds for at most one
  // direction of an axis, so there is always a way out.
  [[gnu::cold]] void stop_going_deeper(MoveResult& result) {
    for (const int axis : {0, 1}) {
      Travel& travel = axes_[axis];
      const Travel& other = axes_[1 - axis];
      int excess = 0;
      std::optional<glm::ivec2> wall;
      for (int across = other.first; across <= other.last; ++across) {
        const glm::ivec2 leading = cell_on(axis, travel.leading_cell(), across);
        if (cells_.is_solid(leading)) {
          ++excess;
          keep_nearer_middle(wall, leading, 1 - axis, 0);
        }
        excess -= cells_.is_solid(cell_on(axis, travel.trailing_cell(), across));
      }
      if (wall && excess > 0 && travel.delta != 0) {
        result.contacts.push_back(contact(*wall, axis, 0));
        travel.delta = 0;
      }
    }
  }

  template <int kAxis>
  void cross_line(double time, MoveResult& result) {
    Travel& travel = axes_[kAxis];
    Travel& other = axes_[1 - kAxis];
    leave_cells_behind(other, time);
    const int lane = travel.next_cell();
    std::optional<glm::ivec2> wall;
    for (int across = other.first; across <= other.last; ++across) {
      const glm::ivec2 cell = cell_on(kAxis, lane, across);
      // A face between two solid cells is no surface. Only a box that began in a wall meets one.
      if (stops(cells_.at(cell), kAxis, travel.step) &&
          !cells_.is_solid(cell_on(kAxis, travel.leading_cell(), across))) {
        keep_nearer_middle(wall, cell, 1 - kAxis, time);
      }
    }
    if (wall) {
      result.contacts.push_back(contact(*wall, kAxis, time));
      finish(travel);
      leave_cells_behind(travel, 0);
      travel.delta = 0;
      return;
    }
    travel.enter_next();
    if (!triggers_) return;
    for (int across = other.first; across <= other.last; ++across) {
      const glm::ivec2 cell = cell_on(kAxis, lane, across);
      if (cells_.at(cell) == CellKind::kTrigger) triggers_->push_back(contact(cell, kAxis, time));
    }
  }

  // Cells come in ascending order along `axis`, so a later one is nearer if the middle of the box
  // is past the point halfway between them.
  void keep_nearer_middle(std::optional<glm::ivec2>& nearest, glm::ivec2 cell, int axis,
                          double time) const {
    if (nearest) {
      const Travel& travel = axes_[axis];
      const double twice_middle = travel.min + travel.max + 2 * travel.delta * time;
      const double twice_halfway =
          travel.lines.line((*nearest)[axis] + 1) + travel.lines.line(cell[axis]);
      if (twice_middle <= twice_halfway + travel.lines.slack) return;
    }
    nearest = cell;
  }

  Contact contact(glm::ivec2 cell, int axis, double time) const {
    return {cell, entry_normal(axis, axes_[axis].step), time, cells_.id(cell)};
  }

  CellKinds cells_;
  std::array<Travel, 2> axes_;
  std::vector<Contact>* triggers_;
};

MoveResult sweep(const CellKinds& cells, const Box& box, glm::dvec2 delta,
                 std::vector<Contact>* triggers) {
  check_box(box);
  check_finite("a move", delta);
  MoveResult result;
  Sweep(cells, box, delta, triggers).run(result);
  check_finite("the end of a move", result.box.min);
  return result;
}

}  // namespace

bool overlaps(const Grid& grid, const Box& box, const CollisionRules& rules) {
  check_box(box);
  return Sweep({grid, rules}, box, {0, 0}, nullptr).is_in_wall();
}

MoveResult move(const Grid& grid, const Box& box, glm::dvec2 delta, const CollisionRules& rules) {
  return sweep({grid, rules}, box, delta, nullptr);
}

MoveResult move(const Grid& grid, const Box& box, glm::dvec2 delta, const CollisionRules& rules,
                std::vector<Contact>& triggers) {
  triggers.clear();
  return sweep({grid, rules}, box, delta, &triggers);
}

}  // namespace tileref
