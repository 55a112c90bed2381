// What the two map fuzzers share.
#pragma once

#include <tileref/scene/map_picture.h>

#include <algorithm>

#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutate_numbers.h"

namespace tileref {

/// Draws the file's world under options that its length picks.
inline void fuzz_map(const std::string& name, std::string_view bytes) {
  static SheetCache sheets;
  World world = load_world(write_input(name, bytes));
  // A thumbnail rightly costs what the tiles and objects in it cover.
  const bool only_images = std::ranges::all_of(world.maps, [](const Map& map) {
    return std::ranges::all_of(
        map.layers, [](const MapLayer& layer) { return layer.kind == MapLayer::Kind::image; });
  });
  const std::size_t pick = bytes.size();
  const auto picture = std::make_shared<MapPicture>(
      std::move(world),
      MapOptions{.ignore_visibility = pick % 2 == 0, .fit_content = pick % 3 == 0}, sheets);
  const auto draw = [&](const MapScale& scale, Filter filter) {
    Scene scene = map_scene(picture, scale);
    scene.draws[0].material.filter = filter;
    std::get<MapView>(scene.draws[0].shape).time = pick;
    draw_and_compare(scene);
  };
  const glm::dvec2 size = picture->bounds().max - picture->bounds().min;
  if (pick % 5 == 0 &&
      (std::max(size.x, size.y) < 500 || (only_images && size.x * size.y > 0x1p50))) {
    draw({.fit = 9}, Filter::linear);
  } else {
    constexpr double kScales[] = {1, 1, 0.4, 1.7, 0.6, 3, 1};
    draw({.scale = kScales[pick % 7]}, pick % 7 > 3 ? Filter::nearest : Filter::linear);
  }
}

}  // namespace tileref
