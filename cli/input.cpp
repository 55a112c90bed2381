#include "input.h"

#include <fmt/core.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/validate.h>

#include "terminal.h"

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

Input load_alone(const InputArguments& arguments) {
  SheetCache sheets;
  return {arguments, sheets};
}

}  // namespace

Input::Input(const InputArguments& arguments) : Input(load_alone(arguments)) { tell_notes(); }

Input::Input(const InputArguments& arguments, SheetCache& sheets)
    : path(arguments.path),
      scene(load_scene_or_map(path, arguments.map, arguments.background.has_value(), sheets)),
      region(scene.canvas()) {
  if (const auto& r = arguments.region; !r.empty()) region = {r[0], r[1], r[2], r[3]};
  if (arguments.background) scene.background = parse_background(*arguments.background);
}

void Input::tell_notes() const {
  for (const std::string& note : map_notes(scene)) tell("{}: {}", path, note);
}

Input Input::later(std::int64_t milliseconds) const {
  Input input = *this;
  advance_animations(input.scene, milliseconds);
  return input;
}

void Input::prepare_into(Prepared& prepared) const {
  with_context(path, [&] { prepare(scene, region, prepared); });
}

void Input::check_fits_one_image() const {
  with_context(path, [&] { validate_region(region, scene); });
  try {
    check_image_size(region.width, region.height);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: size: {}; draw it in parts with --region", path, error.what()));
  }
}

}  // namespace tileref::cli
