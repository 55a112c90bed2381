// Tiled numbers the tiles of all tilesets in one range. A tileset keeps its place there unless its
// ids outgrow it, so that no other cell has to change.
#include <fmt/core.h>
#include <tileref/tilemap/detail/level_properties.h>

#include <algorithm>
#include <list>

#include <tileref/tilemap/detail/tiled_node.h>
#include "documents/map_paths.h"
#include "levels/level_edit.h"

namespace tileref {
namespace {

using List = MapElement::List;

struct Tileset {
  MapElement element;
  const Map::TilesetUse* before = nullptr;  // null if it is new
  std::string name;
  std::optional<LevelTileset> sheet;  // with a full_path
  bool is_bare = false;
  std::int64_t first = 0;    // 0 until a new one is placed
  std::int64_t count = 0;    // of the sheet, if that was set here
  std::int64_t highest = 0;  // id in use, counting from 1
  bool is_used = false;

  void use(std::int64_t id) {
    highest = std::max(highest, id);
    is_used = true;
  }
};

std::optional<LevelTileset> with_full_path(std::optional<LevelTileset> sheet) {
  // An image that is stored in the map has no path.
  if (sheet && !sheet->image.empty()) sheet->image = full_path(sheet->image);
  return sheet;
}

void check_sheet(const LevelLayer& layer) {
  if (!layer.tileset) return;
  const auto& [image, image_size, tile_size] = *layer.tileset;
  if (image.empty() || std::min(tile_size.x, tile_size.y) < 1 || image_size.x < tile_size.x ||
      image_size.y < tile_size.y) {
    throw Error(
        fmt::format("layer \"{}\": a tileset needs an image of at least one tile", layer.name));
  }
}

void check_range(std::int64_t highest) {
  if (highest <= kMaxTiledId) return;
  throw Error(fmt::format("ids reach {}, but Tiled's end at {}", highest, kMaxTiledId));
}

// At least as many ids as a tileset has tiles. One whose file is missing has those in use.
std::int64_t count_ids(const TiledNode& tileset) {
  std::int64_t count = tileset.integer("tilecount", 0, INT32_MAX, 0);
  if (const std::optional<MapImage> image = tileset.image(); image && count == 0) {
    count = (image->size.x / tileset.integer("tilewidth", 1, kMaxGridSide)) *
            (image->size.y / tileset.integer("tileheight", 1, kMaxGridSide));
  }
  tileset.each("tile", "tiles", [&](const TiledNode& tile) {
    count = std::max(count, tile.integer("id", 0, kMaxTiledId) + 1);
  });
  return count;
}

std::int64_t count_stored_ids(const LevelFile& file, TileId first_id) {
  std::int64_t count = 0;
  TiledFile(file.path, file.text).root().each("tileset", "tilesets", [&](const TiledNode& node) {
    if (node.integer("firstgid", 1, kMaxTiledId) != first_id) return;
    const std::filesystem::path source = node.path("source");
    std::error_code missing;
    count = exists(source, missing) ? count_ids(TiledFile(source).root()) : count_ids(node);
  });
  return count;
}

// Some releases wrote a flipped object's id in JSON as a signed number.
TileId gid_of(MapElement object) {
  const double gid = object.number("gid");
  return gid >= INT32_MIN && gid <= UINT32_MAX ? TileId(static_cast<std::int64_t>(gid)) : kAir;
}

class Tilesets {
 public:
  explicit Tilesets(const LevelEdit& edit) : edit_(edit), map_(edit.file.map) {
    std::vector<MapElement> elements = edit.map.list(List::tilesets);
    std::ranges::stable_sort(elements, {}, [](MapElement e) { return e.number("firstgid"); });
    for (std::size_t i = 0; i < elements.size(); ++i) {
      const Map::TilesetUse& use = map_.tilesets[i];
      stored_.push_back(&all_.emplace_back(Tileset{elements[i], &use, use.tileset->name,
                                                   with_full_path(sheet_of(*use.tileset)),
                                                   is_bare(*use.tileset), use.first_id}));
    }
    for (const LayerPath& path : layers_in(edit.map)) {
      for (const MapElement object : path.back().list(List::objects)) objects_.push_back(object);
    }
  }

  GidPlan arrange() {
    note_global_ids();
    const std::vector<Tileset*> own = bind_layers();
    remove_abandoned();
    make_room();
    GidPlan plan;
    for (std::size_t i = 0; i < own.size(); ++i) {
      plan.first_ids.push_back(own[i] ? own[i]->first : 0);
      if (own[i]) name_in_layer(*own[i], edit_.layers[i]);
    }
    for (const Tileset* tileset : stored_) {
      plan.shifts.push_back(tileset ? tileset->first - tileset->before->first_id : 0);
    }
    for (const MapElement object : objects_) {
      const TileId gid = gid_of(object), moved = plan.moved(map_, gid);
      if (moved != gid) object.set("gid", moved);
    }
    return plan;
  }

 private:
  Tileset*& stored(const Map::TilesetUse* use) { return stored_[use - map_.tilesets.data()]; }

  // The one that a layer's property would lead to.
  const Tileset* named(const std::string& name) const {
    const auto found = std::ranges::find(all_, name, &Tileset::name);
    return found == all_.end() ? nullptr : &*found;
  }

  void note_global_ids() {
    const auto is_stray = [&](TileId gid) {
      return (gid & kMaxTiledId) != kAir && !map_.tileset_of(gid & kMaxTiledId);
    };
    const auto note = [&](TileId id) {
      check_range(id);
      if (const Map::TilesetUse* use = map_.tileset_of(id)) {
        stored(use)->use(id - use->first_id + 1);
      } else {
        highest_stray_ = std::max<std::int64_t>(highest_stray_, id);
      }
    };
    for (const MapElement object : objects_) note(gid_of(object) & kMaxTiledId);
    bool has_new_strays = false;
    for (const LayerEdit& layer : edit_.layers) {
      if (!layer.has_global_ids()) continue;
      std::ranges::for_each(layer.layer->grid.ids(), note);
      has_new_strays |= std::ranges::any_of(layer.layer->grid.ids(), is_stray) &&
                        std::ranges::none_of(layer.before->stored->cells.ids, is_stray);
    }
    if (!has_new_strays) return;
    // Tiled would refuse the map.
    Tileset& bare = add(std::nullopt);
    edit_.map.adopt(List::tilesets, bare.element, edit_.map, {});
    all_.splice(all_.begin(), all_, std::prev(all_.end()));
    bare.element.set("firstgid", bare.first = 1);
    bare.use(highest_stray_);
  }

  // Layers that keep their tilesets go first, as no other may then change those.
  std::vector<Tileset*> bind_layers() {
    std::vector<Tileset*> own(edit_.layers.size());
    for (const bool keeps : {true, false}) {
      for (std::size_t i = 0; i < own.size(); ++i) {
        const LayerEdit& layer = edit_.layers[i];
        if (layer.keeps_tileset() != keeps || layer.has_global_ids()) continue;
        own[i] = keeps ? stored(layer.before->own) : &provide(layer);
        own[i]->use(std::ranges::max(layer.layer->grid.ids()));
      }
    }
    return own;
  }

  Tileset& provide(const LayerEdit& layer) {
    check_sheet(*layer.layer);
    const std::optional<LevelTileset> sheet = with_full_path(layer.layer->tileset);
    for (Tileset& tileset : all_) {
      const bool fits = sheet ? tileset.sheet == sheet : tileset.is_bare;
      if (fits && named(tileset.name) == &tileset) return tileset;
    }
    // Changed in place, it keeps its margin, animations and properties.
    Tileset* old = layer.before && layer.before->own ? stored(layer.before->own) : nullptr;
    if (!sheet || !old || !old->sheet || old->is_used) return add(sheet);
    set_sheet(*old, *sheet);
    return *old;
  }

  Tileset& add(const std::optional<LevelTileset>& sheet) {
    std::string name = sheet ? sheet->image.stem().string() : kBareTilesetName;
    while (named(name)) name += '+';
    const MapElement element = edit_.map.append(List::tilesets);
    element.set("firstgid", 0);
    element.set("name", name);
    element.set("tilewidth", edit_.tile_size.x);
    element.set("tileheight", edit_.tile_size.y);
    for (const char* key : {"spacing", "margin", "tilecount", "columns"}) element.set(key, 0);
    Tileset& tileset =
        all_.emplace_back(Tileset{.element = element, .name = name, .is_bare = !sheet});
    if (sheet) set_sheet(tileset, *sheet);
    return tileset;
  }

  void set_sheet(Tileset& tileset, const LevelTileset& sheet) const {
    const int margin = tileset.before ? tileset.before->tileset->margin : 0;
    const int spacing = tileset.before ? tileset.before->tileset->spacing : 0;
    const auto tiles_along = [&](int axis) {
      return std::max<std::int64_t>(std::int64_t{sheet.image_size[axis]} - margin + spacing, 0) /
             (std::int64_t{sheet.tile_size[axis]} + spacing);
    };
    tileset.sheet = sheet;
    tileset.count = tiles_along(0) * tiles_along(1);
    tileset.element.set("tilewidth", sheet.tile_size.x);
    tileset.element.set("tileheight", sheet.tile_size.y);
    tileset.element.set("tilecount", tileset.count);
    tileset.element.set("columns", tiles_along(0));
    tileset.element.set_image(reference_to(sheet.image, edit_.folder), sheet.image_size);
  }

  // Only the bare one, which was never the user's.
  void remove_abandoned() {
    for (const LevelFile::Layer& layer : edit_.file.layers) {
      const Tileset* tileset = layer.own ? stored(layer.own) : nullptr;
      if (!tileset || !tileset->is_bare || tileset->is_used) continue;
      edit_.map.remove(List::tilesets, tileset->element);
      stored(layer.own) = nullptr;
      all_.remove_if([&](const Tileset& other) { return &other == tileset; });
    }
  }

  std::int64_t last_id_of(const Tileset& tileset) const {
    const std::int64_t count = tileset.before && tileset.count == 0
                                   ? count_stored_ids(edit_.file, tileset.before->first_id)
                                   : tileset.count;
    return tileset.first - 1 + std::max({count, tileset.highest, std::int64_t{1}});
  }

  void make_room() {
    std::list<Tileset> homeless;
    for (auto next = all_.begin(); next != all_.end();) {
      const auto tileset = next++;
      const std::int64_t end = tileset->first + std::max(tileset->highest, tileset->count);
      const bool is_crowded = next != all_.end() && next->first > 0 && end > next->first;
      if (tileset->first == 0 || is_crowded) homeless.splice(homeless.end(), all_, tileset);
    }
    if (!all_.empty()) check_range(all_.back().first - 1 + all_.back().highest);
    if (homeless.empty()) return;
    std::int64_t last_id = all_.empty() ? highest_stray_ : last_id_of(all_.back());
    for (Tileset& tileset : homeless) {
      tileset.first = last_id + 1;
      check_range(last_id = last_id_of(tileset));
      tileset.element.set("firstgid", tileset.first);
      edit_.map.adopt(List::tilesets, tileset.element, edit_.map,
                      edit_.map.list(List::tilesets).back());
    }
    all_.splice(all_.end(), homeless);
  }

  void name_in_layer(const Tileset& tileset, const LayerEdit& layer) const {
    if (named(tileset.name) != &tileset) {
      throw Error(fmt::format("layer \"{}\": two tilesets are named \"{}\"; rename one in Tiled",
                              layer.layer->name, tileset.name));
    }
    if (layer.before && tileset.before && layer.before->own == tileset.before) return;
    layer.element.set_property(kTilesetProperty, tileset.name);
  }

  const LevelEdit& edit_;
  const Map& map_;
  std::list<Tileset> all_;        // by first id, then the new
  std::vector<Tileset*> stored_;  // as in map_; null once removed
  std::vector<MapElement> objects_;
  std::int64_t highest_stray_ = 0;  // of the global ids below every tileset
};

}  // namespace

TileId GidPlan::moved(const Map& map, TileId gid) const {
  const Map::TilesetUse* use = map.tileset_of(gid & kMaxTiledId);
  return use ? gid + shifts[use - map.tilesets.data()] : gid;
}

GidPlan arrange_tilesets(const LevelEdit& edit) { return Tilesets(edit).arrange(); }

}  // namespace tileref
