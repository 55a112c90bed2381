// The grid, and what is computed from it: autotiling, terrain, merging and editing.
#include <tileref/tilemap/autotile.h>
#include <tileref/tilemap/editing.h>
#include <tileref/tilemap/level.h>
#include <tileref/tilemap/merge.h>
#include <tileref/tilemap/terrain.h>

#include <climits>
#include <cmath>
#include <set>

#include "tests/support/testing.h"
#include "tests/tilemap/grids.h"

namespace tileref {
namespace {

using glm::ivec2;

// Clockwise from north.
constexpr std::array<ivec2, 8> kAround = {
    {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};

CellRect random_rect(std::mt19937& random, const Grid& grid) {
  const auto cell = [&] {
    return ivec2{random_int(random, -2, grid.width() + 1),
                 random_int(random, -2, grid.height() + 1)};
  };
  const ivec2 corner = cell();
  return CellRect::spanning(corner, cell());
}

TEST(Grid, HoldsIdsAndHasAirAround) {
  Grid grid(3, 2);
  grid.set(2, 1, 4'000'000'000);
  grid.fill({{-5, -5}, {2, 1}}, 7);
  EXPECT_EQ(grid, Grid::from_rows({{7, 7, 0}, {0, 0, 4'000'000'000}}));
  EXPECT_EQ(grid.at(-1, 0), kAir);
  EXPECT_EQ(grid.at(INT_MAX, INT_MIN), kAir);
  EXPECT_EQ(error_of([&] { grid.set(3, 0, 1); }), "cell (3, 0) is outside the 3x2 grid");
}

TEST(Grid, MapsWorldPositionsToCells) {
  const Grid grid(10, 10, {0.1, 32}, {0, -64});
  EXPECT_EQ(grid.cell_at({0.3, -64}), ivec2(3, 0));
  EXPECT_EQ(grid.cell_at({-0.01, -65}), ivec2(-1, -1));
  EXPECT_EQ(grid.cell_at({1e300, -1e300}), ivec2(1 << 30, -(1 << 30)));
  EXPECT_EQ(grid.box_of(1, 1), (Box{{0.1, -32}, {0.2, 0}}));
  EXPECT_EQ(grid.cells_in({{0.3, -1e9}, {0.7, 1}}), (CellRect{{3, 0}, {7, 3}}));
  EXPECT_TRUE(grid.cells_in({{1, 0}, {5, 5}}).empty());
}

TEST(Grid, RefusesImpossibleShapes) {
  EXPECT_THROW(Grid(-1, 1), Error);
  EXPECT_THROW(Grid(100'000, 100'000), Error);
  EXPECT_THROW(Grid(1, 1, {0, 1}), Error);
  EXPECT_THROW(Grid(1, 1, {1, NAN}), Error);
  EXPECT_THROW(Grid(1, 1, {1, 1}, {NAN, 0}), Error);
  EXPECT_THROW(Grid(1, 1, {1, 1}, {1e17, 0}), Error);
  EXPECT_THROW(Grid::from_rows({{1, 2}, {3}}), Error);
}

// A full middle cell, and the neighbours of the bits that are set.
Grid neighbourhood(int bits) {
  Grid grid(3, 3);
  grid.set(1, 1, 256);
  for (int i = 0; i < 8; ++i) grid.set(1 + kAround[i].x, 1 + kAround[i].y, (bits >> i & 1) << 20);
  return grid;
}

TEST(Autotile, AllNeighbourhoods) {
  std::set<int> cardinal_frames, blob_frames, dual_frames;
  for (int bits = 0; bits < 256; ++bits) {
    Grid grid = neighbourhood(bits);
    const auto full = [&](int i) { return bits >> i % 8 & 1; };
    const int cardinal = autotile_frame(grid, 1, 1, Autotile::cardinal16);
    EXPECT_EQ(cardinal, full(0) + 2 * full(2) + 4 * full(4) + 8 * full(6));
    cardinal_frames.insert(cardinal);

    int mask = 0;
    for (int i = 0; i < 8; ++i)
      mask += (full(i) && (i % 2 == 0 || (full(i - 1) && full(i + 1)))) << i;
    const int blob = autotile_frame(grid, 1, 1, Autotile::blob47);
    ASSERT_LT(blob, 47);
    EXPECT_EQ(blob47_masks()[blob], mask);
    blob_frames.insert(blob);

    const int dual = full(7) + 2 * full(0) + 8 * full(6);
    EXPECT_EQ(autotile_frame(grid, 1, 1, Autotile::dual16), dual + 4);
    grid.set(1, 1, kAir);
    EXPECT_EQ(autotile_frame(grid, 1, 1, Autotile::dual16), dual);
    dual_frames.insert({dual, dual + 4});
    EXPECT_EQ(autotile_frame(grid, 1, 1, Autotile::cardinal16), kNoFrame);
    EXPECT_EQ(autotile_frame(grid, 1, 1, Autotile::blob47), kNoFrame);
  }
  EXPECT_EQ(cardinal_frames.size(), 16);
  EXPECT_EQ(blob_frames.size(), 47);
  EXPECT_EQ(dual_frames.size(), 16);
  EXPECT_TRUE(std::is_sorted(blob47_masks().begin(), blob47_masks().end()));
}

TEST(Autotile, BeyondTheEdgeIsAirOrFull) {
  const Grid grid = parse_grid("#");
  const auto frames = [&](Autotile scheme, Beyond beyond) {
    const AutotileLayer layer(grid, scheme, beyond);
    return std::vector<int>(layer.frames().begin(), layer.frames().end());
  };
  EXPECT_THAT(frames(Autotile::cardinal16, Beyond::air), ElementsAre(0));
  EXPECT_THAT(frames(Autotile::cardinal16, Beyond::full), ElementsAre(15));
  EXPECT_THAT(frames(Autotile::blob47, Beyond::full), ElementsAre(46));
  EXPECT_THAT(frames(Autotile::dual16, Beyond::air), ElementsAre(4, 8, 2, 1));
  EXPECT_THAT(frames(Autotile::dual16, Beyond::full), ElementsAre(15, 15, 15, 15));
  EXPECT_EQ(autotile_frame(grid, 1, 0, Autotile::cardinal16, Beyond::full), kNoFrame);
}

TEST(Autotile, IncrementalWindowedAndSingleEqualFullRecomputation) {
  std::mt19937 random(1);
  for (int round = 0; round < 120; ++round) {
    const auto scheme = Autotile(round % 3);
    const auto beyond = Beyond(round % 2);
    Grid grid = random_grid(random, 1 + round % 70, 1 + round % 7, 60, 3);
    AutotileLayer layer(grid, scheme, beyond);
    for (int edit = 0; edit < 20; ++edit) {
      CellRect cells = random_rect(random, grid);
      if (edit % 4) cells.max = cells.min + 1;
      grid.fill(cells, random() % 2);
      const CellRect redone = layer.update(grid, cells);
      ASSERT_LE(redone.width(), cells.width() + 2);
      ASSERT_LE(redone.height(), cells.height() + 2);
      ASSERT_TRUE(layer == AutotileLayer(grid, scheme, beyond));
    }
    const CellRect window = random_rect(random, grid).clipped(layer.bounds());
    std::vector<std::uint8_t> frames(window.width() * window.height());
    autotile_frames(grid, window, scheme, beyond, frames);
    for (int y = window.min.y, i = 0; y < window.max.y; ++y) {
      for (int x = window.min.x; x < window.max.x; ++x, ++i) {
        ASSERT_EQ(frames[i], layer.at(x, y));
        ASSERT_EQ(frames[i], autotile_frame(grid, x, y, scheme, beyond));
      }
    }
  }
}

TEST(Autotile, RefusesMismatchedSizes) {
  const Grid grid(2, 2);
  std::array<std::uint8_t, 4> frames{};
  const auto scheme = Autotile::blob47;
  EXPECT_THROW(autotile_frames(grid, {{1, 1}, {3, 3}}, scheme, Beyond::air, frames), Error);
  EXPECT_THROW(autotile_frames(grid, {{0, 0}, {1, 1}}, scheme, Beyond::air, frames), Error);
  EXPECT_THROW(AutotileLayer(grid, scheme).update(Grid(3, 3), grid.bounds()), Error);
}

const std::vector<std::string> kHierarchy = {"Water", "Grass", "Sand", "Snow"};

std::vector<std::string> files_at(const TerrainSet& set, const TerrainGrids& grids, int x, int y) {
  std::vector<std::string> files;
  for (const TerrainPiece& piece : set.pieces(grids, x, y))
    files.push_back(set.files()[piece.image]);
  return files;
}

// The rules as the manual states them, in file names.
std::vector<std::string> expected_files(const Grid& grid) {
  const int own = grid.at(1, 1);
  const std::string& name = kHierarchy[own - 1];
  const std::string stem = "/spr_" + std::string(1, char(name[0] + 'a' - 'A')) + name.substr(1);
  std::vector<std::string> files = {name + stem + "_center.png"};
  const auto add = [&](int lower, const std::string& overlay) {
    files.push_back(name + "/" + kHierarchy[lower - 1] + stem + "_" + overlay + ".png");
  };
  const auto at = [&](int i) { return int(grid.at(1 + kAround[i % 8].x, 1 + kAround[i % 8].y)); };
  for (int lower = own - 1; lower > 0; --lower) {
    for (int i = 0; const char* side : {"top", "right", "bottom", "left"}) {
      if (at(2 * i++) == lower) add(lower, side);
    }
  }
  for (int i = 1; const std::string corner : {"tr", "br", "bl", "tl"}) {
    if (at(i - 1) < own && at(i - 1) == at(i + 1)) add(at(i - 1), "outer_" + corner);
    if (at(i - 1) >= own && at(i + 1) >= own && at(i) < own) add(at(i), "inner_" + corner);
    i += 2;
  }
  return files;
}

TEST(Terrain, AllNeighbourhoodsOfFourTerrains) {
  const TerrainSet set(kHierarchy);
  std::set<int> used;
  Grid grid(3, 3);
  for (int digits = 0; digits < 1 << 18; ++digits) {
    for (int i = 0; TileId & id : grid.ids()) id = 1 + (digits >> 2 * i++ & 3);
    ASSERT_EQ(files_at(set, {grid}, 1, 1), expected_files(grid)) << to_csv(grid);
    for (const TerrainPiece& piece : set.pieces(grid, 1, 1)) used.insert(piece.image);
  }
  EXPECT_EQ(used.size(), 4 + 6 * 12);
}

TEST(Terrain, TheLowerOfTwoNeighboursGoesOnTopWithNoCorner) {
  const Grid grid = parse_grid("11\n23");
  EXPECT_THAT(files_at(TerrainSet(kHierarchy), {grid}, 1, 1),
              ElementsAre("Sand/spr_sand_center.png", "Sand/Grass/spr_sand_left.png",
                          "Sand/Water/spr_sand_top.png"));
}

TEST(Terrain, AirAndTheEdgeMakeNoBorder) {
  const TerrainSet set(kHierarchy);
  const Grid grid = parse_grid("40\n00");
  EXPECT_THAT(files_at(set, {grid}, 0, 0), ElementsAre("Snow/spr_snow_center.png"));
  EXPECT_TRUE(set.pieces(grid, 1, 0).empty());
  EXPECT_TRUE(set.pieces(grid, INT_MAX, INT_MIN).empty());
}

TEST(Terrain, LayersComeInOrder) {
  const TerrainSet set(kHierarchy, {"Road"}, {"a.png", "b.png"});
  const Grid terrain = parse_grid("111\n121\n111"), extra = parse_grid("000\n010\n000");
  const TerrainPieces pieces = set.pieces({terrain, &extra, &terrain}, 1, 1);
  std::string layers;
  for (const TerrainPiece& piece : pieces) layers += "bscfp"[int(piece.layer)];
  EXPECT_EQ(layers, "bssssccccfp");
  EXPECT_EQ(set.files()[pieces.back().image], "b.png");
}

TEST(Terrain, FeaturesJoinTheirNeighbours) {
  const TerrainSet set({"Water"}, {"Road", "Bridge"});
  const Grid air, features = parse_grid("111.1\n111.2\n111.1\n.....\n11..1");
  const auto file = [&](int x, int y) { return files_at(set, {air, &features}, x, y).at(0); };
  for (int i = 0;
       const std::string shape :
       {"corner_br", "intersection_bottom", "corner_bl", "intersection_right", "crossroads",
        "intersection_left", "corner_tr", "intersection_top", "corner_tl"}) {
    EXPECT_EQ(file(i % 3, i / 3), "Features/Road/spr_road_" + shape + ".png");
    ++i;
  }
  EXPECT_EQ(file(4, 1), "Features/Bridge/spr_bridge_vertical.png");
  for (const int y : {0, 2}) EXPECT_THAT(file(4, y), HasSubstr("road_vertical"));
  for (const int x : {0, 1, 4}) EXPECT_THAT(file(x, 4), HasSubstr("road_horizontal"));
}

TEST(Terrain, ErrorsNameTheFileOrTheCell) {
  const TerrainSet set({"Water", "Grass"});
  const ScratchFolder folder;
  for (const std::string& file : set.files()) folder.write(file, "");
  set.check_files(folder.path());
  fs::remove(folder / "Grass/Water/spr_grass_inner_bl.png");
  EXPECT_ERROR(set.check_files(folder.path()),
               "/Grass/Water/spr_grass_inner_bl.png: this terrain image is missing");
  const Grid grid = parse_grid("12\n23");
  EXPECT_ERROR(set.check_ids({grid}), "cell (1, 1): there is no terrain 3");
  EXPECT_THROW(set.pieces(grid, 1, 1), Error);
  EXPECT_THROW(TerrainSet({"Water", "Water"}), Error);
  EXPECT_THROW(TerrainSet(std::vector<std::string>()), Error);
}

TEST(Terrain, FindsEveryFileOfARealTileset) {
  REQUIRE_CORPUS();
  const TerrainSet set(kHierarchy, {"Road", "Bridge"}, {"Buildings/building2.png"});
  EXPECT_EQ(set.files().size(), 76 + 22 + 1);
  EXPECT_EQ(error_of([&] { set.check_files(corpus() / "terrain"); }), "no error");
}

TEST(Merge, ABlockIsOneRectangleOrThreeWhenLit) {
  Grid grid(100, 100);
  grid.fill({{1, 1}, {99, 99}}, 1);
  EXPECT_THAT(merge_cells(grid, grid.bounds()),
              ElementsAre(MergedRect{{{1, 1}, {99, 99}}, 1, true, true}));
  EXPECT_THAT(merge_cells(grid, grid.bounds(), {.lit_top = true, .lit_bottom = true}),
              ElementsAre(MergedRect{{{1, 1}, {99, 2}}, 1, true, false},
                          MergedRect{{{1, 2}, {99, 98}}, 1, false, false},
                          MergedRect{{{1, 98}, {99, 99}}, 1, false, true}));
  grid.set(50, 50, 2);
  EXPECT_EQ(merge_cells(grid, grid.bounds()).size(), 5);
  EXPECT_EQ(merge_cells(grid, grid.bounds(), {.mix_ids = true}).size(), 1);
}

TEST(Merge, CoversEachCellOnceAndLightsItTheSameInAnyWindow) {
  std::mt19937 random(2);
  for (int round = 0; round < 800; ++round) {
    const Grid grid = random_grid(random, 12, 10, 80, 1 + round % 3);
    const MergeOptions options{bool(round & 1), bool(round & 2), bool(round & 4),
                               Beyond(round >> 3 & 1)};
    const CellRect window = random_rect(random, grid);
    const auto is_air = [&](int x, int y) { return !grid.is_full(x, y, options.beyond); };
    Grid covered(12, 10), expected(12, 10);
    for (const MergedRect& rect : merge_cells(grid, window, options)) {
      bool open_top = true, open_bottom = true;
      for (int x = rect.cells.min.x; x < rect.cells.max.x; ++x) {
        open_top &= is_air(x, rect.cells.min.y - 1);
        open_bottom &= is_air(x, rect.cells.max.y);
        for (int y = rect.cells.min.y; y < rect.cells.max.y; ++y) {
          ++covered.row(y)[x];
          ASSERT_TRUE(options.mix_ids || grid.at(x, y) == rect.id);
          ASSERT_TRUE(!options.lit_top || is_air(x, y - 1) == rect.open_top);
          ASSERT_TRUE(!options.lit_bottom || is_air(x, y + 1) == rect.open_bottom);
        }
      }
      ASSERT_EQ(rect.open_top, open_top);
      ASSERT_EQ(rect.open_bottom, open_bottom);
    }
    for (int i = 0; i < 120; ++i)
      expected.ids()[i] = grid.ids()[i] && window.contains({i % 12, i / 12});
    ASSERT_EQ(covered, expected);
  }
}

TEST(Editing, EachToolReportsWhatItChanged) {
  Grid grid = parse_grid("..1..\n.1...\n1....");
  GridEditor editor;
  EXPECT_EQ(editor.flood_fill(grid, {0, 0}, 2), (CellRect{{0, 0}, {2, 2}}));
  EXPECT_EQ(editor.fill_rect(grid, {{3, 2}, {99, 99}}, 3), (CellRect{{3, 2}, {5, 3}}));
  EXPECT_EQ(editor.paint(grid, {4, 0}, 4), (CellRect{{4, 0}, {5, 1}}));
  EXPECT_EQ(editor.erase(grid, {0, 2}), (CellRect{{0, 2}, {1, 3}}));
  EXPECT_EQ(grid, parse_grid("221.4\n21...\n...33"));
  grid = Grid(4, 3);
  editor.paint_line(grid, {6, 2}, {0, 0}, 1);
  editor.paint_line(grid, {INT_MIN, 2}, {INT_MAX, 2}, 2);
  EXPECT_EQ(grid, parse_grid("11..\n..11\n2222"));
}

TEST(Editing, AStrokeOverSeveralGridsIsOneStep) {
  Grid walls(4, 4), props(4, 4);
  GridEditor editor;
  editor.begin_stroke();
  editor.paint(walls, {0, 0}, 1);
  editor.paint(props, {1, 1}, 2);
  editor.paint_line(walls, {0, 0}, {2, 0}, 3);
  editor.end_stroke();
  editor.paint(walls, {3, 3}, 4);
  editor.undo();
  EXPECT_THAT(editor.undo(), ElementsAre(DirtyRect{&walls, {{0, 0}, {3, 1}}},
                                         DirtyRect{&props, {{1, 1}, {2, 2}}}));
  EXPECT_EQ(walls, Grid(4, 4));
  EXPECT_EQ(props, Grid(4, 4));
  EXPECT_TRUE(editor.undo().empty());
  editor.redo();
  EXPECT_EQ(walls.at(0, 0), 3);
}

TEST(Editing, OnlyARealChangeDropsRedoOrCountsAsModified) {
  Grid grid(2, 2);
  GridEditor editor;
  editor.paint(grid, {0, 0}, 1);
  editor.mark_saved();
  EXPECT_FALSE(editor.is_modified());
  editor.undo();
  EXPECT_TRUE(editor.is_modified());
  EXPECT_TRUE(editor.erase(grid, {0, 0}).empty());
  EXPECT_TRUE(editor.paint(grid, {INT_MAX, 0}, 1).empty());
  EXPECT_TRUE(editor.flood_fill(grid, {0, 0}, kAir).empty());
  EXPECT_TRUE(editor.can_redo());
  editor.paint(grid, {1, 1}, 1);
  EXPECT_FALSE(editor.can_redo());
  EXPECT_TRUE(editor.is_modified());
}

void flood_recursively(Grid& grid, ivec2 cell, TileId old, TileId id) {
  if (!grid.contains(cell.x, cell.y) || grid.at(cell.x, cell.y) != old || old == id) return;
  grid.set(cell.x, cell.y, id);
  for (int i = 0; i < 8; i += 2) flood_recursively(grid, cell + kAround[i], old, id);
}

TEST(Editing, HistoryAgreesWithSnapshotsAndKeepsAutotilingCurrent) {
  std::mt19937 random(3);
  for (int round = 0; round < 60; ++round) {
    Grid grid = random_grid(random, 14, 9, 35);
    AutotileLayer layer(grid, Autotile::blob47);
    GridEditor editor;
    std::vector<Grid> snapshots = {grid};
    std::size_t now = 0;
    for (int i = 0; i < 40; ++i) {
      const CellRect cells = random_rect(random, grid);
      const TileId id = random() % 3;
      Grid expected = grid;
      const int action = random_int(random, 0, 4);
      if (action == 0) {
        for (const DirtyRect& dirty : editor.undo()) layer.update(grid, dirty.cells);
        now -= now > 0;
      } else if (action == 1) {
        for (const DirtyRect& dirty : editor.redo()) layer.update(grid, dirty.cells);
        now += now + 1 < snapshots.size();
      } else if (action == 2) {
        expected.fill(cells, id);
        layer.update(grid, editor.fill_rect(grid, cells, id));
      } else {
        flood_recursively(expected, cells.min, grid.at(cells.min.x, cells.min.y), id);
        layer.update(grid, editor.flood_fill(grid, cells.min, id));
      }
      if (action > 1 && expected != snapshots[now]) {
        snapshots.resize(++now);
        snapshots.push_back(expected);
      }
      ASSERT_EQ(grid, snapshots[now]);
      ASSERT_TRUE(layer == AutotileLayer(grid, Autotile::blob47));
    }
  }
}

TEST(GridsPage, ItsExamplesRun) {
  const ScratchFolder folder;
  folder.write("walls.csv", "1,1\n1,0\n");
  const TerrainSet art({"Water", "Grass", "Sand"}, {"Road", "Bridge"}, {"Buildings/inn.png"});
  for (const std::string& file : art.files()) folder.write("tiles/" + file, "");
  const Grid island = Grid::from_rows({{3}}), roads = Grid::from_rows({{1}}),
             buildings = Grid::from_rows({{1}});
  const int x = 0, y = 0;
  std::vector<std::string> drawn;
  const auto draw = [&](const std::string& file, int /*x*/, int /*y*/) { drawn.push_back(file); };

  const fs::path before = fs::current_path();
  current_path(folder.path());
#include "grids_page.inc"
  current_path(before);

  EXPECT_EQ(load_grid(folder / "walls.tmj").at(1, 1), 1);
  EXPECT_EQ(props, Grid(2, 2));
  EXPECT_THAT(drawn, ElementsAre("Sand/spr_sand_center.png",
                                 "Features/Road/spr_road_horizontal.png", "Buildings/inn.png"));

  const std::string page = read_file(TILEREF_SOURCE_DIR "/docs/grids.md");
  for (const auto& [text, row] :
       {std::pair("1,0,12", std::vector<TileId>{1, 0, 12}), {"#..2#", {1, 0, 0, 2, 1}}}) {
    EXPECT_THAT(page, HasSubstr(text));
    EXPECT_EQ(parse_grid(text), Grid::from_rows({row}));
  }
}

}  // namespace
}  // namespace tileref
