#include <tileref/raster/rasterizer.h>
#include <tileref/scene/map_picture.h>

#include <sstream>

#include "examples/editor/view.h"
#include "tests/examples/desktop.h"

namespace editor {
namespace {

using namespace tileref;

const fs::path kArtFolder = fs::path(TILEREF_EDITOR).parent_path() / "art";

int count_of(const Grid& grid, TileId id) { return int(std::ranges::count(grid.ids(), id)); }

// The real program, driven from outside. `layout` is an untouched editor, which says where its
// buttons and cells are.
class EditorWindow : public testing::Test {
 protected:
  void SetUp() override {
    if (!Desktop::is_available()) SKIP_OR_FAIL_IN_CI("no Xvfb or xdotool");
    desktop = std::make_unique<Desktop>(kDefaultWindow.x, kDefaultWindow.y);
  }

  // Until the program, run in `folder`, shows the level at `path` pixel for pixel.
  void start(const std::string& arguments = "level.tmj") {
    program = std::make_unique<Process>(desktop->here(
        fmt::format("env -C '{}' '{}' {}", folder.path().string(), TILEREF_EDITOR, arguments)));
    desktop->xdotool("search --sync --onlyvisible --name 'tileref editor' windowfocus --sync");
    ASSERT_TRUE(shows_saved_level());
  }

  bool shows_saved_level(glm::dvec2 origin = {}, double cell = 0) {
    Editor expected(Document(path, new_size), kDefaultWindow);
    expected.walker = walker.value_or(expected.walker);
    if (cell != 0) std::tie(expected.origin, expected.cell) = std::pair(origin, cell);
    const Region map{kPaletteWidth, kToolbarHeight, kDefaultWindow.x - kPaletteWidth,
                     kDefaultWindow.y - kToolbarHeight - kStatusHeight};
    const Image picture = render(scene_of(expected, art), map);
    desktop->xdotool("mousemove 2 2");
    return eventually([&] { return Image(desktop->screen().view().crop(map)) == picture; });
  }

  std::string move_to(glm::ivec2 cell) const {
    const glm::ivec2 pixel = layout.to_window(glm::dvec2(cell) + 0.5);
    return fmt::format(" mousemove {} {} ", pixel.x, pixel.y);
  }
  void drag(glm::ivec2 from, glm::ivec2 to, int button = 1) {
    desktop->xdotool(
        fmt::format("{0} mousedown {2} {1} mouseup {2}", move_to(from), move_to(to), button));
  }
  void click(glm::ivec2 cell) { drag(cell, cell); }
  void press(const Action& action) {
    Editor asking = layout;
    asking.question = Command::quit;
    for (const Button& button : buttons_of(asking)) {
      if (button.action != action) continue;
      const glm::ivec2 middle = (button.pixels.min + button.pixels.max) / 2;
      desktop->xdotool(fmt::format("mousemove {} {} click 1", middle.x, middle.y));
    }
  }
  void key(const std::string& keys) { desktop->xdotool("key " + keys); }

  Rgba color_at(glm::dvec2 world) const {
    const glm::ivec2 pixel = layout.to_window(world);
    return desktop->screen().at(pixel.x, pixel.y);
  }
  bool shows_stone(glm::dvec2 world) const {
    return eventually([&] {
      const Rgba color = color_at(world);
      return std::abs(color.r - color.g) < 8 && color.r > 110;
    });
  }
  bool shows_question() const {
    return eventually([&] { return color_at({0.5, 0.5}).b < 100; });  // the sea, dimmed
  }

  ScratchFolder folder;
  fs::path path = folder / "level.tmj";
  glm::ivec2 new_size = kDefaultLevelSize;
  const Editor layout{Document(path), kDefaultWindow};
  const Art art{kArtFolder};
  std::optional<Box> walker;
  std::unique_ptr<Desktop> desktop;
  std::unique_ptr<Process> program;
};

TEST_F(EditorWindow, PaintsWalksSavesAndReopens) {
  ASSERT_NO_FATAL_FAILURE(start());
  drag({20, 7}, {20, 13});  // the first brush is the wall
  EXPECT_TRUE(shows_stone({20.5, 10.75}));
  press(Tool::rectangle);  // which takes the cursor's highlight off the wall
  EXPECT_TRUE(eventually([&] {
    const Rgba face = color_at({20.5, 13.75});
    return face.r < 110 && face.b > face.g;
  })) << "only the wall's end shows its dark face";

  press(Brush{Layer::terrain, kSand});
  drag({12, 9}, {10, 7});
  press(Brush{Layer::terrain, kSnow});
  key("f");
  click({11, 8});
  click({0, 0});  // the sea, by mistake
  key("ctrl+z b");
  press(Brush{Layer::props, kOak});
  drag({10, 13}, {12, 13});
  key("e");
  click({11, 13});
  press(Command::undo);
  press(Command::redo);
  key("ctrl+s");
  ASSERT_TRUE(eventually([&] { return fs::exists(path); }));

  Document expected(folder / "other.tmj");
  expected.grid(Layer::walls).fill({{20, 7}, {21, 14}}, 1);
  expected.grid(Layer::terrain).fill({{10, 7}, {13, 10}}, kSnow);
  for (const int x : {10, 12}) expected.grid(Layer::props).set(x, 13, kOak);
  for (const Layer layer : kLayers) {
    EXPECT_EQ(to_csv(load_grid(path, kLayerNames[int(layer)])), to_csv(expected.grid(layer)));
  }
  EXPECT_TRUE(shows_saved_level());
  EXPECT_TRUE(eventually([&] { return fs::exists(folder / "editor_tiles/props.png"); }));

  // The walker comes to rest against the wall, and stays there while the key is held.
  desktop->xdotool("keydown Right");
  walker = Box{{19.25, 10.125}, {20, 10.875}};
  EXPECT_TRUE(shows_saved_level());
  desktop->xdotool("sleep 0.2 keyup Right");
  EXPECT_TRUE(shows_saved_level());

  drag({5, 5}, {7, 4}, 3);
  const glm::dvec2 panned = layout.origin + glm::dvec2(64, -32);
  EXPECT_TRUE(shows_saved_level(panned, 32));
  desktop->xdotool(move_to({7, 4}) + "click 4");
  EXPECT_TRUE(shows_saved_level(panned - 5.5 * (48 - 32), 48)) << "cell (5, 5) stays where it is";

  key("ctrl+q");
  ASSERT_TRUE(program->succeeds());
  walker.reset();
  start();
}

TEST_F(EditorWindow, AsksBeforeQuittingAndRescuesWhenItCannot) {
  ASSERT_NO_FATAL_FAILURE(start());
  click({12, 8});
  key("ctrl+q");
  ASSERT_TRUE(shows_question());
  press(Answer::cancel);
  click({14, 8});
  ASSERT_TRUE(shows_stone({14.5, 8.3}));
  program->signal(SIGTERM);
  ASSERT_TRUE(shows_question());
  program->signal(SIGTERM);
  ASSERT_TRUE(program->succeeds());
  EXPECT_EQ(count_of(load_grid(folder / "level.unsaved.tmj", "walls"), 1), 2);

  ASSERT_NO_FATAL_FAILURE(start());
  click({12, 8});
  key("ctrl+q Return");
  ASSERT_TRUE(program->succeeds());
  EXPECT_EQ(count_of(load_grid(path, "walls"), 1), 1);
}

TEST_F(EditorWindow, RescuesWhenItsTerminalOrItsDisplayCloses) {
  ASSERT_NO_FATAL_FAILURE(start());
  click({14, 8});
  ASSERT_TRUE(shows_stone({14.5, 8.3}));
  program->signal(SIGHUP);
  ASSERT_TRUE(program->succeeds());
  EXPECT_EQ(count_of(load_grid(folder / "level.unsaved.tmj", "walls"), 1), 1);

  ASSERT_NO_FATAL_FAILURE(start());
  click({14, 8});
  ASSERT_TRUE(shows_stone({14.5, 8.3}));
  desktop.reset();
  ASSERT_TRUE(eventually([&] { return program->has_ended(); }));
  EXPECT_EQ(count_of(load_grid(folder / "level.unsaved2.tmj", "walls"), 1), 1);
}

TEST_F(EditorWindow, RunsTheManualsCommands) {
  constexpr std::string_view kCommand = "./dev editor ";
  std::vector<std::string> arguments;
  std::istringstream page(read_file(TILEREF_SOURCE_DIR "/docs/editor.md"));
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with(kCommand)) arguments.push_back(line.substr(kCommand.size()));
  }
  ASSERT_EQ(arguments.size(), 2U);

  path = folder / "examples/editor/island.tmj";
  fs::create_directories(path.parent_path());
  fs::copy(TILEREF_SOURCE_DIR "/examples/editor/island.tmj", path);
  ASSERT_NO_FATAL_FAILURE(start(arguments[0]));
  key("ctrl+q");
  ASSERT_TRUE(program->succeeds());

  path = folder / "cave.tmj";
  new_size = {64, 40};
  ASSERT_NO_FATAL_FAILURE(start(arguments[1]));
  key("ctrl+s ctrl+q");
  ASSERT_TRUE(program->succeeds());
  EXPECT_EQ(load_grid(path, "walls").bounds().max, new_size);
}

void paint_wall(Editor& editor, int x) {
  editor.document.history.paint(editor.document.grid(Layer::walls), {x, 0}, 1);
}

const fs::path kSampleFolder = TILEREF_SOURCE_DIR "/examples/editor";

void replace_in_file(const fs::path& path, const std::string& from, const std::string& to) {
  std::string text = read_file(path);
  write_file(path, text.replace(text.find(from), from.size(), to));
}

class EditorFiles : public testing::Test {
 protected:
  const ScratchFolder folder;
};

TEST_F(EditorFiles, KeepsWhatAnotherProgramSavedMeanwhile) {
  const fs::path path = folder / "cave.tmx";
  Editor first(Document(path), kDefaultWindow);
  first.act(Command::save);
  const std::string objects = R"(<objectgroup name="spawns"><object id="1" x="3"/></objectgroup>)";
  replace_in_file(path, "</map>", objects + "</map>");
  Editor second(Document(path), kDefaultWindow);
  paint_wall(second, 0);
  second.act(Command::save);
  EXPECT_EQ(second.message, "Saved cave.tmx");

  paint_wall(first, 1);  // it was open all along
  first.act(Command::save);
  EXPECT_EQ(first.message, "Saved cave.tmx, with the cells that another program changed");
  EXPECT_EQ(count_of(first.document.grid(Layer::walls), 1), 2);
  EXPECT_EQ(count_of(load_grid(path, "walls"), 1), 2);
  first.act(Command::undo);
  first.act(Command::save);
  EXPECT_TRUE(load_grid(path, "walls") == second.document.grid(Layer::walls));
  EXPECT_THAT(read_file(path), HasSubstr(objects));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(EditorFiles, RescuesEditsThatTheFileCanNoLongerTake) {
  const fs::path path = folder / "cave.tmj";
  Editor editor(Document(path), kDefaultWindow);
  paint_wall(editor, 0);
  Document(path, {8, 8}).save();
  const std::string resized = read_file(path);
  editor.act(Command::save);
  EXPECT_THAT(editor.message, HasSubstr("another program resized the map; it is untouched"));
  EXPECT_THAT(editor.message, testing::EndsWith("cave.unsaved.tmj"));
  EXPECT_TRUE(editor.document.history.is_modified());
  EXPECT_EQ(read_file(path), resized);
  EXPECT_EQ(count_of(load_grid(folder / "cave.unsaved.tmj", "walls"), 1), 1);
}

TEST_F(EditorFiles, ATilesetThatWasMovedToItsOwnFileStays) {
  const fs::path path = folder / "cave.tmx";
  const Tilesets tilesets = tilesets_of(Art(kArtFolder));
  Document(path).save(tilesets);
  const std::string map = read_file(path);
  const std::size_t start = map.find("name=\"terrain\""), end = map.find("</tileset>");
  replace_in_file(path, map.substr(start, end - start), "source=\"terrain.tsx\">");
  const std::string moved = read_file(path);
  Document(path).save(tilesets);
  EXPECT_EQ(read_file(path), moved);
  EXPECT_FALSE(load_level(path).layers[0].tileset);
}

TEST_F(EditorFiles, TheSampleAndItsArtAreWhatSavingMakes) {
  fs::copy(kSampleFolder / "island.tmj", folder.path());
  Document(folder / "island.tmj").save(tilesets_of(Art(kArtFolder)));
  EXPECT_EQ(read_file(folder / "island.tmj"), read_file(kSampleFolder / "island.tmj"));
  std::size_t images = 0;
  for (const fs::path& made : fs::recursive_directory_iterator(folder / "editor_tiles")) {
    if (fs::is_directory(made)) continue;
    const fs::path name = made.lexically_relative(folder.path());
    EXPECT_TRUE(load_image(made) == load_image(kSampleFolder / name)) << name;
    ++images;
  }
  EXPECT_EQ(images, terrain_set().files().size() + 1 + kLayers.size());
}

TEST_F(EditorFiles, APictureOfALevelIsWhatTheEditorShows) {
  const Image picture = render(map_scene(load_map(kSampleFolder / "island.tmj")));
  const glm::ivec2 corner(kPaletteWidth, kToolbarHeight), size(picture.width(), picture.height());
  Editor editor(Document(kSampleFolder / "island.tmj"), corner + size + kStatusHeight);
  editor.origin = corner;
  editor.cell = kTile;
  editor.walker = {{-9, -9}, {-8, -8}};  // out of sight
  const Art art(kArtFolder);
  EXPECT_TRUE(render(scene_of(editor, art), {corner.x, corner.y, size.x, size.y}) == picture);
}

TEST_F(EditorFiles, ALevelMovesWithTheImagesThatTiledShows) {
  Document(folder.place("old/cave.tmj")).save();  // with no tilesets
  const Tilesets tilesets = tilesets_of(Art(kArtFolder));
  Document(folder / "old/cave.tmj").save(tilesets);
  fs::rename(folder / "old", folder / "new");
  const Level level = load_level(folder / "new/cave.tmj");
  for (const Layer layer : kLayers) {
    const LevelTileset tileset = level.layers[int(layer)].tileset.value_or(LevelTileset{});
    const Image image = load_image(tileset.image);
    EXPECT_EQ(tileset.image_size, glm::ivec2(names_in(layer).size() * kTile, kTile));
    EXPECT_TRUE(image == tilesets.rows.at(layer));
    EXPECT_EQ(image.at(kTile / 2, kTile / 2).a, 255);
    EXPECT_EQ(image.at(0, 0).a == 255, layer == Layer::terrain) << "the layers below show";
    EXPECT_TRUE(fs::exists(level.layers[int(layer)].art.value_or(LevelArt{}).path));
  }

  Document reopened(folder / "new/cave.tmj");
  EXPECT_THAT(read_file(reopened.path()), HasSubstr("\n \"tilewidth\": 64,"));
  EXPECT_THAT(read_file(reopened.path()), Not(HasSubstr("\"ids\"")));
  folder.write("new/editor_tiles/walls.png", "repainted");
  reopened.save(tilesets);
  EXPECT_EQ(read_file(folder / "new/editor_tiles/walls.png"), "repainted");
}

TEST_F(EditorFiles, AFailedSaveOrReopenKeepsTheWork) {
  Editor editor(Document(folder.place("levels/cave.tmj")), kDefaultWindow);
  paint_wall(editor, 0);
  fs::remove(folder / "levels");
  editor.act(Command::quit);
  editor.act(Answer::save);
  EXPECT_FALSE(editor.done);
  EXPECT_THAT(editor.message, HasSubstr("cave.tmj: cannot write"));

  folder.write("levels/cave.tmj", "{");
  editor.act(Command::reopen);
  editor.act(Answer::discard);
  EXPECT_EQ(editor.document.grid(Layer::walls).at(0, 0), 1u);
  fs::remove(folder / "levels/cave.tmj");
  editor.act(Command::reopen);
  editor.act(Answer::discard);
  EXPECT_EQ(editor.document.grid(Layer::walls).at(0, 0), kAir);
}

TEST_F(EditorFiles, OpensItsSampleAndRefusesWhatItCannotShow) {
  EXPECT_GT(count_of(Document(kSampleFolder / "island.tmj").grid(Layer::walls), 1), 0);
  save_grid(folder / "plain.tmj", Grid(2, 2));
  EXPECT_ERROR(Document(folder / "plain.tmj"),
               "not a level of this editor: no tile layer is named \"terrain\"");
  EXPECT_ERROR(Document(folder / "new.txt"), "must end in .tmj");
  Document odd(folder / "odd.tmj");
  odd.grid(Layer::props).set(0, 0, 99);
  odd.save();
  EXPECT_ERROR(Document(folder / "odd.tmj"), "\"props\" has id 99");
}

TEST(EditorWalker, CrossesWaterOnlyByBridgeAndStaysOnTheMap) {
  const ScratchFolder folder;
  Editor editor(Document(folder / "a.tmj"), kDefaultWindow);
  Grid& terrain = editor.document.grid(Layer::terrain);
  terrain.fill(terrain.bounds(), kGrass);
  terrain.set(18, 10, kWater);
  editor.walk({1, 0}, 10);
  EXPECT_EQ(editor.walker.max.x, 18);
  editor.document.grid(Layer::roads).set(18, 10, kBridge);
  editor.walk({1, 0}, 10);
  EXPECT_EQ(editor.walker.max.x, kDefaultLevelSize.x);
}

}  // namespace
}  // namespace editor
