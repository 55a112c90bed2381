// What is read of each format, and where it is drawn.
#include <tileref/tilemap/level.h>

#include "tests/scene/map_texts.h"

namespace tileref {
namespace {

TEST_F(Maps, EveryFormOfAMapGivesTheSamePicture) {
  const std::string json =
      R"({"width": 2, "height": 1, "tilewidth": 1, "tileheight": 1, "layers": [{"type": "group", "layers":)"
      R"( [{"type": "tilelayer", "width": 2, "height": 1, "data": [3, 1]}]}], "tilesets": [{"firstgid": 1, )";
  folder.write("sets/a.tsx",
               R"(<tileset tilewidth="1" tileheight="1"><image source="..\dots.png"/></tileset>)");
  folder.write("sets/a.tsj", R"({"tilewidth": 1, "tileheight": 1, "image": "../dots.png"})");
  const auto data = [](const std::string& inside) {
    return tmx(2, 1, kDots + R"(<layer width="2" height="1"><data )" + inside + "</data></layer>");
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

TEST_F(Maps, WhatTheFormatLetsAFileLeaveOutTakesItsDefault) {
  EXPECT_EQ(drawn(tmx(2, 1, R"(<layer width="2" height="1"/>)")), "..");
  const std::string empty_attributes =
      R"(<layer width="1" height="1" opacity=""><data encoding=""><tile gid="2"/></data></layer>)";
  EXPECT_EQ(
      drawn(tmx(1, 1, sheet_tileset("dots.png", 1, R"(source="" margin="")") + empty_attributes)),
      "g");
  const std::string no_height =
      R"(<tileset firstgid="1"><tile id="0" x="1" width="1"><image source="dots.png"/></tile></tileset>)";
  EXPECT_EQ(drawn(tmx(2, 2, no_height + layer(2, 2, "0,0,1,0"))), "g./w.");
}

TEST_F(Maps, AJsonLayersDataBeginsAtItsStart) {
  folder.write("d.tsx", kDots);
  EXPECT_EQ(
      drawn(
          R"({"width": 3, "height": 2, "tilewidth": 1, "tileheight": 1, "tilesets": [{"firstgid": 1, "source": "d.tsx"}],
      "layers": [{"type": "tilelayer", "startx": 1, "starty": 1, "width": 1, "height": 1, "data": [2]}]})"),
      ".../.g.");
}

TEST_F(Maps, FilesAsWindowsSavesThemGiveTheCleanPicture) {
  const auto save = [&](const std::string& name, const std::string& text) {
    std::string bytes = "\xEF\xBB\xBF";
    for (const char c : text + '\n') bytes += c == '\n' ? "\r\n" : std::string(1, c);
    return folder.write(name, bytes);
  };
  const auto picture = [](const fs::path& path) {
    return is_map_file(path) ? letters(render(map_scene(load_map(path)))) : "no map";
  };
  save("Été 地図/Set.TSX",
       "<tileset tilewidth=\"1\" tileheight=\"1\">\n<image source=\"..\\DOTS.PNG\"/></tileset>");
  save("Été 地図/ü.TJ", R"({"tileset": {"firstgid": 1, "source": ".\\set.tsx"},
      "object": {"gid": 3}})");
  const std::string body =
      R"(<tileset firstgid="1" source="Été 地図\Set.tsx"/>)" + layer(2, 1, "\n2,\n0\n") +
      R"(<objectgroup><object template="Été 地図\ü.tj" x="1" y="1"/></objectgroup>)";
  EXPECT_EQ(picture(save("Ä.TMX", tmx(2, 1, body))), "gb");
  EXPECT_EQ(picture(save("Été 地図/a.World", R"({"maps": [{"fileName": "..\\Ä.tmx"}]})")), "gb");
  save("Été 地図/b.LDTKL", ldtk_level("B", ldtk_layer("W", "IntGrid", R"("intGridCsv": [3, 0])")));
  const std::string project = ldtk(
      R"("levels": [{"identifier": "B", "pxWid": 4, "pxHei": 2, "externalRelPath": "Été 地図\\b.ldtkl"}])");
  EXPECT_EQ(picture(save("p.LDtk", project)), "kk../kk..");
  EXPECT_EQ(picture(save("p.JSON", project)), "kk../kk..");

  for (const std::string& text :
       {R"(<?xml version="1.0" encoding="UTF-16"?>)" + tmx(2, 1, ""),
        std::string(
            R"({"layers": [], "width": 2, "height": 1, "tilewidth": 1, "tileheight": 1})")}) {
    std::string utf16 = "\xFF\xFE";
    for (const char c : text) utf16 += {c, '\0'};
    EXPECT_EQ(picture(folder.write(text[0] == '<' ? "wide.tmx" : "wide.json", utf16)), "..");
  }
}

TEST_F(Maps, ANameInAnotherCaseMustMeanOneFile) {
  save_image(Image(1, 1, kBlue), folder / "DOTS.png");
  const auto map = [](const char* name) { return tmx(1, 1, image_layer(name)); };
  EXPECT_EQ(drawn(map("dots.png")), "rg/bw");
  EXPECT_EQ(drawn(map("DOTS.png")), "b");
  EXPECT_ERROR(drawn(map("Dots.png")), "Dots.png: cannot read");
}

TEST_F(Maps, ANameFindsAFileWhoseAccentsAreComposedAnotherWay) {
  const auto shown = [&](const char* name) { return drawn(tmx(1, 1, image_layer(name))); };
  save_image(Image(1, 1, kRed), folder.place("fore\u0302t/e\u0301te\u0301.png"));
  EXPECT_EQ(shown("for\u00EAt/\u00E9t\u00E9.png"), "r");
  EXPECT_EQ(shown("FOR\u00CAT/\u00C9T\u00C9.PNG"), "r");
  save_image(Image(1, 1, kBlue), folder / "fore\u0302t/\u00C9t\u00E9.png");
  EXPECT_EQ(shown("for\u00EAt/\u00E9t\u00E9.png"), "r");
  EXPECT_EQ(shown("for\u00EAt/E\u0301te\u0301.png"), "b");
  EXPECT_EQ(drawn(tmx(1, 1, kDots + layer(1, 1, "1", "name=\"\u00C9t\u00E9\"")),
                  {.hide_layers = {"e\u0301te\u0301"}}),
            ".");
}

TEST_F(Maps, AFolderIsListedAgainOnceItHasChanged) {
  const std::string map = tmx(1, 1, image_layer("art/NEW.png"));
  make_folder(folder / "art");
  fs::last_write_time(folder / "art", fs::file_time_type::clock::now() - std::chrono::hours(1));
  EXPECT_ERROR(drawn(map), "NEW.png: cannot read");
  save_image(Image(1, 1, kRed), folder / "art/new.png");
  EXPECT_EQ(drawn(map), "r");
}

TEST_F(Maps, OnlyFilesThatAreDrawnMustBeThere) {
  folder.write("broken.tsx", "<tileset");
  const std::string tilesets =
      kDots +
      R"(<tileset firstgid="10" source="gone.tsx"/><tileset firstgid="20" source="broken.tsx"/>)"
      R"(<tileset firstgid="30" tilewidth="1" tileheight="1"><image source="gone.png"/></tileset>)"
      R"(<tileset firstgid="40"><tile id="0"><image source="gone.png"/></tile></tileset>)";
  const std::pair<std::string, const char*> layers[] = {
      {layer(1, 1, "10"), "gone.tsx: cannot read"},
      {layer(1, 1, "20"), "broken.tsx: line 1: not valid XML"},
      {layer(1, 1, "30"), "gone.png: cannot read"},
      {layer(1, 1, "40"), "gone.png: cannot read"},
      {R"(<imagelayer><image source="gone.png" width="9" height="9"/></imagelayer>)", "gone.png"},
      {R"(<objectgroup><object gid="10"/></objectgroup>)", "gone.tsx: cannot read"},
      {R"(<objectgroup><object template="gone.tx"/></objectgroup>)", "gone.tx: cannot read"}};
  for (const auto& [inside, cause] : layers) {
    const std::string hidden = R"(<group visible="0">)" + inside + "</group>";
    const std::string map = tmx(1, 1, fmt::format("{}{}{}", tilesets, layer(1, 1, "1"), hidden));
    EXPECT_EQ(drawn(map), "r") << hidden;
    EXPECT_ERROR(drawn(map, {.ignore_visibility = true}), cause);
  }
}

TEST_F(Maps, AVisibleLayerWithNoOpacityNeedsNoImage) {
  const std::string clear = image_layer("gone.png", R"(visible="1" opacity="0")");
  EXPECT_EQ(drawn(tmx(1, 1, kDots + layer(1, 1, "1") + clear)), "r");
}

TEST_F(Maps, TheEditorsBuiltInIconsAreLeftOut) {
  const std::string icons = ldtk_layer(
      "Icons", "Tiles",
      R"("__tilesetDefUid": 8, "gridTiles": [{"px": [0, 0], "src": [0, 0], "f": 0, "t": 0}])");
  const std::pair<std::string, const char*> maps[] = {
      {tmx(2, 1,
           kDots + R"(<tileset firstgid="9" source=":/automap-tiles.tsx"/>)" + layer(2, 1, "1,9")),
       "r."},
      {project_of(icons), "..../...."}};
  for (const auto& [map, expected] : maps) {
    EXPECT_EQ(drawn(map), expected);
    EXPECT_THAT(notes(scene_of(map)), ElementsAre(HasSubstr("built-in icons")));
  }
}

TEST_F(Maps, ReadsAnImageThatIsStoredInTheMap) {
  const std::string green_tga = R"(<data encoding="base64">AAACAAAAAAAAAAAAAQABABgAAP8A</data>)";
  EXPECT_EQ(drawn(tmx(1, 1, "<imagelayer><image>" + green_tga + "</image></imagelayer>")), "g");
}

TEST_F(Maps, CollectionsHaveSubRectanglesAndMayFitTheGrid) {
  const auto blocky = [&](const char* more) {
    const std::string tileset = fmt::format(
        R"(<tileset firstgid="5" {}><tile id="7" x="1" y="0" width="1" height="2"><image source="dots.png"/></tile></tileset>)",
        more);
    Scene scene = scene_of(tmx(1, 1, tileset + layer(1, 1, "12"), "", 4));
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

// As in Tiled 1.10.1 and later: a column is the side and half of the rest, rounded down.
TEST_F(Maps, HexagonalColumnsWithAnOddSideKeepAnEvenStep) {
  const auto map = [](int cell) {
    return tmx(3, 1, kDots + layer(3, 1, "1,0,2"),
               R"(orientation="hexagonal" staggeraxis="x" hexsidelength="1")", cell);
  };
  EXPECT_THAT(drawn(map(4)), HasSubstr("/r...g../"));
  EXPECT_THAT(drawn(map(5)), HasSubstr("/r.....g..../"));
}

TEST_F(Maps, ANegativeSideMirrorsAnObjectAboutItsPosition) {
  const auto map = [](const std::string& size) {
    const std::string object = R"(<object gid="1" x="2" y="2" )" + size + "/>";
    return tmx(4, 4, sheet_tileset("dots.png", 2) + "<objectgroup>" + object + "</objectgroup>");
  };
  EXPECT_EQ(drawn(map(R"(width="-2" height="2")")), "gr../wb../..../....");
  EXPECT_EQ(drawn(map(R"(width="2" height="-2")")), "..../..../..bw/..rg");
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
  EXPECT_EQ(drawn(R"json({"patterns": [{"regexp": "(?i)M_(?<x>\\d+)_(?P<y>\\d+)"}]})json"),
            ".g/b.");
}

TEST_F(Maps, AnyTiledLayerIsAGrid) {
  const std::string body =
      R"(<tileset firstgid="1" source="gone.tsx"/><group name="G">)" +
      layer(1, 1, R"(<chunk x="-1" y="16" width="2" height="1">2147483655,8</chunk>)") + "</group>";
  const fs::path path =
      folder.write("a.tmx", tmx(1, 1, body, R"(orientation="isometric" infinite="1")", 4));
  const Grid grid = load_grid(path, "G/L");
  EXPECT_EQ(grid.bounds(), (CellRect{{0, 0}, {32, 16}}));
  EXPECT_EQ(grid.origin(), glm::dvec2(-64, 64));
  EXPECT_EQ(grid.at(15, 0), 7U);
  EXPECT_EQ(grid.at(16, 0), 8U);
  EXPECT_ERROR(save_grid(path, grid), "orientation: expected \"orthogonal\"");
}

// ---- LDtk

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
  EXPECT_ERROR(drawn(project, {}, {.level = "E"}), R"(there are "A", "B", "C", "D")");
  EXPECT_ERROR(drawn(project, {}, {.world = "E"}), R"(there are "Up", "Down")");

  const fs::path path = folder.write("p.ldtk", project);
  EXPECT_EQ(to_csv(load_grid(path, "Walls")), "3,0\n");
  EXPECT_EQ(to_csv(load_grid(path, "A/Art")), "1,1\n");
  EXPECT_ERROR(load_grid(path, "Art"), R"("A/Art", "B/Art", "B/Walls")");
}

TEST_F(Maps, LdtkMirrorsATileWithItsCellAndAGridTakesTheTopTile) {
  const std::string layer =
      R"({"__identifier": "Art", "__type": "Tiles", "__cWid": 3, "__cHei": 2, "__gridSize": 4,
      "layerDefUid": 2, "__tilesetDefUid": 1, "gridTiles": [{"px": [8, 4], "src": [0, 0], "f": 0, "t": 8},
      {"px": [0, 0], "src": [0, 0], "f": 1, "t": 6}, {"px": [0, 0], "src": [0, 0], "f": 1, "t": 4}]})";
  const std::string project = project_of(layer);
  EXPECT_EQ(drawn(project), "..gr/..wb");
  EXPECT_EQ(to_csv(load_grid(folder.write("p.ldtk", project))), "5,0,0\n0,0,9\n");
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
  EXPECT_EQ(drawn(project_of(ldtk_layer("Art", "Tiles", R"("__tilesetDefUid": 4, "gridTiles": [
      {"px": [0, 0], "src": [1, 0], "f": 1, "t": 0}, {"px": [2, 0], "src": [0, 1], "f": 0, "t": 0}])"))),
            ".gbw/.w..");
  EXPECT_EQ(drawn(project_of(ldtk_layer("Things", "Entities", R"("entityInstances": [
      {"__identifier": "E", "defUid": 3, "px": [0, 0], "__pivot": [0, 0], "width": 4, "height": 2,
       "__tile": {"tilesetUid": 4, "x": 1, "y": 0, "w": 2, "h": 2}}])"))),
            "gg../ww..");
}

TEST_F(Maps, LdtkPlacesTilesByTheLayersPivot) {
  const auto project = [](const char* list, int tile_side, int flips) {
    const std::string tiles = fmt::format(
        R"("__tilesetDefUid": 1, "{}": [{{"px": [0, 0], "src": [0, 0], "f": {}, "t": 0}}])", list,
        flips);
    std::string text = project_of(ldtk_layer("Art", "Tiles", tiles));
    text[text.find("2}")] = static_cast<char>('0' + tile_side);
    return text.insert(text.find("\"intGridValues"), R"("tilePivotX": 1, "tilePivotY": 0, )");
  };
  EXPECT_EQ(drawn(project("gridTiles", 2, 0)), "rg../bw..");
  EXPECT_EQ(drawn(project("gridTiles", 1, 0)), ".r../....");
  EXPECT_EQ(drawn(project("gridTiles", 1, 1)), "r.../....");
  EXPECT_EQ(drawn(project("autoLayerTiles", 2, 0)), "..rg/..bw");
  EXPECT_EQ(drawn(project("autoLayerTiles", 1, 0)), "..r./....");
  EXPECT_EQ(drawn(project("autoLayerTiles", 1, 1)), "...r/....");
}

TEST_F(Maps, LdtkTakesItsCellFromTilesAndNeedsOnlyTheImagesThatItDraws) {
  const std::string entities =
      R"({"__identifier": "E", "__type": "Entities", "__cWid": 4, "__cHei": 2, "__gridSize": 1})";
  const std::string project = project_of(entities + "," + kWalls, R"("bgRelPath": "gone.png",)");
  EXPECT_EQ(scene_of(project, {.hide_image_layers = true}, {.tile_size = 10}).width, 20);
  EXPECT_ERROR(drawn(project), "gone.png");
}

TEST_F(Maps, LdtkRepeatsABackground) {
  const std::string background = R"("bgRelPath": "dots.png", "bgPos": "Repeat",
      "__bgPos": {"topLeftPx": [1, 0], "scale": [1, 1], "cropRect": [0, 0, 2, 2]},)";
  EXPECT_EQ(drawn(project_of("", background)), "grgr/wbwb");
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
  const auto sprite = [&](int blend, int group_opacity = 255) {
    std::string chunks = sized(words({0x2004, 1, 1, 0, 0, 0, 0, group_opacity, 0, 0}));
    for (const int visible : {1, 1, 0})
      chunks += sized(words({0x2004, visible, 0, 1, 0, 0, blend, 255, 0, 0}));
    for (int i = 0; const Rgba c : {kRed, kGreen, kBlue}) {
      const std::string pixel = words({c.r | c.g << 8, c.b | c.a << 8});
      chunks +=
          sized(words({0x2005, i + 1, i, 0, 255, 0, 0, 0, 0, 2, 1}).append(pixel).append(pixel));
      ++i;
    }
    return words({0, 0, 0xA5E0, 1, 4, 1, 32, 3, 0}) + std::string(110, '\0') +
           sized(words({0xF1FA, 6, 0, 0, 6, 0}) + chunks);
  };
  const auto load = [&](const std::string& bytes) {
    return load_image(folder.write("a.aseprite", bytes));
  };
  EXPECT_EQ(letters(load(sprite(0))), "rgg.");
  // A group fades as one, so the red under the green stays hidden.
  EXPECT_EQ(load(sprite(0, 128)),
            image_of(4, {{255, 0, 0, 128}, {0, 255, 0, 128}, {0, 255, 0, 128}, {}}));
  EXPECT_ERROR(load(sprite(1)), "save it as a PNG");
  EXPECT_ERROR(load(sprite(0).substr(0, 200)), "cut short");
}

}  // namespace
}  // namespace tileref
