// Tiled numbers the tiles of all tilesets in one range. A tileset keeps its place there unless its
// ids outgrow it, so that no other cell has to change.
#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "levels/level_edit.h"

namespace tileref {
namespace {

using List = MapElement::List;

// Layers that have no image share a blank tileset of this name.
constexpr const char* kBareName = "ids";

struct Tileset {
  MapElement element;
  const Map::TilesetUse* before = nullptr;  // null if it is new
  std::string name;
  std::optional<LevelTileset> sheet;  // with a real_path
  std::int64_t first = 0;             // 0 until a new one is placed
  std::int64_t count = 0;             // of its tiles, if that is known
  std::int64_t needed = 0;  // the highest id in use, counting from 1, or all of a new sheet
  bool is_used = false;

  bool is_bare() const {
    return before ? name.substr(0, name.find('+')) == kBareName && is_blank(*before->tileset)
                  : !sheet;
  }
  std::int64_t last() const { return first - 1 + std::max({count, needed, std::int64_t{1}}); }
  void use(std::int64_t id) {
    needed = std::max(needed, id);
    is_used = true;
  }
};

std::optional<LevelTileset> with_real_path(std::optional<LevelTileset> sheet) {
  // An image that is stored in the map has no path.
  if (sheet && !sheet->image.empty()) sheet->image = real_path(sheet->image);
  return sheet;
}

void check_range(std::int64_t highest) {
  if (highest <= kMaxTiledId) return;
  throw Error(fmt::format("ids reach {}, but Tiled's end at {}", highest, kMaxTiledId));
}

// A layer whose tileset is lost needs another as soon as it has an id.
bool keeps_tileset(const LayerEdit& layer) {
  if (!layer.before || layer.before->tileset != layer.layer->tileset) return false;
  const IdRange& ids = layer.before->ids;
  return ids.own || ids.is_global || std::ranges::max(layer.layer->grid.ids()) == kAir;
}

// Some releases wrote a flipped object's id in JSON as a signed number.
TileId gid_of(MapElement object) {
  const double gid = object.number("gid");
  return gid >= INT32_MIN && gid <= UINT32_MAX ? TileId(static_cast<std::int64_t>(gid)) : kAir;
}

class Tilesets {
 public:
  explicit Tilesets(LevelEdit& edit) : edit_(edit), map_(edit.file.map) {
    std::vector<MapElement> elements = edit.map.list(List::tilesets);
    std::ranges::stable_sort(elements, {}, [](MapElement e) { return e.number("firstgid"); });
    for (std::size_t i = 0; i < elements.size(); ++i) {
      const Map::TilesetUse& use = map_.tilesets[i];
      stored_[&use] = &all_.emplace_back(
          Tileset{elements[i], &use, use.tileset->name, with_real_path(sheet_of(*use.tileset)),
                  use.first_id, edit.file.tile_counts.at(use.first_id)});
    }
  }

  void arrange() {
    std::vector<MapElement> objects;
    for (const LayerPath& path : layers_in({edit_.map}))
      std::ranges::copy(path.back().list(List::objects), std::back_inserter(objects));
    for (const MapElement object : objects) note(gid_of(object));
    for (LayerEdit& layer : edit_.layers) note_global_ids(layer);
    if (has_new_strays_) house_strays();
    const std::vector<Tileset*> own = bind_layers();
    remove_abandoned();
    make_room();
    for (const MapElement object : objects) {
      if (const TileId gid = gid_of(object); moved(gid) != gid) object.set("gid", moved(gid));
    }
    bool is_edited = own.size() != edit_.file.layers.size();
    for (std::size_t i = 0; i < own.size(); ++i) {
      LayerEdit& layer = edit_.layers[i];
      const TileId* id = layer.layer->grid.ids().data();
      for (TileId& gid : layer.gids.ids()) {
        if (gid != kAir) gid = moved(gid);
        if (own[i] && *id != kAir) gid |= own[i]->first - 1 + *id;
        ++id;
      }
      is_edited |= layer.gids != layer.old_gids || !keeps_tileset(layer);
    }
    // An edit could change which tileset an outdated name is taken for.
    for (std::size_t i = 0; is_edited && i < own.size(); ++i) {
      if (own[i]) name_in_layer(*own[i], edit_.layers[i]);
    }
  }

 private:
  // The file's tileset that a global id is in, if any.
  Tileset* holder_of(TileId gid) const { return stored_.at(map_.tileset_of(gid & kMaxTiledId)); }

  TileId moved(TileId gid) const {
    const Tileset* tileset = holder_of(gid);
    return tileset ? gid + tileset->first - tileset->before->first_id : gid;
  }

  // The one that a layer's property would lead to.
  const Tileset* named(const std::string& name) const {
    const auto found = std::ranges::find(all_, name, &Tileset::name);
    return found == all_.end() ? nullptr : &*found;
  }

  void note(TileId gid) {
    gid &= kMaxTiledId;
    if (Tileset* tileset = holder_of(gid)) return tileset->use(gid - tileset->first + 1);
    highest_stray_ = std::max(highest_stray_, gid);
  }

  // Sets `gids` to all but the ids that count within the layer's own tileset: global ids in the
  // file's numbering, foreign tiles and flips.
  void note_global_ids(LayerEdit& layer) {
    const Grid& grid = layer.layer->grid;
    check_range(std::ranges::max(grid.ids()));
    const IdRange range = layer.before ? layer.before->ids : IdRange();
    const bool is_global = range.is_global && keeps_tileset(layer);
    layer.gids = Grid(grid.width(), grid.height());
    for (int y = 0; y < grid.height(); ++y) {
      for (int x = 0; x < grid.width(); ++x) {
        TileId& gid = layer.gids.row(y)[x];
        const TileId id = grid.at(x, y), old = layer.old_gids.at(x, y);
        if (id == range.id_of(old)) {
          gid = is_global || id == kAir ? old : old & kTileFlags;
        } else if (is_global && id != kAir) {
          check_new_id(gid = id, *layer.layer, x, y);
        }
        if (gid != kAir) note(gid);
      }
    }
  }

  void check_new_id(TileId gid, const LevelLayer& layer, int x, int y) {
    const Tileset* tileset = holder_of(gid);
    has_new_strays_ |= !tileset;
    if (!tileset || layer.art || tileset->count == 0) return;
    const std::int64_t last = tileset->first + tileset->count - 1;
    if (gid <= last) return;
    throw Error(fmt::format("layer \"{}\": id {} at ({}, {}) is no tile; those of \"{}\" end at {}",
                            layer.name, gid, x, y, tileset->name, last));
  }

  // Tiled would refuse the map.
  void house_strays() {
    Tileset& bare = add(kBareName);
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
        if (keeps_tileset(layer) != keeps) continue;
        Tileset* old = layer.before ? stored_[layer.before->ids.own] : nullptr;
        own[i] = keeps ? old : &provide(*layer.layer, old);
        if (own[i]) own[i]->use(std::ranges::max(layer.layer->grid.ids()));
      }
    }
    return own;
  }

  Tileset& provide(const LevelLayer& layer, Tileset* old) {
    const std::optional<LevelTileset> sheet = with_real_path(layer.tileset);
    for (Tileset& tileset : all_) {
      const bool fits = sheet ? tileset.sheet == sheet : tileset.is_bare();
      if (fits && named(tileset.name) == &tileset) return tileset;
    }
    if (!layer.tileset) return add(kBareName);
    const auto& [image, image_size, tile_size] = *layer.tileset;
    if (image.empty() || std::min(tile_size.x, tile_size.y) < 1 || image_size.x < tile_size.x ||
        image_size.y < tile_size.y) {
      throw Error(
          fmt::format("layer \"{}\": a tileset needs an image of at least one tile", layer.name));
    }
    // Changed in place, it keeps its margin, animations and properties.
    Tileset& tileset = old && old->sheet && !old->is_used ? *old : add(image.stem().string());
    set_sheet(tileset, *layer.tileset);
    return tileset;
  }

  Tileset& add(std::string name) {
    while (named(name)) name += '+';
    const MapElement element = edit_.map.append(List::tilesets);
    element.set("firstgid", 0);
    element.set("name", name);
    element.set("tilewidth", edit_.tile_size.x);
    element.set("tileheight", edit_.tile_size.y);
    for (const char* key : {"spacing", "margin", "tilecount", "columns"}) element.set(key, 0);
    return all_.emplace_back(Tileset{.element = element, .name = name});
  }

  void set_sheet(Tileset& tileset, const LevelTileset& sheet) const {
    const MapTileset old = tileset.before ? *tileset.before->tileset : MapTileset();
    const auto tiles_along = [&](int axis) {
      const std::int64_t room = std::int64_t{sheet.image_size[axis]} - old.margin + old.spacing;
      return std::max<std::int64_t>(room, 0) / (std::int64_t{sheet.tile_size[axis]} + old.spacing);
    };
    tileset.sheet = with_real_path(sheet);
    tileset.needed = tileset.count = tiles_along(0) * tiles_along(1);
    tileset.element.set("tilewidth", sheet.tile_size.x);
    tileset.element.set("tileheight", sheet.tile_size.y);
    tileset.element.set("tilecount", tileset.count);
    tileset.element.set("columns", tiles_along(0));
    tileset.element.set_image(reference_to(sheet.image, edit_.folder), sheet.image_size);
  }

  // Only the bare one, which was never the user's.
  void remove_abandoned() {
    for (const LevelFile::Layer& layer : edit_.file.layers) {
      Tileset*& tileset = stored_[layer.ids.own];
      if (!tileset || !tileset->is_bare() || tileset->is_used) continue;
      edit_.map.remove(List::tilesets, tileset->element);
      all_.remove_if([&](const Tileset& other) { return &other == tileset; });
      tileset = nullptr;
    }
  }

  void make_room() {
    std::list<Tileset> homeless;
    for (auto next = all_.begin(); next != all_.end();) {
      const auto tileset = next++;
      const std::int64_t end = tileset->first + tileset->needed;
      const bool is_crowded = next != all_.end() && next->first > 0 && end > next->first;
      if (tileset->first == 0 || is_crowded) homeless.splice(homeless.end(), all_, tileset);
    }
    if (!all_.empty()) check_range(all_.back().first - 1 + all_.back().needed);
    std::int64_t last_id = all_.empty() ? highest_stray_ : all_.back().last();
    for (Tileset& tileset : homeless) {
      tileset.first = last_id + 1;
      check_range(last_id = tileset.last());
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
    if (layer.element.property(kTilesetProperty).text("value") == tileset.name) return;
    layer.element.set_property(kTilesetProperty, tileset.name);
  }

  LevelEdit& edit_;
  const Map& map_;
  std::list<Tileset> all_;  // by first id, then the new
  std::map<const Map::TilesetUse*, Tileset*> stored_{{nullptr, nullptr}};  // null once removed
  TileId highest_stray_ = 0;  // of the global ids below every tileset
  bool has_new_strays_ = false;
};

}  // namespace

void arrange_tilesets(LevelEdit& edit) { Tilesets(edit).arrange(); }

}  // namespace tileref
