#include "cli/input.h"

#include <fmt/core.h>

#include "tilemap/text.h"

namespace tileref::cli {
namespace {

Color parse_background(const std::string& text) {
  if (text == "none") return {0, 0, 0, 0};
  try {
    // A shell takes an unquoted # for a comment, so it may be left out.
    return Color(text.starts_with('#') ? text : '#' + text);
  } catch (const Error&) {
    throw Error(
        fmt::format("--background: expected '#rrggbb', '#rrggbbaa' or none, not \"{}\"", text));
  }
}

Scene load_map_scene(const InputArguments& arguments, SheetCache& sheets) {
  const MapArguments& map = arguments.map;
  const MapOptions options{.hide_layers = map.hide_layers,
                           .show_layers = map.show_layers,
                           .hide_objects = map.hide_objects,
                           .show_objects = map.show_objects,
                           .ignore_visibility = map.ignore_visibility,
                           .hide_tile_layers = map.hide_tile_layers,
                           .hide_object_layers = map.hide_object_layers,
                           .hide_image_layers = map.hide_image_layers,
                           .hide_background = arguments.background.has_value(),
                           .fit_content = map.bounds == "content"};
  const auto picture = std::make_shared<MapPicture>(
      load_world(arguments.path, {map.level, map.world}), options, sheets);
  Scene scene = with_context(arguments.path, [&] {
    return map_scene(picture, {map.scale, map.tile_size, map.size});
  });
  if (map.no_smoothing) scene.draws[0].material.filter = Filter::nearest;
  return scene;
}

Scene load(const InputArguments& arguments, SheetCache* shared) {
  SheetCache own, &sheets = shared ? *shared : own;
  if (is_map_file(arguments.path)) return load_map_scene(arguments, sheets);
  try {
    if (arguments.map != MapArguments{.time = arguments.map.time}) {
      throw Error(arguments.path +
                  ": the options for maps do not apply to a scene file; set them on its draws");
    }
    return load_scene(arguments.path, sheets);
  } catch (const Error& error) {
    const std::string extension = std::filesystem::path(arguments.path).extension().string();
    if (extension.empty() || same_letters(extension, ".json")) throw;
    throw Error(fmt::format(
        "{} (taken for a scene file: a map's name ends in .tmx, .tmj, .json, .world or .ldtk)",
        error.what()));
  }
}

void advance(Scene& scene, std::int64_t milliseconds) {
  for (Draw& draw : scene.draws) {
    if (auto* view = std::get_if<MapView>(&draw.shape)) view->time += milliseconds;
  }
}

}  // namespace

Input::Input(const InputArguments& arguments, SheetCache* sheets)
    : path(arguments.path), scene(load(arguments, sheets)), region(scene.canvas()) {
  if (const auto& r = arguments.region; !r.empty()) region = {r[0], r[1], r[2], r[3]};
  if (arguments.background) scene.background = parse_background(*arguments.background);
  advance(scene, arguments.map.time);
  for (const Draw& draw : scene.draws) {
    const auto* view = std::get_if<MapView>(&draw.shape);
    if (!view) continue;
    for (const std::string& note : view->picture->notes()) {
      fmt::print(stderr, "tileref: {}: {}\n", path, note);
    }
  }
}

void Input::find_images(const InputArguments& arguments, SheetCache& sheets) {
  try {
    load(arguments, &sheets);
  } catch (const Error&) {  // told when its turn comes
  }
}

Input Input::later(std::int64_t milliseconds) const {
  Input input = *this;
  advance(input.scene, milliseconds);
  return input;
}

void Input::prepare_into(Prepared& prepared) const {
  with_context(path, [&] { prepare(scene, region, prepared); });
}

Image Input::blank_frame() const {
  try {
    return {region.width, region.height};
  } catch (const Error& error) {
    throw Error(fmt::format("{}: size: {}; draw it in parts with --region", path, error.what()));
  }
}

}  // namespace tileref::cli
