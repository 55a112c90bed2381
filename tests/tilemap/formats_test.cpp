// What is stored in files: text grids, Tiled levels and sprite ids.
#include <fmt/core.h>
#include <tileref/tilemap/level.h>
#include <tileref/tilemap/sprite_ids.h>

#include "tests/support/testing.h"
#include "tests/tilemap/grids.h"
#include "tests/tilemap/programs.h"

namespace tileref {
namespace {

TEST(TextGrid, ReadsTablesAsPeopleSaveThem) {
  const Grid expected = Grid::from_rows({{1, 0, 12}, {0, 3, 0}});
  for (const char* text : {
           "1,0,12\n0,3,0",
           "\357\273\2771,0,12\r\n0,3,0\r\n",
           "1,0,12\r0,3,0\r",
           "1,0,12\r\r\n0,3,0\r\r\n\x1A",
           "1;0;12\n0;3;0\n",
           "sep=;\n1,0;0,0;12,00\n0;3;0\n",
           "1\t0\t12\n0\t3\t0\n",
           "1\t\t12\n\t3\t\n",
           "1|0|12\n0|3|0\n",
           "  1  0 12 \n  0\t3  0\n",
           " 1, 0,\t12\n 0, 3, 0\n",
           "1,0,12,\n0,3,0\n",
           "1,0,12,,\n0,3,0,,\n,,,,\n",
           "1,,12\n,3,\n",
           "\"1\",\"0\",\"12\"\n\"0\",\"3\",\"\"\n",
           "\n\n1,0,12\n\n  \n0,3,0\n\n",
           "# the cave; draft 2\n1,0,12\n// more\n0,3,0\n",
           "Level 1,,\n,,\n1,0,12\n0,3,0\n",
           "\"Cave; draft, 2\"\nA,B,C\n1,0,12\n0,3,0\n",
           "=== Level 1 ===\n[walls]\n1,0,12\n0,3,0\n",
           "Level 1\n1 0 12\n0 3 0\n",
           "1.0 0.000 1.200000e+01\n0 +3 0\n",
           "# . 12\n. 3 .\n",
       }) {
    EXPECT_EQ(parse_grid(text), expected) << text;
  }
}

TEST(TextGrid, ReadsPictures) {
  const Grid expected = Grid::from_rows({{1, 1, 1}, {0, 2, 0}});
  for (const char* text : {"###\n.2.", "111\n020\n", "# a room\n\n  ###\n  .2.\n", "###\n 2\n\n",
                           "\n\t###\n\t.2.\t\n", "\t\t###\n\t\t 2\n\t", "- cave -\n###\n.2."}) {
    EXPECT_EQ(parse_grid(text), expected) << text;
  }
}

TEST(TextGrid, EmptyRowsAndColumnsAreAirWhereEmptyCellsAre) {
  EXPECT_EQ(parse_grid(",,\n1,,1\n,,\n"), parse_grid("000\n101\n000"));
  EXPECT_EQ(parse_grid("1,,\n,1,\n"), parse_grid("100\n010"));
  EXPECT_EQ(parse_grid(",\n1,1\n,\n1,1\n"), parse_grid("00\n11\n00\n11"));
}

TEST(TextGrid, ErrorsNameThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1,2\n\n3,x", "line 3, cell 2: \"x\" is not an id"},
      {"O,1\n0,1", "line 1, cell 1: \"O\" is not an id"},
      {"wall,1\n0,1", "line 1, cell 1: \"wall\" is not an id"},
      {"1,2,3\n1,2", "line 2: a row of 2, but line 1 has 3"},
      {"###\n#.", "line 2: a row of 2, but line 1 has 3"},
      {"####\n#PQ#", "line 2, cell 2: \"P\" is not a digit"},
      {"P..#\n####", "line 1, cell 1: \"P\" is not a digit"},
      {"PQ..\n#..#", "line 1, cell 1: \"P\" is not a digit"},
      {"-inf,1\n0,1", "line 1, cell 1: \"-inf\" is not an id"},
      {"#REF!,1\n0,1", "line 1, cell 1: \"#REF!\" is not an id"},
      {"0,-1", "line 1, cell 2: \"-1\" is not an id; air is 0"},
      {"0,1.5", "line 1, cell 2: \"1.5\""},
      {"0;1.000", "line 1, cell 2: \"1.000\""},
      {"0,nan", "line 1, cell 2: \"nan\""},
      {"0,4294967296", "line 1, cell 2: \"4294967296\""},
      {"1,0\n,\n0,1", "line 2: this empty row may or may not be air"},
      {"", "no rows of ids"},
      {"a title\n,,\n", "no rows of ids"},
      {std::string("1\0,\0", 4), "not UTF-8 text"},
      {std::string(kMaxGridSide + 1, '1'), "a grid has 0 to 1048576 cells a side"},
  };
  for (const auto& test : cases)
    EXPECT_ERROR(parse_grid(test.first, "a.csv"), "a.csv: " + test.second);
}

TEST(GridFiles, RoundTrip) {
  const ScratchFolder folder;
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const Grid grid = random_grid(random, 1 + round % 5, 1 + round % 7, round * 2, 200'000'000);
    for (const char* name : {"a.csv", "a.json", "a.TMJ", "a.tmx"}) {
      save_grid(folder / name, grid);
      ASSERT_EQ(load_grid(folder / name), grid);
    }
  }
}

// Two layers with no tileset, and two whose images have one name. Each is a red and a green tile.
Level sample_level(const ScratchFolder& folder) {
  const std::string pixels =
      "P3 4 2 255 255 0 0 255 0 0 0 255 0 0 255 0 "
      "255 0 0 255 0 0 0 255 0 0 255 0\n";
  Level level{
      {{"w\"all\\s \xC3\xA9", parse_grid("0,70000\n0,0")},
       {"terrain", parse_grid("21\n00"), {{folder.write("art/a.ppm", pixels), {4, 2}, {2, 2}}}},
       {"props", parse_grid("00\n12"), {{folder.write("a.ppm", pixels), {4, 2}, {2, 2}}}},
       {"small", Grid(1, 1)}}};
  level.layers[0].grid.place({0.1, 1.0 / 3}, {-1234.567891234, 1e-9});
  level.layers[1].grid.place({32, 32}, {-64, 0});
  return level;
}

TEST(Level, KeepsNamesPlacementAndTilesets) {
  const ScratchFolder folder;
  const Level level = sample_level(folder);
  save_level(folder / "level.tmj", level);
  EXPECT_TRUE(load_level(folder / "level.tmj") == level);
  EXPECT_THAT(read_file(folder / "level.tmj"), HasSubstr("\"image\": \"art/a.ppm\""));
  EXPECT_EQ(load_grid(folder / "level.tmj", "props"), level.grid("props"));
  EXPECT_ERROR(load_grid(folder / "level.tmj"),
               "level.tmj: name the tile layer to read; there are");
  EXPECT_ERROR(load_grid(folder / "level.tmj", "prop"), "\"terrain\", \"props\"");
}

TEST(Level, IsCompressed) {
  const ScratchFolder folder;
  save_grid(folder / "a.json", Grid(1000, 1000));
  EXPECT_LT(fs::file_size(folder / "a.json"), 30'000);
}

TEST(Level, TiledOpensDrawsAndSavesIt) {
  const ScratchFolder folder;
  if (!runs_in(folder, "command -v tiled >/dev/null")) SKIP_OR_FAIL_IN_CI("tiled is not installed");
  const Level level = sample_level(folder);
  save_level(folder / "ours.json", level);
  ASSERT_TRUE(runs_in(folder, "tiled --export-map json ours.json theirs.json"));
  EXPECT_THAT(read_file(folder / "theirs.json"), HasSubstr("tiledversion"));
  const Level reopened = load_level(folder / "theirs.json");
  ASSERT_EQ(reopened.layers.size(), level.layers.size());
  for (std::size_t i = 0; i < level.layers.size(); ++i) {
    EXPECT_EQ(reopened.layers[i].grid, level.layers[i].grid);
    EXPECT_TRUE(reopened.layers[i] == level.layers[i]) << i;
  }

  ASSERT_TRUE(
      runs_in(folder, "tmxrasterizer --show-layer terrain --show-layer props ours.json a.ppm"));
  const std::string red("\xff\0\0\xff\0\0", 6), green("\0\xff\0\0\xff\0", 6);
  EXPECT_EQ(read_file(folder / "a.ppm"),
            "P6\n4 4\n255\n" + green + red + green + red + red + green + red + green);
}

TEST(Level, ARefusedSaveKeepsTheOldFile) {
  const ScratchFolder folder;
  const fs::path path = folder.write("a.json", "old");
  EXPECT_ERROR(save_level(path, {{{"a", Grid::from_rows({{kMaxTiledId + 1}})}}}),
               "a.json: ids reach 268435456");
  EXPECT_ERROR(save_grid(path, Grid(1, 1)), "a.json: not a map's file");
  EXPECT_THROW(save_grid(path, Grid()), Error);
  EXPECT_THROW(save_level(path, {}), Error);
  EXPECT_THROW(save_level(path, {{{"\xff", Grid(1, 1)}}}), Error);
  EXPECT_THROW(save_level(path, {{{"a", Grid(1, 1), LevelTileset{"a.png"}}}}), Error);
  EXPECT_EQ(read_file(path), "old");
}

// A map of one layer, within a group.
std::string tiled_map(const std::string& layer, int width = 2, int height = 2) {
  return fmt::format(R"({{"tilewidth": 16, "tileheight": 8,
    "tilesets": [{{"firstgid": 1, "source": "t/a.tsj"}}, {{"firstgid": 9, "name": "b"}}],
    "layers": [{{"type": "objectgroup"}}, {{"type": "group", "offsetx": -3, "layers": [
      {{"type": "tilelayer", "offsety": 5, "width": {}, "height": {}, {}}}]}}]}})",
                     width, height, layer);
}

// The gids 1, 0, 2 (flipped) and 300.
const std::vector<std::string> kEncodings = {
    R"("data": "AQAAAAAAAAACAACALAEAAA==")",
    R"("compression": "zlib", "data": "eJxjZIAAJgaGBh1GBgYAA2MAsQ==")",
    R"("compression": "gzip", "data": "H4sIAAAAAAACA2NkgAAmBoYGHUYGBgCaFzZaEAAAAA==")",
    R"("compression": "zstd", "data": "KLUv/QRYgQAAAQAAAAAAAAACAACALAEAABUp51o=")",
    R"("data": [1, 0, 2147483650, 300])"};

TEST(Level, ReadsEachEncodingOfOtherMaps) {
  const ScratchFolder folder;
  Grid expected = parse_grid("1,0\n2,300");
  expected.place({16, 8}, {-3, 5});
  for (const std::string& data : kEncodings) {
    EXPECT_EQ(load_grid(folder.write("a.json", tiled_map(data))), expected) << data;
    EXPECT_ERROR(load_grid(folder.write("a.json", tiled_map(data, 3))),
                 "a.json: layers[1].layers[0].data: has 4 cells, not 6");
    EXPECT_THAT(error_of([&] { load_grid(folder.write("a.json", tiled_map(data, 1))); }),
                testing::ContainsRegex("has (more than 2 cells|4 cells, not 2)"));
  }
}

TEST(Level, RefusesWhatItCannotRead) {
  const ScratchFolder folder;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{}", "not a Tiled map"},
      {R"({"layers": [], "tilewidth": 8, "tileheight": 8, "infinite": true})",
       "infinite: a grid has a fixed size"},
      {R"({"layers": [], "tilewidth": 8, "tileheight": 8, "orientation": "isometric"})",
       "orientation: expected \"orthogonal\""},
      {tiled_map(R"("data": "AA!A")"), "character 3 is not base64"},
      {tiled_map(R"("data": "", "compression": "lz4")"), "not \"lz4\""},
      {tiled_map(R"("data": "eJxjZIAA", "compression": "zlib")"), "damaged"},
      {tiled_map(R"("data": "eJxjZIAA", "compression": "zstd")"), "damaged"},
      {tiled_map(R"("data": [1, 2, -3, 4])"), "data[2]: expected a whole number"},
      {tiled_map(R"("data": "")", 1'000'000, 1'000'000), "over the limit"},
  };
  for (const auto& test : cases)
    EXPECT_ERROR(load_level(folder.write("a.json", test.first)), test.second);
}

TEST(Level, ReadsTheSameRealMapPlainAndGzipped) {
  REQUIRE_CORPUS();
  const fs::path maps = corpus() / "tiled/pytiled_parser/tests/test_data/layer_tests";
  const Grid plain = load_grid(maps / "all_layer_types/map.json");
  const Grid packed = load_grid(maps / "b64_gzip/map.json");
  EXPECT_EQ(plain.bounds(), (CellRect{{0, 0}, {8, 6}}));
  EXPECT_EQ(to_csv(plain), to_csv(packed));
}

TEST(SpriteIds, HoldThroughFilesBeingAddedAndRemoved) {
  const ScratchFolder folder;
  const auto rerun = [&](const std::vector<std::string>& files) {
    SpriteIds ids = SpriteIds::load(folder / "ids.json");
    if (ids.update(files)) ids.save(folder / "ids.json");
    EXPECT_FALSE(ids.update(files));
    EXPECT_TRUE(SpriteIds::load(folder / "ids.json") == ids);
    return ids.sprites();
  };
  rerun({"z.png", "props/oak-tree.png"});
  EXPECT_THAT(
      rerun({"a.png", "props/oak-tree.png", "props/Oak tree.png", "z.gif"}),
      ElementsAre(Sprite{1, "props/oak-tree.png", "kPropsOakTree"}, Sprite{2, "z.png", "kZ", true},
                  Sprite{3, "a.png", "kA"}, Sprite{4, "props/Oak tree.png", "kPropsOakTree_4"},
                  Sprite{5, "z.gif", "kZ_5"}));
  EXPECT_EQ(rerun({"z.png"}).at(1), (Sprite{2, "z.png", "kZ"}));
}

TEST(SpriteIds, ADamagedFileIsNotTakenForAnEmptyOne) {
  const ScratchFolder folder;
  const auto error = [&](const std::string& sprites, int version = 1) {
    folder.write("a", fmt::format(R"({{"version": {}, "sprites": [{}]}})", version, sprites));
    return error_of([&] { SpriteIds::load(folder / "a"); });
  };
  const std::string first = R"({"id": 1, "name": "kA", "file": "a.png"})";
  EXPECT_EQ(error(first), "no error");
  EXPECT_THAT(error(first, 2), HasSubstr("version: expected 1"));
  EXPECT_THAT(error(first + "," + first), HasSubstr("sprites[1].id: expected 2"));
  EXPECT_THAT(error(first + R"(,{"id": 2, "name": "kA", "file": "b"})"), HasSubstr("this name"));
  EXPECT_THAT(error(R"({"id": 1, "name": "kA = 1; int b", "file": "a"})"), HasSubstr("].name"));
  EXPECT_THROW(SpriteIds::load(folder.write("a", "")), Error);
}

TEST(SpriteIds, FindsImagesInAllVisibleFolders) {
  const ScratchFolder folder;
  fs::create_directory(folder / "c.png");
  for (const char* name : {"z.PNG", "b/a.jpg", "b/._a.jpg", ".git/a.png", "notes.txt"}) {
    folder.write(name, "");
  }
  EXPECT_THAT(find_sprite_files(folder / ""), ElementsAre("b/a.jpg", "z.PNG"));
  EXPECT_ERROR(find_sprite_files(folder / "d"), "/d: cannot list");
}

TEST(SpriteIds, TheHeaderCompilesWhateverTheFilesAreCalled) {
  SpriteIds ids;
  ids.update({"gone.png"});
  ids.update({"1.png", "class.png", "frames.png", "-.png", "_.png", "\xE6\x9C\xA8.png",
              "a\"\\\n*/ {0}.png"});
  const std::vector<glm::ivec2> sizes(ids.sprites().size(), {3, 5});
  const AtlasLayout atlas = pack_atlas(sizes);
  const ScratchFolder folder;
  folder.write("ids.h", sprite_header(ids, atlas, "game::art"));
  folder.write("use.cpp", R"(#include "ids.h"
    using namespace game::art;
    static_assert(kSprite == 2 && k1 == 3 && kSprite_4 == 4 && kClass == 6 && kXE6X9CXA8 == 8);
    static_assert(frames[kFrames].height == 5 && frames[1].width == 0 && atlas_width > 3);
    static_assert(frames[kA0].file[1] == '"' && frames[kA0].file[3] == '\n');
    int kGone = 0, unambiguous = kGone;)");
  EXPECT_TRUE(runs_in(folder, TILEREF_COMPILER " -std=c++17 -Wall -Werror -fsyntax-only use.cpp"));
  EXPECT_THROW(sprite_header(ids, atlas, "a b"), Error);
  EXPECT_THROW(sprite_header(ids, {}), Error);
}

TEST(Atlas, FramesAreApartAndFillMostOfIt) {
  std::mt19937 random(2);
  for (const int padding : {0, 2}) {
    std::vector<glm::ivec2> sizes(200);
    for (glm::ivec2& size : sizes) size = {random_int(random, 1, 40), random_int(random, 1, 40)};
    sizes[7] = {0, 0};
    const AtlasLayout atlas = pack_atlas(sizes, padding);
    Grid used(atlas.size.x + padding, atlas.size.y + padding);
    int area = 0;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const glm::ivec2 position = atlas.frames.at(i).min, size = atlas.frames[i].max - position;
      ASSERT_EQ(size, sizes[i]);
      if (size.x == 0) continue;
      used.fill({position, position + size + padding}, 1);
      area += (size.x + padding) * (size.y + padding);
    }
    EXPECT_EQ(std::count(used.ids().begin(), used.ids().end(), 1), area);
    EXPECT_GT(area, 0.85 * used.ids().size());
  }
}

TEST(Atlas, RefusesWhatDoesNotFit) {
  std::vector<glm::ivec2> sizes(4, {8, 8});
  EXPECT_EQ(pack_atlas(sizes, 0, 16).size, glm::ivec2(16));
  EXPECT_ERROR(pack_atlas(sizes, 1, 16), "4 images do not fit");
  EXPECT_ERROR(pack_atlas(sizes, 0, 7), "an image of 8x8");
  EXPECT_EQ(pack_atlas({}).size, glm::ivec2(0));
}

}  // namespace
}  // namespace tileref
