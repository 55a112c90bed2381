// Private: the limits on what one map, world or project holds in all.
#pragma once

#include <array>
#include <cstdint>

namespace tileref {

/// Compression, templates and worlds let a small file stand for a great deal. So a reader spends
/// from this before it builds anything.
class MapBudget {
 public:
  enum Kind : std::uint8_t {
    maps,
    layers,
    objects,
    cells,
    listed_tiles,  ///< those with a record of their own: in an LDtk layer, or in a map's tileset
    name_bytes,    ///< counted again for each layer or object that inherits the name
    file_bytes,
  };

  /// Each throws an Error that states the limit, if this passes it.
  void spend(Kind kind, std::int64_t count);
  void spend(const MapBudget& part);

 private:
  std::array<std::int64_t, file_bytes + 1> spent_{};
};

}  // namespace tileref
