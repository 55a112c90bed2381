// Private: the layers that save_level writes, whose ids are not simply tiles, as layers that are.
#pragma once

#include <tileref/scene/sheet_cache.h>
#include <tileref/tilemap/map.h>

namespace tileref {

struct PlainLayers {
  /// Bottom first. In their cells, id k is the k-th tile of `tileset`.
  std::vector<MapLayer> layers;
  std::shared_ptr<const MapTileset> tileset;
  bool stands_in = false;  ///< the layer names no art, so each id has a flat colour
};

/// What to draw for a layer with a LevelArt, or with the tileset that has no tiles. None for any
/// other layer. Throws an Error that names the layer.
std::optional<PlainLayers> plain_layers_of(const Map& map, const MapLayer& layer,
                                           SheetCache& sheets);

}  // namespace tileref
