// Private: the art that a picture uses. It is asked for first, so that only the images in use are
// decoded, many at once; `load` then gives each Art its sheet and source.
#pragma once

#include <tileref/scene/detail/stamps.h>

#include <map>
#include <tuple>

namespace tileref {

class ArtStore {
 public:
  /// Starts an error's message: what first asked for the art. It is kept until `load`.
  using Place = std::function<std::string()>;

  ArtStore(std::deque<Art>& arts, SheetCache& cache) : arts_(arts), cache_(cache) {}

  // The tileset or image must live until `load` returns.
  const Art& tile(const MapTileset& tileset, TileId id, const Place& place);
  const Art& whole(const MapImage& image, const Place& place);
  void load();

  /// After `load`: a part of some art's sheet.
  const Art& part(const Sheet& sheet, const Box& source);

 private:
  struct Request {
    const MapImage* image;
    const MapTileset* tileset;
    TileId id;
    Place place;
    Art* art = nullptr;
  };
  struct Decoded {
    Sheet sheet;
    std::string error;  // kept, so that the one reported does not depend on the threads
  };

  Art& ask_for(Request request);
  Art& still_tile(const MapTileset& tileset, TileId id, const Place& place);

  std::deque<Art>& arts_;
  SheetCache& cache_;
  std::vector<Request> requests_;
  // The cache may let go of a sheet, and a second copy for each map would soon fill the memory.
  std::map<std::string, Decoded> by_name_;
  std::map<const MapImage*, Decoded*> by_image_;
  std::map<std::pair<const void*, TileId>, Art*> known_;  // by tileset or image
  std::map<std::tuple<Sheet, double, double, double, double>, const Art*> parts_;
};

}  // namespace tileref
