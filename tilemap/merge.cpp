// Greedy: from each cell not yet covered, as far right as possible and then as far down. The fewest
// rectangles would take a matching over the whole window, for a handful fewer quads.
#include <tileref/tilemap/merge.h>

#include <array>
#include <memory_resource>

namespace tileref {
namespace {

// Cells can merge only if their looks are equal.
struct Look {
  TileId id;
  bool lit_top, lit_bottom;

  bool operator==(const Look&) const = default;
};

template <class Test>
bool all_columns(const CellRect& cells, const Test& test) {
  for (int x = cells.min.x; x < cells.max.x; ++x) {
    if (!test(x)) return false;
  }
  return true;
}

}  // namespace

void for_each_merged_rect(const Grid& grid, const CellRect& window, const MergeOptions& options,
                          const std::function<void(const MergedRect&)>& visit) {
  const auto is_air = [&](int x, int y) { return !grid.is_full(x, y, options.beyond); };
  const auto look_of = [&](int x, int y) {
    const TileId id = grid.row(y)[x];
    return Look{options.mix_ids ? TileId{id != kAir} : id, options.lit_top && is_air(x, y - 1),
                options.lit_bottom && is_air(x, y + 1)};
  };

  const CellRect area = window.clipped(grid.bounds());
  std::array<int, 256> stack;
  std::pmr::monotonic_buffer_resource memory(stack.data(), sizeof(stack));
  std::pmr::vector<int> covered_until(area.width(),
                                      &memory);  // the first uncovered row of each column
  const auto is_covered = [&](int x, int y) { return covered_until[x - area.min.x] > y; };
  for (int y = area.min.y; y < area.max.y; ++y) {
    for (int x = area.min.x; x < area.max.x; ++x) {
      if (is_covered(x, y) || grid.row(y)[x] == kAir) continue;
      const Look look = look_of(x, y);
      CellRect cells{{x, y}, {x + 1, y + 1}};
      glm::ivec2& end = cells.max;
      while (end.x < area.max.x && !is_covered(end.x, y) && look_of(end.x, y) == look) ++end.x;
      // A lit cell's neighbour above or below never has its look, so lit runs stay one cell high.
      const auto continues = [&](int column) { return look_of(column, end.y) == look; };
      while (end.y < area.max.y && all_columns(cells, continues)) ++end.y;

      std::fill_n(covered_until.begin() + (x - area.min.x), cells.width(), end.y);
      visit({cells, grid.row(y)[x],
             all_columns(cells, [&](int column) { return is_air(column, y - 1); }),
             all_columns(cells, [&](int column) { return is_air(column, end.y); })});
    }
  }
}

std::vector<MergedRect> merge_cells(const Grid& grid, const CellRect& window,
                                    const MergeOptions& options) {
  std::vector<MergedRect> rects;
  for_each_merged_rect(grid, window, options,
                       [&](const MergedRect& rect) { rects.push_back(rect); });
  return rects;
}

}  // namespace tileref
