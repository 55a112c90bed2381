#include <tileref/tilemap/level.h>

#include "tests/fuzz/fuzz.h"

void tileref::fuzz(std::string_view bytes) {
  const Grid grid = parse_grid(bytes, "grid.csv");
  require(parse_grid(to_csv(grid), "saved.csv") == grid, "a saved grid reads back the same");

  // Drawing is the slow part, and the scene fuzzer does more of it.
  if (bytes.size() % 8 != 0) return;
  GridLayer layer{.grid = std::make_shared<Grid>(grid), .cell = glm::dvec2(3.5), .solid = true};
  draw_and_compare({.width = 16, .height = 8, .draws = {{{.top_light = 0.5}, std::move(layer)}}});
}
