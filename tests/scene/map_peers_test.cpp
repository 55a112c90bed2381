// Maps against the pictures that their editors make. Current Tiled is the reference, and its
// pictures are stored. The tmxrasterizer at hand is 1.8, which serves wherever the two agree.
#include <tileref/base/detail/json.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/map_picture.h>

#include <pugixml.hpp>

#include "bench/random.h"
#include "tests/support/frames.h"
#include "tests/support/hashes.h"
#include "tests/tilemap/programs.h"

namespace tileref {
namespace {

// How many pixels of the scene are over `steps` from a picture, once both are premultiplied.
std::int64_t count_unlike(const Scene& scene, const Image& picture, int steps) {
  EXPECT_EQ(scene.canvas(), (Region{0, 0, picture.width(), picture.height()}));
  if (scene.width != picture.width() || scene.height != picture.height()) return INT64_MAX;
  std::int64_t count = 0;
  Rasterizer rasterizer;
  for (int top = 0; top < scene.height; top += 256) {
    const Region band{0, top, scene.width, std::min(256, scene.height - top)};
    Image ours(band.width, band.height);
    rasterizer.draw(prepare(scene, band), ours);
    const Sheet sheet(Image(picture.view().crop(band)));
    const ConstImageView theirs = sheet.level(0, ColorSpace::gamma).view();
    const Difference found = diff(ours, theirs);
    if (found.worst_step <= steps) continue;
    for (int y = found.bounds.y; y < found.bounds.y + found.bounds.height; ++y) {
      for (int x = found.bounds.x; x < found.bounds.x + found.bounds.width; ++x) {
        const Rgba a = ours.at(x, y), b = theirs.at(x, y);
        count += std::max({abs(a.r - b.r), abs(a.g - b.g), abs(a.b - b.b), abs(a.a - b.a)}) > steps;
      }
    }
  }
  return count;
}

Scene scene_of(const fs::path& path, const MapOptions& options = {.hide_background = true},
               const std::string& level = "") {
  return map_scene(load_map(path, options, {level}));
}

class Tiled : public testing::Test {
 protected:
  void SetUp() override {
    if (!runs("command -v tmxrasterizer")) SKIP_OR_FAIL_IN_CI("tiled is not installed");
  }

  bool runs(const std::string& command) const {
    return runs_in(folder, command + " >/dev/null 2>&1");
  }

  Image rasterize(const fs::path& map, const std::string& flags = "") const {
    EXPECT_TRUE(
        runs(fmt::format("tmxrasterizer {} '{}' theirs.png", flags, absolute(map).string())));
    return load_image(folder / "theirs.png");
  }

  // A TMX file beside the map, with no shapes and no templates, which tmxrasterizer 1.8 ignores.
  fs::path plain_copy(const fs::path& map) const {
    fs::path copy = map.string() + ".plain.tmx";
    const bool converts =
        map.extension() == ".json" || read_file(map).find("template=") != std::string::npos;
    if (converts) {
      EXPECT_TRUE(runs(fmt::format("tiled --export-map --detach-templates tmx '{}' '{}'",
                                   map.string(), copy.string())));
    }
    pugi::xml_document document;
    EXPECT_TRUE(document.load_file((converts ? copy : map).c_str()));
    for (const auto& shape : document.select_nodes("//object[not(@gid)]")) {
      shape.parent().remove_child(shape.node());
    }
    EXPECT_TRUE(document.save_file(copy.c_str()));
    return copy;
  }

  // The corpus as links, so that files can be added beside it.
  fs::path mirror(const std::string& source) const {
    fs::create_directories(folder / source);
    for (const auto& entry :
         fs::recursive_directory_iterator(fs::absolute(corpus() / "tiled" / source))) {
      const fs::path to =
          folder.path() / entry.path().lexically_relative(fs::absolute(corpus() / "tiled"));
      entry.is_directory() ? void(fs::create_directory(to)) : fs::create_symlink(entry, to);
    }
    return folder / source;
  }

  // In 1.8, the offset of any layer adds a margin, and images add none. This cuts the scene and
  // that release's picture to what both show.
  static void crop_to_both(Scene& scene, Image& older, const fs::path& path) {
    const Map map = load_world(path).maps[0];
    glm::dvec2 margin(0);
    for (const MapLayer& layer : map.layers) margin = glm::min(margin, layer.offset);
    auto& view = std::get<MapView>(scene.draws[0].shape);
    const glm::ivec2 corner = view.picture->bounds().min - glm::floor(map.bounds.min + margin);
    const Region both = intersection({corner.x, corner.y, scene.width, scene.height},
                                     {0, 0, older.width(), older.height()});
    view.origin = corner - glm::ivec2(both.x, both.y);
    scene.width = both.width;
    scene.height = both.height;
    older = Image(older.view().crop(both));
  }

  struct Case {
    const char* map;
    int steps = 0;        // 2 where art is translucent or filtered
    int edge_pixels = 0;  // of turned tiles
  };
  void expect_alike(const std::string& source, std::initializer_list<Case> cases) const {
    const fs::path root = mirror(source);
    for (const auto& [name, steps, edge_pixels] : cases) {
      Image theirs = rasterize(plain_copy(root / name));
      Scene scene = scene_of(root / name);
      crop_to_both(scene, theirs, root / name);
      EXPECT_LE(count_unlike(scene, theirs, steps), edge_pixels) << name;
    }
  }

  ScratchFolder folder;
};

TEST_F(Tiled, DrawsItsExamplesAlike) {
  REQUIRE_CORPUS();
  expect_alike("tiled/examples", {{"desert.tmx"},
                                  {"hexagonal-mini.tmx"},
                                  {"isometric_grass_and_water.tmx", 2},
                                  {"isometric_staggered_grass_and_water.tmx", 2},
                                  {"orthogonal-outside.tmx", 2},
                                  {"perspective_walls.tmx"},
                                  {"sewers.tmx", 2},
                                  {"sticker-knight/map/sandbox.tmx", 2},
                                  {"sticker-knight/ui/title.json", 2},
                                  {"test_hexagonal_tile_60x60x30.tmx", 2, 10}});
}

TEST_F(Tiled, ScalesAlikeWithoutSmoothing) {
  REQUIRE_CORPUS();
  const fs::path map = corpus() / "tiled/tiled/examples/hexagonal-mini.tmx";
  for (const double scale : {0.5, 1.3, 2.0}) {
    Scene scene = map_scene(load_map(map), {.scale = scale});
    scene.draws[0].material.filter = Filter::nearest;
    EXPECT_EQ(count_unlike(scene, rasterize(map, fmt::format("--no-smoothing -s {}", scale)), 0), 0)
        << scale;
  }
}

TEST_F(Tiled, DrawsAWorldAlike) {
  REQUIRE_CORPUS();
  const fs::path root = mirror("tiled/examples/sticker-knight");
  std::string text = read_file(root / "sticker-knight.world");
  for (const std::string name : {"map/sandbox.tmx", "map/sandbox2.tmx", "ui/title.json"}) {
    text.replace(text.find(name), name.size(), plain_copy(root / name).string());
  }
  write_file(root / "plain.world", text);
  EXPECT_EQ(
      count_unlike(scene_of(root / "sticker-knight.world"), rasterize(root / "plain.world"), 2), 0);
}

TEST_F(Tiled, DrawsTheMapsOfOtherReadersAlike) {
  REQUIRE_CORPUS();
  expect_alike("rs-tiled/assets", {{"tiled_base64_external.tmx"},
                                   {"tiled_base64_zlib_infinite.tmx"},
                                   {"tiled_xml.tmx"},
                                   {"tiled_flipped.tmx"},
                                   {"tiled_image_layers.tmx"},
                                   {"tiled_repeat.tmx"},
                                   {"tiled_object_template.tmx", 2},
                                   {"templates/example.tmx"}});
  expect_alike("bevy_ecs_tiled/assets", {{"demo_platformer/demo.tmx", 2},
                                         {"maps/hexagonal/finite_flat_top_even.tmx", 2},
                                         {"maps/hexagonal/infinite_pointy_top_even.tmx"},
                                         {"maps/isometric/finite_diamond.tmx", 2},
                                         {"maps/orthogonal/group_layers.tmx"},
                                         {"maps/orthogonal/multiple_layers_with_colliders.tmx"}});
  expect_alike("tileson", {{"content/test-maps/margin-space-map.json"}});
  expect_alike("pytiled_parser/tests/test_data", {{"layer_tests/all_layer_types/map.tmx"},
                                                  {"layer_tests/b64_gzip/map.json"},
                                                  {"layer_tests/infinite_map_b64/map.json"},
                                                  {"map_tests/hexagonal/map.json"}});
}

TEST_F(Tiled, DrawsRealGameMapsAlike) {
  REQUIRE_CORPUS();
  expect_alike(
      "themanaworld",
      {{"maps/011-3.tmx", 2}, {"maps/027-5.tmx", 2}, {"maps/047-1.tmx", 2}, {"maps/099-8.tmx", 2}});
}

TEST(Corpus, CanvasesAreThoseOfCurrentTiled) {
  REQUIRE_CORPUS();
  const std::pair<const char*, glm::ivec2> maps[] = {
      {"demo_platformer/demo.tmx", {4096, 2048}},
      {"maps/hexagonal/finite_flat_top_even.tmx", {915, 1170}},
      {"maps/hexagonal/infinite_pointy_top_even.tmx", {520, 541}},
      {"maps/isometric/finite_diamond.tmx", {2320, 1100}},
      {"maps/isometric/infinite_diamond.tmx", {7424, 3520}},
      {"maps/orthogonal/group_layers.tmx", {320, 320}}};
  for (const auto& [name, size] : maps) {
    EXPECT_EQ(scene_of(corpus() / "tiled/bevy_ecs_tiled/assets" / name).canvas(),
              (Region{0, 0, size.x, size.y}))
        << name;
  }
}

TEST(CurrentTiled, DrawsEachStoredMapAlike) {
  int count = 0;
  for (const fs::path& map :
       fs::directory_iterator(TILEREF_SOURCE_DIR "/tests/scene/current_tiled")) {
    if (map.extension() != ".tmx") continue;
    const Image theirs = load_image(fs::path(map).replace_extension(".png"));
    // Qt rounds a blended pixel again as it fades it, and again as it stores it with straight
    // alpha.
    const bool is_blended = read_file(map).find(" mode=") != std::string::npos;
    EXPECT_EQ(count_unlike(scene_of(map), theirs, is_blended ? 3 : 2), 0) << map;
    ++count;
  }
  EXPECT_EQ(count, 54);
}

// Overlapping cut-out tiles with every flip, so that order and position both show.
std::string random_map(Random& random, int seed) {
  constexpr const char* kOrientations[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
  constexpr const char* kOrders[] = {"right-down", "right-up", "left-down", "left-up"};
  constexpr const char* kAnchors[] = {"unspecified", "topleft", "top", "right", "bottomright"};
  const bool hexagonal = seed % 4 == 3, infinite = random.chance(0.3) && seed % 4 != 1;
  const int width = random.integer(2, 7), height = random.integer(2, 7);
  // Tiled has changed how it places cells with an odd side, and maps of one line.
  const int cell_height = 6 + seed / 4 % 3 * 2, side = 2 * (seed / 12 % 3);
  const auto gid = [&](bool transposes) {
    const TileId flips = TileId(random.integer(0, 7)) << 29 & (transposes ? ~0U : ~kTileTransposed);
    return flips | random.integer(1, 6);
  };
  std::string text = fmt::format(
      R"(<map orientation="{}" renderorder="{}" width="{}" height="{}" tilewidth="{}" tileheight="{}")"
      R"( hexsidelength="{}" staggeraxis="{}" staggerindex="{}" infinite="{:d}">)",
      kOrientations[seed % 4], kOrders[seed / 4 % 4], width, height, 8 + seed % 7 / 2 * 2,
      cell_height, side, "xy"[seed / 4 % 2], seed / 8 % 2 ? "odd" : "even", infinite);
  text += fmt::format(
      R"(<tileset firstgid="1" tilewidth="10" tileheight="14" margin="2" spacing="1" objectalignment="{}">)"
      R"(<tileoffset x="{}" y="{}"/><image source="noise.png" trans="ff00ff"/>)"
      R"(<tile id="1"><animation><frame tileid="4" duration="100"/><frame tileid="0" duration="50"/>)"
      R"(</animation></tile></tileset>)",
      kAnchors[seed % 5], seed % 3 - 1, seed / 4 % 4);
  for (int layer = 0; layer < 2; ++layer) {
    text += fmt::format(R"(<group offsetx="{}">)", random.integer(-5, 5));
    text += fmt::format(R"(<layer width="{}" height="{}" offsety="{}"><data encoding="csv">)",
                        width, height, random.integer(-5, 5));
    if (infinite) {
      const int x = random.integer(-20, 20), y = random.integer(-20, 20);
      text += fmt::format(R"(<chunk x="{}" y="{}" width="{}" height="{}">)", x, y, width, height);
    }
    for (int i = 0; i < width * height; ++i) {
      text += fmt::format("{}{}", i ? "," : "", random.chance(0.3) ? 0 : gid(!hexagonal));
    }
    text += infinite ? "</chunk></data></layer></group>" : "</data></layer></group>";
  }
  text += fmt::format(R"(<objectgroup draworder="{}">)", seed % 3 ? "topdown" : "index");
  for (int i = 0; i < 4 && seed % 4 != 1; ++i) {
    const int x = random.integer(0, 40), y = random.integer(0, 40);
    text +=
        fmt::format(R"(<object gid="{}" x="{}" y="{}" rotation="{}"/>)", gid(false), x, y, i * 90);
  }
  return text + "</objectgroup></map>";
}

TEST_F(Tiled, DrawsRandomMapsOfEachOrientationAlike) {
  Random random(5);
  Image noise(36, 33);
  for (Rgba& pixel : noise.pixels()) {
    const auto byte = [&] { return static_cast<std::uint8_t>(random.integer(0, 254)); };
    pixel = random.chance(0.3) ? kMagenta : Rgba{byte(), byte(), byte(), 255};
  }
  save_image(noise, folder / "noise.png");
  for (int seed = 0; seed < 80; ++seed) {
    const std::string text = random_map(random, seed);
    const fs::path map = folder.write("map.tmx", text);
    Scene scene = scene_of(map);
    const int time = std::get<MapView>(scene.draws[0].shape).time = seed * 50 + seed / 3 % 2;
    EXPECT_EQ(count_unlike(scene, rasterize(map, fmt::format("--advance-animations {}", time)), 0),
              0)
        << "seed " << seed << ": " << text.substr(0, text.find('>'));
  }
}

TEST(Corpus, MapsThatTmxrasterizerMisreadsMatchTheirTwins) {
  REQUIRE_CORPUS();
  const auto picture = [](const char* name) {
    return render(scene_of(corpus() / "tiled" / name, {}));
  };
  EXPECT_TRUE(
      same_pixels(picture("pytiled_parser/tests/test_data/layer_tests/all_layer_types/map.json"),
                  picture("pytiled_parser/tests/test_data/layer_tests/all_layer_types/map.tmx")));
  const Image plain = picture("rs-tiled/assets/tiled_base64_external.tmx");
  EXPECT_TRUE(same_pixels(picture("rs-tiled/assets/tiled_base64_gzip.tmx"), plain));
  EXPECT_TRUE(same_pixels(picture("rs-tiled/assets/tiled_base64_zstandard.tmx"), plain));
}

// The hashes are of current tmxrasterizer's pictures, which cannot be stored: the art is not ours.
TEST(Corpus, MapsThatNeedANewerTiledMatchItsPictures) {
  REQUIRE_CORPUS();
  const auto summary = [](const char* name) {
    const Image picture = render(scene_of(corpus() / "tiled" / name));
    return fmt::format("{}x{} {}", picture.width(), picture.height(), short_hash(picture));
  };
  EXPECT_EQ(summary("tiled/examples/forest/forest.tmx"), "640x256 80a992d4");
  EXPECT_EQ(summary("rs-tiled/assets/tiled_oblique.tmx"), "192x160 a264354e");
}

std::vector<JsonField> elements(const JsonField& array) {
  std::vector<JsonField> all;
  for (std::size_t i = 0; i < array.size(); ++i) all.push_back(array[i]);
  return all;
}

// A rect for each tile that an LDtk layer lists, or with no tileset for each IntGrid value.
void add_listed_tiles(const JsonField& layer, const JsonField& definition, const fs::path& folder,
                      Scene& scene) {
  const double side = layer.at("__gridSize").number(), opacity = layer.at("__opacity").number();
  const auto add = [&](const Material& material, double x, double y) {
    scene.draws.push_back({material, Rect{x + layer.at("__pxTotalOffsetX").number(),
                                          y + layer.at("__pxTotalOffsetY").number(), side, side}});
  };
  if (layer.at("__tilesetRelPath").is_null()) {
    const JsonField cells = layer.at("intGridCsv"), values = definition.at("intGridValues");
    const std::int64_t columns = layer.at("__cWid").integer(1, INT32_MAX);
    for (const JsonField& value : elements(values)) {
      Color color(value.at("color").string());
      color.a = static_cast<float>(opacity);
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto cell = std::div(static_cast<std::int64_t>(i), columns);
        if (cells[i].number() == value.at("value").number())
          add({.base_color = color}, side * cell.rem, side * cell.quot);
      }
    }
    return;
  }
  const Sheet sheet = load_sheet(folder / layer.at("__tilesetRelPath").string());
  for (const JsonField& list : {layer.at("autoLayerTiles"), layer.at("gridTiles")}) {
    for (const JsonField& tile : elements(list)) {
      const std::int64_t flips = tile.at("f").integer(0, 3);
      const double alpha = tile.find("a") ? tile.at("a").number() : 1;
      add({.base_color_texture = sheet,
           .source = {{tile.at("src")[0].number(), tile.at("src")[1].number(), side, side}},
           .flip_x = (flips & 1) != 0,
           .flip_y = (flips & 2) != 0,
           .base_color = {1, 1, 1, opacity * alpha}},
          tile.at("px")[0].number(), tile.at("px")[1].number());
    }
  }
}

// A level's tile layers, straight from the project's JSON and with none of the map reader.
Scene listed_scene(const JsonField& level, const JsonField& definitions, const fs::path& folder) {
  if (level.at("layerInstances").is_null()) {
    return listed_scene(JsonFile(folder / level.at("externalRelPath").string()).root(), definitions,
                        folder);
  }
  Scene scene{static_cast<int>(level.at("pxWid").number()),
              static_cast<int>(level.at("pxHei").number()),
              {0, 0, 0, 0}};
  const JsonField layers = level.at("layerInstances");
  for (std::size_t i = layers.size(); i-- > 0;) {  // the file has the top one first
    for (const JsonField& definition : elements(definitions)) {
      if (definition.at("uid").number() == layers[i].at("layerDefUid").number())
        add_listed_tiles(layers[i], definition, folder, scene);
    }
  }
  return scene;
}

TEST(Corpus, EveryLdtkLevelShowsTheTilesThatItsProjectLists) {
  REQUIRE_CORPUS();
  constexpr int kRounding = 1;  // of translucent tiles, on the way to straight alpha and back
  const MapOptions tiles_only{
      .hide_object_layers = true, .hide_image_layers = true, .hide_background = true};
  int count = 0;
  for (const fs::path& project : fs::recursive_directory_iterator(corpus() / "ldtk")) {
    if (project.extension() != ".ldtk") continue;
    const JsonFile file(project);
    const JsonField defs = file.root().at("defs"), worlds = file.root().at("worlds");
    std::vector<JsonField> owners = elements(worlds);
    owners.push_back(file.root());
    for (const JsonField& owner : owners) {
      const JsonField levels = owner.at("levels");
      for (const JsonField& level : elements(levels)) {
        const Scene listed = listed_scene(level, defs.at("layers"), project.parent_path());
        const Scene read = scene_of(project, tiles_only, level.at("iid").string());
        EXPECT_EQ(count_unlike(read, render(listed), kRounding), 0)
            << project << ": " << level.at("identifier").string();
        ++count;
      }
    }
  }
  EXPECT_EQ(count, 40);
}

TEST(Corpus, LdtkLevelsMatchTheirExports) {
  REQUIRE_CORPUS();
  const fs::path tests = corpus() / "ldtk/ldtk/tests";
  for (const std::string level : {"Level_0", "Level_1", "Level_2", "Level_3"}) {
    const auto unlike = [&](const MapOptions& options, const char* suffix) {
      return count_unlike(scene_of(tests / "levelBgs.ldtk", options, level),
                          load_image(tests / "levelBgs/png" / (level + suffix)), 0);
    };
    EXPECT_EQ(unlike({.show_layers = {"Collisions"}, .hide_background = true}, "__Collisions.png"),
              0);
    EXPECT_EQ(unlike({.hide_tile_layers = true}, "_bg.png"), 0) << level;
  }
}

// LDtk 1.5.3 exports a background image unscaled, unlike its editor and its files' `__bgPos`.
TEST(Corpus, LdtkLevelsMatchNewerExportsButForTheBackgroundsScale) {
  REQUIRE_CORPUS();
  const auto unlike = [](const fs::path& project, const std::string& level,
                         const MapOptions& options, const fs::path& picture, int steps = 0) {
    World world = load_world(project, {level});
    MapPiece& back = world.maps[0].layers[0].pieces.at(0);
    back.area = back.copy = {{0, 0}, back.source.max - back.source.min};
    SheetCache sheets;
    return count_unlike(map_scene(std::make_shared<MapPicture>(world, options, sheets)),
                        load_image(picture), steps);
  };
  const fs::path haxe = corpus() / "ldtk/ldtk-haxe-api/samples/_assets";
  for (const std::string level : {"West", "East", "Pit", "Treasure_room"}) {
    EXPECT_EQ(unlike(haxe / "sample.ldtk", level, {.hide_object_layers = true},
                     haxe / "sample/png" / (level + ".png"), /*translucent tiles*/ 1),
              0)
        << level;
  }
  const fs::path flame = corpus() / "ldtk/flame_ldtk/example/assets/world-simplified.ldtk";
  const fs::path exports = flame.parent_path() / "world-simplified/simplified/Level_0";
  EXPECT_EQ(
      unlike(flame, "", {.show_layers = {"Tiles"}, .hide_background = true}, exports / "Tiles.png"),
      0);
  EXPECT_EQ(unlike(flame, "", {.show_layers = {"_bg"}}, exports / "_bg.png"), 0);
  EXPECT_EQ(unlike(flame, "", {.show_layers = {"Tiles"}}, exports / "_composite.png"), 0);
}

}  // namespace
}  // namespace tileref
