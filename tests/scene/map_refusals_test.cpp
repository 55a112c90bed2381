// Maps that are refused: for a fault, or for passing a limit.
#include <sys/resource.h>
#include <sys/stat.h>
#include <tileref/tilemap/detail/tile_data.h>

#include "tests/scene/map_texts.h"

namespace tileref {
namespace {

TEST_F(Maps, EachFaultIsNamed) {
  folder.write("bad.png", "no picture");
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const std::string collection =
      R"(<tileset firstgid="9" name="c"><tile id="0" width="3" height="1"><image source="dots.png"/></tile></tileset>)";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "map.tmx: the file is empty"},
      {"version 1", "neither XML nor JSON"},
      {"<map>\n<layer></map>", "map.tmx: line 2: not valid XML"},
      {kDots, "not a Tiled map: it is a \"tileset\""},
      {tmx(1, 1, "", R"(orientation="round")"), "<map> orientation: expected one of"},
      {tmx(1, 1, "\n" + layer(1, 1, "0", R"(opacity="half")")),
       "line 2: <layer> opacity: expected a number"},
      {tmx(1, 1, R"(<imagelayer name="sky"><image source="bad.png"/></imagelayer>)"),
       "bad.png: not a PNG"},
      {tmx(2, 1, kDots + layer(2, 1, "1,5")),
       "layer \"L\": tile id 5 at (1, 0): tileset \"dots\" has no tile 4"},
      {tmx(1, 1, collection + layer(1, 1, "3")), "tile id 3 at (0, 0): it is in no tileset"},
      {tmx(1, 1, collection + layer(1, 1, "10")), "tileset \"c\" has no tile 1"},
      {tmx(1, 1, collection + layer(1, 1, "9")), "reaches outside its image of 2x2"},
      {tmx(1, 1, R"(<objectgroup><object gid="1"/></objectgroup>)"), "tile id 1 is in no tileset"},
      {tmx(2, 2, layer(2, 2, "0,0,0")), "has 3 cells, not 4, in layer \"L\""},
      {tmx(2, 1, layer(2, 1, "0;0")), "cell 1: expected a tile id and a comma, not \"0;0\""},
      {tmx(1, 1, layer(1, 1, "4294967296")), "cell 1: expected a tile id"},
      {R"({"patterns": [{"regexp": "(a"}]})", "patterns[0].regexp: not a regular expression"},
      {tmx(1, 1, "", R"(backgroundcolor="red")"), "backgroundcolor: expected \"#rrggbb\""},
      {tmx(1, 1, image_layer("map.tmx")), "render it to a PNG"},
      {tmx(1, 1, R"(<tileset firstgid="1" source="pipe"/>)"), "pipe: not an ordinary file"},
      {R"json({"patterns": [{"regexp": "(m)(a)", "multiplierX": 0}]})json", "a multiplier of 0"},
      {R"({"maps": []})", "the world has no maps"},
      {R"({"layerInstances": []})", "open the .ldtk file"},
  };
  for (const auto& test : cases) EXPECT_ERROR(scene_of(test.first), test.second);
}

TEST_F(Maps, EachFaultOfAnLdtkLayerIsNamed) {
  const auto tile = [](int tileset, int x) {
    const std::string tiles =
        fmt::format(R"([{{"px": [0, 0], "src": [{}, 0], "f": 0, "t": 0}}])", x);
    return ldtk_layer("Art", "Tiles",
                      fmt::format(R"("__tilesetDefUid": {}, "gridTiles": {})", tileset, tiles));
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {tile(9, 0), "gone.png: cannot read"},
      {ldtk_layer("Art", "Tiles", R"("gridTiles": [{}])"), "has tiles but no tileset"},
      {tile(7, 0), "__tilesetDefUid: expected a uid that the project defines"},
      {tile(1, 2), "level \"A\": layer \"Art\": the tile at (2, 0) to (4, 2) is outside its image"},
      {ldtk_layer("W", "IntGrid", R"("intGridCsv": [3])"), "has 1 cells, not 2, in layer \"W\""},
      {ldtk_layer("W", "IntGrid", R"("intGridCsv": [3, 4])"),
       "does not define the value 4 at (1, 0)"}};
  for (const auto& test : cases) EXPECT_ERROR(drawn(project_of(test.first)), test.second);
}

std::string list_of(const std::string& element, std::size_t count) {
  return "[" + repeated(element + ",", count - 1) + element + "]";
}

// Each refusal must come within 2 GiB of address space.
class MapLimits : public Maps {
 protected:
  MapLimits() {
    getrlimit(RLIMIT_AS, &before_);
    rlimit capped = before_;
    capped.rlim_cur = std::min(before_.rlim_cur, rlim_t{2} << 30);
    if (!kSanitized) setrlimit(RLIMIT_AS, &capped);
  }
  ~MapLimits() override { setrlimit(RLIMIT_AS, &before_); }

  std::string refusal(const std::string& text) {
    return error_of([&] { scene_of(text); });
  }
  std::string refusal_of_world(const std::string& map, int count) {
    folder.write("a.tmx", map);
    return refusal(R"({"maps": )" + list_of(R"({"fileName": "a.tmx"})", count) + "}");
  }
  static std::string packed_layer(int side, const std::string& method, const std::string& data) {
    return fmt::format(
        R"(<layer width="{0}" height="{0}"><data encoding="base64" compression="{1}">{2}</data></layer>)",
        side, method, data);
  }
  // Blocks that each repeat one byte 2^17 times.
  static std::string zstd_zeros(int mebibytes) {
    using namespace std::string_literals;
    return encode_base64("\x28\xB5\x2F\xFD\x00\x38"s +
                         repeated("\x02\x00\x10\x00"s, 8 * mebibytes) + "\x01\x00\x00"s);
  }

 private:
  rlimit before_{};
};

TEST_F(MapLimits, CellsAreCountedBeforeAnyAreUnpacked) {
  EXPECT_EQ(refusal(tmx(1, 1, packed_layer(512, "zstd", zstd_zeros(1)))), "no error");
  // The damage would be reported if the first layer were read.
  const std::string damaged = packed_layer(4096, "zlib", "AAAA"),
                    limit = "limit of 268435456 cells";
  EXPECT_THAT(refusal(tmx(1, 1, repeated(damaged, 16))), HasSubstr("damaged"));
  EXPECT_THAT(refusal(tmx(1, 1, repeated(damaged, 17))), HasSubstr(limit));
  EXPECT_THAT(refusal_of_world(tmx(1, 1, damaged), 17), HasSubstr(limit));
  const std::string empty =
      R"({"__identifier": "L", "__type": "Tiles", "__cWid": 16384, "__cHei": 16384, "__gridSize": 1, "layerDefUid": 2})";
  EXPECT_EQ(refusal(project_of(empty)), "no error");
  EXPECT_THAT(refusal(project_of(empty + "," + empty)), HasSubstr(limit));
}

TEST_F(MapLimits, DataIsUnpackedToNeitherMoreNorLessThanItsLayer) {
  for (const auto& [method, zeros] :
       {std::pair<std::string, std::string>(
            "zlib", "eNrtwQEBAAAAgJD+r+4ICgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAYgAAAAQ=="),
        {"gzip",
         "H4sIAAAAAAACA+3BAQEAAACAkP6v7ggKAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABim/"
         "B8BAIAAAA=="},
        {"zstd", zstd_zeros(1)},
        {"", std::string(128, 'A')}}) {
    EXPECT_THAT(refusal(tmx(1, 1, packed_layer(4, method, zeros))),
                HasSubstr("has more than 16 cells"));
    EXPECT_THAT(refusal(tmx(1, 1, packed_layer(16384, method, zeros))),
                HasSubstr("cells, not 268435456"));
  }
  EXPECT_THAT(refusal(tmx(1, 1, packed_layer(4, "zstd", zstd_zeros(100'000)))),
              HasSubstr("has more than 16 cells"));
}

TEST_F(MapLimits, LayersAndObjects) {
  EXPECT_THAT(refusal(tmx(1, 1, repeated("<group/>", (1 << 18) + 1))),
              HasSubstr("limit of 262144 layers"));
  EXPECT_THAT(
      refusal(ldtk(R"("levels": [{"identifier": "A", "pxWid": 1, "pxHei": 1, "layerInstances": )" +
                   list_of("0", (1 << 18) + 1) + "}]")),
      HasSubstr("limit of 262144 layers"));
  const auto objects = [](int count) {
    return tmx(1, 1, "<objectgroup>" + repeated("<object/>", count) + "</objectgroup>");
  };
  const std::string limit = "limit of 2097152 objects";
  EXPECT_THAT(refusal(objects((1 << 21) + 1)), HasSubstr(limit));
  EXPECT_THAT(refusal_of_world(objects(1000), 2100), HasSubstr(limit));
  EXPECT_THAT(refusal(project_of(ldtk_layer(
                  "E", "Entities", R"("entityInstances": )" + list_of("0", (1 << 21) + 1)))),
              HasSubstr(limit));
}

TEST_F(MapLimits, Tiles) {
  const std::string limit = "limit of 4194304 separately listed tiles";
  EXPECT_THAT(
      refusal_of_world(tmx(1, 1, "<tileset>" + repeated("<tile/>", 1000) + "</tileset>"), 4200),
      HasSubstr(limit));
  EXPECT_THAT(
      refusal(project_of(
          R"({"__identifier": "W", "__type": "IntGrid", "__cWid": 2050, "__cHei": 2048, "__gridSize": 1,)"
          R"( "layerDefUid": 2, "intGridCsv": )" +
          list_of("3,4", 1025 * 2048) + "}")),
      HasSubstr(limit));

  std::string ids;
  for (int id = 1; id <= 1025 * 1024; ++id) ids += std::to_string(id) + ',';
  const std::string map = tmx(1, 1, kDots + layer(1025, 1024, ids));
  EXPECT_THAT(refusal(map), HasSubstr("has no tile 4"));
  save_image(Image(1025, 1024), folder / "dots.png");
  EXPECT_ERROR(load_map(folder / "map.tmx"), "limit of 1048576 different tiles");
}

TEST_F(MapLimits, NamesThatAreInheritedCountEachTime) {
  const std::string name = "name=\"" + std::string(1 << 20, 'a') + '"',
                    limit = "limit of 134217728 bytes of names";
  EXPECT_THAT(
      refusal(tmx(1, 1, "<group " + name + ">" + repeated("<objectgroup/>", 3000) + "</group>")),
      HasSubstr(limit));
  folder.write("t.tx", "<template><object " + name + "/></template>");
  EXPECT_THAT(refusal(tmx(1, 1,
                          "<objectgroup>" + repeated(R"(<object template="t.tx"/>)", 3000) +
                              "</objectgroup>")),
              HasSubstr(limit));
}

TEST_F(MapLimits, SidesAndNesting) {
  const auto nested = [](int depth) {
    return tmx(1, 1, repeated("<group>", depth) + repeated("</group>", depth));
  };
  EXPECT_EQ(refusal(nested(64)), "no error");
  EXPECT_THAT(refusal(nested(65)), HasSubstr("nested over 64 deep"));
  EXPECT_THAT(refusal(nested(1'000'000)), HasSubstr("nested over 64 deep"));
  EXPECT_THAT(refusal(tmx((1 << 20) + 1, 1, "")), HasSubstr("from 0 to 1048576"));
  EXPECT_THAT(refusal(tmx(1, 1, R"(<group offsetx="2e9"/>)")),
              HasSubstr("within 1073741824 of zero"));
  EXPECT_THAT(refusal(tmx(1 << 20, 1, "", "", 1 << 20)),
              HasSubstr("a side can be 1073741824 at most"));
}

TEST_F(MapLimits, Worlds) {
  EXPECT_THAT(refusal_of_world(tmx(1, 1, ""), 65537), HasSubstr("limit of 65536 maps"));
  EXPECT_THAT(refusal_of_world(tmx(1, 1, std::string(1 << 20, ' ')), 4096),
              HasSubstr("limit of 4294967296 bytes of map files"));
  folder.write("m_" + std::string(60, '1') + "_1.tmx", tmx(1, 1, ""));
  const auto patterns = [](const std::string& pattern, int count = 1) {
    return R"({"patterns": )" + list_of(R"({"regexp": ")" + pattern + "\"}", count) + "}";
  };
  EXPECT_THAT(refusal(patterns("(1+)+-(1)")), HasSubstr("limit of 1000000 steps"));
  EXPECT_THAT(refusal(patterns("(1+)_(1)")), HasSubstr("over 1073741824 pixels from zero"));
  EXPECT_THAT(refusal(patterns("(1)_(1)", 257)), HasSubstr("limit of 256 patterns"));
  EXPECT_THAT(refusal(patterns(std::string(1001, '('))), HasSubstr("limit of 1000 characters"));
}

TEST_F(MapLimits, TheMapsOfASceneCountTogether) {
  folder.write("a.tmx", tmx(1, 1, repeated(R"(<objectgroup visible="0"/>)", 100'000)));
  const fs::path scene =
      folder.write("s.json", R"({"version": 1, "size": [1, 1], "draws": [{"map": "a.tmx"},
      {"map": "a.tmx", "hide_layers": "a"}, {"map": "a.tmx", "hide_layers": "b"}]})");
  EXPECT_ERROR(load_scene(scene), "draws[2].map: over the limit of 262144 layers");
}

TEST_F(MapLimits, NoFileLeadsBackToItself) {
  folder.write("loop.tx", R"(<template><object template="loop.tx"/></template>)");
  folder.write("loop.tsx", R"(<tileset source="loop.tsx"/>)");
  EXPECT_THAT(refusal(tmx(1, 1, R"(<objectgroup><object template="loop.tx"/></objectgroup>)")),
              HasSubstr("cannot be made from another"));
  EXPECT_THAT(refusal(tmx(1, 1, R"(<tileset firstgid="1" source="loop.tsx"/>)" + layer(1, 1, "1"))),
              HasSubstr("cannot name another"));
  EXPECT_THAT(refusal(R"({"type": "world", "maps": [{"fileName": "map.tmx"}]})"),
              HasSubstr("not a Tiled map"));

  const auto external = [](const std::string& file, int count) {
    return ldtk(R"("levels": )" +
                list_of(R"({"identifier": "A", "pxWid": 1, "pxHei": 1, "externalRelPath": ")" +
                            file + "\"}",
                        count));
  };
  EXPECT_THAT(refusal(external("map.tmx", 1)), HasSubstr("\"layerInstances\" is missing"));
  folder.write("a.ldtkl", ldtk_level("A", ""));
  EXPECT_THAT(refusal(external("a.ldtkl", 2)), HasSubstr("another level is in the same file"));

  const fs::path scene =
      folder.write("s.json", R"({"version": 1, "size": [1, 1], "draws": [{"map": "s.json"}]})");
  EXPECT_ERROR(load_scene(scene), "not a Tiled map");
}

}  // namespace
}  // namespace tileref
