#include <tileref/scene/detail/frames.h>

#include <fmt/core.h>

#include <algorithm>

namespace tileref {

void refuse_frame(const GridLayer& layer, const Material& material, glm::ivec2 cell,
                  std::int64_t frame) {
  throw Error(
      fmt::format("grid: cell {},{} (id {}) needs frame {}, past the end of the sheet: its {}x{} "
                  "frames are numbered 0 to {}",
                  cell.x, cell.y, layer.grid->at(cell.x, cell.y), frame, material.frames_x,
                  material.frames_y, material.frames_x * material.frames_y - 1));
}

void validate_cells(const GridLayer& layer, const Material& material) {
  const Grid& grid = *layer.grid;
  if (layer.autotile) {
    const CellRect tiles = autotile_bounds(grid, *layer.autotile);
    std::vector<std::uint8_t> frames(tiles.width());
    for (int y = 0; y < tiles.height(); ++y) {
      autotile_frames(grid, {{0, y}, {tiles.width(), y + 1}}, *layer.autotile, layer.beyond,
                      frames);
      for (int x = 0; x < tiles.width(); ++x) {
        if (frames[x] != kNoFrame) frame_of(layer, material, {x, y}, frames[x]);
      }
    }
  } else if (!layer.solid && !grid.ids().empty()) {
    const auto highest = std::ranges::max_element(grid.ids());
    const auto index = highest - grid.ids().begin();
    if (*highest != kAir)
      frame_of(layer, material, {index % grid.width(), index / grid.width()}, *highest - 1);
  }
}

}  // namespace tileref
