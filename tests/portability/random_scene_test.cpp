#include "bench/random_scene.h"

#include <tileref/scene/detail/properties.h>

#include "tests/support/testing.h"

namespace tileref {
namespace {

// The back ends are compared on these scenes, so a property that they leave alone goes untested.
TEST(RandomScenes, MoveEveryPropertyFromItsDefault) {
  const Scene scene = random_scene(0, Extremes::no, 64, 64, 200);
  Material changed;
  for_each_property(changed, [&]<class Value>(const char* name, Value& value, const auto&...) {
    const auto differs = [&](const Draw& draw) {
      const Value usual = value;
      changed = draw.material;
      const bool is_unusual = value != usual;
      changed = {};
      return is_unusual;
    };
    EXPECT_TRUE(std::ranges::any_of(scene.draws, differs))
        << name << " is never chosen: add it to choose_later_properties in bench/random_scene.cpp";
  });
}

}  // namespace
}  // namespace tileref
