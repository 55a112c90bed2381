// Tiled's five orientations. Halves are rounded as Tiled rounds them.
#include <tileref/tilemap/map.h>

#include <glm/common.hpp>

namespace tileref {
namespace {

using Orientation = MapGeometry::Orientation;

// A staggered map is a hexagonal one whose hexagons have no sides.
struct Stagger {
  explicit Stagger(const MapGeometry& map)
      : axis(map.staggers_x ? 0 : 1), even(map.staggers_even), size(map.cell_size / 2 * 2) {
    const int side = map.orientation == Orientation::hexagonal ? map.hex_side : 0;
    tip = (map.cell_size[axis] - side) / 2;
    size[axis] = 2 * tip + side;
    step = size;
    step[axis] = tip + side;
  }

  bool shifts(glm::ivec2 cell) const { return (cell[axis] % 2 == 0) == even; }

  int axis;  // every other line along it is shifted across it by half a cell
  bool even;
  glm::ivec2 size;
  int tip;  // how far a line reaches into the next
  glm::dvec2 step;
};

bool is_staggered(const MapGeometry& map) {
  return map.orientation == Orientation::staggered || map.orientation == Orientation::hexagonal;
}

// The top corner of an isometric cell.
glm::dvec2 top_of(const MapGeometry& map, glm::dvec2 cell) {
  const glm::dvec2 step = map.cell_size;
  return glm::dvec2(cell.x - cell.y, cell.x + cell.y) * step / 2.0 +
         glm::dvec2(std::floor(map.size.y * step.x / 2), 0);
}

}  // namespace

glm::dvec2 MapGeometry::foot_of(glm::ivec2 cell) const {
  const glm::dvec2 at = cell, step = cell_size;
  if (is_staggered(*this)) {
    const Stagger stagger(*this);
    glm::dvec2 foot = at * stagger.step + glm::dvec2(0, stagger.size.y);
    if (stagger.shifts(cell)) foot[1 - stagger.axis] += stagger.size[1 - stagger.axis] / 2.0;
    return foot;
  }
  if (orientation == Orientation::isometric) {
    const glm::dvec2 top = top_of(*this, at);
    // With an odd height, Tiled starts half a pixel low.
    return {std::floor(top.x - std::floor(step.x / 2)), top.y + step.y + cell_size.y % 2 / 2.0};
  }
  const glm::dvec2 corner(at.x, at.y + 1);
  return corner * step + glm::dvec2(skew) * glm::dvec2(corner.y, corner.x);
}

glm::ivec2 MapGeometry::rank_of(glm::ivec2 cell) const {
  if (orientation == Orientation::isometric) return {cell.x + cell.y, cell.x};
  if (is_staggered(*this)) return {2 * cell.y + Stagger(*this).shifts(cell), cell.x};
  return {draws_upward ? -cell.y : cell.y, draws_leftward ? -cell.x : cell.x};
}

glm::dvec2 MapGeometry::project(glm::dvec2 position) const {
  const glm::dvec2 step = cell_size;
  if (orientation == Orientation::isometric) {
    return top_of(*this, position / step.y);
  }
  return position + glm::dvec2(skew.x * position.y / step.y, skew.y * position.x / step.x);
}

Box MapGeometry::box_of(const CellRect& cells) const {
  const glm::dvec2 low = cells.min, high = cells.max, step = cell_size;
  if (is_staggered(*this)) {
    const Stagger stagger(*this);
    const int axis = stagger.axis;
    Box box{low * stagger.step, high * stagger.step};
    box.max[axis] += stagger.tip;
    const double shift = stagger.size[1 - axis] / 2.0;
    const bool is_one_line = high[axis] - low[axis] == 1;
    if (is_one_line && stagger.shifts(cells.min)) box.min[1 - axis] += shift;
    if (!is_one_line || stagger.shifts(cells.min)) box.max[1 - axis] += shift;
    return box;
  }
  if (orientation == Orientation::isometric) {
    const glm::dvec2 corner =
        glm::trunc(glm::dvec2(low.x - high.y, low.x + low.y) * step / 2.0) + top_of(*this, {0, 0});
    return {corner, corner + glm::floor(1.0 * (cells.width() + cells.height()) * step / 2.0)};
  }
  const glm::dvec2 lean_low = glm::dvec2(skew) * glm::dvec2(low.y, low.x),
                   lean_high = glm::dvec2(skew) * glm::dvec2(high.y, high.x);
  return {low * step + glm::min(lean_low, lean_high), high * step + glm::max(lean_low, lean_high)};
}

}  // namespace tileref
