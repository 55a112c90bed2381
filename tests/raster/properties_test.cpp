// Each property of a material by itself, on a draw that would otherwise take each fast path. It
// follows the list in properties.h, so it fails if a path overlooks a property that is new.
#include <tileref/scene/detail/frames.h>
#include <tileref/scene/detail/properties.h>

#include "bench/random_scene.h"
#include "tests/raster/every_rasterizer.h"

namespace tileref {
namespace {

// Values other than the default.
std::vector<double> others(double /*usual*/, const Range& range) {
  return {range.low + 0.3 * std::min(range.high - range.low, 2.0), std::min(range.high * 0.9, 3.0)};
}
std::vector<int> others(int usual, const Range& /*range*/) { return {usual + 1}; }
std::vector<Color> others(const Color& /*usual*/, const Range& /*range*/) {
  return {{0.2, 0.9, 0.6}, {1, 1, 1, 0.5}};
}
std::vector<bool> others(bool usual) { return {!usual}; }
std::vector<std::uint32_t> others(std::uint32_t seed) { return {seed + 1}; }
std::vector<glm::ivec2> others(glm::ivec2 pair) { return {pair + 1}; }
std::vector<Sheet> others(const Sheet& /*usual*/) { return {Sheet()}; }
template <class Rectangle>
std::vector<std::optional<Rectangle>> others(const std::optional<Rectangle>& /*usual*/) {
  return {Rectangle{0.5, 0, 0.5, 1}};
}
template <class Enum, std::size_t kCount>
std::vector<Enum> others(Enum /*usual*/, const std::array<std::string_view, kCount>& /*names*/) {
  std::vector<Enum> all;
  for (std::size_t i = 0; i < kCount; ++i) all.push_back(static_cast<Enum>(i));
  return all;
}

TEST_F(EveryRasterizer, MatchesTheReferenceWithEachPropertyOnEachPath) {
  Random random(1);
  const Sheet opaque(random_image(random, 96, 48, true)),
      cut_out(random_image(random, 96, 48, false));
  // For a blit, strips that are copied, strips that are filtered, and a turned quad.
  const Rect rects[] = {{3, 2, 48, 48}, {51, 2, -48, 48}, {3.4, 2.2, 55, 51}, {9, 8, 44, 44, 20}};
  for (const Sheet& sheet : {Sheet(), opaque, cut_out}) {
    for (const Rect& rect : rects) {
      Scene scene{.width = 60,
                  .height = 56,
                  .background = {0.3, 0.5, 0.2, 0.8},
                  .draws = {{{.base_color_texture = sheet, .frames_x = 2}, rect}}};
      for_each_property(scene.draws[0].material,
                        [&](const char* name, auto& value, const auto&... rule) {
                          const auto usual = value;
                          for (const auto& other : others(usual, rule...)) {
                            value = other;
                            if (!sheet && frame_size(scene.draws[0].material).x <= 0)
                              continue;  // all margin
                            EXPECT_TRUE(matches_reference(scene)) << name << ", at x = " << rect.x;
                          }
                          value = usual;
                        });
    }
  }
}

}  // namespace
}  // namespace tileref
