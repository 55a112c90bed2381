// What other engines are given: the conformance suite and exports.
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>

#include <set>

#include "scene/properties.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

TEST(Suite, ItsFilesHoldTheSameScenesAsMemory) {
  const ScratchFolder folder;
  write_suite(folder / "new/suite");
  std::set<std::string> names;
  for (const auto& [name, purpose, scene] : conformance_suite()) {
    EXPECT_TRUE(names.insert(name).second) << name;
    const Scene loaded = load_scene(folder / ("new/suite/scenes/" + name + ".json"));
    EXPECT_TRUE(same_pixels(reference_frame(loaded), reference_frame(scene))) << name;
    EXPECT_TRUE(
        same_pixels(load_image(folder / ("new/suite/expected/" + name + ".png")), render(loaded)))
        << name;
  }
}

// Puts one property back to its default, as a renderer that ignores it would.
void ignore(std::string_view property, Material& material) {
  const Material defaults;
  for_each_property(material, [&](std::string_view name, auto& value, const auto&...) {
    if (name != property) return;
    const auto offset = reinterpret_cast<char*>(&value) - reinterpret_cast<char*>(&material);
    value = *reinterpret_cast<const std::remove_reference_t<decltype(value)>*>(
        reinterpret_cast<const char*>(&defaults) + offset);
  });
}

TEST(Suite, IgnoringAnyPropertyShowsClearly) {
  const auto shows = [](std::string_view property, const SuiteCase& original) {
    Scene scene = original.scene;
    for (Draw& draw : scene.draws) ignore(property, draw.material);
    Difference found;
    error_of([&] { found = diff(render(scene), render(original.scene)); });  // frames may not fit
    return found.pixels >= 200 && found.worst_step >= 16;
  };
  const Material any;
  for_each_property(any, [&](std::string_view property, const auto&...) {
    EXPECT_TRUE(std::ranges::any_of(conformance_suite(), [&](const SuiteCase& one) {
      return shows(property, one);
    })) << property;
  });
}

}  // namespace
}  // namespace tileref
