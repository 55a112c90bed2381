// Private: a file that may be a scene or a map, as the program and the C library take it.
#pragma once

#include <tileref/scene/map_picture.h>

namespace tileref {

/// For a Tiled or LDtk file. Only `time` applies to a scene file too.
struct MapArguments {
  double scale = 1;
  int tile_size = 0, size = 0;
  bool no_smoothing = false;
  std::int64_t time = 0;  // milliseconds
  std::string bounds = "map";
  WorldOptions part;
  MapOptions options;  // but for hide_background and fit_content

  bool operator==(const MapArguments&) const = default;
};

/// `hide_background` leaves out a map's own colours, for a caller that has another background.
Scene load_scene_or_map(const std::string& path, const MapArguments& map, bool hide_background,
                        SheetCache& sheets);

void advance_animations(Scene& scene, std::int64_t milliseconds);

/// MapPicture::notes of each map in the scene.
std::vector<std::string> map_notes(const Scene& scene);

}  // namespace tileref
