// A saved scene must give the same pixels wherever it is loaded.
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/map_picture.h>

#include "bench/random_scene.h"
#include "tests/support/testing.h"

namespace tileref {
namespace {

class SaveScene : public testing::Test {
 protected:
  Scene round_trip(const Scene& scene) const {
    save_scene(scene, path);
    return load_scene(path);
  }
  bool keeps_its_pixels(const Scene& scene) const {
    Image before(scene.width, scene.height), after = before;
    Rasterizer().draw(scene, before);
    Rasterizer().draw(round_trip(scene), after);
    return before == after;
  }
  std::vector<fs::path> files() const { return {fs::directory_iterator(folder.path()), {}}; }

  Sheet noise(int side) { return Sheet(random_image(random, side, side, false)); }
  std::shared_ptr<Grid> random_grid(int highest_id) {
    auto grid = std::make_shared<Grid>(7, 5, glm::dvec2(9.1, 8), glm::dvec2(-2.3, 1));
    for (TileId& id : grid->ids()) id = random.integer(0, highest_id);
    return grid;
  }

  Random random{1};
  ScratchFolder folder;
  fs::path path = folder / "scene.json";
};

TEST_F(SaveScene, KeepsThePixelsOfRandomScenes) {
  for (int seed = 0; seed < 150; ++seed) {
    ASSERT_TRUE(keeps_its_pixels(seed < 24 ? random_blend_scene(seed)
                                           : random_scene(seed, Extremes::yes, 96, 64, 4)))
        << "seed " << seed;
  }
}

TEST_F(SaveScene, KeepsGridsAndTerrain) {
  const Material tiles{.base_color_texture = noise(56), .frames_x = 7, .frames_y = 7};
  const TerrainSet set({"Water", "../Grass", "Sand"}, {"Road"}, {"/tree.png", "hut.png"});
  std::vector<Sheet> sheets(set.files().size());
  std::ranges::generate(sheets, [&] { return noise(8); });
  const auto art = std::make_shared<TerrainArt>(set, sheets);
  const Draw draws[] = {
      {tiles, GridLayer{random_grid(49)}},
      {tiles, GridLayer{std::make_shared<Grid>(Grid::from_rows({{1, 2}}))}},  // cells of one pixel
      {tiles, GridLayer{std::make_shared<Grid>()}},
      {tiles, GridLayer{.grid = random_grid(99), .cell = glm::dvec2(5), .solid = true}},
      {tiles, GridLayer{random_grid(1), glm::dvec2(3), {}, Autotile::cardinal16}},
      {tiles, GridLayer{random_grid(1), {}, {}, Autotile::blob47, Beyond::full}},
      {tiles, GridLayer{random_grid(1), {}, {}, Autotile::dual16}},
      {{.fog_mix = 0.3}, TerrainMap{art, random_grid(3), {}, {}, random_grid(1), random_grid(2)}},
      {{}, TerrainMap{.art = art, .grid = random_grid(3), .sprites = random_grid(2)}}};
  for (const Draw& draw : draws)
    EXPECT_TRUE(keeps_its_pixels({.width = 64, .height = 48, .draws = {draw}})) << &draw - draws;
}

TEST_F(SaveScene, KeepsNamesAndExactNumbers) {
  // That red is a float whose shortest digits do not survive a double.
  const Material exact{.tiles_x = 0.1 + 0.2,
                       .seed = ~0U,
                       .base_color = {7.038531e-26F, 0.1, 4},
                       .fog_color = "#12345678"};
  const std::string name = "a \"b\" \\ \n\x01 é";
  const Scene scene{.width = 1,
                    .height = 1,
                    .draws = {{exact, Rect{}, name}, {{}, Rect{}, name}, {{}, Rect{}, "b"}, {}}};
  const Scene loaded = round_trip(scene);
  ASSERT_EQ(loaded.draws.size(), scene.draws.size());
  for (std::size_t i = 0; i < scene.draws.size(); ++i) {
    EXPECT_TRUE(loaded.draws[i].material == scene.draws[i].material) << i;
    EXPECT_EQ(loaded.draws[i].material_name, scene.draws[i].material_name);
  }
}

TEST_F(SaveScene, WritesAnImageOnceAndReplacesNoOther) {
  const Sheet sheet = noise(4);
  const Scene scene{.width = 1, .height = 1, .draws = {{{sheet}}, {{Sheet(sheet.image())}}}};
  save_scene(scene, path);
  save_scene(scene, path);
  fs::remove(path);
  ASSERT_EQ(files().size(), 1U);
  const fs::path image = files()[0];
  EXPECT_ERROR(save_scene(scene, image), "would both be written");
  write_file(image, "painted over");
  EXPECT_ERROR(save_scene(scene, path), "did not write this file");
  EXPECT_EQ(read_file(image), "painted over");
  EXPECT_FALSE(exists(path));
}

TEST_F(SaveScene, RefusesWhatCouldNotBeLoadedAndWritesNothing) {
  const auto map = load_map(TILEREF_SOURCE_DIR "/tests/portability/data/level.tmx");
  const std::pair<Draw, std::string> refused[] = {
      {{{}, MapView{map}}, "map: a MapView cannot be saved"},
      {{{}, Rect{}, "\xFF"}, "a name is not UTF-8"},
      {{{.fog_mix = 2}}, "fog_mix: must be"},
      {{{}, Plane{}}, "position: a plane needs a camera"},
      {{{}, GridLayer{random_grid(9)}}, "grid: cell"}};
  for (const auto& [draw, cause] : refused) {
    const Scene scene{.width = 1, .height = 1, .draws = {{{noise(4)}}, draw}};
    EXPECT_ERROR(save_scene(scene, path), "scene.json: draws[1]: " + cause);
    EXPECT_THAT(files(), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace tileref
