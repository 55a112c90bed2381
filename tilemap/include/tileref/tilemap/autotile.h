// Choosing each tile's frame from which of its neighbours are full. Any id but air is full, and a
// frame depends on the grid alone. docs/grids.md lists the order of frames.
#pragma once

#include <tileref/tilemap/grid.h>

#include <cstdint>
#include <span>
#include <vector>

namespace tileref {

enum class Autotile : std::uint8_t {
  /// The frame is the sum of the full sides: north 1, east 2, south 4, west 8.
  cardinal16,
  /// The frame is the mask's index in blob47_masks().
  blob47,
  /// Tiles are centred on the corners of cells: tile (x, y) on the top left corner of cell (x, y).
  /// The frame is the sum of the full cells there: north-west 1, north-east 2, south-east 4,
  /// south-west 8. Every tile has a frame, so frame 0 is open ground.
  dual16,
};

/// The frame of an air cell, and of anything outside autotile_bounds().
inline constexpr std::uint8_t kNoFrame = 255;

/// The 47 masks in ascending order. Clockwise from north the neighbours count 1, 2, 4 ... 128, and
/// a diagonal one counts only if the two sides next to it are full.
std::span<const std::uint8_t, 47> blob47_masks();

/// The tiles of a grid: its cells, and for dual16 one more column and row.
CellRect autotile_bounds(const Grid& grid, Autotile scheme);

/// The frame of one tile.
std::uint8_t autotile_frame(const Grid& grid, int x, int y, Autotile scheme,
                            Beyond beyond = Beyond::air);

/// The frames of a rectangle of tiles, row by row, at a cost that follows its area. Throws Error
/// unless it is within autotile_bounds() and `frames` has one element for each tile.
void autotile_frames(const Grid& grid, const CellRect& tiles, Autotile scheme, Beyond beyond,
                     std::span<std::uint8_t> frames);

/// The frames of a whole grid, kept up to date through edits.
class AutotileLayer {
 public:
  AutotileLayer(const Grid& grid, Autotile scheme, Beyond beyond = Beyond::air);

  /// Recomputes the tiles around cells that have changed, and returns those tiles. Throws Error if
  /// the grid's size has changed.
  CellRect update(const Grid& grid, const CellRect& changed);

  CellRect bounds() const { return bounds_; }
  std::uint8_t at(int x, int y) const {
    return bounds_.contains({x, y}) ? frames_[std::size_t(y) * bounds_.width() + x] : kNoFrame;
  }
  /// Row by row.
  std::span<const std::uint8_t> frames() const { return frames_; }

  bool operator==(const AutotileLayer&) const = default;

 private:
  Autotile scheme_;
  Beyond beyond_;
  CellRect bounds_;
  std::vector<std::uint8_t> frames_;
};

}  // namespace tileref
