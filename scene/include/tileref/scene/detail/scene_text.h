// Private: a scene as the text of a scene file.
#pragma once

#include <tileref/scene/scene.h>

#include <functional>

namespace tileref {

/// Where the images are, from the scene file's folder.
struct ImagePlaces {
  std::function<std::string(const Sheet&)> sheet;
  /// The folder that holds the art's sheets under these names.
  std::function<std::string(const TerrainArt&, const std::vector<std::string>& files)> terrain;
};

/// Throws Error("draws[2]: cause") for what load_scene would refuse, or the format cannot hold.
std::string scene_text(const Scene& scene, const ImagePlaces& places);

}  // namespace tileref
