// A box's sweep. Each time a leading edge reaches a grid line, the lane of cells just beyond that
// edge is tested, and the box either enters it or stops on that axis. A lane is only as wide as the
// box, so a seam in a floor that the box merely touches is never looked at. At the end the box is
// fitted into the cells that it was let into, so it cannot end in a wall.
#include <tileref/tilemap/collision.h>

#include <array>
#include <limits>

#include "collision/travel.h"

namespace tileref {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Forgets the cells that the trailing end has left by `time`.
inline void leave_cells_behind(Travel& travel, double time) {
  const int back = 1 - travel.front;
  const double end = travel.ends[back] + travel.delta * time + travel.step * travel.lines.slack;
  travel.cells[back] = std::min(std::max(travel.lines.cell_of(end), travel.first()), travel.last());
}

// Moves the interval to where it ends, within its cells.
inline void finish(Travel& travel) {
  const GridLines& lines = travel.lines;
  auto& [min, max] = travel.ends;
  const double size = max - min;
  if (travel.delta != 0) {
    // The end farther from zero is rounded and the other follows exactly, so that the size does
    // not drift over many moves.
    min += travel.delta;
    max += travel.delta;
    if (max > -min) {
      min = max - size;
    } else {
      max = min + size;
    }
  }
  // A point stays clear of the lines, or the next move could not tell which side it is on.
  const double margin = size < 4 * lines.slack ? 2 * lines.slack : 0;
  const double low = travel.first() < 0 ? -kInfinity : lines.line(travel.first()) + margin;
  const double high =
      travel.last() == lines.count ? kInfinity : lines.line(travel.last() + 1) - margin;
  if (max > high) {
    max = high;
    min = std::max(low, high - size);
  } else if (min < low) {
    min = low;
    max = std::min(high, low + size);
  }
}

constexpr int kNoCell = -2;

// Of the interval's cells that pass `test`, the one nearest to its middle at `time`, or kNoCell.
template <class Test>
inline int nearest_to_middle(const Travel& travel, double time, const Test& test) {
  const double middle = travel.ends[0] / 2 + travel.ends[1] / 2 + travel.delta * time;
  // Cells come in ascending order, so a later one is nearer if the middle is past halfway to it.
  const auto is_nearer = [&](int later, int earlier) {
    const GridLines& lines = travel.lines;
    return middle > lines.origin + 0.5 * (earlier + later + 1) * lines.cell_size + lines.slack;
  };
  const int first = travel.first(), last = travel.last();
  if (last - first < 2) {  // the same as the loop, with no branch to mispredict
    const int has_first = test(first), has_last = test(last);
    const int takes_last = has_last & (int(!has_first) | int(is_nearer(last, first)));
    return has_first | has_last ? first + takes_last * (last - first) : kNoCell;
  }
  int nearest = kNoCell;
  for (int cell = first; cell <= last; ++cell) {
    if (test(cell) && (nearest == kNoCell || is_nearer(cell, nearest))) nearest = cell;
  }
  return nearest;
}

// A quick test with no branch on the cells: true only if they are all air. It looks at the ends and
// the middle of each range, so it can vouch for up to 3x3 cells.
inline bool is_surely_air(const Grid& grid, std::array<int, 2> columns, std::array<int, 2> rows) {
  const auto [left, right] = columns;
  const auto [top, bottom] = rows;
  if (right - left > 2 || bottom - top > 2 || !grid.contains(left, top) ||
      !grid.contains(right, bottom)) {
    return false;
  }
  TileId any = kAir;
  for (const int y : {top, (top + bottom) >> 1, bottom}) {
    const std::span<const TileId> row = grid.row(y);
    any |= row[left] | row[(left + right) >> 1] | row[right];
  }
  return any == kAir;
}

class Sweep {
 public:
  Sweep(const CellKinds& cells, const Box& box, glm::dvec2 delta, std::vector<Contact>* triggers)
      : cells_(cells),
        axes_{Travel(cells.grid, 0, box.min.x, box.max.x, delta.x),
              Travel(cells.grid, 1, box.min.y, box.max.y, delta.y)},
        triggers_(triggers) {
    if (axes_[0].is_on_line() || axes_[1].is_on_line()) choose_side_of_line();
  }

  bool is_in_wall() const {
    return any_cell([&](glm::ivec2 cell) { return cells_.is_solid(cell); });
  }

  void run(MoveResult& result) {
    auto& [x, y] = axes_;
    if (!cross_open_air()) cross_lines(result);
    finish(x);
    finish(y);
    result.box = {{x.ends[0], y.ends[0]}, {x.ends[1], y.ends[1]}};
  }

 private:
  // Most moves have nothing near them, and need no order of events.
  bool cross_open_air() {
    auto& [x, y] = axes_;
    const std::array columns = {std::min(x.first(), x.goal), std::max(x.last(), x.goal)};
    const std::array rows = {std::min(y.first(), y.goal), std::max(y.last(), y.goal)};
    if (!is_surely_air(cells_.grid, columns, rows)) return false;
    x.cells = columns;
    y.cells = rows;
    return true;
  }

  void cross_lines(MoveResult& result) {
    auto& [x, y] = axes_;
    if (!is_surely_air(cells_.grid, x.cells, y.cells)) {
      if (triggers_) note_triggers_at_start();
      began_in_wall_ = is_in_wall();
      if (began_in_wall_) stop_going_deeper(result);
    }
    for (double time = 0; x.has_next() || y.has_next();) {
      // Where corner meets corner the faster axis goes first, and so is the one that carries on:
      // a box that is lined up with a gap goes into it.
      const Crossing next = next_crossing(axes_);
      time = std::max(time, next.time);
      if (next.axis == 0) {
        cross_line<0>(time, result);
      } else {
        cross_line<1>(time, result);
      }
    }
  }

  template <class Test>
  bool any_cell(const Test& test) const {
    for (int y = axes_[1].first(); y <= axes_[1].last(); ++y) {
      for (int x = axes_[0].first(); x <= axes_[0].last(); ++x) {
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
      if (x.is_on_line()) axes_[0].cells.fill(x.last() + side % 2);
      if (y.is_on_line()) axes_[1].cells.fill(y.last() + side / 2);
      if (!is_in_wall()) return;
    }
  }

  void note_triggers_at_start() {
    any_cell([&](glm::ivec2 cell) {
      if (cells_.at(cell) == CellKind::trigger) {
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
      const auto is_solid_at = [&](int along) {
        return [=, this](int across) { return cells_.is_solid(cell_on(axis, along, across)); };
      };
      const auto in_front = is_solid_at(travel.leading_cell());
      const auto in_back = is_solid_at(travel.trailing_cell());
      int excess = 0;
      for (int across = other.first(); across <= other.last(); ++across) {
        excess += int(in_front(across)) - int(in_back(across));
      }
      if (excess > 0 && travel.delta != 0) {
        const int across = nearest_to_middle(other, 0, in_front);
        result.contacts.push_back(contact(cell_on(axis, travel.leading_cell(), across), axis, 0));
        travel.stop();
      }
    }
  }

  // The axis is a constant so that the processor can run ahead while the times are being divided.
  template <int kAxis>
  void cross_line(double time, MoveResult& result) {
    Travel& travel = axes_[kAxis];
    Travel& other = axes_[1 - kAxis];
    if (time > 0) leave_cells_behind(other, time);
    const int lane = travel.next_cell();
    const int wall = nearest_to_middle(other, time, [&](int across) {
      // A face between two solid cells is no surface.
      if (began_in_wall_ && cells_.is_solid(cell_on(kAxis, travel.leading_cell(), across))) {
        return false;
      }
      return stops(cells_.at(cell_on(kAxis, lane, across)), kAxis, travel.step);
    });
    if (wall != kNoCell) {
      result.contacts.push_back(contact(cell_on(kAxis, lane, wall), kAxis, time));
      finish(travel);
      travel.stop();
      return;
    }
    travel.cells[travel.front] = lane;
    if (!triggers_) return;
    for (int across = other.first(); across <= other.last(); ++across) {
      const glm::ivec2 cell = cell_on(kAxis, lane, across);
      if (cells_.at(cell) == CellKind::trigger) triggers_->push_back(contact(cell, kAxis, time));
    }
  }

  Contact contact(glm::ivec2 cell, int axis, double time) const {
    return {cell, entry_normal(axis, axes_[axis].step), std::min(time, 1.0), cells_.id(cell)};
  }

  CellKinds cells_;
  std::array<Travel, 2> axes_;
  std::vector<Contact>* triggers_;
  bool began_in_wall_ = false;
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
