#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <memory>

namespace tileref {

class MapPicture;

/// A Tiled or LDtk level as a draw; <tileref/scene/map_picture.h> loads one. Only what is in view
/// costs time. Of the draw's material it takes the tint, emissive, fog, blend and filter: `linear`
/// averages a map that is drawn small, and `nearest` never mixes pixels. It is drawn as a game
/// would, as a plain quad for each tile, if the scene has an engine, the draw has a transform, or
/// the material sets filter_alpha, mipmap, edge or inset.
struct MapView {
  std::shared_ptr<const MapPicture> picture;
  glm::dvec2 origin{0};  ///< where the top left of the picture's bounds goes, in pixels
  glm::dvec2 scale{1};
  std::int64_t time = 0;  ///< of its animations, in milliseconds
  /// Whether to fill the bounds with the picture's background first.
  bool background = true;
};

}  // namespace tileref
