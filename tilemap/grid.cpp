#include <fmt/core.h>
#include <tileref/tilemap/grid.h>

#include <algorithm>
#include <climits>
#include <glm/common.hpp>

#include "grid_lines.h"

namespace tileref {

void refuse_vector(const char* name, glm::dvec2 v) {
  throw Error(fmt::format("{} must be finite, not ({}, {})", name, v.x, v.y));
}

void refuse_box(const Box& box) {
  throw Error(fmt::format("a box must be finite, with min <= max, not ({}, {}) to ({}, {})",
                          box.min.x, box.min.y, box.max.x, box.max.y));
}

CellRect CellRect::spanning(glm::ivec2 a, glm::ivec2 b) {
  return {glm::min(a, b), glm::min(glm::max(a, b), INT_MAX - 1) + 1};
}

CellRect CellRect::clipped(const CellRect& other) const {
  const CellRect both{glm::max(min, other.min), glm::min(max, other.max)};
  return both.empty() ? CellRect{} : both;
}

CellRect CellRect::joined(const CellRect& other) const {
  if (empty()) return other;
  if (other.empty()) return *this;
  return {glm::min(min, other.min), glm::max(max, other.max)};
}

Grid::Grid(int width, int height, glm::dvec2 cell_size, glm::dvec2 origin)
    : width_(width), height_(height) {
  if (std::min(width, height) < 0 || std::max(width, height) > kMaxGridSide ||
      std::int64_t{width} * height > kMaxGridCells) {
    throw Error(fmt::format("a grid has 0 to {} cells a side and at most {} in all, not {}x{}",
                            kMaxGridSide, kMaxGridCells, width, height));
  }
  place(cell_size, origin);
  ids_.resize(std::size_t(width) * height);
}

Grid Grid::from_rows(const std::vector<std::vector<TileId>>& rows) {
  Grid grid(rows.empty() ? 0 : int(rows[0].size()), int(rows.size()));
  for (int y = 0; y < grid.height(); ++y) {
    if (rows[y].size() != rows[0].size()) {
      throw Error(
          fmt::format("row {} has {} cells, but row 0 has {}", y, rows[y].size(), grid.width()));
    }
    std::copy(rows[y].begin(), rows[y].end(), grid.row(y).begin());
  }
  return grid;
}

void Grid::set(int x, int y, TileId id) {
  if (!contains(x, y)) {
    throw Error(fmt::format("cell ({}, {}) is outside the {}x{} grid", x, y, width_, height_));
  }
  ids_[offset(x, y)] = id;
}

void Grid::fill(const CellRect& cells, TileId id) {
  const CellRect inside = cells.clipped(bounds());
  for (int y = inside.min.y; y < inside.max.y; ++y) {
    std::fill_n(row(y).begin() + inside.min.x, inside.width(), id);
  }
}

void Grid::place(glm::dvec2 cell_size, glm::dvec2 origin) {
  check_finite("a grid's origin", origin);
  for (const int axis : {0, 1}) {
    if (!(cell_size[axis] >= 1e-100 && cell_size[axis] <= 1e100)) {
      throw Error(fmt::format("a cell's size must be positive (1e-100 to 1e100), not ({}, {})",
                              cell_size.x, cell_size.y));
    }
    if (std::abs(origin[axis]) > cell_size[axis] * 0x1p36) {
      throw Error(fmt::format("the origin ({}, {}) is over 2^36 cells of ({}, {}) from zero",
                              origin.x, origin.y, cell_size.x, cell_size.y));
    }
  }
  cell_size_ = cell_size;
  origin_ = origin;
  cells_per_unit_ = 1.0 / cell_size;
  // 16 units in the last place of the farthest line, with a floor for boxes that roam thousands of
  // cells outside a small grid. The axes share it, as a time found on one places the other.
  const glm::dvec2 farthest = glm::abs(origin / cell_size) + glm::dvec2(width_, height_);
  slack_ = cell_size * std::max(std::max(farthest.x, farthest.y) * 0x1p-48, 0x1p-40);
}

glm::ivec2 Grid::cell_at(glm::dvec2 point) const {
  check_finite("a position", point);
  return glm::clamp(glm::floor((point + slack_ - origin_) / cell_size_), -0x1p30, 0x1p30);
}

CellRect Grid::cells_in(const Box& box) const {
  check_box(box);
  const GridLines x(*this, 0), y(*this, 1);
  return bounds().clipped({{x.first_cell(box.min.x), y.first_cell(box.min.y)},
                           {x.last_cell(box.max.x) + 1, y.last_cell(box.max.y) + 1}});
}

Box Grid::box_of(const CellRect& cells) const {
  const GridLines x(*this, 0), y(*this, 1);
  return {{x.line(cells.min.x), y.line(cells.min.y)}, {x.line(cells.max.x), y.line(cells.max.y)}};
}

}  // namespace tileref
