#include <tileref/scene/detail/input.h>

#include <fmt/core.h>
#include <tileref/base/detail/text.h>

namespace tileref {
namespace {

Scene load_as_map(const std::string& path, const MapArguments& map, bool hide_background,
                  SheetCache& sheets) {
  if (!map.overrides.sheets.empty())
    throw Error(path + ": sheets from memory are for scenes; a map's tilesets are read from files");
  MapOptions options = map.options;
  options.hide_background = hide_background;
  options.fit_content = map.bounds == "content";
  const auto picture = std::make_shared<MapPicture>(load_world(path, map.part), options, sheets);
  Scene scene = with_context(path, [&] {
    return map_scene(picture, {map.scale, map.tile_size, map.size});
  });
  scene.engine = map.overrides.engine.value_or(Engine::none);
  scene.draws[0].material = default_material(scene.engine);
  if (map.no_smoothing) scene.draws[0].material.filter = Filter::nearest;
  return scene;
}

Scene load_as_scene(const std::string& path, const MapArguments& map, SheetCache& sheets) {
  try {
    if (map != MapArguments{.time = map.time, .overrides = map.overrides}) {
      throw Error(path +
                  ": the options for maps do not apply to a scene file; set them on its draws");
    }
    return load_scene(path, sheets, map.overrides);
  } catch (const Error& error) {
    const std::string extension = std::filesystem::path(path).extension().string();
    if (extension.empty() || same_letters(extension, ".json")) throw;
    throw Error(fmt::format(
        "{} (taken for a scene file: a map's name ends in .tmx, .tmj, .json, .world or .ldtk)",
        error.what()));
  }
}

}  // namespace

Scene load_scene_or_map(const std::string& path, const MapArguments& map, bool hide_background,
                        SheetCache& sheets) {
  Scene scene = is_map_file(path) ? load_as_map(path, map, hide_background, sheets)
                                  : load_as_scene(path, map, sheets);
  advance_animations(scene, map.time);
  return scene;
}

void advance_animations(Scene& scene, std::int64_t milliseconds) {
  for (Draw& draw : scene.draws) {
    if (auto* view = std::get_if<MapView>(&draw.shape)) view->time += milliseconds;
  }
}

std::vector<std::string> map_notes(const Scene& scene) {
  std::vector<std::string> notes;
  for (const Draw& draw : scene.draws) {
    if (const auto* view = std::get_if<MapView>(&draw.shape))
      notes.insert(notes.end(), view->picture->notes().begin(), view->picture->notes().end());
  }
  return notes;
}

}  // namespace tileref
