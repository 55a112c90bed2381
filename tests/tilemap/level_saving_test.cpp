// What saving does to a map that was loaded: each kind of edit, in both formats.
#include <fmt/format.h>
#include <tileref/tilemap/map.h>

#include "tests/support/testing.h"
#include "tests/tilemap/grids.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::Not;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string tmx(const std::string& body) {
  return R"(<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">)" +
         body + "</map>";
}

// maps/everything.tmx, in the format of the parameter. Its tile layers are G/a, G/b and c.
class EditedMap : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    fs::copy(TILEREF_SOURCE_DIR "/tests/tilemap/maps", folder.path());
    save_level(path, load_level(folder / "everything.tmx"));
    level = load_level(path);
  }

  Map saved() const {
    save_level(path, level);
    return load_world(path).maps[0];
  }
  std::string save_error() const {
    return error_of([&] { saved(); });
  }
  void expect_round_trip() const {
    save_level(path, level);
    EXPECT_TRUE(load_level(path) == level) << read_file(path);
  }
  std::string outline() const {
    std::string text;
    for (const MapLayer& layer : saved().layers) {
      text += fmt::format("{}{}{} ", fmt::join(layer.groups, "/"), layer.groups.empty() ? "" : "/",
                          layer.name);
    }
    return text;
  }
  void insert(int index, const std::string& name) {
    level.layers.insert(level.layers.begin() + index, {name, parse_grid("123\n000")});
  }

  ScratchFolder folder;
  fs::path path = folder / ("map" + GetParam());
  Level level;
};
INSTANTIATE_TEST_SUITE_P(Formats, EditedMap, testing::Values(".tmx", ".tmj"));

TEST_P(EditedMap, OnlyTheEditedCellChangesAndLosesItsFlips) {
  const std::string before = read_file(path);
  level.grid("a").set(0, 0, 4);
  expect_round_trip();
  EXPECT_EQ(read_file(path), replaced(before, "2147483649", "4"));
}

TEST_P(EditedMap, NewLayersStayOutOfGroupsWhereTheOrderAllows) {
  insert(3, "top");
  insert(2, "over");
  insert(1, "amid");
  insert(0, "under");
  EXPECT_EQ(outline(), "sky under G/a G/amid G/b over things c top blank ");
  expect_round_trip();
  EXPECT_THAT(read_file(path), testing::ContainsRegex("nextlayerid[\":= ]+13"));
  EXPECT_THAT(read_file(path), Not(HasSubstr("base64")));
}

TEST_P(EditedMap, RenamedCopiedAndReplacedLayersKeepTheirSettings) {
  level.layers.insert(level.layers.begin(), level.layers[0]);
  level.layers[0].name = "copy";
  level.layers[1].name = "renamed";
  level.layers[2] = {"b", level.grid("b")};
  level.layers.pop_back();
  EXPECT_EQ(outline(), "sky G/copy G/renamed G/b things blank ");
  const Map map = saved();
  for (const int i : {1, 2}) EXPECT_EQ(map.layers[i].color, MapColor(1, 0, 0, 0.5));
  EXPECT_EQ(map.layers[3].cells.ids.back() & kTileFlags, kTileTransposed);
  expect_round_trip();
}

TEST_P(EditedMap, ALayerThatLeavesItsGroupLooksAsItDid) {
  const std::string text = read_file(folder / "everything.tmx");
  level = load_level(folder.write(
      "a.tmx", replaced(text, "opacity", R"(tintcolor="#80ff00" parallaxx="6" opacity)")));
  std::rotate(level.layers.begin(), level.layers.begin() + 1, level.layers.end());
  EXPECT_EQ(outline(), "sky G/b things c a blank ");
  const MapLayer layer = saved().layers[4];
  EXPECT_FALSE(layer.visible);
  EXPECT_EQ(layer.offset, glm::dvec2(8, -4));
  EXPECT_EQ(layer.color, MapColor(128 / 255.0, 0, 0, 0.5));
  EXPECT_THAT(read_file(path), testing::ContainsRegex("parallaxx[\":= ]+3"));
  EXPECT_TRUE(layer.properties.empty());
}

TEST_P(EditedMap, RefusesWhatWouldBeLostOrNotDrawn) {
  EXPECT_THAT(error_of([&] { save_level(folder / "a.csv", level); }), HasSubstr("must end in"));
  level.layers[0] = load_level(path).layers[0];
  level.layers.push_back(load_level(folder / "gutter.tmx").layers[0]);
  EXPECT_THAT(save_error(), HasSubstr("\"ground\" is from another map"));
  level.layers.back().source = {};
  expect_round_trip();
  level.grid("c").set(1, 0, 11);
  EXPECT_THAT(save_error(),
              HasSubstr("id 11 at (1, 0) is no tile; those of \"pictures\" end at 10"));
}

TEST_P(EditedMap, ANameMatchesExactlyOrElseInAnySpelling) {
  for (const char* name : {"Caf\u00e9", "Walls", "walls"}) insert(0, name);
  EXPECT_EQ(&level.grid("CAFE\u0301"), &level.layers[2].grid);
  EXPECT_EQ(&level.grid("Walls"), &level.layers[1].grid);
  save_level(path, level);
  save_grid(path, parse_grid("1,2"), "g/B");
  EXPECT_EQ(to_csv(load_grid(path, "B")), "1,2\n");
  EXPECT_THAT(error_of([&] { save_grid(path, Grid(1, 1), "WALLS"); }), HasSubstr("letter case"));
}

TEST_P(EditedMap, PathsHoldThroughLinkedFolders) {
  fs::create_directories(folder / "a/b");
  fs::create_directory_symlink("a/b", folder / "link");
  level.layers[0].art = {.path = folder / "gutter.png", .tile_size = {8, 8}};
  for (const auto& [from, to] : {std::pair("link", "a/b"), {"a/b", "link"}, {"a", "a"}}) {
    save_level(folder / from / path.filename(), level);
    level = load_level(folder / to / path.filename());
    EXPECT_TRUE(fs::exists(level.layers[0].art.value_or(LevelArt{}).path)) << to;
    EXPECT_TRUE(fs::exists(level.layers[1].tileset.value_or(LevelTileset{}).image)) << to;
  }
}

TEST_P(EditedMap, AnyListOfLayersComesBack) {
  std::mt19937 random(3);
  const Level loaded = level;
  for (int round = 0; round < 200; ++round) {
    level.layers.clear();
    for (int count = random_int(random, 0, 6); count > 0; --count) {
      const int choice = random_int(random, 0, 3);
      level.layers.push_back(choice < 3 ? loaded.layers[choice]
                                        : LevelLayer{"new", random_grid(random, 4, 1, 50, 9)});
    }
    expect_round_trip();
  }
}

TEST_P(EditedMap, ResizingAndPlacingWriteOnlyWhatTheyMust) {
  Grid& grid = level.grid("a") = parse_grid("1002\n0000\n0003");
  grid.place({16, 0.5}, {8, 7});
  const Map map = saved();
  EXPECT_EQ(map.geometry.size, glm::ivec2(4, 3));
  EXPECT_EQ(map.layers[1].cells.ids[0], kTileFlippedX | 1);
  EXPECT_THAT(map.layers[1].properties, ElementsAre(std::pair("tileref.cell_height", "0.5"),
                                                    std::pair("tileref.origin_y", "7.125")));
  expect_round_trip();
}

TEST_P(EditedMap, ATilesetThatIsOutgrownMovesWithAllThatUsesIt) {
  level.grid("b").set(2, 0, 9);
  const Map map = saved();
  EXPECT_EQ(map.tilesets.back().tileset->name, "art");
  EXPECT_EQ(map.tilesets.back().first_id, 11U);
  EXPECT_THAT(map.layers[1].cells.ids,
              ElementsAre(kTileFlippedX | 11, 12, kTileFlippedY | 5, 10, 13));
  const MapObject chest = *std::ranges::find(map.layers[3].objects, "tile", &MapObject::name);
  EXPECT_EQ(chest.tileset->name, "art");
  EXPECT_EQ(chest.tile, kTileFlippedX | 1);
  EXPECT_EQ(load_grid(path, "b"), level.grid("b"));
}

TEST_P(EditedMap, ATilesetThatOthersUseIsNotChanged) {
  level.layers[1].tileset = {folder / "art.png", {32, 32}, {16, 16}};
  const Map map = saved();
  EXPECT_EQ(map.tilesets[0].tileset->image.value_or(MapImage{}).path, folder / "s16x16o.png");
  EXPECT_EQ(map.tilesets.back().tileset->name, "art+");
  EXPECT_EQ(map.layers[2].cells.ids.back(), kTileTransposed | 14);
  expect_round_trip();
}

TEST_P(EditedMap, ATilesetOfOneLayerIsChangedInPlace) {
  level = load_level(folder / "gutter.tmx");
  level.layers[0].tileset = {folder / "wider.png", {56, 20}, {16, 16}};
  const Map map = saved();
  ASSERT_EQ(map.tilesets.size(), 1U);
  EXPECT_EQ(map.tilesets[0].tileset->spacing, 2);
  EXPECT_THAT(read_file(path), testing::ContainsRegex("tilecount[\":= ]+3"));
  expect_round_trip();
}

TEST_P(EditedMap, ArtComesBackMovesAndGoes) {
  level.layers[0].art = {
      LevelArt::Kind::dual16, folder / "a.png", {16, 8}, {}, Beyond::full, 0.125};
  level.layers[2].art = {LevelArt::Kind::terrain, folder / "tiles", {64, 64}, {"Deep sea", "Sand"}};
  expect_round_trip();
  level = load_level(path);
  fs::create_directory(folder / "sub");
  path = folder / "sub" / path.filename();
  expect_round_trip();
  for (LevelLayer& layer : level.layers) layer.art.reset();
  expect_round_trip();
  EXPECT_THAT(read_file(path), Not(HasSubstr("tileref.art")));
}

TEST_P(EditedMap, SaveGridReplacesOrAddsOneLayer) {
  const std::string before = read_file(path);
  EXPECT_THAT(error_of([&] { save_grid(path, Grid(3, 2)); }),
              HasSubstr("name the tile layer to replace; there are \"a\", \"b\", \"c\""));
  save_grid(path, load_grid(path, "G/b"), "G/b");
  EXPECT_EQ(read_file(path), before);
  level.grid("b").set(1, 0, 2);
  insert(3, "d");
  for (const char* name : {"b", "d"}) save_grid(path, parse_grid(to_csv(level.grid(name))), name);
  level.grid("d").place({16, 16}, {8, -4});  // as the lowest layer is
  EXPECT_TRUE(load_level(path) == level);
  EXPECT_THROW(save_grid(folder / "a.csv", Grid(1, 1), "b"), Error);
}

class SavedMap : public testing::Test {
 protected:
  // The text of a map after it is loaded, edited and saved under that name.
  std::string resaved(
      const std::string& text, const std::string& name,
      const std::function<void(Level&)>& edit = [](Level&) {}) const {
    Level level = load_level(folder.write("source.json", text));
    edit(level);
    fs::create_directories((folder / name).parent_path());
    save_level(folder / name, level);
    return read_file(folder / name);
  }
  static void set_first_cell(Level& level) { level.layers[0].grid.set(0, 0, 7); }

  ScratchFolder folder;
};

TEST_F(SavedMap, KeepsItsLayoutCommentsAndLineEnds) {
  const std::string json =
      "\xEF\xBB\xBF// ours\r\n{ \"tilewidth\":8, \"z\":[1.50, \"\\/]\"], /* } */ "
      "\"tileheight\":8,\r\n"
      "\t\"tilesets\":[{\"firstgid\":1}], \"layers\":[{\"type\":\"tilelayer\", \"width\":1,\r\n"
      "\"height\":2, \"data\":[ 5, // top\r\n   6]}]\r\n}";
  EXPECT_EQ(resaved(json, "a.tmj", set_first_cell), replaced(json, " 5,", " 7,"));
  const std::string xml =
      "\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n<!-- ours -->\r\n" +
      tmx("\r\n\t<tileset firstgid=\"1\"/><odd a=\"&amp;\"/><layer width=\"2\" height=\"1\">"
          "<data encoding=\"csv\">\r\n5,6\r\n</data></layer>") +
      "\r\n";
  EXPECT_EQ(resaved(xml, "a.tmx", set_first_cell), replaced(xml, "5,6", "7,6"));
}

TEST_F(SavedMap, Utf16BecomesUtf8) {
  const std::string xml = R"(<?xml version="1.0" encoding="UTF-16"?>)" + tmx("<group/>");
  std::string wide = "\xFF\xFE";
  for (const char c : xml) wide += {c, '\0'};
  EXPECT_EQ(resaved(wide, "a.tmx"), replaced(xml, "UTF-16", "UTF-8"));
}

TEST_F(SavedMap, KeepsEachEncoding) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"(<data><tile gid="1"/><tile/><tile gid="2"/><tile gid="300"/>)", R"(<tile gid="7"/>)"},
      {R"(<data encoding="base64">AQAAAAAAAAACAACALAEAAA==)", "BwAAAAAAAAACAACALAEAAA=="},
      {R"(<data encoding="base64" compression="zlib">eJxjZIAAJgaGBh1GBgYAA2MAsQ==)", " eF"},
      {R"(<data encoding="base64" compression="gzip">H4sIAAAAAAACA2NkgAAmBoYGHUYGBgCaFzZaEAAAAA==)",
       " H4sI"},
      {R"(<data encoding="base64" compression="zstd">KLUv/QRYgQAAAQAAAAAAAAACAACALAEAABUp51o=)",
       " KLUv"}};
  for (const auto& [data, sign] : cases) {
    const std::string map = tmx(R"(<layer width="2" height="2">)" + data + "</data></layer>");
    EXPECT_THAT(resaved(map, "a.tmx", set_first_cell), HasSubstr(sign));
    resaved(map, "a.tmj", set_first_cell);
    for (const char* name : {"a.tmx", "a.tmj"})
      EXPECT_EQ(to_csv(load_grid(folder / name)), "7,0\n2,300\n");
  }
}

TEST_F(SavedMap, JoinsChunksWhenEditedOrConverted) {
  const std::string xml = tmx(
      R"(<layer><data encoding="csv"><chunk x="-1" y="0" width="2" height="1">5,6</chunk></data></layer>)");
  const std::string json = R"({"tilewidth": 8, "tileheight": 8, "layers": [{"type": "tilelayer",
      "chunks": [{"x": -1, "y": 0, "width": 2, "height": 1, "data": [5, 6]}]}]})";
  Grid expected = parse_grid("7,6");
  expected.place({8, 8}, {-8, 0});
  for (const char* name : {"a.tmx", "a.tmj"}) {
    for (const std::string& map : {xml, json}) {
      resaved(map, name, set_first_cell);
      EXPECT_EQ(load_grid(folder / name), expected) << map;
    }
  }
}

TEST_F(SavedMap, KeepsAnImageThatIsStoredInIt) {
  const std::string map =
      tmx(R"(<tileset firstgid="1" tilewidth="1" tileheight="1">)"
          R"(<image width="8" height="1"><data encoding="base64">AAAA</data></image></tileset>)"
          "<layer width=\"2\" height=\"1\"><data encoding=\"csv\">\n5,6\n</data></layer>");
  EXPECT_EQ(resaved(map, "sub/a.tmx", set_first_cell), replaced(map, "5,6", "7,6"));
}

TEST_F(SavedMap, GivesATilesetToIdsThatHaveNone) {
  EXPECT_THAT(resaved(tmx(R"(<layer width="2" height="1"/>)"), "a.tmx", set_first_cell),
              HasSubstr(R"(<tileset firstgid="1" name="ids")"));
  EXPECT_EQ(to_csv(load_grid(folder / "a.tmx")), "7,0\n");
}

TEST_F(SavedMap, PutsANewTilesetAfterAllOfAnExternalOne) {
  folder.write("big.tsx", R"(<tileset tilecount="40"><tile id="49"/></tileset>)");
  const auto add_layer = [](Level& level) { level.layers.push_back({"new", Grid(2, 1)}); };
  EXPECT_THAT(resaved(tmx(R"(<tileset firstgid="1" source="big.tsx"/>)"), "a.tmx", add_layer),
              HasSubstr(R"(<tileset firstgid="51" name="ids")"));
}

TEST_F(SavedMap, MendsOnlyRelativePaths) {
  const auto map_with = [](const std::string& path) {
    return tmx(fmt::format(
        R"(<properties><property name="l" type="list"><item type="file" value="{0}"/></property>)"
        R"(<property name="s" value="a.txt"/></properties>)",
        path));
  };
  EXPECT_EQ(resaved(map_with("x\\a.txt"), "sub/a.tmx"), map_with("../x/a.txt"));
  EXPECT_EQ(resaved(map_with("sub/a.txt"), "sub/a.tmx"), map_with("a.txt"));
  const std::string json = resaved(map_with("b.txt"), "a.tmj");
  EXPECT_EQ(resaved(json, "sub/a.tmj"), replaced(json, "b.txt", "../b.txt"));
  EXPECT_THAT(resaved(json, "a.tmx"), HasSubstr(R"(<item type="file" value="b.txt")"));
  for (const char* path :
       {"", "/a", "C:\\a", "c:/a", "\\\\host\\a", "https://a/b", ":/a", "qrc:/a", "ext:a"}) {
    EXPECT_EQ(resaved(map_with(path), "sub/a.tmx"), map_with(path));
  }
  const std::string member =
      tmx(R"(<properties><property name="c" type="class"><properties>)"
          R"(<property name="f" type="file" value="b.txt"/></properties></property></properties>)");
  EXPECT_THAT(resaved(member, "sub/a.tmj"), HasSubstr(R"("f": "../b.txt")"));
}

TEST_F(SavedMap, ConvertingKeepsOrRefusesWhatTiledDoesNotKnow) {
  EXPECT_THAT(
      resaved(tmx(R"(<!--draft--><group studio="ours"/>)"), "a.tmj"),
      testing::AllOf(HasSubstr(R"("xmlcomments": "draft")"), HasSubstr(R"("studio": "ours")")));
  const std::string json = R"({"tilewidth": 8, "tileheight": 8, "layers": [], )";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {tmx("<odd/>"), "/map/odd: JSON cannot hold this element"},
      {tmx("<imagelayer><image><data>AAAA</data></image></imagelayer>"), "an image that is stored"},
      {json + R"("odd": {"a": 1}})", R"(/map: "odd": TMX cannot hold the value {"a":1})"},
      {json + R"("odd": "\u0001"})", "TMX cannot hold the value"},
      {json + R"("o d": 1})", "TMX cannot hold this name"},
      {json + R"("odd": 1 /* why */})", "comments"}};
  for (const auto& test : cases) {
    const std::string name = test.first[0] == '<' ? "b.tmj" : "b.tmx";
    EXPECT_THAT(error_of([&] { resaved(test.first, name); }), HasSubstr(test.second));
    EXPECT_FALSE(fs::exists(folder / name));
  }
}

TEST_F(SavedMap, ANewOneTakesItsTileSizeFromItsArtWhichIsChecked) {
  const LevelArt art{LevelArt::Kind::sprites, folder / "tiles", {24, 12}, {"a.png"}};
  Level level{{{"props", Grid(1, 1), {}, art}}};
  save_level(folder / "a.tmx", level);
  EXPECT_EQ(load_world(folder / "a.tmx").maps[0].geometry.cell_size, art.tile_size);
  EXPECT_THAT(read_file(folder / "a.tmx"), HasSubstr(R"("tileref.art" type="file" value="tiles")"));
  std::vector<LevelArt> wrong(5, art);
  wrong[0].path.clear();
  wrong[1].tile_size.y = 0;
  wrong[2].shadow = 2;
  wrong[3].names = {};
  wrong[4].names = {"a\nb"};
  for (const LevelArt& each : wrong) {
    level.layers[0].art = each;
    EXPECT_THAT(error_of([&] { save_level(folder / "a.tmx", level); }),
                HasSubstr("a.tmx: layer \"props\": art: "));
  }
}

}  // namespace
}  // namespace tileref
