#include <cmath>

#include "bench/frozen_scenes.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

class SceneFile : public testing::Test {
 protected:
  void SetUp() override { save_image(Image(8, 4, kWhite), folder.place("art/a.png")); }

  Scene load(const std::string& text) const { return load_scene(folder.write("scene.json", text)); }
  Scene load_with(const std::string& members) const {
    return load(R"({"version": 1, "size": [8, 6], )" + members + "}");
  }
  Draw load_draw(const std::string& members) const {
    return load_with(R"("draws": [{"rect": [0, 0, 1, 1], )" + members + "}]").draws.at(0);
  }

  ScratchFolder folder;
};

TEST_F(SceneFile, ReadsEveryProperty) {
  using std::tie, testing::FieldsAre;
  const Draw draw = load_draw(
      R"("base_color_texture": "art/a.png", "source": [1, 0, 6, 4], "frames_x": 3, "frames_y": 2.0,
      "tiles_x": 1.5, "tiles_y": 7, "frame_base": 1, "variants": 5, "seed": -1, "tile_origin": [-3, 4], "flip_chance": 0.5,
      "transpose": true, "flip_x": 1, "flip_y": true, "inset": 0.1, "filter": "nearest", "mipmap": "none", "edge": "sheet",
      "key_mode": 2, "key_color": "#00ff00", "key_tolerance": 0.2, "key_softness": 0.3, "key_despill": 0.4,
      "base_color": [4, 1, 0, 0.5], "shade_bottom": 0.6, "top_light": 2, "top_color": [1, 2, 3], "top_band": 0.7, "v_up": 0,
      "emissive": [0.1, 0.2, 0.3], "fog_mix": 0.8, "fog_color": "#10203040", "alpha_cutoff": 0.9, "radial": 1, "radial_power": 3, "blend": "add")");
  const Material& m = draw.material;
  EXPECT_EQ(m.base_color_texture.width(), 8);
  EXPECT_TRUE(m.source == (SourceRect{1, 0, 6, 4}));
  EXPECT_THAT(tie(m.frames_x, m.frames_y, m.tiles_x, m.tiles_y), FieldsAre(3, 2, 1.5, 7));
  EXPECT_THAT(tie(m.frame_base, m.variants, m.seed), FieldsAre(1, 5, 0xFFFFFFFF));
  EXPECT_THAT(tie(m.tile_origin, m.flip_chance, m.inset), FieldsAre(glm::ivec2(-3, 4), 0.5, 0.1));
  EXPECT_THAT(tie(m.transpose, m.flip_x, m.flip_y, m.v_up), FieldsAre(true, true, true, false));
  EXPECT_THAT(tie(m.filter, m.mipmap, m.edge),
              FieldsAre(Filter::nearest, Mipmap::none, Edge::sheet));
  EXPECT_THAT(tie(m.key_mode, m.key_color), FieldsAre(KeyMode::luma, Color("#00ff00")));
  EXPECT_THAT(tie(m.key_tolerance, m.key_softness, m.key_despill), FieldsAre(0.2, 0.3, 0.4));
  EXPECT_THAT(tie(m.base_color, m.shade_bottom), FieldsAre(Color(4, 1, 0, 0.5), 0.6));
  EXPECT_THAT(tie(m.top_light, m.top_color, m.top_band), FieldsAre(2, Color(1, 2, 3), 0.7));
  EXPECT_THAT(tie(m.emissive, m.alpha_cutoff), FieldsAre(Color(0.1, 0.2, 0.3), 0.9));
  EXPECT_THAT(tie(m.fog_mix, m.fog_color), FieldsAre(0.8, Color("#10203040")));
  EXPECT_THAT(tie(m.radial, m.radial_power, m.blend), FieldsAre(1, 3, Blend::add));
}

TEST_F(SceneFile, DrawsOverrideTheirMaterialAndShareItsSheet) {
  const Scene scene = load_with(R"("color_space": "linear", "background": [0, 1, 0],
      "camera": {"position": [1, 2, 3], "rotation": [4, 5, 6, 7], "fov_y": 45},
      "materials": {"wall": {"base_color_texture": "art/a.png", "fog_mix": 0.5, "radial": 1}},
      "draws": [{"material": "wall", "rect": [1, 2, 3, 4], "angle": 5, "fog_mix": 0.25},
                {"base_color_texture": "art/a.png", "position": [7, 8, 9], "scale": [2, 1, 3]},
                {"material": "wall", "rect": [0, 0, 1, 1], "base_color_texture": null}])");
  EXPECT_EQ(scene.color_space, ColorSpace::linear);
  EXPECT_EQ(scene.background, Color(0, 1, 0));
  EXPECT_EQ(scene.camera->rotation, glm::dquat(7, 4, 5, 6));
  EXPECT_EQ(scene.draws[0].material.fog_mix, 0.25);
  EXPECT_EQ(scene.draws[0].material.radial, 1);
  EXPECT_EQ(std::get<Rect>(scene.draws[0].shape).angle, 5);
  EXPECT_EQ(std::get<Plane>(scene.draws[1].shape).scale, glm::dvec3(2, 1, 3));
  EXPECT_TRUE(scene.draws[0].material.base_color_texture ==
              scene.draws[1].material.base_color_texture);
  EXPECT_FALSE(scene.draws[2].material.base_color_texture);
}

TEST_F(SceneFile, TakesAFileAsPeopleSaveIt) {
  const Scene scene = load(
      "\xEF\xBB\xBF// a title\r\n{\"version\": 1, \"size\": [8, 6], /* why */ \"draws\": [\r\n"
      R"({"rect": [0, 0, 1, 1], "base_color_texture": "art\\a.png", "blend": "ADD", "base_color": "#FFaa00"}]})");
  EXPECT_EQ(scene.draws[0].material.base_color_texture.height(), 4);
  EXPECT_EQ(scene.draws[0].material.blend, Blend::add);
  EXPECT_EQ(scene.draws[0].material.base_color, Color("#ffaa00"));
}

TEST_F(SceneFile, TakesTrailingCommasAndLeavesStringsAlone) {
  const Scene scene = load_with(R"("materials": {"a\",]//": {},}, /* " ,] */ "draws": [
      {"rect": [0, 0, 1, 1,], "material": "a\",]//"},
      // {"rect": [0, 0, 2, 2]}
      ], )");
  ASSERT_EQ(scene.draws.size(), 1);
  EXPECT_EQ(scene.draws[0].material_name, "a\",]//");
}

TEST_F(SceneFile, FindsFilesByAnyNameAndReadsEachOnce) {
  save_image(Image(3, 1), folder / "art/stène 壁.png");
  folder.write("g.csv", "1,0");
  const std::u16string text =
      uR"({"$schema": "s", "version": 1, "size": [8, 6], "draws": [
      {"grid": "g.csv", "base_color_texture": "art/stène 壁.png"},
      {"grid": "g.csv", "base_color_texture": "ART\\A.PNG"}]})";
  const std::u16string marked = u'\uFEFF' + text;
  const Scene scene = load({reinterpret_cast<const char*>(marked.data()), 2 * marked.size()});
  EXPECT_EQ(scene.draws[0].material.base_color_texture.width(), 3);
  EXPECT_EQ(scene.draws[1].material.base_color_texture.width(), 8);
  EXPECT_EQ(std::get<GridLayer>(scene.draws[0].shape).grid,
            std::get<GridLayer>(scene.draws[1].shape).grid);
}

TEST_F(SceneFile, TheFirstFaultIsToldThoughSheetsLoadTogether) {
  std::string draws;
  for (int i = 9; i >= 0; --i)
    draws += fmt::format(R"(, {{"rect": [0, 0, 1, 1], "base_color_texture": "{}.png"}})", i);
  EXPECT_THAT(error_of([&] { load_with(R"("draws": [{"rect": [0, 0, 1, 1]})" + draws + "]"); }),
              testing::ContainsRegex("draws.1..base_color_texture: .*/9.png: cannot read"));
  EXPECT_ERROR(load_with(R"("draws": [{"rect": 1})" + draws + ", 5]"), "draws[0].rect: expected");
}

TEST_F(SceneFile, ABadDrawIsNamedWithItsFieldAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("fog_mixx": 1)", R"(draws[0].fog_mixx: unknown property; did you mean "fog_mix"?)"},
      {R"("texture": "a.png")", R"(did you mean "base_color_texture"?)"},
      {R"("color": "#ff0000")", R"(did you mean "base_color"?)"},
      {R"("angel": 3)", R"(did you mean "angle"?)"},
      {R"("fog_mix": 1.5)", "draws[0]: fog_mix: must be at least 0 and at most 1, not 1.5"},
      {R"("fog_mix": "1")", R"(draws[0].fog_mix: expected a number, not "1")"},
      {R"("fog_mix": 0, "fog_mix": 1)", "draws[0].fog_mix: given twice"},
      {R"("source": [0, [1, {"a": 1, "b": 2, "a": 3}]])", "draws[0].source[1][1].a: given twice"},
      {R"("fog_mix": {"b": [null, "é"], "a": true})", R"(not {"a":true,"b":[null,"é"]})"},
      {R"("base_color_texture": "art/a.png\u0000x")", "expected a path"},
      {R"("tiles_x": 0)", "tiles_x: must be above 0"},
      {R"("frames_x": 1.5)", "draws[0].frames_x: expected a whole number"},
      {R"("key_mode": 3)", "draws[0].key_mode: expected a whole number from 0 to 2"},
      {R"("blend": "hue")", R"(draws[0].blend: expected one of "over", "add")"},
      {R"("base_color": [255, 0, 0])", "base_color: red, green and blue must be from 0 to 4"},
      {R"("base_color": "#12345g")", "draws[0].base_color: expected a colour"},
      {R"("frames_x": 4, "frame_base": 2, "variants": 3)",
       "draws[0]: variants: frame_base 2 with variants 3 reaches frame 4"},
      {R"("base_color_texture": "art/a.png", "source": [4, 0, 5, 4])",
       "source: [4, 0, 5, 4] is not a part of the 8x4 sheet"},
      {R"("material": "wall")", R"(draws[0].material: no material is named "wall")"},
      {R"("material": "a\u0000b")", R"(no material is named "a\x00b")"},
      {R"("scale": [1, 1, 1])", R"(draws[0].scale: does not go with "rect")"}};
  for (const auto& test : cases) {
    EXPECT_THAT(error_of([&] { load_draw(test.first); }),
                AllOf(HasSubstr("scene.json: draws[0]"), HasSubstr(test.second)));
  }
}

TEST_F(SceneFile, ABadSceneIsNamedWithItsFieldAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("drawz": [])", R"(drawz: unknown property; did you mean "draws"?)"},
      {R"("background": [0, 0, 0])", R"("draws" is missing)"},
      {R"("draws": [{}])", "draws[0]: a draw needs"},
      {R"("draws": [{"rect": [1, 2]}])", "draws[0].rect: expected [x, y, width, height]"},
      {R"("draws": [{"position": [0, 0, 0]}])", "draws[0]: position: a plane needs a camera"},
      {R"("draws": [], "camera": {})", "camera: needs either fov_y or ortho_height"},
      {R"("draws": [], "camera": {"fov_y": 180})", "camera.fov_y: must be above 0 and below 180"},
      {R"("draws": [], "materials": {"unused": {"inset": 0.5}})",
       "materials.unused: inset: must be"},
      {R"("draws": [], "materials": {"a\u0000b": {"inset": 1}})", R"(materials.a\x00b: inset:)"},
      {"\n\"draws\": [,]", "parse error at line 2, column 11"}};
  for (const auto& test : cases)
    EXPECT_ERROR(load_with(test.first), std::string("scene.json: ") + test.second);
  EXPECT_ERROR(load(R"({"version": 2, "new": 1})"), "version: unknown version 2");
  EXPECT_ERROR(load(std::string(1'000'000, '[')), "nested over 200 deep");
}

TEST(Prepare, ChecksASceneBuiltInCpp) {
  const Draw good{{.frames_x = 2}, Rect{0, 0, 4, 4}};
  const std::pair<Draw, const char*> cases[] = {
      {{{.frames_x = 2, .fog_mix = NAN}, good.shape}, "draws[1]: fog_mix: must be"},
      {{{.frames_x = 2, .frame_base = 2}, good.shape}, "draws[1]: frame_base:"},
      {{{.frames_x = 2, .tiles_y = -1}, good.shape}, "draws[1]: tiles_y:"},
      {{good.material, Rect{INFINITY, 0, 1, 1}}, "draws[1]: rect:"}};
  for (const auto& test : cases)
    EXPECT_ERROR(prepare({.width = 4, .height = 4, .draws = {good, test.first}}), test.second);
  EXPECT_ERROR(prepare({4, 4}, {2, 0, 3, 1}), "region 2,0,3,1 is not a part of the 4x4 canvas");
  EXPECT_ERROR(prepare({}), "size: must be at least 1");
}

TEST(Prepare, AQuadsRecordDoesNotDependOnTheQuadBeforeIt) {
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    Scene scene{60, 60};
    for (int k = 0; k < 2; ++k) {
      scene.draws.push_back(
          {frozen_material(random, Extremes::no),
           Rect{random.integer(-4, 100) / 2.0, random.integer(-2, 50) * 1.0, 13, 11}});
      scene.draws[k].material.tiles_x = 3;
      scene.draws[k].material.tiles_y = 0.3;
    }
    scene.draws[0].material.base_color.a = 0;
    scene.draws[0].material.blend = Blend::over;
    const Image after_another = reference_frame(scene);
    scene.draws.erase(scene.draws.begin());
    ASSERT_TRUE(same_pixels(after_another, reference_frame(scene))) << "case " << i;
  }
}

}  // namespace
}  // namespace tileref
