// Private: the art that a picture uses. It is asked for first, so that only the images in use are
// decoded, all at once; `load` then gives each Art its sheet and source.
#pragma once

#include <map>
#include <tuple>

#include "scene/maps/stamps.h"

namespace tileref {

class ArtStore {
 public:
  /// Starts an error's message: what first asked for the art.
  using Place = std::function<std::string()>;

  explicit ArtStore(std::deque<Art>& arts) : arts_(arts) {}

  // The tileset or image must live until `load` returns.
  const Art& tile(const MapTileset& tileset, TileId id, const Place& place);
  const Art& whole(const MapImage& image, const Place& place);
  void load(SheetCache& cache);

  /// After `load`: a part of some art's sheet.
  const Art& part(const Sheet& sheet, const Box& source);

 private:
  struct Request {
    Art* art;
    const MapImage* image;
    TileId id;
    std::string place;
  };

  Art& still_tile(const MapTileset& tileset, TileId id, const Place& place);

  std::deque<Art>& arts_;
  std::vector<Request> requests_;
  std::map<std::pair<const void*, TileId>, Art*> known_;  // by tileset or image
  std::map<std::tuple<Sheet, double, double, double, double>, const Art*> parts_;
};

}  // namespace tileref
