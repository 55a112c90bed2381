// A map as a picture: its options, its scales, and its place in a scene.
#include <tileref/scene/detail/srgb.h>

#include "bench/random_scene.h"
#include "tests/scene/map_texts.h"

namespace tileref {
namespace {

// A map of random tiles of noise, 8x8 with gutters, under a turned object and a repeated image.
std::string noise_map(const ScratchFolder& folder, const std::string& more, int side = 12) {
  Random random(3);
  save_image(random_image(random, 29, 29, false), folder / "noise.png");
  std::string cells;
  for (int i = 0; i < side * side; ++i) {
    const TileId flips = TileId(random.integer(0, 3)) << 30;
    cells += fmt::format("{},", flips | random.integer(0, 9));
  }
  const std::string body =
      sheet_tileset("noise.png", 8, R"(margin="1" spacing="1")") +
      image_layer("noise.png", R"(repeatx="1" offsety="9" opacity="0.5")") +
      layer(side, side, cells, R"(tintcolor="#ffc080")") +
      R"(<objectgroup><object gid="2" x="30" y="40" width="20" height="12" rotation="90"/></objectgroup>)";
  return tmx(side, side, body, more, 8);
}

Image frame_of(const Scene& scene, const Region& region) {
  Image frame(region.width, region.height);
  Rasterizer().draw(prepare(scene, region), frame);
  return frame;
}

// The means of squares with a side of `factor`.
Image shrunk(const Image& full, int factor, int width, int height,
             ColorSpace space = ColorSpace::gamma) {
  const SrgbTables& srgb = srgb_tables();
  Image image(width, height);
  for (int i = 0; i < width * height; ++i) {
    for (int channel = 0; channel < 4; ++channel) {
      const bool in_light = space == ColorSpace::linear && channel < 3;
      double mean = 0;
      for (int k = 0; k < factor * factor; ++k) {
        const Rgba& p = full.at(i % width * factor + k % factor, i / width * factor + k / factor);
        const int byte = std::bit_cast<std::array<std::uint8_t, 4>>(p)[channel];
        mean += (in_light ? srgb.light[byte] : byte) / (1.0 * factor * factor);
      }
      reinterpret_cast<std::uint8_t*>(&image.pixels()[i])[channel] =
          in_light ? srgb.nearest_byte(std::min(mean, 1.0)) : std::lround(mean);
    }
  }
  return image;
}

// The worst step between a corner of a map drawn small and the average of its full picture.
int thumbnail_error(Scene scene, int factor, int side) {
  const Image full = frame_of(scene, {0, 0, side * factor, side * factor});
  std::get<MapView>(scene.draws[0].shape).scale = glm::dvec2(1.0 / factor);
  return diff(frame_of(scene, {0, 0, side, side}),
              shrunk(full, factor, side, side, scene.color_space))
      .worst_step;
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

TEST_F(Maps, MapsShareTheirSheets) {
  const std::string map = tmx(1, 1, kDots + layer(1, 1, "1"));
  EXPECT_EQ(prepare(scene_of(map)).sheets.at(0).sheet, prepare(scene_of(map)).sheets.at(0).sheet);
}

TEST_F(Maps, ASceneLoadsAMapOnceForAllDrawsThatShowTheSameOfIt) {
  folder.write("a.tmx", tmx(1, 1, kDots + layer(1, 1, "1")));
  const Scene scene = load_scene(folder.write("s.json", R"({"version": 1, "size": [3, 1], "draws": [
      {"map": "a.tmx"}, {"map": "a.tmx", "origin": [1, 0], "hide_layers": "L"}, {"map": "a.tmx", "origin": [2, 0]}]})"));
  EXPECT_EQ(letters(render(scene)), "rkr");
  EXPECT_EQ(std::get<MapView>(scene.draws[0].shape).picture,
            std::get<MapView>(scene.draws[2].shape).picture);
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
    const std::string map = fmt::format(
        R"(<map orientation="{}" width="40" height="40" tilewidth="12" tileheight="6"><tileset firstgid="1")"
        R"( tilewidth="12" tileheight="6"><image source="sheet.png"/></tileset>{}</map>)",
        orientation, layer(40, 40, repeated(tile, 40 * 40)));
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

TEST_F(Maps, AThumbnailIsTheAverageOfTheFullPicture) {
  for (const char* more : {"", R"(orientation="isometric")"}) {
    const Scene whole = scene_of(noise_map(folder, more));
    const Image full = frame_of(whole, whole.canvas());
    for (const int factor : {2, 3, 16, 96}) {
      const Scene small = scene_of(noise_map(folder, more), {}, {.scale = (1 + 1e-12) / factor});
      const Image expected = shrunk(full, factor, small.width, small.height);
      EXPECT_LE(diff(frame_of(small, small.canvas()), expected).worst_step, 2)
          << more << " 1/" << factor;
    }
  }
}

// Two tiles of 16 texels with the same fine pattern of holes, so that either hides the other.
std::string lace_tileset(const ScratchFolder& folder) {
  Image lace(32, 16);
  for (int i = 0; i < 32 * 16; ++i) {
    if ((i + i / 32) % 2 && i % 16 != 3)
      lace.pixels()[i] = i % 32 < 16 ? kMagenta : Rgba{40, 200, 90, 255};
  }
  save_image(lace, folder / "lace.png");
  save_image(lace.view().crop({0, 0, 16, 16}), folder / "under.png");
  save_image(lace.view().crop({16, 0, 16, 16}), folder / "over.png");
  return sheet_tileset("lace.png", 16);
}

TEST_F(Maps, LayersArePutTogetherBeforeTheyAreAveraged) {
  Random random(2);
  std::string under, over;
  for (int i = 0; i < 20 * 20; ++i) {
    under += random.chance(0.9) ? "1," : "0,";
    over += random.chance(0.8) ? "2," : random.chance(0.5) ? "2147483650," : "0,";
  }
  const std::string tileset = lace_tileset(folder);
  // A small map is sampled at its own size, and a large one by squares.
  for (const int side : {20, 4000}) {
    for (const char* top :
         {"", R"(offsetx="2" offsety="6")", R"(opacity="0.6" tintcolor="#80c0ff")",
          R"(mode="multiply")", R"(mode="add" opacity="0.5")", R"(mode="difference")"}) {
      for (const char* background : {"", R"(backgroundcolor="#c08040")"}) {
        Scene scene = scene_of(tmx(
            side, side, tileset + layer(20, 20, under) + layer(20, 20, over, top), background, 16));
        for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
          scene.color_space = space;
          for (const int factor : {2, 8, 32, 45}) {
            EXPECT_LE(thumbnail_error(scene, factor, 7), 2)
                << side << ' ' << top << ' ' << background << ' ' << int(space) << " 1/" << factor;
          }
        }
      }
    }
  }
}

TEST_F(Maps, RepeatedImagesArePutTogetherBeforeTheyAreAveraged) {
  lace_tileset(folder);
  const std::string repeats = R"(repeatx="1" repeaty="1" )";
  for (const int cell : {16, 101}) {  // by squares, and by sums
    for (const char* top : {"", R"(offsetx="-18")", R"(mode="multiply")"}) {
      const std::string body =
          image_layer("under.png", repeats) + image_layer("over.png", repeats + top);
      Scene scene = scene_of(tmx(1000, 1000, body, "", cell));
      for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
        scene.color_space = space;
        EXPECT_LE(thumbnail_error(scene, 32, 5), 2) << cell << ' ' << top << ' ' << int(space);
      }
    }
  }
}

TEST_F(Maps, AnAddLayerFadesAsInTiled) {
  save_image(Image(2, 2, {200, 200, 200, 255}), folder / "grey.png");
  const std::string body =
      image_layer("grey.png") + image_layer("grey.png", R"(mode="add" opacity="0.5")");
  for (const double scale : {1.0, 0.5}) {
    Scene scene = scene_of(tmx(2, 2, body), {}, {.scale = scale});
    EXPECT_NEAR(render(scene).at(0, 0).r, 227.5, 0.5);
    // Now the shader must blend it.
    scene.draws.insert(scene.draws.begin(), {{}, Rect{0, 0, 1, 1}});
    EXPECT_NEAR(render(scene).at(0, 0).r, 227.5, 0.5);
  }
}

TEST_F(Maps, TilesSmallerThanAPixelAreAveragedOnAHugeMap) {
  Image sheet(128, 64, kBlack);
  for (int i = 0; i < 64 * 64; ++i) sheet.at(64 + i % 64, i / 64) = kWhite;
  save_image(sheet, folder / "two.png");
  const std::string body =
      sheet_tileset("two.png", 64) + layer(256, 256, repeated("2,1,1,1,", 256 * 64));
  const Scene scene = scene_of(tmx(256, 256, body, "", 64), {}, {.fit = 8});
  EXPECT_TRUE(same_pixels(render(scene), Image(8, 8, {64, 64, 64, 255})));
}

// Sampled, this would take days.
TEST_F(Maps, AThumbnailOfVastWallpaperCostsOnlyItsPixels) {
  // Two cells, which are a pixel each, lie over an image whose offset cuts off a sliver.
  const std::string body =
      kDots + image_layer("dots.png", R"(repeatx="1" repeaty="1" offsetx="0.0001" offsety="-1")") +
      layer(2, 1, "1,2");
  const Scene scene = scene_of(tmx(1 << 20, 1 << 20, body, "", 101), {}, {.fit = 20});
  EXPECT_LE(diff(render(scene), Image(scene.width, scene.height, {127, 127, 127, 255})).worst_step,
            1);
}

TEST_F(Maps, SummedWallpaperIsTheAverageOfTheFullPicture) {
  Image paper(300, 70);
  for (int i = 0; i < 300 * 70; ++i) {
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    paper.pixels()[i] = {byte(i % 300 * 255 / 299), byte(i / 300 * 3),
                         byte(std::abs(i % 60 - 30) * 8), 255};
  }
  save_image(paper, folder / "paper.png");
  // A strip that ends within pixels, a flipped object that is stretched, and a tile.
  const std::string map = tmx(
      20000, 20000,
      R"(<tileset firstgid="1" tilewidth="300" tileheight="70"><image source="paper.png"/></tileset>)"
      R"(<imagelayer repeatx="1" repeaty="1" offsetx="11" opacity="0.8"><image source="paper.png"/></imagelayer>)"
      R"(<imagelayer repeatx="1" offsety="25" tintcolor="#80ff8040"><image source="paper.png"/></imagelayer>)"
      R"(<objectgroup><object gid="2147483649" x="130" y="390" width="900" height="210"/></objectgroup>)" +
          layer(1, 1, "1", R"(offsetx="400" offsety="180")"));
  constexpr int kFactor = 20;
  const Image full = frame_of(scene_of(map), {0, 0, 40 * kFactor, 22 * kFactor});
  const Scene small = scene_of(map, {}, {.scale = 1.0 / kFactor});
  const Image thumbnail = frame_of(small, {0, 0, 40, 22});
  EXPECT_LE(diff(thumbnail, shrunk(full, kFactor, 40, 22)).worst_step, 2);
  EXPECT_TRUE(same_pixels(frame_of(small, {17, 3, 9, 12}), thumbnail.view().crop({17, 3, 9, 12})));
}

TEST_F(Maps, AThumbnailDoesNotTakeASheetForEachPixel) {
  // An odd cell cannot be cut into larger samples. Every other one is full.
  save_image(Image(201, 201, kRed), folder / "odd.png");
  Image expected(11, 10);
  for (int i = 1; i < 11 * 10; i += 2) expected.pixels()[i] = kRed;
  const std::string body = sheet_tileset("odd.png", 201) + layer(11, 10, repeated("0,1,", 55));
  const Scene scene = scene_of(tmx(11, 10, body, "", 201), {}, {.scale = (1 + 1e-12) / 201});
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
      const Scene scene = scene_of(noise_map(folder, more), {}, {.scale = scale});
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
    EXPECT_LT(prepare(scene_of(noise_map(folder, more, 200)), {800, 800, 16, 16}).quads.size(),
              30U);
  }
  const std::string chunks = R"(<chunk x="-50000000" y="0" width="1" height="1">1</chunk>)"
                             R"(<chunk x="49999999" y="70399" width="1" height="1">2</chunk>)";
  const std::string far_apart = tmx(1, 1, kDots + layer(1, 1, chunks), R"(infinite="1")");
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
  const std::string light = R"({"rect": [0, 0, 1, 1], "base_color": [0, 0, 1], "blend": "add")";
  EXPECT_EQ(letters(render(load(R"("fog_mix": 1, "fog_color": [1, 0, 0]}, )" + light))), "mrrkkkk");
  EXPECT_ERROR(load(R"("radial": 1)"), "draws[0]: map: of a material, a map takes only");
  EXPECT_ERROR(load(R"("scale": 0)"), "draws[0]: scale: must be");
  EXPECT_FALSE(is_map_file(folder / "s.json"));
  EXPECT_TRUE(
      is_map_file(folder.write("m.json", R"({"properties": [{"draws": 1}], "layers": []})")));
}

}  // namespace
}  // namespace tileref
