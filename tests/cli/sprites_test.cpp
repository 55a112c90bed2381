#include <tileref/raster/rasterizer.h>

#include <cstdio>

#include "tests/cli/program.h"

namespace tileref {
namespace {

constexpr Rgba kRed{255, 0, 0, 255}, kGreen{0, 255, 0, 255}, kBlue{0, 0, 255, 255};

class Sprites : public Program {
 protected:
  void add(const std::string& file, const Image& image) {
    save_image(image, folder.place("art/" + file));
  }

  std::string header() const { return read_file(folder / "art/sprites.h"); }

  SourceRect source_of(const std::string& file) const {
    const std::string text = header();
    SourceRect rect;
    EXPECT_EQ(std::sscanf(&text.at(text.find('"' + file) + file.size() + 2), ", %lf, %lf, %lf, %lf",
                          &rect.x, &rect.y, &rect.width, &rect.height),
              4);
    return rect;
  }
};

TEST_F(Sprites, TheNamespaceIsNoKeyword) {
  add("a.png", Image(1, 1));
  for (const char* name : {"class", "game::new", "std"})
    expect_failure(fmt::format("sprites art --namespace {}", name), "is not a namespace");
  EXPECT_EQ(run("sprites art --namespace classic::news"), 0) << err;
}

TEST_F(Sprites, EachRectangleDrawsItsImageAloneAtAnyScale) {
  const std::pair<const char*, Image> sprites[] = {{"a.png", Image(37, 41, kRed)},
                                                   {"b.bmp", Image(50, 33, kGreen)},
                                                   {"deep/c.TGA", Image(35, 35, kBlue)}};
  for (const auto& [file, image] : sprites) add(file, image);
  ASSERT_EQ(run("sprites art"), 0) << err;
  const Sheet atlas = load_sheet(folder / "art/atlas.png");
  for (const auto& [file, image] : sprites) {
    const Material material{.base_color_texture = atlas, .source = source_of(file)};
    EXPECT_EQ(material.source.value_or(SourceRect{}).width, image.width());
    for (const int side : {5, 9, 20, 100}) {
      const Draw draw{material, Rect{0, 0, 1.0 * side, 1.0 * side}};
      EXPECT_TRUE(render({.width = side, .height = side, .draws = {draw}}) ==
                  Image(side, side, image.at(0, 0)))
          << file << " at " << side;
    }
  }
}

TEST_F(Sprites, RerunsTouchNothingAndNeverPackAnAtlas) {
  add("well.png", Image(3, 2, kRed));
  ASSERT_EQ(run("sprites art --atlas art/old/packed.png"), 0) << err;
  ASSERT_EQ(run("sprites art/"), 0) << err;
  const auto past = fs::last_write_time(folder / "art") - std::chrono::hours(1);
  const auto outputs = {"art/atlas.png", "art/sprites.h", "art/sprite_ids.json"};
  for (const char* file : outputs) fs::last_write_time(folder / file, past);
  ASSERT_EQ(run("sprites art"), 0) << err;
  EXPECT_EQ(out, "1 sprite in 4x2: up to date\n");
  for (const char* file : outputs) EXPECT_TRUE(fs::last_write_time(folder / file) == past) << file;

  add("axe.png", Image(2, 2, kBlue));
  fs::remove(folder / "art/well.png");
  ASSERT_EQ(run("sprites art --namespace game::art"), 0) << err;
  EXPECT_THAT(header(),
              HasSubstr("namespace game::art {\n\ninline constexpr std::uint32_t kAxe = 2;\n\n"));
  fs::remove(folder / "art/axe.png");
  ASSERT_EQ(run("sprites art"), 0) << err;
  EXPECT_THAT(out, HasSubstr("0 sprites"));
}

TEST_F(Sprites, BadInputIsNamedAndNothingIsWritten) {
  const auto expect_refusal = [&](const char* arguments, const char* message) {
    expect_failure(arguments, message);
    EXPECT_FALSE(fs::exists(folder / "art/sprite_ids.json")) << arguments;
  };
  expect_refusal("sprites art", "art: cannot list");
  add("atlas.png", Image(2, 2, kRed));
  expect_refusal("sprites art", "art/atlas.png: tileref did not write this file");
  EXPECT_TRUE(load_image(folder / "art/atlas.png") == Image(2, 2, kRed));
  folder.write("mine.h", "int mine;\n");
  expect_refusal("sprites art --atlas a.png --header mine.h", "mine.h: tileref did not write");
  expect_refusal("sprites art --atlas a.jpg", "a.jpg: an atlas is a .png file");
  expect_refusal("sprites art --atlas a.png --namespace 'a b'", "is not a namespace");
  expect_refusal("sprites art --atlas a.png --ids x --header ./x",
                 "--ids and --header would both be written to ./x");
  folder.write("art/broken.png", "not a picture");
  expect_refusal("sprites art --atlas a.png", "art/broken.png: ");
}

}  // namespace
}  // namespace tileref
