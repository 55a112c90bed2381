// Small maps of the project's own: what is read, where it is drawn, and what is refused.
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/map_picture.h>
#include <tileref/tilemap/level.h>

#include "tests/support/frames.h"
#include "tests/support/random_scene.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

constexpr Rgba kRed{255, 0, 0, 255}, kGreen{0, 255, 0, 255}, kBlue{0, 0, 255, 255};

// A picture as letters, with / between its rows.
std::string letters(const Image& image) {
  const std::pair<Rgba, char> kNames[] = {{kRed, 'r'},   {kGreen, 'g'}, {kBlue, 'b'},
                                          {kWhite, 'w'}, {kBlack, 'k'}, {kMagenta, 'm'},
                                          {{}, '.'}};
  std::string text;
  for (int y = 0; y < image.height(); ++y) {
    if (y > 0) text += '/';
    for (int x = 0; x < image.width(); ++x) {
      text += '?';
      for (const auto& [color, name] : kNames) {
        if (image.at(x, y) == color) text.back() = name;
      }
    }
  }
  return text;
}

// dots.png has four tiles of one pixel; as a tile of 2x2, it shows every flip.
const std::string kDots =
    R"(<tileset firstgid="1" name="dots" tilewidth="1" tileheight="1"><image source="dots.png"/></tileset>)";

std::string tmx(int width, int height, const std::string& body, const std::string& more = "",
                int cell = 1) {
  return fmt::format(R"(<map width="{}" height="{}" tilewidth="{}" tileheight="{}" {}>{}</map>)",
                     width, height, cell, cell, more, body);
}

std::string layer(int width, int height, const std::string& cells,
                  const std::string& more = R"(name="L")") {
  return fmt::format(R"(<layer width="{}" height="{}" {}><data encoding="csv">{}</data></layer>)",
                     width, height, more, cells);
}

class Maps : public testing::Test {
 protected:
  Maps() { save_image(image_of(2, {kRed, kGreen, kBlue, kWhite}), folder / "dots.png"); }

  Scene scene_of(const std::string& text, const MapOptions& options = {},
                 const MapScale& scale = {}, const WorldOptions& part = {}) {
    return map_scene(std::make_shared<MapPicture>(load_world(folder.write("map.tmx", text), part),
                                                  options, sheets),
                     scale);
  }
  std::string drawn(const std::string& text, const MapOptions& options = {},
                    const WorldOptions& part = {}) {
    return letters(render(scene_of(text, options, {}, part)));
  }
  static const std::vector<std::string>& notes(const Scene& scene) {
    return std::get<MapView>(scene.draws[0].shape).picture->notes();
  }

  // A map of random tiles of noise, 8x8 with gutters, under a turned object and a repeated image.
  std::string noise_map(const std::string& more, int side = 12) {
    Random random(3);
    save_image(random_image(random, 29, 29, false), folder / "noise.png");
    std::string cells;
    for (int i = 0; i < side * side; ++i) {
      const TileId flips = TileId(random.integer(0, 3)) << 30;
      cells += fmt::format("{},", flips | random.integer(0, 9));
    }
    return tmx(
        side, side,
        R"(<tileset firstgid="1" tilewidth="8" tileheight="8" margin="1" spacing="1"><image source="noise.png"/></tileset>)"
        R"(<imagelayer repeatx="1" offsety="9" opacity="0.5"><image source="noise.png"/></imagelayer>)" +
            layer(side, side, cells, R"(tintcolor="#ffc080")") +
            R"(<objectgroup><object gid="2" x="30" y="40" width="20" height="12" rotation="90"/></objectgroup>)",
        more, 8);
  }

  ScratchFolder folder;
  SheetCache sheets;
};

TEST_F(Maps, EveryFormOfAMapGivesTheSamePicture) {
  const std::string json =
      R"({"width": 2, "height": 1, "tilewidth": 1, "tileheight": 1, "layers": [{"type": "group", "layers":)"
      R"( [{"type": "tilelayer", "width": 2, "height": 1, "data": [3, 1]}]}], "tilesets": [{"firstgid": 1, )";
  fs::create_directory(folder / "sets");
  folder.write("sets/a.tsx",
               R"(<tileset tilewidth="1" tileheight="1"><image source="..\dots.png"/></tileset>)");
  folder.write("sets/a.tsj", R"({"tilewidth": 1, "tileheight": 1, "image": "../dots.png"})");
  const auto data = [](const char* inside) {
    return tmx(
        2, 1,
        kDots + fmt::format(R"(<layer width="2" height="1"><data {}</data></layer>)", inside));
  };
  for (const std::string& text : {
           "\xEF\xBB\xBF\r\n" + tmx(2, 1, kDots + layer(2, 1, "\r\n 3, 1,\r\n")),
           data(R"(><tile gid="3"/><tile gid="1"/>)"),
           data(R"(encoding="base64"> AwAAAAEAAAA= )"),
           tmx(2, 1, R"(<tileset firstgid="1" source="sets/a.tsj"/>)" + layer(2, 1, "3,1")),
           json + R"("source": "sets/a.tsx"}]})",
           json + R"("tilewidth": 1, "tileheight": 1, "image": "dots.png"}]})",
       }) {
    EXPECT_EQ(drawn(text), "br") << text;
  }
}

TEST_F(Maps, ReadsAnImageThatIsStoredInTheMap) {
  // A TGA file of one green pixel.
  EXPECT_EQ(
      drawn(tmx(
          1, 1,
          R"(<imagelayer><image><data encoding="base64">AAACAAAAAAAAAAAAAQABABgAAP8A</data></image></imagelayer>)")),
      "g");
}

TEST_F(Maps, CollectionsHaveSubRectanglesAndMayFitTheGrid) {
  const auto map = [](const std::string& more) {
    return tmx(
        1, 1,
        "<tileset firstgid=\"5\" " + more +
            R"(><tile id="7" x="1" y="0" width="1" height="2"><image source="dots.png"/></tile></tileset>)" +
            layer(1, 1, "12"),
        "", 4);
  };
  const auto blocky = [&](const std::string& more) {
    Scene scene = scene_of(map(more));
    scene.draws[0].material.filter = Filter::nearest;
    return letters(render(scene));
  };
  EXPECT_EQ(blocky(""), "..../..../g.../w...");
  EXPECT_EQ(blocky(R"(tilerendersize="grid")"), "gggg/gggg/wwww/wwww");
  EXPECT_EQ(blocky(R"(tilerendersize="grid" fillmode="preserve-aspect-fit")"),
            ".gg./.gg./.ww./.ww.");
}

TEST_F(Maps, ObliqueCellsLeanByTheSkew) {
  const std::string body = kDots + layer(2, 2, "1,2,3,4");
  EXPECT_EQ(drawn(tmx(2, 2, body, R"(orientation="oblique" skewx="1")")), ".rg./..bw");
  EXPECT_EQ(drawn(tmx(2, 2, body, R"(orientation="oblique" skewy="-1")")), "../.g/rw/b.");
}

TEST_F(Maps, AnInfiniteIsometricMapKeepsEveryCell) {
  const std::string map =
      tmx(1, 90, kDots + layer(1, 1, R"(<chunk x="0" y="0" width="1" height="1">2</chunk>)"),
          R"(orientation="isometric" infinite="1")", 2);
  EXPECT_THAT(drawn(map), HasSubstr("g"));
}

TEST_F(Maps, ATemplateGivesWhatItsInstancesLeaveOut) {
  folder.write("t.tx", "<template>" + kDots +
                           R"(<object name="lamp" gid="2" width="2" height="1"/></template>)");
  folder.write("d.tsx", kDots);
  folder.write(
      "t.tj",
      R"({"type": "template", "tileset": {"firstgid": 1, "source": "d.tsx"}, "object": {"gid": 3}})");
  const std::string map = tmx(
      6, 1,
      R"(<tileset firstgid="11" source="d.tsx"/><objectgroup>)"
      R"(<object template="t.tx" x="0" y="1"/><object template="t.tx" name="own" gid="11" x="2" y="1"/>)"
      R"(<object template="t.tj" x="5" y="1"/><object x="1"/><object><text>Hi</text></object></objectgroup>)");
  EXPECT_EQ(drawn(map), "ggrr.b");
  EXPECT_EQ(drawn(map, {.hide_objects = {"LAMP"}}), "..rr.b");
  EXPECT_EQ(drawn(map, {.show_objects = {"lamp"}}), "gg....");
  EXPECT_THAT(notes(scene_of(map)), ElementsAre(HasSubstr("left out 2 shapes")));
}

TEST_F(Maps, OptionsChooseLayersAndBounds) {
  const std::string map =
      tmx(4, 1,
          kDots + layer(4, 1, "0,1,0,0", R"(name="a")") + R"(<group name="G">)" +
              layer(4, 1, "0,0,2,0", R"(name="b")") + R"(</group><group visible="0">)" +
              layer(4, 1, "3,0,0,0") +
              R"(</group><objectgroup><object gid="4" x="5" y="1"/></objectgroup>)",
          R"(backgroundcolor="#000000")");
  EXPECT_EQ(drawn(map), "krgk");
  EXPECT_EQ(drawn(map, {.hide_layers = {"g"}}), "krkk");
  EXPECT_EQ(drawn(map, {.show_layers = {"G"}, .hide_background = true}), "..g.");
  EXPECT_EQ(drawn(map, {.ignore_visibility = true}), "brgk");
  EXPECT_EQ(drawn(map, {.fit_content = true}), "rgkkw");
  EXPECT_EQ(drawn(map, {.hide_tile_layers = true, .fit_content = true}), "w");
  EXPECT_THAT(notes(scene_of(map, {.show_layers = {"c"}})), ElementsAre("no layer is named \"c\""));
  EXPECT_EQ(scene_of(map, {}, {.scale = 2.7}).canvas(), (Region{0, 0, 10, 2}));
  EXPECT_EQ(scene_of(map, {}, {.scale = 9, .tile_size = 3}).canvas(), (Region{0, 0, 12, 3}));
  EXPECT_EQ(scene_of(map, {}, {.tile_size = 3, .fit = 2}).canvas(), (Region{0, 0, 2, 1}));
  EXPECT_EQ(scene_of(map, {}, {.fit = 50}).width, 4);
}

TEST_F(Maps, ABlankPictureIsExplained) {
  const auto told = [&](const std::string& body, const MapOptions& options = {}) {
    const Scene scene = scene_of(tmx(1, 1, kDots + body), options);
    return notes(scene);
  };
  const std::string hidden = layer(1, 1, "1", R"(name="Walls" visible="0")"),
                    seen = layer(1, 1, "2");
  EXPECT_THAT(told(hidden + seen), ElementsAre());
  EXPECT_THAT(told(hidden + seen, {.show_layers = {"walls", "L"}}),
              ElementsAre(HasSubstr("layer \"Walls\" is hidden in the file")));
  EXPECT_THAT(told(hidden), ElementsAre(HasSubstr("layer \"Walls\" is hidden")));
  EXPECT_THAT(told(layer(1, 1, "0")), ElementsAre("no tile or image is drawn"));
  const std::string far = R"(<objectgroup><object gid="1" x="-9" y="1"/></objectgroup>)";
  EXPECT_THAT(told(far), ElementsAre(HasSubstr("off its canvas")));
  EXPECT_THAT(told(far, {.fit_content = true}), ElementsAre());
}

TEST_F(Maps, GroupsMultiplyTintAndOpacityAndLayersBlend) {
  const std::string tinted = R"(<group opacity="0.5" tintcolor="#ff80ff">)" +
                             layer(1, 1, "4", R"(tintcolor="#ccffff00")") + "</group>";
  EXPECT_EQ(render(scene_of(tmx(1, 1, kDots + tinted, R"(backgroundcolor="#000000")"))).at(0, 0),
            (Rgba{102, 51, 0, 255}));
  for (const auto& [mode, expected] :
       {std::pair("add", "mwb"), {"multiply", "kbb"}, {"difference", "m?b"}}) {
    const std::string map =
        tmx(3, 1,
            kDots + layer(3, 1, "1,4,0") + layer(3, 1, "3,3,3", fmt::format("mode=\"{}\"", mode)));
    EXPECT_EQ(drawn(map), expected);
    EXPECT_EQ(letters(render(scene_of(map, {}, {.scale = 0.9999}))), std::string(expected, 2));
  }
}

TEST_F(Maps, AFrameEndsOnceItsDurationIsExceeded) {
  Scene scene = scene_of(tmx(
      1, 1,
      R"(<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="dots.png"/>)"
      R"(<tile id="0"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="50"/></animation></tile></tileset>)" +
          layer(1, 1, "1")));
  std::string seen;
  for (const std::int64_t time : {0L, 100L, 101L, 150L, 151L, 150L * 1'000'000'000}) {
    std::get<MapView>(scene.draws[0].shape).time = time;
    seen += letters(render(scene));
  }
  EXPECT_EQ(seen, "ggbbgb");
}

TEST_F(Maps, AWorldPlacesMapsByListAndByPattern) {
  folder.write("a.tmx", tmx(2, 1, kDots + layer(2, 1, "1,0"), R"(backgroundcolor="#000000")"));
  folder.write("m_1_0.tmx", tmx(1, 1, kDots + layer(1, 1, "2")));
  folder.write("m_0_1.tmx", tmx(1, 1, kDots + layer(1, 1, "3")));
  fs::copy(folder / "dots.png", folder / "m_0_1.tmx.png");  // matches, but is no map
  const std::string world = R"({"maps": [{"fileName": "a.tmx", "x": -2, "y": 0}],
      "patterns": [{"regexp": "m_(\\d+)_(\\d+)\\.tmx", "multiplierX": 2, "offsetX": -1}]})";
  EXPECT_EQ(drawn(world), "rk.g/.b..");
  EXPECT_EQ(drawn(world, {}, {.level = "m_0_1"}), "b");
}

TEST_F(Maps, MapsShareTheirSheets) {
  const std::string map = tmx(1, 1, kDots + layer(1, 1, "1"));
  EXPECT_EQ(prepare(scene_of(map)).sheets.at(0).sheet, prepare(scene_of(map)).sheets.at(0).sheet);
}

TEST_F(Maps, NoScaleOpensASeamOrBleedsANeighbouringTile) {
  // A green square and a green diamond, between red ones.
  Image sheet(37, 13, kRed);
  for (int y = 0; y < 6; ++y) {
    for (int x = 0; x < 12; ++x) {
      sheet.at(12 + x, y) = kGreen;
      sheet.at(12 + x, 6 + y) = std::abs(x - 5.5) + 2 * std::abs(y - 2.5) < 6 ? kGreen : Rgba{};
    }
  }
  save_image(sheet, folder / "sheet.png");
  for (const auto& [orientation, tile] :
       {std::pair("orthogonal", "2,"), {"isometric", "5,"}, {"staggered", "5,"}}) {
    std::string cells;
    for (int i = 0; i < 40 * 40; ++i) cells += tile;
    const std::string map = fmt::format(
        R"(<map orientation="{}" width="40" height="40" tilewidth="12" tileheight="6"><tileset firstgid="1")"
        R"( tilewidth="12" tileheight="6"><image source="sheet.png"/></tileset>{}</map>)",
        orientation, layer(40, 40, cells));
    for (const double scale : {0.06, 0.13, 0.37, 0.5, 0.9, 1.0, 1.3, 2.0, 2.71}) {
      for (const Filter filter : {Filter::linear, Filter::nearest}) {
        Scene scene = scene_of(map, {}, {.scale = scale});
        scene.draws[0].material.filter = filter;
        const Region part = *tile == '2' ? scene.canvas()
                                         : Region{scene.width / 3, scene.height / 3,
                                                  scene.width / 3, scene.height / 3};
        EXPECT_TRUE(same_pixels(render(scene, part), Image(part.width, part.height, kGreen)))
            << orientation << " at " << scale;
      }
    }
  }
}

Image frame_of(const Scene& scene, const Region& region) {
  Image frame(region.width, region.height);
  Rasterizer().draw(prepare(scene, region), frame);
  return frame;
}

TEST_F(Maps, AThumbnailIsTheAverageOfTheFullPicture) {
  for (const char* more : {"", R"(orientation="isometric")"}) {
    const Scene whole = scene_of(noise_map(more));
    const Image full = frame_of(whole, whole.canvas());
    for (const int factor : {2, 3, 16, 96}) {
      const Scene small = scene_of(noise_map(more), {}, {.scale = (1 + 1e-12) / factor});
      Image expected(small.width, small.height);
      for (int i = 0; i < small.width * small.height; ++i) {
        glm::ivec4 sum(factor * factor / 2);
        for (int k = 0; k < factor * factor; ++k) {
          const Rgba p =
              full.at(i % small.width * factor + k % factor, i / small.width * factor + k / factor);
          sum += glm::ivec4(p.r, p.g, p.b, p.a);
        }
        const glm::vec<4, std::uint8_t> mean = sum / (factor * factor);
        expected.pixels()[i] = {mean.r, mean.g, mean.b, mean.a};
      }
      EXPECT_LE(diff(frame_of(small, small.canvas()), expected).worst_step, 2)
          << more << " 1/" << factor;
    }
  }
}

TEST_F(Maps, TilesSmallerThanAPixelAreAveragedOnAHugeMap) {
  Image sheet(128, 64, kBlack);
  for (int i = 0; i < 64 * 64; ++i) sheet.at(64 + i % 64, i / 64) = kWhite;
  save_image(sheet, folder / "two.png");
  std::string cells;
  for (int i = 0; i < 256 * 256; ++i) cells += i % 4 ? "1," : "2,";
  const Scene scene = scene_of(
      tmx(256, 256,
          R"(<tileset firstgid="1" tilewidth="64" tileheight="64"><image source="two.png"/></tileset>)" +
              layer(256, 256, cells),
          "", 64),
      {}, {.fit = 8});
  EXPECT_TRUE(same_pixels(render(scene), Image(8, 8, {64, 64, 64, 255})));
}

TEST_F(Maps, AThumbnailDoesNotTakeASheetForEachPixel) {
  // An odd cell has no mips to start from. Every other one is full.
  save_image(Image(201, 201, kRed), folder / "odd.png");
  std::string cells;
  Image expected(11, 10);
  for (int i = 0; i < 11 * 10; ++i) {
    cells += i % 2 ? "1," : "0,";
    if (i % 2) expected.pixels()[i] = kRed;
  }
  const Scene scene = scene_of(
      tmx(11, 10,
          R"(<tileset firstgid="1" tilewidth="201" tileheight="201"><image source="odd.png"/></tileset>)" +
              layer(11, 10, cells),
          "", 201),
      {}, {.scale = (1 + 1e-12) / 201});
  EXPECT_TRUE(same_pixels(render(scene), expected));
  EXPECT_LE(prepare(scene).sheets.size(), 4);
}

TEST_F(Maps, ARegionIsACropOfTheWholeAtAnyScale) {
  Random random(1);
  for (const char* more :
       {"", R"(renderorder="left-up")", R"(orientation="isometric")",
        R"(orientation="hexagonal" staggeraxis="x" hexsidelength="4")",
        R"(orientation="staggered")", R"(orientation="oblique" skewx="3" skewy="-2")"}) {
    for (const double scale : {0.21, 0.77, 1.0, 1.6}) {
      const Scene scene = scene_of(noise_map(more), {}, {.scale = scale});
      const Image whole = reference_frame(scene);
      for (int i = 0; i < 8; ++i) {
        Region part{random.integer(0, scene.width - 1), random.integer(0, scene.height - 1),
                    random.integer(1, 30), random.integer(1, 30)};
        part = intersection(part, scene.canvas());
        ASSERT_TRUE(same_pixels(frame_of(scene, part), whole.view().crop(part)))
            << more << " at " << scale;
      }
    }
  }
}

TEST_F(Maps, OnlyWhatIsInViewBecomesQuads) {
  for (const char* more : {"", R"(orientation="isometric")"}) {
    EXPECT_LT(prepare(scene_of(noise_map(more, 200)), {800, 800, 16, 16}).quads.size(), 30U);
  }
  const std::string far_apart = tmx(
      1, 1,
      kDots +
          layer(
              1, 1,
              R"(<chunk x="-50000000" y="0" width="1" height="1">1</chunk><chunk x="49999999" y="70399" width="1" height="1">2</chunk>)"),
      R"(infinite="1")");
  const Scene scene = scene_of(far_apart);
  EXPECT_EQ(letters(render(scene, {99'999'998, 70'399, 2, 1})), ".g");
  EXPECT_EQ(render(scene_of(far_apart, {}, {.scale = 0x1p-20})).width(), 95);
}

TEST_F(Maps, ASceneFilePlacesAMapUnderTintFogAndLight) {
  folder.write("a.tmx", tmx(3, 1, kDots + layer(3, 1, "4,2,0"), R"(backgroundcolor="#0000ff")"));
  const auto load = [&](const std::string& draws) {
    return load_scene(folder.write(
        "s.json", R"({"version": 1, "size": [7, 1], "draws": [{"map": "a.tmx", )" + draws + "}]}"));
  };
  EXPECT_EQ(letters(render(load(R"("origin": [1, 0], "scale": 2)"))), "kwwggbb");
  EXPECT_EQ(letters(render(load(R"("base_color": [1, 0, 1], "background": false)"))), "mkkkkkk");
  EXPECT_EQ(
      letters(render(load(
          R"("fog_mix": 1, "fog_color": [1, 0, 0]}, {"rect": [0, 0, 1, 1], "base_color": [0, 0, 1], "blend": "add")"))),
      "mrrkkkk");
  EXPECT_THAT(error_of([&] { load(R"("radial": 1)"); }),
              HasSubstr("draws[0]: map: of a material, a map takes only"));
  EXPECT_THAT(error_of([&] { load(R"("scale": 0)"); }), HasSubstr("draws[0]: scale: must be"));
  EXPECT_FALSE(is_map_file(folder / "s.json"));
  EXPECT_TRUE(
      is_map_file(folder.write("m.json", R"({"properties": [{"draws": 1}], "layers": []})")));
}

TEST_F(Maps, EachFaultIsNamed) {
  folder.write("loop.tx", R"(<template><object template="loop.tx"/></template>)");
  folder.write("loop.tsx", R"(<tileset source="loop.tsx"/>)");
  folder.write("bad.png", "no picture");
  std::string deep;
  for (int i = 0; i < 1000; ++i) deep.insert(0, "<group>").append("</group>");
  const std::string collection =
      R"(<tileset firstgid="9" name="c"><tile id="0" width="3" height="1"><image source="dots.png"/></tile></tileset>)";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "map.tmx: the file is empty"},
      {"<map>\n<layer></map>", "map.tmx: line 2: not valid XML"},
      {kDots, "not a Tiled map: it is a \"tileset\""},
      {tmx(1, 1, "", R"(orientation="round")"), "<map> orientation: expected one of"},
      {tmx(1, 1, "\n" + layer(1, 1, "0", R"(opacity="half")")),
       "line 2: <layer> opacity: expected a number"},
      {tmx(1, 1, R"(<tileset firstgid="1" source="gone.tsx"/>)"), "gone.tsx: cannot read"},
      {tmx(1, 1,
           R"(<tileset firstgid="1" name="t" tilewidth="1" tileheight="1"><image source="gone.png"/></tileset>)"),
       "gone.png is missing"},
      {tmx(1, 1, R"(<imagelayer name="sky"><image source="bad.png"/></imagelayer>)"),
       "bad.png: damaged"},
      {tmx(2, 1, kDots + layer(2, 1, "1,5")),
       "layer \"L\": tile id 5 at (1, 0): tileset \"dots\" has no tile 4"},
      {tmx(1, 1, collection + layer(1, 1, "3")), "tile id 3 at (0, 0): it is in no tileset"},
      {tmx(1, 1, collection + layer(1, 1, "10")), "tileset \"c\" has no tile 1"},
      {tmx(1, 1, collection + layer(1, 1, "9")), "reaches outside its image of 2x2"},
      {tmx(1, 1, R"(<objectgroup><object gid="1"/></objectgroup>)"), "tile id 1 is in no tileset"},
      {tmx(2, 2, layer(2, 2, "0,0,0")), "has 3 cells, not 4, in layer \"L\""},
      {tmx(2, 1, layer(2, 1, "0;0")), "cell 1: expected a tile id and a comma, not \"0;0\""},
      {tmx(1, 1, layer(1, 1, "4294967296")), "cell 1: expected a tile id"},
      {tmx(1, 1, layer(99999, 99999, "0")), "pass the limit"},
      {tmx(1, 1, deep), "nested over 64 deep"},
      {tmx(1, 1, R"(<objectgroup><object template="loop.tx"/></objectgroup>)"),
       "cannot be made from another"},
      {tmx(1, 1, R"(<tileset firstgid="1" source="loop.tsx"/>)"), "cannot name another"},
      {tmx(1 << 20, 1, "", "", 1 << 20), "a side can be"},
      {R"({"type": "world", "maps": [{"fileName": "map.tmx"}]})", "not a Tiled map"},
      {R"({"patterns": [{"regexp": "(a"}]})", "patterns[0].regexp: not a regular expression"},
      {R"({"maps": []})", "the world has no maps"},
      {R"({"layerInstances": []})", "open the .ldtk file"},
  };
  for (const auto& test : cases) {
    EXPECT_THAT(error_of([&] { scene_of(test.first); }), HasSubstr(test.second));
  }
}

// ---- LDtk

std::string ldtk_layer(const std::string& name, const std::string& type, const std::string& more) {
  return fmt::format(
      R"({{"__identifier": "{}", "__type": "{}", "__cWid": 2, "__cHei": 1, "__gridSize": 2, "layerDefUid": 2, {}}})",
      name, type, more);
}

std::string ldtk_level(const std::string& name, const std::string& layers,
                       const std::string& more = "") {
  return fmt::format(R"({{"identifier": "{}", "pxWid": 4, "pxHei": 2, {} "layerInstances": [{}]}})",
                     name, more, layers);
}

std::string ldtk(const std::string& body, const std::string& fit = "Stretch") {
  return R"({"bgColor": "#ff00ff", "defs": {"tilesets": [{"uid": 1, "relPath": "dots.png", "tileGridSize": 2},
      {"uid": 4, "relPath": "dots.png", "tileGridSize": 2, "pxWid": 2, "pxHei": 2},
      {"uid": 8, "relPath": null, "tileGridSize": 2}, {"uid": 9, "relPath": "gone.png", "tileGridSize": 2}],
      "layers": [{"uid": 2, "intGridValues": [{"value": 3, "color": "#000000"}]}],
      "entities": [{"uid": 3, "nineSliceBorders": [0, 0, 0, 1], "tileRenderMode": ")" +
         fit + "\"}]}, " + body + "}";
}

const std::string kTiles = ldtk_layer("Art", "Tiles", R"("__tilesetDefUid": 1, "gridTiles": [
    {"px": [0, 0], "src": [0, 0], "f": 2, "t": 0}, {"px": [3, 0], "src": [0, 0], "f": 1, "t": 0}])");
const std::string kWalls = ldtk_layer("Walls", "IntGrid", R"("intGridCsv": [3, 0])");

TEST_F(Maps, LdtkDrawsAWorldOrOneLevel) {
  folder.write("b.ldtkl", ldtk_level("B", kWalls + "," + kTiles));
  const std::string external =
      R"({"identifier": "B", "pxWid": 4, "pxHei": 2, "worldX": 6, "__bgColor": "#ffffff",
      "layerInstances": null, "externalRelPath": "b.ldtkl"})";
  const std::string project =
      ldtk(R"("worlds": [{"identifier": "Up", "levels": [)" + ldtk_level("A", kTiles) + "," +
           external + R"(]}, {"identifier": "Down", "worldLayout": "LinearVertical", "levels": [)" +
           ldtk_level("C", kWalls) + "," + ldtk_level("D", "") + "]}]");
  EXPECT_EQ(drawn(project),
            "bwmgmmkkwg/rgmwmmkkww");  // the flipped tile is cut at its level's edge
  EXPECT_EQ(drawn(project, {.hide_background = true}), "bw.g..kk.g/rg.w..kk.w");
  EXPECT_THAT(notes(scene_of(project)), ElementsAre(HasSubstr("\"Down\"")));
  EXPECT_EQ(drawn(project, {}, {.level = "c"}), "kk../kk..");
  EXPECT_EQ(scene_of(project, {}, {}, {.world = "Down"}).height, 2 + 48 + 2);
  EXPECT_THAT(error_of([&] { drawn(project, {}, {.level = "E"}); }),
              HasSubstr(R"(there are "A", "B", "C", "D")"));
  EXPECT_THAT(error_of([&] { drawn(project, {}, {.world = "E"}); }),
              HasSubstr(R"(there are "Up", "Down")"));

  const fs::path path = folder.write("p.ldtk", project);
  EXPECT_EQ(to_csv(load_grid(path, "Walls")), "3,0\n");
  EXPECT_EQ(to_csv(load_grid(path, "A/Art")), "1,1\n");
  EXPECT_THAT(error_of([&] { load_grid(path, "Art"); }),
              HasSubstr(R"("A/Art", "B/Art", "B/Walls")"));
}

TEST_F(Maps, LdtkFitsAnEntitysTileInEachWay) {
  const auto project = [](const std::string& fit, int tileset = 1) {
    const std::string entity = fmt::format(
        R"("entityInstances": [{{"__identifier": "E", "defUid": 3, "px": [4, 2], "__pivot": [1, 1], "width": 4,)"
        R"( "height": {}, "__tile": {{"tilesetUid": {}, "x": 0, "y": 0, "w": 2, "h": 2}}}}])",
        fit.starts_with("Full") ? 1 : 2, tileset);
    return ldtk(R"("levels": [)" + ldtk_level("A", ldtk_layer("Things", "Entities", entity)) + "]",
                fit);
  };
  for (const auto& [fit, expected] : {std::pair("Stretch", "rrgg/bbww"),
                                      {"FitInside", "..rg/..bw"},
                                      {"Cover", "bbww/bbww"},
                                      {"Repeat", "rgrg/bwbw"},
                                      {"FullSizeCropped", "..../..bw"},
                                      {"FullSizeUncropped", "..rg/..bw"},
                                      {"NineSlice", "rggg/bwww"}}) {
    EXPECT_EQ(drawn(project(fit)), expected) << fit;
  }
  EXPECT_THAT(notes(scene_of(project("Cover", 8))), ElementsAre(HasSubstr("left out 1 entity")));
  EXPECT_THAT(notes(scene_of(project("Cover", 9))), ElementsAre(HasSubstr("gone.png is missing")));
}

TEST_F(Maps, LdtkDrawsThePartialTilesAtAnImagesEdge) {
  const auto project = [](const std::string& layer) {
    return ldtk(R"("levels": [)" + ldtk_level("A", layer) + "]");
  };
  EXPECT_EQ(drawn(project(ldtk_layer("Art", "Tiles", R"("__tilesetDefUid": 4, "gridTiles": [
      {"px": [0, 0], "src": [1, 0], "f": 1, "t": 0}, {"px": [2, 0], "src": [0, 1], "f": 0, "t": 0}])"))),
            ".gbw/.w..");
  EXPECT_EQ(drawn(project(ldtk_layer("Things", "Entities", R"("entityInstances": [
      {"__identifier": "E", "defUid": 3, "px": [0, 0], "__pivot": [0, 0], "width": 4, "height": 2,
       "__tile": {"tilesetUid": 4, "x": 1, "y": 0, "w": 2, "h": 2}}])"))),
            "gg../ww..");
}

TEST_F(Maps, LdtkTakesItsCellFromTilesAndNeedsOnlyTheImagesThatItDraws) {
  const std::string entities =
      R"({"__identifier": "E", "__type": "Entities", "__cWid": 4, "__cHei": 2, "__gridSize": 1})";
  const std::string project =
      ldtk(R"("levels": [)" +
           ldtk_level("A", entities + "," + kWalls, R"("bgRelPath": "gone.png",)") + "]");
  EXPECT_EQ(scene_of(project, {.hide_image_layers = true}, {.tile_size = 10}).width, 20);
  EXPECT_THAT(error_of([&] { drawn(project); }), HasSubstr("gone.png"));
}

TEST_F(Maps, LdtkRepeatsABackgroundAndNamesFaults) {
  const auto project = [](const std::string& layers, const std::string& more = "") {
    return ldtk(R"("levels": [)" + ldtk_level("A", layers, more) + "]");
  };
  EXPECT_EQ(drawn(project("", R"("bgRelPath": "dots.png", "bgPos": "Repeat",
      "__bgPos": {"topLeftPx": [1, 0], "scale": [1, 1], "cropRect": [0, 0, 2, 2]},)")),
            "grgr/wbwb");
  const auto tile = [](int tileset, int x) {
    return ldtk_layer(
        "Art", "Tiles",
        fmt::format(
            R"("__tilesetDefUid": {}, "gridTiles": [{{"px": [0, 0], "src": [{}, 0], "f": 0, "t": 0}}])",
            tileset, x));
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {tile(9, 0), "gone.png: cannot read"},
      {tile(8, 0), "built-in icons"},
      {tile(7, 0), "__tilesetDefUid: expected a uid that the project defines"},
      {tile(1, 2), "level \"A\": layer \"Art\": the tile at (2, 0) to (4, 2) is outside its image"},
      {ldtk_layer("W", "IntGrid", R"("intGridCsv": [3])"), "has 1 cells, not 2, in layer \"W\""},
      {ldtk_layer("W", "IntGrid", R"("intGridCsv": [3, 4])"),
       "does not define the value 4 at (1, 0)"}};
  for (const auto& test : cases) {
    EXPECT_THAT(error_of([&] { drawn(project(test.first)); }), HasSubstr(test.second));
  }
}

TEST_F(Maps, AnyTiledLayerIsAGrid) {
  const fs::path path = folder.write(
      "a.tmx",
      tmx(1, 1,
          R"(<tileset firstgid="1" source="gone.tsx"/><group name="G">)" +
              layer(1, 1, R"(<chunk x="-1" y="16" width="2" height="1">2147483655,8</chunk>)") +
              "</group>",
          R"(orientation="isometric" infinite="1")", 4));
  const Grid grid = load_grid(path, "G/L");
  EXPECT_EQ(grid.bounds(), (CellRect{{0, 0}, {32, 16}}));
  EXPECT_EQ(grid.origin(), glm::dvec2(-64, 64));
  EXPECT_EQ(grid.at(15, 0), 7U);
  EXPECT_EQ(grid.at(16, 0), 8U);
  EXPECT_THAT(error_of([&] { save_grid(path, grid); }), HasSubstr("cannot write .tmx files"));
}

TEST_F(Maps, AnAsepriteFileShowsItsVisibleLayersOrSaysWhatToDo) {
  const auto words = [](std::initializer_list<int> values) {
    std::string bytes;
    for (const int value : values)
      bytes += {static_cast<char>(value), static_cast<char>(value >> 8)};
    return bytes;
  };
  const auto sized = [&](const std::string& body) {
    return words({int(body.size()) + 4, 0}) + body;
  };
  const auto sprite = [&](int blend) {
    std::string chunks;
    for (const int visible : {1, 1, 0})
      chunks += sized(words({0x2004, visible, 0, 0, 0, 0, blend, 255, 0, 0}));
    for (int i = 0; const Rgba c : {kRed, kGreen, kBlue}) {
      const std::string pixel = words({c.r | c.g << 8, c.b | c.a << 8});
      chunks += sized(words({0x2005, i, i, 0, 255, 0, 0, 0, 0, 2, 1}).append(pixel).append(pixel));
      ++i;
    }
    return words({0, 0, 0xA5E0, 1, 4, 1, 32, 1, 0}) + std::string(110, '\0') +
           sized(words({0xF1FA, 6, 0, 0, 6, 0}) + chunks);
  };
  const auto load = [&](const std::string& bytes) {
    return load_image(folder.write("a.aseprite", bytes));
  };
  EXPECT_EQ(letters(load(sprite(0))), "rgg.");
  EXPECT_THAT(error_of([&] { load(sprite(1)); }), HasSubstr("save it as a PNG"));
  EXPECT_THAT(error_of([&] { load(sprite(0).substr(0, 200)); }), HasSubstr("cut short"));
}

}  // namespace
}  // namespace tileref
