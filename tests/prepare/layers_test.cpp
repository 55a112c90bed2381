// Grid and terrain draws, against the same cells drawn one rect at a time.
#include <tileref/tilemap/level.h>

#include "bench/random_scene.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

std::shared_ptr<Grid> random_grid(Random& random, int width, int height, int highest_id) {
  auto grid = std::make_shared<Grid>(width, height);
  for (int patch = 0; patch < 150; ++patch) {
    const glm::ivec2 at{random.integer(-5, width), random.integer(-5, height)},
        size{random.integer(1, 14), random.integer(1, 9)};
    grid->fill({at, at + size}, random.integer(0, highest_id));
  }
  return grid;
}

Scene cell_by_cell(Scene scene) {
  const Material material = scene.draws[0].material;
  const GridLayer layer = std::get<GridLayer>(scene.draws[0].shape);
  const Grid& grid = *layer.grid;
  const bool dual = layer.autotile == Autotile::dual16;
  scene.draws.clear();
  for (int y = 0; y < grid.height() + dual; ++y) {
    for (int x = 0; x < grid.width() + dual; ++x) {
      if (!dual && grid.at(x, y) == kAir) continue;
      Material m = material;
      m.tile_origin += glm::ivec2(x, y);
      if (layer.autotile) {
        m.frame_base += autotile_frame(grid, x, y, *layer.autotile, layer.beyond);
        m.variants = 1;
        m.flip_chance = 0;
      } else if (!layer.solid) {
        m.frame_base += static_cast<int>(grid.at(x, y)) - 1;
      }
      const int up = m.v_up ? -1 : 1;
      if (dual || grid.is_full(x, y + up, layer.beyond)) m.top_light = 0;
      if (dual || grid.is_full(x, y - up, layer.beyond)) m.shade_bottom = 0;
      const glm::dvec2 at = *layer.origin + (glm::dvec2(x, y) - 0.5 * dual) * *layer.cell;
      scene.draws.push_back({m, Rect{at.x, at.y, layer.cell->x, layer.cell->y}});
    }
  }
  return scene;
}

Scene random_layer_scene(int seed) {
  Random random(seed);
  const Material material{.base_color_texture = Sheet(random_image(random, 64, 56, seed % 2)),
                          .frames_x = 8,
                          .frames_y = 7,
                          .frame_base = 2,
                          .variants = random.integer(1, 4),
                          .seed = 5,
                          .tile_origin = {-3, 9},
                          .flip_chance = 0.5,
                          .shade_bottom = 0.6 * random.integer(0, 1),
                          .top_light = 0.4 * random.integer(0, 1),
                          .v_up = random.chance(0.7),
                          .radial = random.chance(0.1) ? 1.0 : 0.0};
  GridLayer layer{random_grid(random, 70, 45, 3),
                  glm::dvec2{random.integer(-900, 80) / 4.0, random.integer(-600, 80) / 4.0},
                  glm::dvec2{random.integer(20, 90) / 8.0, random.integer(20, 90) / 8.0},
                  {},
                  static_cast<Beyond>(random.integer(0, 1)),
                  random.chance(0.3)};
  if (seed % 5 < 3) layer.autotile = static_cast<Autotile>(seed % 5);
  return {.width = 200, .height = 130, .draws = {{material, layer}}};
}

TEST(GridLayer, LooksAsItsCellsDoOneByOne) {
  for (int seed = 0; seed < 100; ++seed) {
    const Scene scene = random_layer_scene(seed);
    ASSERT_TRUE(same_pixels(reference_frame(scene), reference_frame(cell_by_cell(scene))))
        << "seed " << seed;
  }
}

void expect_regions_are_crops(const Scene& scene) {
  const Image whole = reference_frame(scene);
  for (const Region region : {Region{0, 0, 1, 1}, {37, 21, 50, 9}, {90, 60, 33, 41}}) {
    Image part(region.width, region.height);
    draw_reference(prepare(scene, region), part);
    EXPECT_TRUE(same_pixels(part, whole.view().crop(region)));
  }
}

TEST(GridLayer, ARegionIsACrop) {
  for (int seed = 0; seed < 30; ++seed) expect_regions_are_crops(random_layer_scene(seed));
}

TEST(GridLayer, MergesIntoFewQuadsAndSkipsWhatIsOutOfView) {
  const auto grid = std::make_shared<Grid>(4096, 4096, glm::dvec2(32), glm::dvec2(-65536));
  grid->fill(grid->bounds(), 1);
  Scene scene{.width = 1920,
              .height = 1080,
              .draws = {{{.frames_x = 16, .variants = 4, .top_light = 1}, GridLayer{grid}}}};
  EXPECT_EQ(prepare(scene).quads.size(), 4U);
  std::get<GridLayer>(scene.draws[0].shape).autotile = Autotile::cardinal16;
  EXPECT_EQ(prepare(scene).quads.size(), 60U * 34);
}

// Each image is a different grey, and the one sprite is two cells wide and three tall.
TerrainMap small_terrain() {
  const TerrainSet set({"Water", "Grass"}, {}, {"tree.png"});
  std::vector<Sheet> sheets;
  for (std::size_t i = 0; i + 1 < set.files().size(); ++i)
    sheets.emplace_back(Image(4, 4, {static_cast<std::uint8_t>(i + 1), 0, 0, 255}));
  sheets.emplace_back(Image(8, 12, kWhite));
  Random random(1);
  const auto sprites = std::make_shared<Grid>(20, 15);
  sprites->set(3, 4, 1);
  return {std::make_shared<TerrainArt>(set, sheets),
          random_grid(random, 20, 15, 2),
          glm::dvec2(0),
          glm::dvec2(10),
          {},
          sprites};
}

TEST(TerrainMap, ShowsEachCellsTopPieceAndThenTheSprites) {
  const TerrainMap map = small_terrain();
  const Scene scene{.width = 200, .height = 150, .draws = {{{}, map}}};
  const Image frame = reference_frame(scene);
  for (int y = 0; y < 150; ++y) {
    for (int x = 0; x < 200; ++x) {
      Rgba expected = kBlack;
      for (const TerrainPiece& piece : map.art->set().pieces(*map.grid, x / 10, y / 10))
        expected.r = piece.image + 1;
      ASSERT_EQ(frame.at(x, y), x >= 25 && x < 45 && y >= 20 && y < 50 ? kWhite : expected)
          << x << "," << y;
    }
  }
  expect_regions_are_crops(scene);
}

class LayerFile : public testing::Test {
 protected:
  Scene load(const std::string& draw) const {
    return load_scene(folder.write(
        "scene.json", R"({"version": 1, "size": [96, 96], "draws": [{)" + draw + "}]}"));
  }
  ScratchFolder folder;
};

TEST_F(LayerFile, AGridIsRowsOrAFileAndItsCellsDefaultToTheFrames) {
  Random random(2);
  save_image(random_image(random, 64, 32, true), folder / "a.png");
  folder.write("a.csv", "1;0\r\n3;2\r\n");
  save_level(folder / "a.tmj", {{{"other", Grid(1, 1)}, {"walls", parse_grid("1,0\n3,2")}}});
  const std::string sheet =
      R"("base_color_texture": "a.png", "frames_x": 4, "frames_y": 4, "autotile": "cardinal16", "beyond": "full", )";
  const Image expected = reference_frame(
      load(sheet + R"("grid": [[1, 0], [3, 2]], "origin": [0, 0], "cell": [16, 8])"));
  EXPECT_EQ(expected.at(0, 0),
            load_image(folder / "a.png").at(16, 24));  // north, south and west: 13
  EXPECT_TRUE(same_pixels(reference_frame(load(sheet + R"("grid": "a.csv")")), expected));
  EXPECT_TRUE(
      same_pixels(reference_frame(load(sheet + R"("grid": "a.tmj", "layer": "walls")")), expected));
}

TEST_F(LayerFile, ErrorsNameTheFieldAndTheCell) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("grid": [[1, 1], [1]])", "draws[0].grid[1]: has 1 cells, but the first row has 2"},
      {R"("grid": [[1, -1]])", "draws[0].grid[0][1]: expected a whole number"},
      {R"("grid": "none.csv")", "none.csv: cannot read"},
      {R"("grid": [[1, 5]], "frames_x": 4, "origin": [900, 0])",
       "draws[0]: grid: cell 1,0 (id 5) needs frame 4"},
      {R"("grid": [[1, 1]], "frames_x": 8, "autotile": "cardinal16")",
       "cell 1,0 (id 1) needs frame 8"},
      {R"("grid": [[1]], "cell": [0, 4])", "draws[0]: cell: must be above 0"},
      {R"("grid": [[1]], "hierarchy": [])", R"(hierarchy: does not go with "grid")"},
      {R"("terrain": ".", "hierarchy": ["Water"], "grid": [[1]])", "spr_water"}};
  for (const auto& test : cases) EXPECT_ERROR(load(test.first), test.second);
}

TEST_F(LayerFile, TheRealTerrainTilesetDrawsItsOwnImages) {
  REQUIRE_CORPUS();
  const fs::path tiles = corpus() / "terrain";
  const Scene scene = load(fmt::format(
      R"("terrain": "{}", "hierarchy": ["Water", "Grass", "Sand", "Snow"], "grid": [[1, 1, 1], [2, 2, 2], [2, 2, 2]])",
      tiles.string()));
  const auto image = [&](const std::string& file) {
    return Draw{{load_sheet(tiles / file)}, Rect{0, 0, 32, 32}};
  };
  const auto& files = std::get<TerrainMap>(scene.draws[0].shape).art->set().files();
  const Scene expected{.width = 32,
                       .height = 32,
                       .draws = {image(files[1]), image("Grass/Water/spr_grass_top.png")}};
  EXPECT_TRUE(
      same_pixels(reference_frame(scene).view().crop({32, 32, 32, 32}), reference_frame(expected)));
}

}  // namespace
}  // namespace tileref
