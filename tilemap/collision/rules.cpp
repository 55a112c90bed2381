#include <tileref/tilemap/collision.h>

#include <algorithm>

namespace tileref {
namespace {

bool is_before(const std::pair<TileId, CellKind>& entry, TileId id) { return entry.first < id; }

}  // namespace

CollisionRules::CollisionRules(std::initializer_list<std::pair<TileId, CellKind>> kinds) {
  for (const auto& [id, kind] : kinds) set(id, kind);
}

void CollisionRules::set(TileId id, CellKind kind) {
  if (id == kAir) throw Error("id 0 is air, which cannot be given a kind of collision");
  const auto entry = std::lower_bound(kinds_.begin(), kinds_.end(), id, is_before);
  if (entry != kinds_.end() && entry->first == id) {
    entry->second = kind;
  } else {
    kinds_.insert(entry, {id, kind});
  }
}

CellKind CollisionRules::find(TileId id) const {
  const auto entry = std::lower_bound(kinds_.begin(), kinds_.end(), id, is_before);
  return entry != kinds_.end() && entry->first == id ? entry->second : CellKind::solid;
}

}  // namespace tileref
