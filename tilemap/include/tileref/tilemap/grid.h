// The grid of tile ids that autotiling, terrain, collision, editing and drawing all read.
#pragma once

#include <tileref/base/error.h>

#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <span>
#include <vector>

namespace tileref {

/// What drawing takes to lie beyond the grid's edge.
enum class Beyond : std::uint8_t { air, full };

/// What a cell holds: kAir, or anything else for a full cell.
using TileId = std::uint32_t;
inline constexpr TileId kAir = 0;

inline constexpr int kMaxGridSide = 1 << 20;
inline constexpr std::int64_t kMaxGridCells = std::int64_t{1} << 28;

/// A rectangle in world units.
struct Box {
  glm::dvec2 min{0};
  glm::dvec2 max{0};

  bool operator==(const Box&) const = default;
};

/// The cells from `min` up to, but not including, `max`.
struct CellRect {
  glm::ivec2 min{0};
  glm::ivec2 max{0};

  /// The smallest rectangle that holds both cells, which may come in any order.
  static CellRect spanning(glm::ivec2 a, glm::ivec2 b);

  int width() const { return max.x - min.x; }
  int height() const { return max.y - min.y; }
  bool empty() const { return max.x <= min.x || max.y <= min.y; }
  bool contains(glm::ivec2 cell) const {
    return cell.x >= min.x && cell.x < max.x && cell.y >= min.y && cell.y < max.y;
  }
  /// The cells that are in both; CellRect{} if there are none.
  CellRect clipped(const CellRect& other) const;
  /// The smallest rectangle that holds the cells of both.
  CellRect joined(const CellRect& other) const;

  bool operator==(const CellRect&) const = default;
};

/// Tile ids in rows, with y down. Cell (x, y) starts at origin + (x, y) × cell_size in the world.
class Grid {
 public:
  Grid() = default;
  /// All air. Throws Error past kMaxGridSide or kMaxGridCells, and as `place` does.
  Grid(int width, int height, glm::dvec2 cell_size = {1, 1}, glm::dvec2 origin = {0, 0});
  /// Throws Error if the rows differ in length.
  static Grid from_rows(const std::vector<std::vector<TileId>>& rows);

  int width() const { return width_; }
  int height() const { return height_; }
  CellRect bounds() const { return {{0, 0}, {width_, height_}}; }
  bool contains(int x, int y) const {
    return unsigned(x) < unsigned(width_) && unsigned(y) < unsigned(height_);
  }

  /// Air outside the grid.
  TileId at(int x, int y) const { return contains(x, y) ? ids_[offset(x, y)] : kAir; }
  bool is_full(int x, int y, Beyond beyond = Beyond::air) const {
    return contains(x, y) ? ids_[offset(x, y)] != kAir : beyond == Beyond::full;
  }
  /// Throws Error outside the grid.
  void set(int x, int y, TileId id);
  /// Sets those of the cells that are in the grid.
  void fill(const CellRect& cells, TileId id);

  /// All ids, row by row.
  std::span<const TileId> ids() const { return ids_; }
  std::span<TileId> ids() { return ids_; }
  /// For 0 <= y < height().
  std::span<const TileId> row(int y) const { return ids().subspan(offset(0, y), width_); }
  std::span<TileId> row(int y) { return ids().subspan(offset(0, y), width_); }

  glm::dvec2 cell_size() const { return cell_size_; }
  glm::dvec2 origin() const { return origin_; }
  /// Puts the grid in the world. Throws Error unless the values are finite, the size is positive
  /// and the grid is within 2^36 cells of zero, so that doubles can tell its cells apart.
  void place(glm::dvec2 cell_size, glm::dvec2 origin);

  /// The cell that holds a world position, in the grid or not; at most 2^30 cells away. A point on
  /// a line is in the cell that starts there. Throws Error for NaN or infinity.
  glm::ivec2 cell_at(glm::dvec2 point) const;
  /// The grid's cells that a box overlaps; touching is not overlapping.
  CellRect cells_in(const Box& box) const;
  /// Where cells are in the world. Neighbours share their edges exactly.
  Box box_of(const CellRect& cells) const;
  Box box_of(int x, int y) const { return box_of({{x, y}, {x + 1, y + 1}}); }

  bool operator==(const Grid&) const = default;

 private:
  friend struct GridLines;

  std::size_t offset(int x, int y) const { return std::size_t(y) * width_ + x; }

  int width_ = 0;
  int height_ = 0;
  glm::dvec2 cell_size_{1};
  glm::dvec2 origin_{0};
  glm::dvec2 cells_per_unit_{1};  // these two follow from the rest
  glm::dvec2 slack_{0x1p-40};
  std::vector<TileId> ids_;
};

}  // namespace tileref
