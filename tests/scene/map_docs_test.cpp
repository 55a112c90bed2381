// The examples of docs/maps.md and docs/collision.md. The build cuts the C++ out of the pages.
#include "examples/includes.inc"
#include "tests/scene/map_texts.h"

namespace tileref {
namespace {

static_assert(TILEREF_EXAMPLES == 4, "each C++ example needs a test here");

std::vector<std::string> blocks_of(const std::string& language) {
  const std::string page = read_file(TILEREF_SOURCE_DIR "/docs/maps.md"),
                    fence = "```" + language + '\n';
  std::vector<std::string> blocks;
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

// In a folder with the files that the page names.
class MapsPage : public Maps {
 protected:
  MapsPage() {
    const std::string layers =
        layer(2, 1, "0,4", R"(name="Walls")") + layer(2, 1, "0,1", R"(name="Collision")");
    const std::string tileset = sheet_tileset("dots.png", 1, R"(tilerendersize="grid")");
    folder.write("level.tmx", tmx(2, 1, tileset + layers, "", 400));
    const std::string walls = ldtk_layer("Collisions", "IntGrid", R"("intGridCsv": [3, 0])");
    folder.write("game.ldtk", ldtk(R"("levels": [)" + ldtk_level("Hill", "") + "," +
                                   ldtk_level("Cave", walls) + "]"));
    fs::current_path(folder.path());
  }
  ~MapsPage() override { fs::current_path(before_); }

 private:
  fs::path before_ = fs::current_path();
};

TEST_F(MapsPage, Commands) {
  for (const std::string& block : blocks_of("sh")) {
    const std::string script = "set -e; tileref() { '" TILEREF_PROGRAM "' \"$@\"; }\n" + block;
    ASSERT_EQ(std::system(script.c_str()), 0) << block;
  }
  EXPECT_EQ(load_image("level.png").at(799, 399), kRed);
  EXPECT_EQ(load_image("thumbnail.png").at(255, 127), kWhite);
  EXPECT_EQ(letters(load_image("cave.png")), "kk../kk..");
}

TEST_F(MapsPage, Scene) {
  const std::vector<std::string> blocks = blocks_of("json");
  ASSERT_EQ(blocks.size(), 1U);
  const Image picture = render(load_scene(folder.write("scene.json", blocks[0])));
  EXPECT_EQ(picture.at(599, 0), kBlack);
  EXPECT_NEAR(picture.at(600, 0).r, 255 * (0.9 * 0.4 + 0.1 * 0.5), 1);
  EXPECT_GT(picture.at(650, 350).r, 250);
}

TEST_F(MapsPage, Picture) {
#include "examples/maps_1.inc"
  const Image image = render(scene);
  EXPECT_EQ(image.width(), 512);
  EXPECT_EQ(image.at(300, 0), kWhite);
  EXPECT_NEAR(image.at(500, 0).g, 255 * 0.75, 1);
}

TEST_F(MapsPage, Grids) {
#include "examples/maps_2.inc"
  EXPECT_EQ(to_csv(walls), "0,4\n");
  EXPECT_EQ(to_csv(solid), "3,0\n");
}

TEST(CollisionPage, Moves) {
#include "examples/collision_1.inc"
  EXPECT_EQ(player, (Box{{4, 2}, {5, 3}}));
  ASSERT_EQ(result.contacts.size(), 2U);
  EXPECT_EQ(result.contacts[0].time, 0.25);
  EXPECT_EQ(result.contacts[0].normal.y, -1);
  EXPECT_EQ(result.contacts[1].time, 0.5);
  EXPECT_EQ(result.contacts[1].normal.x, -1);

  grid.set(5, 2, 3);
#include "examples/collision_2.inc"
  EXPECT_EQ(player, (Box{{4.5, 2}, {5.5, 3}}));
  EXPECT_EQ(triggers.size(), 1U);
}

}  // namespace
}  // namespace tileref
