// Private: a map's layer as a layer of stamps, once its art is loaded.
#pragma once

#include "maps/art_store.h"

namespace tileref {

struct LayerPlan {
  const Map* map;
  MapLayer* layer = nullptr;  // null for the map's background colour
  std::string name;           // for errors
  std::shared_ptr<std::vector<const Art*>> palette;
  const MapTileset* tileset = nullptr;  // if its ids count within one, and are not global
  std::vector<TileId> used;  // the layer's different cells, which count within the palette
};

/// Takes the layer's cells. Repeated images fill `bounds`; if those change, call it again.
void place_layer(LayerPlan& plan, const Box& bounds, ArtStore& store, StampLayer& out);

}  // namespace tileref
