#include "bench/random_scene.h"

#include <tileref/scene/detail/properties.h>

#include <utility>

#include "tests/support/testing.h"

namespace tileref {
namespace {

// The back ends are compared on these scenes, so a property that they leave alone goes untested.
TEST(RandomScenes, MoveEveryPropertyFromItsDefault) {
  const Scene scene = random_scene(0, Extremes::no, 64, 64, 200);
  Material changed;
  for_each_property(changed, [&]<class Value>(const char* name, Value& value, const auto&...) {
    const auto differs = [&](const Draw& draw) {
      changed = draw.material;  // `value` is one of its members
      const Value chosen = std::exchange(value, {});
      changed = {};
      return chosen != value;
    };
    EXPECT_TRUE(std::ranges::any_of(scene.draws, differs))
        << name << " is never chosen: add it to choose_later_properties in bench/random_scene.cpp";
  });
}

}  // namespace
}  // namespace tileref
