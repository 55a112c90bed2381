#include "cli/input.h"

#include <fmt/core.h>

namespace tileref::cli {
namespace {

Color parse_background(const std::string& text) {
  if (text == "none") return {0, 0, 0, 0};
  // A shell takes an unquoted # for a comment, so it may be left out.
  return with_context("--background",
                      [&] { return Color(text.starts_with('#') ? text : '#' + text); });
}

}  // namespace

Input::Input(const InputArguments& arguments)
    : path(arguments.path), scene(load_scene(path)), region(scene.canvas()) {
  if (const auto& r = arguments.region; !r.empty()) region = {r[0], r[1], r[2], r[3]};
  if (arguments.background) scene.background = parse_background(*arguments.background);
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
