// Private: the map draw of a scene file. Its path is relative to `folder`.
#pragma once

#include <tileref/scene/map_picture.h>

#include "scene/file/fields.h"

namespace tileref {

inline MapView read_map_view(const JsonField& draw, const std::filesystem::path& folder,
                             SheetCache& sheets) {
  const auto text = [&](const char* key) { return draw.find(key) ? draw.at(key).string() : ""; };
  const auto flag = [&](const char* key, bool fallback) {
    return draw.find(key) ? draw.at(key).boolean() : fallback;
  };
  const auto names = [&](const char* key) {
    std::vector<std::string> list;
    const auto field = draw.find(key);
    if (field && field->is_string()) return std::vector{field->string()};
    for (std::size_t i = 0; field && i < field->size(); ++i) list.push_back((*field)[i].string());
    return list;
  };
  const auto pair = [](const JsonField& field) {
    const auto [x, y] = read_numbers<2>(field, "[x, y]");
    return glm::dvec2(x, y);
  };

  MapView view{.background = flag("background", true)};
  if (const auto origin = draw.find("origin")) view.origin = pair(*origin);
  if (const auto scale = draw.find("scale")) {
    view.scale = scale->is_array() ? pair(*scale) : glm::dvec2(scale->number());
  }
  if (const auto time = draw.find("time")) view.time = time->integer(0, std::int64_t{1} << 53);
  const auto bounds = draw.find("bounds");
  const MapOptions options{.hide_layers = names("hide_layers"),
                           .show_layers = names("show_layers"),
                           .hide_objects = names("hide_objects"),
                           .show_objects = names("show_objects"),
                           .ignore_visibility = flag("ignore_visibility", false),
                           .hide_background = !view.background,
                           .fit_content = bounds && bounds->choice(Names{"map", "content"}) == 1};
  const WorldOptions part{text("level"), text("world")};
  const JsonField file = draw.at("map");
  const std::filesystem::path path = read_path(file, folder);
  view.picture = with_context(
      file, [&] { return std::make_shared<MapPicture>(load_world(path, part), options, sheets); });
  return view;
}

}  // namespace tileref
