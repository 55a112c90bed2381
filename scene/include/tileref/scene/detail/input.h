// Private: a file that may be a scene or a map, as the program and the C library take it.
#pragma once

#include <tileref/scene/map_picture.h>
#include <map>
#include <optional>

namespace tileref {

/// What a caller sets in place of a scene file's own.
struct SceneOverrides {
  std::optional<Engine> engine;
  std::map<std::string, Sheet> sheets;  ///< by the path that would name them

  bool operator==(const SceneOverrides&) const = default;
};

/// For a Tiled or LDtk file. Only `time` and `overrides` apply to a scene file too.
struct MapArguments {
  double scale = 1;
  int tile_size = 0, size = 0;
  bool no_smoothing = false;
  std::int64_t time = 0;  // milliseconds
  std::string bounds = "map";
  SceneOverrides overrides;
  WorldOptions part;
  MapOptions options;  // but for hide_background and fit_content

  bool operator==(const MapArguments&) const = default;
};

Scene load_scene(const std::filesystem::path& path, SheetCache& sheets,
                 const SceneOverrides& overrides);
/// From the text of a scene file, whose paths start from `folder`.
Scene parse_scene(std::string_view text, const std::filesystem::path& folder,
                  const SceneOverrides& overrides);

/// `hide_background` leaves out a map's own colours, for a caller that has another background.
Scene load_scene_or_map(const std::string& path, const MapArguments& map, bool hide_background,
                        SheetCache& sheets);

void advance_animations(Scene& scene, std::int64_t milliseconds);

/// MapPicture::notes of each map in the scene.
std::vector<std::string> map_notes(const Scene& scene);

}  // namespace tileref
