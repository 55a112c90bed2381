// The grid library on one core. Autotiling is to be read against copy_grid, and each short move
// against the same move on a map of another size.
#include <benchmark/benchmark.h>
#include <tileref/tilemap/autotile.h>
#include <tileref/tilemap/collision.h>
#include <tileref/tilemap/editing.h>
#include <tileref/tilemap/level.h>
#include <tileref/tilemap/merge.h>
#include <tileref/tilemap/sprite_ids.h>
#include <tileref/tilemap/terrain.h>

#include <random>

namespace tileref {
namespace {

// A walled map with a fifth of its cells full, at random: the worst case for branches and merging.
Grid noise(int side) {
  Grid grid(side, side);
  std::mt19937 random(1);
  grid.fill(grid.bounds(), 1);
  for (int y = 1; y < side - 1; ++y) {
    for (int x = 1; x < side - 1; ++x) grid.set(x, y, random() % 5 == 0 ? 1 + random() % 4 : kAir);
  }
  return grid;
}

// Times an action on all of a grid, in cells a second.
template <class Action>
void time_whole_grid(benchmark::State& state, const Grid& grid, const Action& action) {
  for ([[maybe_unused]] auto iteration : state) {
    action();
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(grid.ids()));
}

void map_sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(256)->Arg(4096)->Unit(benchmark::kMillisecond);
}

// Into memory that is already mapped, as autotile's frames are.
void copy_grid(benchmark::State& state) {
  const Grid grid = noise(state.range(0));
  Grid copy = grid;
  benchmark::DoNotOptimize(copy.ids().data());
  time_whole_grid(state, grid, [&] { copy = grid; });
}
BENCHMARK(copy_grid)->Apply(map_sizes);

void autotile(benchmark::State& state, Autotile scheme) {
  const Grid grid = noise(state.range(0));
  AutotileLayer layer(grid, scheme);
  time_whole_grid(state, grid, [&] { layer.update(grid, grid.bounds()); });
}
BENCHMARK_CAPTURE(autotile, cardinal16, Autotile::cardinal16)->Apply(map_sizes);
BENCHMARK_CAPTURE(autotile, blob47, Autotile::blob47)->Apply(map_sizes);
BENCHMARK_CAPTURE(autotile, dual16, Autotile::dual16)->Apply(map_sizes);

void autotile_one_edit(benchmark::State& state) {
  const Grid grid = noise(state.range(0));
  AutotileLayer layer(grid, Autotile::blob47);
  for ([[maybe_unused]] auto iteration : state) layer.update(grid, {{100, 100}, {101, 101}});
}
BENCHMARK(autotile_one_edit)->Arg(256)->Arg(4096);

// 1,000 bodies spread over the map. Each move takes a new random step of up to half a cell on each
// axis, so that no branch can be learned. With `pull` added downward, most are landings.
void short_move(benchmark::State& state, double pull) {
  const Grid grid = noise(state.range(0));
  std::mt19937 random(2);
  std::vector<Box> bodies;
  while (bodies.size() < 1000) {
    const glm::dvec2 cell(random() % grid.width(), random() % grid.height());
    const Box body{cell + 0.1, cell + 0.9};
    if (!overlaps(grid, body)) bodies.push_back(body);
  }
  std::uniform_real_distribution<double> step(-0.5, 0.5);
  std::vector<glm::dvec2> deltas(4096);
  for (glm::dvec2& delta : deltas) delta = {step(random), step(random) + pull};
  std::size_t moves = 0, contacts = 0;
  while (state.KeepRunningBatch(std::ssize(bodies))) {
    for (Box& body : bodies) {
      const MoveResult result = move(grid, body, deltas[moves++ % deltas.size()]);
      body = result.box;
      contacts += result.contacts.size();
    }
  }
  state.SetItemsProcessed(state.iterations());
  state.counters["contacts_per_move"] = double(contacts) / double(moves);
}
BENCHMARK_CAPTURE(short_move, wandering, 0.0)->Arg(64)->Arg(512)->Arg(4096);
BENCHMARK_CAPTURE(short_move, under_gravity, 0.5)->Arg(64)->Arg(512)->Arg(4096);

void ray_of_16_cells(benchmark::State& state) {
  const Grid grid = noise(state.range(0));
  std::mt19937 random(3);
  std::uniform_real_distribution<double> place(0, 64), reach(-16, 16);
  std::vector<std::pair<glm::dvec2, glm::dvec2>> rays(4096);
  for (auto& [from, to] : rays) {
    from = {place(random), place(random)};
    to = from + glm::dvec2{reach(random), reach(random)};
  }
  while (state.KeepRunningBatch(std::ssize(rays))) {
    for (const auto& [from, to] : rays) benchmark::DoNotOptimize(raycast(grid, from, to));
  }
}
BENCHMARK(ray_of_16_cells)->Arg(64)->Arg(4096);

void merge(benchmark::State& state) {
  const Grid grid = noise(state.range(0));
  time_whole_grid(state, grid, [&] { merge_cells(grid, grid.bounds(), {.lit_top = true}); });
}
BENCHMARK(merge)->Apply(map_sizes);

void terrain_pieces(benchmark::State& state) {
  Grid grid = noise(state.range(0));
  for (TileId& id : grid.ids()) ++id;
  const TerrainSet terrains({"A", "B", "C", "D", "E"});
  time_whole_grid(state, grid, [&] {
    for (int y = 0; y < grid.height(); ++y) {
      for (int x = 0; x < grid.width(); ++x) benchmark::DoNotOptimize(terrains.pieces(grid, x, y));
    }
  });
}
BENCHMARK(terrain_pieces)->Apply(map_sizes);

void flood_and_undo(benchmark::State& state) {
  Grid grid = noise(state.range(0));
  grid.fill({{1, 1}, {20, 20}}, kAir);
  GridEditor editor;
  time_whole_grid(state, grid, [&] {
    editor.flood_fill(grid, {1, 1}, 9);
    editor.undo();
  });
}
BENCHMARK(flood_and_undo)->Apply(map_sizes);

void grid_file(benchmark::State& state, const char* extension, bool saves) {
  const Grid grid = noise(state.range(0));
  const auto path = std::filesystem::temp_directory_path() /
                    ("tileref-" + std::to_string(std::random_device()()) + extension);
  save_grid(path, grid);
  time_whole_grid(state, grid, [&] {
    if (!saves) return void(load_grid(path));
    std::filesystem::remove(path);  // or it would be read, to keep the rest of the map
    save_grid(path, grid);
  });
  std::filesystem::remove(path);
}
BENCHMARK_CAPTURE(grid_file, save_csv, ".csv", true)->Apply(map_sizes);
BENCHMARK_CAPTURE(grid_file, load_csv, ".csv", false)->Apply(map_sizes);
BENCHMARK_CAPTURE(grid_file, save_tiled, ".tmj", true)->Apply(map_sizes);
BENCHMARK_CAPTURE(grid_file, load_tiled, ".tmj", false)->Apply(map_sizes);

void pack_sprites(benchmark::State& state) {
  std::mt19937 random(4);
  std::vector<glm::ivec2> sizes(state.range(0));
  for (glm::ivec2& size : sizes) size = {8 + random() % 56, 8 + random() % 56};
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(pack_atlas(sizes));
}
BENCHMARK(pack_sprites)->Arg(1000)->Arg(10000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace tileref
