// The JSON Schema and the manual's examples, held against the scene reader.
#include <fmt/format.h>
#include <tileref/scene/detail/properties.h>

#include <climits>
#include <map>

#include "scene/file/keys.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

using Texts = std::vector<std::string>;
using Members = std::map<std::string, std::string>;

constexpr const char* kSchema = TILEREF_SOURCE_DIR "/scene/file/scene.schema.json";

Names material_keys() {
  Names keys;
  const Material any;
  for_each_property(any, [&](const char* name, const auto&...) { keys.emplace_back(name); });
  return keys;
}

// An object of a scene file: where the schema defines it, and the least scene that has one.
struct Place {
  std::string definition;
  Names keys;
  std::string scene;  // with @ for the object
  Members members;

  std::string scene_with(std::string_view key, const std::string& value) const {
    Members all = members;
    all[std::string(key)] = value;
    Texts written;
    for (const auto& [name, text] : all) {
      if (!text.empty()) written.push_back(fmt::format("\"{}\": {}", name, text));
    }
    return std::string(scene).replace(scene.find('@'), 1,
                                      fmt::format("{{{}}}", fmt::join(written, ", ")));
  }
};

std::vector<Place> places() {
  const std::string start = R"({"version": 1, "size": [4, 4], )";
  const std::string draw =
      start + R"("camera": {"position": [0, 1, 2], "fov_y": 90}, "draws": [@]})";
  const std::string extra = start + R"("draws": [{"terrain": "tiles", "hierarchy": ["Water"], )"
                                    R"("grid": [[1]], "features": @}]})";
  return {{"", kSceneKeys, "@", {{"version", "1"}, {"size", "[4, 4]"}, {"draws", "[]"}}},
          {"camera", kCameraKeys, start + R"("camera": @, "draws": []})", {{"fov_y", "90"}}},
          {"material", material_keys(), start + R"("materials": {"m": @}, "draws": []})"},
          {"rect", kRectKeys, draw, {{"rect", "[0, 0, 3, 1]"}}},
          {"plane", kPlaneKeys, draw, {{"position", "[0, 0, 0]"}}},
          {"grid", kGridKeys, draw, {{"grid", "[[1]]"}}},
          {"terrain",
           kTerrainKeys,
           draw,
           {{"terrain", R"("tiles")"}, {"hierarchy", R"(["Water"])"}, {"grid", "[[1]]"}}},
          {"terrain_extra", kExtraKeys, extra, {{"grid", "[[0]]"}, {"names", "[]"}}},
          {"map", kMapKeys, draw, {{"map", R"("level.tmx")"}}},
          {"draw", kDrawKeys, draw, {{"rect", "[0, 0, 3, 1]"}}}};
}

std::string text_of(const JsonField& value) {
  if (value.is_null()) return "null";
  if (value.is_number()) return fmt::to_string(value.number());
  if (value.is_string()) return '"' + value.string() + '"';
  if (!value.is_array()) return fmt::to_string(value.boolean());
  Texts elements;
  for (std::size_t i = 0; i < value.size(); ++i) elements.push_back(text_of(value[i]));
  return fmt::format("[{}]", fmt::join(elements, ", "));
}

// Values of every type, and none; then those on each side of the ends of the key's range.
Texts probes(std::string_view key) {
  Texts values = {"", "null", "true", "0", "1", "2", "3", "-1", "0.5", "180", "1e31", "{}", "[]"};
  for (const char* text : {"", "x", "#0aF0c3", "#12345"})
    values.push_back(fmt::format("\"{}\"", text));
  for (const char* elements :
       {"1, 2", "0, -1.5", "1, 0, 1", "0, 0, 0, 0", "0, 0, 1, 1", "1, 1, 1, 2", "1, 1, 1, 1, 1",
        "1, 1, -1, 1", "1, 0, 0, 1, 2, 3", R"("Water")", "[1]", "[-1]"})
    values.push_back(fmt::format("[{}]", elements));
  const auto add_number = [&](double number) {
    values.push_back(fmt::to_string(number));
    values.push_back(fmt::format("[{0}, {0}]", number));
    values.push_back(fmt::format("[0, 0, {}]", number));
  };
  const auto add_range = [&](Range range) {
    for (const double step : {0.0, 0.001, 1.0}) {
      add_number(range.low - step);
      add_number(range.high + step);
    }
  };
  const Material any;
  for_each_property(any, [&]<class... Rule>(const char* name, const auto&, const Rule&... rule) {
    if (name != key) return;
    if constexpr ((std::is_same_v<Rule, Range> || ...)) {
      add_range(rule...);
    } else if constexpr (sizeof...(rule) > 0) {
      for (const std::string_view word : (rule, ...)) values.push_back(fmt::format("\"{}\"", word));
    }
  });
  if (key == "seed") add_range({INT_MIN, UINT_MAX});
  if (key == "tile_origin") add_range({INT_MIN, INT_MAX});
  if (key == "samples") add_range({1, 16});
  if (key == "texel_error") add_range({0, kMaxTexelError});
  if (key == "size") add_range({1, kMaxCanvasSide});
  return values;
}

class Schema : public testing::Test {
 protected:
  void SetUp() override {
    save_image(Image(16, 16, kMagenta), folder / "masonry.png");
    folder.write(
        "level.tmx",
        R"(<map width="1" height="1" tilewidth="2" tileheight="2" backgroundcolor="#ff0000"/>)");
    add_terrain(TerrainSet({"Water"}, {"Water"}, {}));
  }

  void add_terrain(const TerrainSet& set) const {
    for (const std::string& file : set.files())
      save_image(Image(2, 2, kWhite), folder.place("tiles/" + file));
  }

  Scene load(const std::string& text) { return load_scene(folder.write("s.json", text), sheets); }

  /// Calls visit(name, its schema) for each property that the schema gives the place.
  template <class Visit>
  void for_each_described(const Place& place, const Visit& visit) const {
    const JsonField definitions = schema.root().at("definitions");
    const JsonField owner =
        place.definition.empty() ? schema.root() : definitions.at(place.definition);
    const JsonField properties = owner.at("properties");
    for (const JsonField& property : properties.members()) visit(property.key(), property);
  }

  /// A 1 or a 0 for each scene, from the validator; nothing if that is not installed.
  std::string validate(const Texts& scenes) const {
    if (std::system("/usr/bin/python3 -c 'import jsonschema' 2>/dev/null") != 0) return "";
    folder.write("scenes", fmt::to_string(fmt::join(scenes, "\f")));
    folder.write("validate.py", R"(
import json, re, sys
from jsonschema import Draft7Validator
schema = json.load(open(sys.argv[1]))
Draft7Validator.check_schema(schema)
validator = Draft7Validator(schema)
for text in sys.stdin.read().split("\f"):
    print(int(validator.is_valid(json.loads(re.sub("//.*", "", text)))), end="")
)");
    const std::string command =
        fmt::format("cd '{}' && /usr/bin/python3 validate.py '{}' <scenes >verdicts",
                    folder.path().string(), kSchema);
    EXPECT_EQ(std::system(command.c_str()), 0);
    return read_file(folder / "verdicts");
  }

  const JsonFile schema{kSchema};
  ScratchFolder folder;
  SheetCache sheets;
};

TEST_F(Schema, DescribesTheReadersKeysAndNoOthers) {
  for (const Place& place : places()) {
    Names described;
    for_each_described(place, [&](std::string_view name, const JsonField& property) {
      described.push_back(name);
      EXPECT_TRUE(property.find("description") || property.find("$ref")) << name;
    });
    EXPECT_THAT(described, testing::UnorderedElementsAreArray(place.keys)) << place.definition;
  }
}

TEST_F(Schema, GivesTheReadersDefaults) {
  for (const Place& place : places()) {
    for_each_described(place, [&](std::string_view name, const JsonField& property) {
      if (place.definition == "material") {
        const Scene scene = load(places()[3].scene_with(name, text_of(property.at("default"))));
        EXPECT_TRUE(scene.draws[0].material == Material()) << name;
      } else if (const auto value = property.find("default")) {
        EXPECT_EQ(reference_frame(load(place.scene_with(name, text_of(*value)))),
                  reference_frame(load(place.scene_with(name, ""))))
            << name;
      }
    });
  }
}

TEST_F(Schema, AcceptsWhatTheReaderAcceptsAndNothingElse) {
  Texts scenes;
  for (const Place& place : places()) {
    for (const std::string_view key : place.keys) {
      for (const std::string& value : probes(key)) scenes.push_back(place.scene_with(key, value));
    }
    for_each_described(place, [&](std::string_view name, const JsonField& property) {
      const auto words = property.find("enum");
      for (std::size_t i = 0; words && i < words->size(); ++i)
        scenes.push_back(place.scene_with(name, text_of((*words)[i])));
    });
    for (const char* stray : {"typo", "angle", "solid", "time", "radial", "fog_mix", "ignore"})
      scenes.push_back(place.scene_with(stray, "1"));
  }
  scenes.push_back(places()[0].scene_with("draws", R"([{"position": [0, 0, 0]}])"));

  const std::string valid = validate(scenes);
  if (valid.empty()) SKIP_OR_FAIL_IN_CI("python3-jsonschema is missing");
  ASSERT_EQ(valid.size(), scenes.size());
  // A schema cannot look at other files, or compare one value with another.
  const auto beyond_a_schema = testing::ContainsRegex(
      "cannot read|is missing from|no material is named|has no levels|has worlds|"
      "past the end of the sheet|leave no room|but the terrain's is|there is no");
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    const std::string error = error_of([&] { load(scenes[i]); });
    if (valid[i] == '0') {
      EXPECT_NE(error, "no error") << "only the schema refuses " << scenes[i];
    } else if (error != "no error") {
      EXPECT_THAT(error, beyond_a_schema) << "only the reader refuses " << scenes[i];
    }
  }
}

TEST_F(Schema, TheManualsExamplesAndTheDemoAreValidAndDraw) {
  add_terrain(TerrainSet({"Water", "Grass", "Sand", "Snow"}, {"Road", "Bridge"},
                         {"Buildings/building_1.png"}));
  for (const char* name : {"walls.csv", "island.csv", "roads.csv", "props.csv"})
    folder.write(name, "1,0\n1,1\n");
  const std::string page = read_file(TILEREF_SOURCE_DIR "/docs/scene-file.md");
  constexpr std::string_view kFence = "```json\n";
  Texts scenes;
  for (std::size_t at = 0; (at = page.find(kFence, at)) != page.npos;) {
    at += kFence.size();
    std::string text = page.substr(at, page.find("```", at) - at);
    if (text.find("\"version\"") == text.npos) {  // a draw
      text = fmt::format(R"({{"version": 1, "size": [64, 64], "draws": [{}], "materials": )"
                         R"({{"wall": {{"base_color_texture": "masonry.png", "frames_x": 16}}}}}})",
                         text);
    }
    EXPECT_THAT(prepare(load(text)).quads, testing::Not(testing::IsEmpty())) << text;
    scenes.push_back(text);
  }
  EXPECT_GE(scenes.size(), 3);
  scenes.push_back(read_file(TILEREF_SOURCE_DIR "/images/demo/street.json"));
  const std::string valid = validate(scenes);
  if (valid.empty()) SKIP_OR_FAIL_IN_CI("python3-jsonschema is missing");
  EXPECT_EQ(valid, std::string(scenes.size(), '1'));
}

}  // namespace
}  // namespace tileref
