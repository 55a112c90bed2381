// Pictures of saved levels, against the scenes that a game draws from the same grids.
#include <tileref/tilemap/level.h>

#include "bench/random_scene.h"
#include "tests/scene/map_texts.h"

namespace tileref {
namespace {

constexpr int kCell = 8, kColumns = 9, kRows = 7;

class SavedLevel : public Maps {
 protected:
  std::shared_ptr<Grid> random_grid(int highest_id) {
    auto grid = std::make_shared<Grid>(kColumns, kRows, glm::dvec2(kCell));
    for (TileId& id : grid->ids()) id = random.integer(0, highest_id);
    return grid;
  }

  void paint(const fs::path& path, int width, int height) {
    make_folder(path.parent_path());
    save_image(random_image(random, width, height, false), path);
  }

  Scene scene_of_saved(const Level& level) {
    make_folder(folder / "levels");
    save_level(folder / "levels/a.tmj", level);
    return map_scene(load_map(folder / "levels/a.tmj"));
  }

  Random random{1};
  Scene expected{kColumns * kCell, kRows* kCell, {0, 0, 0, 0}};
};

TEST_F(SavedLevel, IsAutotiledInEachScheme) {
  paint(folder / "walls.png", 8 * kCell, 6 * kCell);
  const Material walls{
      .base_color_texture = load_sheet(folder / "walls.png"), .frames_x = 8, .frames_y = 6};
  for (const auto& [kind, scheme] : {std::pair(LevelArt::Kind::cardinal16, Autotile::cardinal16),
                                     {LevelArt::Kind::blob47, Autotile::blob47},
                                     {LevelArt::Kind::dual16, Autotile::dual16}}) {
    for (const Beyond beyond : {Beyond::air, Beyond::full}) {
      const auto grid = random_grid(2);
      const LevelArt art{.kind = kind,
                         .path = folder / "walls.png",
                         .tile_size = {kCell, kCell},
                         .beyond = beyond};
      expected.draws = {{walls, GridLayer{.grid = grid, .autotile = scheme, .beyond = beyond}}};
      EXPECT_TRUE(
          same_pixels(render(scene_of_saved({{{.name = "walls", .grid = *grid, .art = art}}})),
                      render(expected)));
    }
  }
}

TEST_F(SavedLevel, ShowsTerrainWithItsFeaturesAndSprites) {
  const std::vector<std::string> terrains{"Water", "Sand", "Grass"}, features{"Road"},
      sprites{"tall.png", "small.png"};
  const TerrainSet set(terrains, features, sprites);
  for (const std::string& file : set.files()) paint(folder / "art" / file, kCell, kCell);
  paint(folder / "art/tall.png", 2 * kCell, 3 * kCell);
  paint(folder / "art/small.png", kCell / 2, kCell / 2);
  const TerrainMap map{.art = std::make_shared<TerrainArt>(set, folder / "art"),
                       .grid = random_grid(3),
                       .features = random_grid(1),
                       .sprites = random_grid(2)};
  expected.draws = {{{}, map}};
  const auto layer_of = [&](const Grid& grid, LevelArt::Kind kind, const auto& names) {
    return LevelLayer{names[0], grid, {}, LevelArt{kind, folder / "art", {kCell, kCell}, names}};
  };
  Level level{{layer_of(*map.grid, LevelArt::Kind::terrain, terrains),
               layer_of(*map.features, LevelArt::Kind::features, features),
               layer_of(*map.sprites, LevelArt::Kind::sprites, sprites)}};
  EXPECT_TRUE(same_pixels(render(scene_of_saved(level)), render(expected)));

  level.layers[1].grid.set(4, 2, 2);
  EXPECT_THAT(error_of([&] { scene_of_saved(level); }), HasSubstr("a.tmj: layer \"Road\": "));
}

TEST_F(SavedLevel, WithNoArtShowsEachIdAsAColour) {
  const Scene scene = scene_of_saved({{{"walls", Grid::from_rows({{1, 0, 2, 1}})}}});
  const Image picture = render(scene);
  const auto cell = [&](int x) { return picture.at(x * picture.height(), 0); };
  EXPECT_EQ(cell(0).a, 255);
  EXPECT_EQ(cell(1), Rgba{});
  EXPECT_NE(cell(2), cell(0));
  EXPECT_EQ(cell(3), cell(0));
  EXPECT_THAT(notes(scene), ElementsAre(HasSubstr("\"walls\" names no art")));
}

TEST_F(SavedLevel, SurvivesForeignTilesAndARenamedOrMovedTileset) {
  folder.write("moved.tsx", R"(<tileset name="other" tilewidth="1" tileheight="1"/>)");
  for (const char* own :
       {R"(name="ids" tilewidth="1")", R"(name="logic" tilewidth="1")", R"(source="moved.tsx")"}) {
    const std::string map = tmx(4, 1,
                                kDots + fmt::format(R"(<tileset firstgid="5" {}/>
        <layer name="L" width="4" height="1"><data encoding="csv">5,2147483650,0,5</data>
        <properties><property name="tileref.tileset" value="ids"/></properties></layer>)",
                                                    own));
    EXPECT_EQ(drawn(map), "?g.?");
    const fs::path path = folder / "map.tmx";
    Level level = load_level(path);
    EXPECT_EQ(to_csv(level.grid("L")), "1,0,0,1\n");
    save_level(path, level);
    EXPECT_EQ(read_file(path), map);
    level.grid("L").set(3, 0, kAir);
    level.layers[0].art = {LevelArt::Kind::cardinal16, folder / "dots.png", {1, 1}};
    save_level(path, level);
    EXPECT_THAT(read_file(path), HasSubstr("5,2147483650,0,0"));
    EXPECT_EQ(drawn(read_file(path)), "rg..");
  }
}

}  // namespace
}  // namespace tileref
