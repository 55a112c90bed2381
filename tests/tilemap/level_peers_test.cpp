// Saved maps against Tiled's own reading of them.
#include <tileref/tilemap/detail/level_properties.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tests/tilemap/grids.h"
#include "tests/tilemap/programs.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

class TiledExport : public testing::Test {
 protected:
  void SetUp() override {
    if (!runs_in(folder, "command -v tiled >/dev/null"))
      SKIP_OR_FAIL_IN_CI("tiled is not installed");
    fs::create_directories(folder / "moved/deeper");
  }

  // Always to one place, so that paths to the same file read the same. Null if Tiled refuses it.
  Json exported(const fs::path& map) const {
    const std::string command =
        fmt::format("tiled --export-map json '{}' export.json 2>/dev/null", map.string());
    return runs_in(folder, command) ? Json::parse(read_file(folder / "export.json")) : Json();
  }

  static void remove_cells(Json& parent) {
    for (Json& layer : parent["layers"]) {
      layer.erase("data");
      if (layer.contains("layers")) remove_cells(layer);
    }
  }

  // Tiled 1.8 reads these from TMX alone, so only the conversion there and back can check them.
  static Json as_read_from_json(Json value) {
    if (!value.is_structured()) return value;
    if (value.contains("objectgroup")) value["objectgroup"].erase("id");
    for (const char* key : {"repeatx", "repeaty"}) {
      if (value.contains(key)) value.erase(key);
    }
    for (Json& child : value) child = as_read_from_json(std::move(child));
    return value;
  }

  // With their flips.
  static std::vector<Grid> gids_in(const fs::path& path) {
    std::vector<Grid> grids;
    const World world = load_world(path, {.reads_tilesets = false});
    for (const MapLayer& layer : world.maps[0].layers) {
      if (layer.kind == MapLayer::Kind::tiles) grids.push_back(gids_of(layer));
    }
    return grids;
  }

  void expect_only_edits_differ(Level level, Json original, const fs::path& path) {
    std::vector<Grid> expected = gids_in(folder.write("original.json", original.dump()));
    for (std::size_t i = 0; i < level.layers.size(); ++i) {
      Grid& grid = level.layers[i].grid;
      const int x = random_int(random, 0, grid.width() - 1),
                y = random_int(random, 0, grid.height() - 1);
      // The first tile has the same id however Tiled renumbers the tilesets.
      const TileId id = grid.at(x, y) == kAir ? 1 : kAir;
      grid.set(x, y, id);
      expected[i].set(x, y, id);
    }
    save_level(path, level);
    Json edited = exported(path);
    EXPECT_TRUE(gids_in(folder / "export.json") == expected);
    remove_cells(original);
    remove_cells(edited);
    EXPECT_EQ(Json::diff(original, edited), Json::array());
  }

  // Returns how many maps both load_level and Tiled take.
  int check_maps_in(const fs::path& source) {
    std::set<fs::path> maps;
    for (const fs::path& file : fs::recursive_directory_iterator(fs::absolute(source))) {
      if (fs::is_directory(file)) continue;
      const fs::path copy = folder / "maps" / file.lexically_relative(fs::absolute(source));
      fs::create_directories(copy.parent_path());
      write_file(copy, read_file(file));
      if (error_of([&] { load_level(copy); }) == "no error") maps.insert(copy);
    }
    return int(std::ranges::count_if(maps, [&](const fs::path& map) { return check_map(map); }));
  }

  bool check_map(const fs::path& map) {
    SCOPED_TRACE(map);
    const Level level = load_level(map);
    const std::string bytes = read_file(map), own = map.extension().string();
    const Json original = exported(map);
    save_level(map, level);
    EXPECT_TRUE(read_file(map) == bytes);
    if (original.is_null()) return false;

    const fs::path moved = folder / ("moved/deeper/a" + own), back = folder / ("back" + own);
    const fs::path converted = folder / (own == ".tmx" ? "moved/a.tmj" : "moved/a.tmx");
    save_level(moved, level);
    save_level(converted, level);
    save_level(back, load_level(converted));
    for (const fs::path& path : {moved, back}) {
      EXPECT_EQ(Json::diff(original, exported(path)), Json::array()) << path;
    }
    EXPECT_EQ(Json::diff(as_read_from_json(original), as_read_from_json(exported(converted))),
              Json::array());
    expect_only_edits_differ(level, original, map);
    return true;
  }

  ScratchFolder folder;
  std::mt19937 random{1};
};

TEST_F(TiledExport, OfOurMapsIsTheSameAfterSaving) {
  EXPECT_EQ(check_maps_in(TILEREF_SOURCE_DIR "/tests/tilemap/maps"), 4);
}

TEST_F(TiledExport, OfTheCorpusIsTheSameAfterSaving) {
  REQUIRE_CORPUS();
  EXPECT_GE(check_maps_in(corpus() / "tiled"), 27);
}

}  // namespace
}  // namespace tileref
