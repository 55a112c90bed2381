#include <tileref/oracle/capture.h>
#include <tileref/oracle/matchers.h>

#include "game.h"

using namespace tileref;

Scene describe(const std::vector<game::Sprite>& sprites) {
  const auto texels = game::paint_ball();
  const Sheet ball(
      read_raw(std::as_bytes(std::span(texels)), {game::kSheetSide, game::kSheetSide}));
  Scene scene{game::kWidth, game::kHeight, {0.1, 0.15, 0.25}};
  for (const auto& [x, y, size, tint] : sprites) {
    const Material material{.base_color_texture = ball,
                            .key_mode = KeyMode::rgb,
                            .key_despill = 0,
                            .base_color = {tint[0], tint[1], tint[2]}};
    scene.draws.push_back({material, Rect{x, y, size, size}, "ball"});
  }
  return scene;
}

Image capture() {
  std::vector<std::byte> bytes(4 * game::kWidth * game::kHeight);
  glReadPixels(0, 0, game::kWidth, game::kHeight, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  return read_raw(bytes, {.width = game::kWidth, .height = game::kHeight, .bottom_up = true});
}

TEST(Renderer, DrawsTintedSprites) {
  const std::vector<game::Sprite> sprites = {{10, 14, 64, {1, 1, 1}},
                                             {96.5, 8, 80, {0.3, 0.9, 0.4}}};
  game::start_without_a_window();
  game::draw(sprites);
  EXPECT_THAT(capture(), MatchesScene(describe(sprites), {.shader = ShaderKind::floating}));
}
