// The causes that games' bugs get, and where they are said to be.
#include <tileref/oracle/report.h>
#include <tileref/scene/map_picture.h>

#include "bench/game_scenes.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

using testing::AllOf;
using testing::IsEmpty;

constexpr CheckOptions kFloat{.shader = ShaderKind::floating};

// A grid of 6x4 cells, with a hero and an orc that overlap.
Scene game() {
  const Material tiles{.base_color_texture = Sheet(paint_game_sheet(1, true)),
                       .frames_x = 4,
                       .frames_y = 4,
                       .filter = Filter::nearest};
  Material hero = tiles;
  hero.base_color_texture = Sheet(paint_game_sheet(2, false));
  Material orc = hero;
  orc.frame_base = 5;
  const auto grid = std::make_shared<Grid>(Grid::from_rows(
      {{1, 1, 1, 2, 3, 4}, {1, 1, 1, 5, 6, 7}, {8, 9, 10, 11, 12, 13}, {2, 2, 2, 2, 2, 2}}));
  return {96,
          64,
          "#203040",
          {},
          {},
          {{tiles, GridLayer{grid, glm::dvec2(0), glm::dvec2(16)}},
           {hero, Rect{40, 20, 16, 16}, "hero"},
           {orc, Rect{48, 26, 16, 16}, "orc"}}};
}

Verdict verdict_after(const std::function<void(Scene&)>& spoil) {
  const Scene scene = game();
  Scene wrong = scene;
  spoil(wrong);
  return check(scene, reference_frame(wrong), kFloat);
}

void move(Draw& draw, glm::dvec2 by) {
  if (auto* grid = std::get_if<GridLayer>(&draw.shape)) *grid->origin += by;
  if (auto* rect = std::get_if<Rect>(&draw.shape))
    *rect = {rect->x + by.x, rect->y + by.y, rect->width, rect->height};
}

TEST(Diagnosis, SaysWhatHappenedToWhichDraw) {
  const std::vector<std::tuple<Cause, std::string, std::function<void(Scene&)>>> bugs = {
      {Cause::moved_draw, "\"hero\") is drawn (-31, +17) pixels off",
       [](Scene& s) {
         move(s.draws[1], {-31, 17});
       }},
      {Cause::moved_scene, "everything is drawn (+3, -2) pixels off",
       [](Scene& s) {
         for (Draw& draw : s.draws) move(draw, {3, -2});
       }},
      {Cause::wrong_source, "\"orc\") shows frame 11 in place of frame 5",
       [](Scene& s) { s.draws[2].material.frame_base = 11; }},
      {Cause::wrong_orientation, "\"orc\") is drawn with transpose and flip_x in place of no flip",
       [](Scene& s) { s.draws[2].material.flip_x = s.draws[2].material.transpose = true; }},
      {Cause::wrong_order, "\"orc\")", [](Scene& s) { std::swap(s.draws[1], s.draws[2]); }},
      {Cause::wrong_blend, "\"orc\") is drawn with multiply in place of over",
       [](Scene& s) { s.draws[2].material.blend = Blend::multiply; }},
      {Cause::wrong_tint, "\"hero\") is drawn with a base_color of [1, 0.5, 0.25, 1]",
       [](Scene& s) {
         s.draws[1].material.base_color = {1, 0.5, 0.25};
       }},
      {Cause::missing_draw, "\"hero\") is not there",
       [](Scene& s) { s.draws.erase(s.draws.begin() + 1); }},
      {Cause::extra_draw, "lies in 10,40,9,7", [](Scene& s) {
         s.draws.push_back({{}, Rect{10, 40, 9, 7}});
       }}};
  for (const auto& [cause, text, spoil] : bugs) {
    const Verdict verdict = verdict_after(spoil);
    ASSERT_EQ(verdict.causes.size(), 1) << text << ": " << text_report(verdict);
    EXPECT_EQ(name_of(verdict.causes[0].cause), name_of(cause));
    EXPECT_THAT(verdict.causes[0].description, HasSubstr(text));
    EXPECT_EQ(verdict.causes[0].explained, 1) << text;
  }
}

TEST(Diagnosis, FindsOneCellAmongThoseThatAGridMerges) {
  const Verdict verdict = verdict_after([](Scene& scene) {
    auto& grid = std::get<GridLayer>(scene.draws[0].shape).grid;
    const auto changed = std::make_shared<Grid>(*grid);
    changed->set(1, 1, 7);
    grid = changed;
  });
  EXPECT_THAT(text_report(verdict), HasSubstr("draws[0], cell 1,1 (tile 1) shows frame 6"));
}

TEST(Diagnosis, NamesTwoBugsAtOnce) {
  const Verdict verdict = verdict_after([](Scene& scene) {
    scene.draws[0].material.flip_x = true;
    scene.draws.pop_back();
  });
  ASSERT_EQ(verdict.causes.size(), 2) << text_report(verdict);
  EXPECT_EQ(verdict.causes[0].cause, Cause::wrong_orientation);
  EXPECT_EQ(verdict.causes[1].cause, Cause::missing_draw);
}

TEST(Diagnosis, NamesNoCauseForAFrameThatIsOneStepDark) {
  for (int seed = 0; seed < 4; ++seed) {
    const Scene scene = seed == 0 ? game() : game_scene(seed).scene;
    Image frame = reference_frame(scene);
    for (Rgba& p : frame.pixels()) {
      for (std::uint8_t* byte : {&p.r, &p.g, &p.b}) *byte -= *byte > 0;
    }
    const Verdict verdict = check(scene, frame, kFloat);
    EXPECT_FALSE(verdict.passed) << seed;
    EXPECT_THAT(verdict.causes, IsEmpty()) << text_report(verdict);
  }
}

TEST(Diagnosis, GivesAMapsLayerCellAndTile) {
  const ScratchFolder folder;
  save_image(paint_game_sheet(1, true), folder / "s.png");
  const auto map_of = [&](const char* ids) {
    return map_scene(load_map(folder.write("m.tmx", fmt::format(R"(
      <map width="3" height="2" tilewidth="16" tileheight="16">
        <tileset firstgid="10" tilewidth="16" tileheight="16"><image source="s.png"/></tileset>
        <layer name="Floor" width="3" height="2"><data encoding="csv">{}</data></layer></map>)",
                                                                ids))));
  };
  const Scene scene = map_of("10,11,12,13,14,15");
  const Verdict one = check(scene, reference_frame(map_of("10,11,12,13,14,19")), kFloat);
  EXPECT_THAT(json_report(one), AllOf(HasSubstr(R"("cause":"wrong_source")"),
                                      HasSubstr("shows tile 9 in place of tile 5"),
                                      HasSubstr(R"("layer":"Floor","cell":[2,1],"tile":5)")));
  const Verdict all = check(scene, reference_frame(map_of("11,12,13,14,15,16")), kFloat);
  EXPECT_THAT(text_report(all), HasSubstr("each tile shows the one 1 after its own"));
}

}  // namespace
}  // namespace tileref
