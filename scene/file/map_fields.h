// Private: the map draws of a scene file. Their paths are relative to `folder`.
#pragma once

#include <tileref/scene/map_picture.h>
#include <tileref/tilemap/detail/map_budget.h>

#include "file/fields.h"

namespace tileref {

class MapDraws {
 public:
  MapDraws(std::filesystem::path folder, SheetCache& sheets)
      : folder_(std::move(folder)), sheets_(sheets) {}

  MapView read(const JsonField& draw) {
    const auto text = [&](const char* key) { return draw.find(key) ? draw.at(key).string() : ""; };
    const auto flag = [&](const char* key, bool fallback) {
      return draw.find(key) ? draw.at(key).boolean() : fallback;
    };
    const auto names = [&](const char* key) {
      const auto field = draw.find(key);
      if (!field) return std::vector<std::string>();
      return field->is_string() ? std::vector{field->string()} : read_strings(*field);
    };
    MapView view{.background = flag("background", true)};
    if (const auto origin = draw.find("origin")) view.origin = read_pair(*origin, "[x, y]");
    if (const auto scale = draw.find("scale")) {
      view.scale = scale->is_array() ? read_pair(*scale, "[x, y]") : glm::dvec2(scale->number());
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
    const std::filesystem::path path = read_path(file, folder_);
    view.picture = with_context(file, [&] { return picture_of(path, part, options); });
    return view;
  }

 private:
  struct Loaded {
    WorldOptions part;
    MapOptions options;
    std::shared_ptr<const MapPicture> picture;
  };

  // Draws that differ only in place, scale, time or material share a picture.
  std::shared_ptr<const MapPicture> picture_of(const std::filesystem::path& path,
                                               const WorldOptions& part,
                                               const MapOptions& options) {
    std::vector<Loaded>& known = loaded_[path];
    for (const Loaded& loaded : known) {
      if (loaded.part == part && loaded.options == options) return loaded.picture;
    }
    World world = load_world(path, part);
    budget_.spend(MapBudget::maps, std::ssize(world.maps));
    for (const Map& map : world.maps) {
      budget_.spend(MapBudget::layers, std::ssize(map.layers));
      for (const MapLayer& layer : map.layers) {
        budget_.spend(MapBudget::objects, std::ssize(layer.objects));
        budget_.spend(MapBudget::cells, std::ssize(layer.cells.ids));
        budget_.spend(MapBudget::listed_tiles, std::ssize(layer.pieces));
      }
    }
    known.push_back(
        {part, options, std::make_shared<MapPicture>(std::move(world), options, sheets_)});
    return known.back().picture;
  }

  std::filesystem::path folder_;
  SheetCache& sheets_;
  std::map<std::filesystem::path, std::vector<Loaded>> loaded_;
  MapBudget budget_;
};

}  // namespace tileref
