// A World into layers of stamps: choose what is shown, ask for its art, load that, and place it.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <unordered_map>

#include "scene/maps/art_store.h"
#include "scene/portable_math.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

using Kind = MapLayer::Kind;
using Orientation = MapGeometry::Orientation;
using Names = std::vector<std::string>;

Blend blend_of(MapBlend blend) {
  static_assert(int(Blend::exclusion) - int(Blend::plus) == int(MapBlend::exclusion) - 1);
  return blend == MapBlend::normal ? Blend::over : Blend(int(Blend::plus) + int(blend) - 1);
}

Box whole_pixels(const Box& box) { return {glm::floor(box.min), glm::ceil(box.max)}; }

// As tmxrasterizer 1.8 has it: the offsets of a single map's layers, hidden or not, add margins.
Box canvas_of(const World& world) {
  Box canvas = kNoBox;
  for (const Map& map : world.maps) {
    canvas = joined(canvas, moved(map.bounds, map.position));
    if (world.format != World::Format::tiled_map) continue;
    for (const MapLayer& layer : map.layers)
      canvas = joined(canvas, moved(map.bounds, layer.offset));
  }
  return whole_pixels(canvas);
}

// An image that nothing draws is not decoded, but one that is missing is still a fault.
void check_exists(const std::optional<MapImage>& image, const Map& map, const char* kind,
                  const std::string& owner) {
  std::error_code error;
  if (!image || image->path.empty() || std::filesystem::exists(image->path, error)) return;
  throw Error(fmt::format("{}: {} \"{}\": the image {} is missing", map.path.string(), kind, owner,
                          image->path.string()));
}

// A piece along one axis: at most a part of a copy, and then copies from their start.
struct Stretch {
  double from, to;                // on the map
  double source_from, source_to;  // as shares of the source
  double repeats;
};

std::vector<Stretch> stretches_of(const MapPiece& piece, int axis) {
  constexpr double kNoise = 1e-9;
  const double start = piece.copy.min[axis], length = piece.copy.max[axis] - start;
  const double low = piece.area.min[axis], high = piece.area.max[axis];
  const double first = (low - start) / length, last = (high - start) / length;
  const double next = std::ceil(first - kNoise);
  const double joint = next - first > kNoise ? std::min(start + next * length, high) : low;
  std::vector<Stretch> stretches;
  if (joint > low)
    stretches.push_back({low, joint, first - next + 1, std::min(last - next + 1, 1.0), 1});
  if (const double copies = last - next; copies > kNoise) {
    stretches.push_back({joint, high, 0, std::min(copies, 1.0), copies > 1 + kNoise ? copies : 1});
  }
  for (Stretch& stretch : stretches) {
    if (!(axis == 0 ? piece.flip_x : piece.flip_y)) continue;
    stretch = {stretch.from, stretch.to, 1 - stretch.source_to, 1 - stretch.source_from,
               stretch.repeats};
  }
  return stretches;
}

class PictureBuilder {
 public:
  PictureBuilder(World& world, const MapOptions& options, MapPicture::Contents& picture)
      : world_(world), options_(options), picture_(picture), store_(picture.arts) {}

  void build(SheetCache& sheets) {
    const bool alone = world_.maps.size() == 1;
    const auto& color = alone ? world_.maps[0].background : world_.background;
    if (color && !options_.hide_background) {
      picture_.background = {color->r, color->g, color->b, color->a};
      picture_.background.is_srgb = true;
    }
    picture_.cell_size = world_.maps[0].geometry.cell_size;
    picture_.bounds = canvas_of(world_);
    for (Map& map : world_.maps) {
      check_images(map);
      if (!alone && map.background && !options_.hide_background) plans_.push_back({&map});
      choose_layers(map);
    }
    store_.load(sheets);

    picture_.layers.resize(plans_.size());
    if (options_.fit_content) fit_content();
    for (std::size_t i = 0; i < plans_.size(); ++i) place(plans_[i], picture_.layers[i]);
    index_layers();
    write_notes();
  }

 private:
  struct Plan {
    const Map* map;
    MapLayer* layer = nullptr;  // null for the map's background colour
    std::shared_ptr<const std::vector<const Art*>> palette;
    std::vector<TileId> used;  // the layer's different cells
  };

  // ---- Choosing

  void check_images(const Map& map) {
    for (const auto& [first_id, tileset] : map.tilesets) {
      if (!checked_.insert(tileset.get()).second) continue;
      picture_.tilesets.push_back(tileset);
      check_exists(tileset->image, map, "tileset", tileset->name);
      for (const auto& [id, tile] : tileset->tiles) {
        check_exists(tile.image, map, "tileset", tileset->name);
      }
    }
    for (const MapLayer& layer : map.layers) check_exists(layer.image, map, "layer", layer.name);
  }

  bool is_listed(const std::string& name, const Names& list) {
    bool found = false;
    for (const std::string& entry : list) {
      if (!same_letters(entry, name)) continue;
      matched_.insert(&entry);
      found = true;
    }
    return found;
  }

  bool is_listed(const MapLayer& layer, const Names& list) {
    bool found = is_listed(layer.name, list);
    for (const std::string& group : layer.groups) found |= is_listed(group, list);
    return found;
  }

  template <class Named>
  bool passes(const Named& named, const Names& hidden, const Names& shown) {
    const bool is_hidden = is_listed(named, hidden), is_shown = is_listed(named, shown);
    return !is_hidden && (is_shown || shown.empty());
  }

  bool shows(const MapLayer& layer) {
    const bool kind_hidden[] = {options_.hide_tile_layers, options_.hide_object_layers,
                                options_.hide_image_layers};
    return passes(layer, options_.hide_layers, options_.show_layers) &&
           !kind_hidden[int(layer.kind)] && (layer.visible || options_.ignore_visibility);
  }

  std::string place_of(const Map& map, const MapLayer& layer) const {
    return fmt::format("{}: {}layer \"{}\"", map.path.string(),
                       world_.format == World::Format::ldtk ? "level \"" + map.name + "\": " : "",
                       layer.name);
  }

  // An entity's tile is often only the editor's stand-in for it, from art that is not shipped with
  // the level. So a missing one is told in a note, and is no error.
  bool lacks(const MapImage& image) {
    std::error_code error;
    const auto [entry, is_new] = entities_without_.try_emplace(image.path, 0);
    if (entry->second > 0 || (is_new && !std::filesystem::exists(image.path, error)))
      ++entry->second;
    return entry->second > 0;
  }

  void choose_layers(Map& map) {
    const auto palette = std::make_shared<std::vector<const Art*>>();
    for (MapLayer& layer : map.layers) {
      std::erase_if(layer.objects, [&](const MapObject& object) {
        return !passes(object.name, options_.hide_objects, options_.show_objects) ||
               !object.visible;
      });
      if (!shows(layer)) continue;
      Plan& plan = plans_.emplace_back(Plan{&map, &layer, palette});
      const ArtStore::Place place = [&] { return place_of(map, layer); };
      const auto ask_for = [&](const std::vector<MapPiece>& pieces) {
        for (const MapPiece& piece : pieces) {
          if (piece.image >= 0) store_.whole(map.images[piece.image], place);
        }
      };
      ask_for(layer.pieces);
      if (layer.image) store_.whole(*layer.image, place);
      for (MapObject& object : layer.objects) {
        shapes_ += !object.tileset && object.pieces.empty();
        if (!object.pieces.empty() && lacks(map.images[object.pieces[0].image]))
          object.pieces.clear();
        ask_for(object.pieces);
        if (!object.tileset) continue;
        if (checked_.insert(object.tileset.get()).second)
          picture_.tilesets.push_back(object.tileset);
        store_.tile(*object.tileset, object.tile & ~kTileFlags, [&] {
          return fmt::format("{}: the object at ({}, {})", place(), object.position.x,
                             object.position.y);
        });
      }
      if (world_.format != World::Format::ldtk) renumber_cells(plan, *palette);
    }
  }

  // From global ids to places in the palette.
  void renumber_cells(Plan& plan, std::vector<const Art*>& palette) {
    MapCells& cells = plan.layer->cells;
    if (cells.runs.empty()) return;
    std::unordered_map<TileId, TileId> numbers;
    std::vector<std::pair<TileId, TileId>> recent(4096);  // in front of `numbers`
    for (const MapCells::Run& run : cells.runs) {
      for (int x = run.x; TileId & cell : std::span(cells.ids).subspan(run.first, run.count)) {
        auto& [key, number] = recent[(cell ^ cell >> 20) % 4096];
        if (key != cell) {
          key = cell;
          const auto [entry, is_new] = numbers.try_emplace(cell, kAir);
          if (is_new && (cell & ~kTileFlags) != kAir) {
            palette.push_back(&art_of(cell & ~kTileFlags, plan, {x, run.y}));
            entry->second = plan.used.emplace_back(palette.size() | (cell & kTileFlags));
          }
          number = entry->second;
        }
        cell = number;
        ++x;
      }
    }
  }

  const Art& art_of(TileId id, const Plan& plan, glm::ivec2 cell) {
    const ArtStore::Place place = [&] {
      return fmt::format("{}: tile id {} at ({}, {})", place_of(*plan.map, *plan.layer), id, cell.x,
                         cell.y);
    };
    const Map::TilesetUse* use = plan.map->tileset_of(id);
    if (!use) throw Error(place() + ": it is in no tileset");
    return store_.tile(*use->tileset, id - use->first_id, place);
  }

  // ---- Placing

  void add_piece(const MapPiece& piece, const Sheet& sheet, StampLayer& out) {
    if (is_empty(piece.area) || is_empty(piece.copy)) return;
    const glm::dvec2 sheet_size(sheet.width(), sheet.height());
    const Box source = sheet ? piece.source : Box{{0, 0}, {1, 1}};
    const Box allowed = grown({{0, 0}, sheet_size}, glm::dvec2(1e-6));
    if (is_empty(source) || joined(source, allowed) != allowed) {
      throw Error(fmt::format("the tile at ({}, {}) to ({}, {}) is outside its image of {}x{}",
                              source.min.x, source.min.y, source.max.x, source.max.y, sheet.width(),
                              sheet.height()));
    }
    // On a grid of 1/65536, sums are exact, and a whole texel that came out a hair off is whole.
    const auto texel = [&](double x, double y) {
      const glm::dvec2 at = source.min + glm::dvec2(x, y) * (source.max - source.min);
      return glm::clamp(glm::round(at * 0x1p16) / 0x1p16, glm::dvec2(0), sheet_size);
    };
    for (const Stretch& y : stretches_of(piece, 1)) {
      for (const Stretch& x : stretches_of(piece, 0)) {
        const Box part{texel(x.source_from, y.source_from), texel(x.source_to, y.source_to)};
        if (is_empty(part)) continue;
        out.stamps.push_back({.art = &store_.part(sheet, sheet ? part : source),
                              .corner = glm::dvec2(x.from, y.from) + out.offset,
                              .size = {x.to - x.from, y.to - y.from},
                              .repeats = {x.repeats, y.repeats},
                              .color = out.color * glm::vec4(piece.color),
                              .flip_x = piece.flip_x,
                              .flip_y = piece.flip_y,
                              .pixelated = true});
      }
    }
  }

  void add_pieces(const std::vector<MapPiece>& pieces, const Map& map, StampLayer& out) {
    for (const MapPiece& piece : pieces) {
      add_piece(piece, piece.image < 0 ? Sheet() : store_.whole(map.images[piece.image], {}).sheet,
                out);
    }
  }

  void add_image(const MapLayer& layer, const MapImage& image, StampLayer& out) {
    const Art& art = store_.whole(image, {});
    const Box own{{0, 0}, art.size()}, canvas = moved(picture_.bounds, -out.offset);
    const glm::bvec2 repeats(layer.repeat_x, layer.repeat_y);
    add_piece(
        {.source = own,
         .copy = own,
         .area = {glm::mix(own.min, canvas.min, repeats), glm::mix(own.max, canvas.max, repeats)}},
        art.sheet, out);
  }

  void add_tile_object(const MapObject& object, StampLayer& out) {
    const Art& art = store_.tile(*object.tileset, object.tile & ~kTileFlags, {});
    const Orientation orientation = out.geometry.orientation;
    const glm::dvec2 size = glm::mix(art.size(), glm::abs(object.size),
                                     glm::bvec2(object.size.x != 0, object.size.y != 0));
    const glm::dvec2 anchor = object.tileset->object_anchor.value_or(
        glm::dvec2(orientation == Orientation::isometric ? 0.5 : 0, 1));
    Stamp stamp = hang_tile(art, object.tile, (glm::dvec2(0, 1) - anchor) * size, size,
                            orientation == Orientation::hexagonal);
    if (object.rotation != 0) {
      const glm::dvec2 turn = direction_at(object.rotation),
                       centre = stamp.corner + stamp.size / 2.0;
      stamp.corner = turn * centre.x + glm::dvec2(-turn.y, turn.x) * centre.y - stamp.size / 2.0;
      stamp.angle += object.rotation;
    }
    stamp.corner += out.geometry.project(object.position) + out.offset;
    stamp.color = out.color * glm::vec4(1, 1, 1, object.opacity);
    out.stamps.push_back(stamp);
  }

  // It may be called again once the bounds have changed.
  void place(Plan& plan, StampLayer& out) {
    const Map& map = *plan.map;
    out.stamps.clear();
    out.offset = map.position;
    if (!plan.layer) {
      add_piece({.copy = map.bounds, .area = map.bounds, .color = *map.background}, {}, out);
    } else {
      with_context(place_of(map, *plan.layer), [&] { place_layer(plan, out); });
    }
    std::vector<Box> boxes;
    boxes.reserve(out.stamps.size());
    for (const Stamp& stamp : out.stamps) boxes.push_back(stamp.box());
    out.index = BoxIndex(boxes);
  }

  void place_layer(Plan& plan, StampLayer& out) {
    MapLayer& layer = *plan.layer;
    out.color = layer.color;
    out.blend = blend_of(layer.blend);
    out.geometry = plan.map->geometry;
    out.offset += layer.offset;
    add_pieces(layer.pieces, *plan.map, out);
    if (layer.image) add_image(layer, *layer.image, out);
    for (const MapObject& object : layer.objects) {
      if (object.tileset) add_tile_object(object, out);
      add_pieces(object.pieces, *plan.map, out);
    }
    if (plan.used.empty() || out.palette) return;
    out.cells = std::move(layer.cells);
    out.palette = plan.palette;
    for (const TileId id : plan.used) {
      const Art& art = *(*out.palette)[(id & ~kTileFlags) - 1];
      out.reach = joined(out.reach, out.stamp_of(art, id, {0, 0}).box());
    }
  }

  // Background colours, and images along an axis on which they repeat, have no end to fit.
  void fit_content() {
    const Box everything{glm::dvec2(-0x1p60), glm::dvec2(0x1p60)};
    Box content = kNoBox;
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      if (!plans_[i].layer) continue;
      StampLayer& layer = picture_.layers[i];
      place(plans_[i], layer);
      Box box = kNoBox;
      layer.geometry.draws_leftward = layer.geometry.draws_upward = false;
      layer.for_each(everything, 0, [&](const Stamp& stamp) { box = joined(box, stamp.box()); });
      const glm::bvec2 repeats(plans_[i].layer->repeat_x, plans_[i].layer->repeat_y);
      for (const int axis : {0, 1}) {
        if (repeats[axis]) continue;
        content.min[axis] = std::min(content.min[axis], box.min[axis]);
        content.max[axis] = std::max(content.max[axis], box.max[axis]);
      }
    }
    for (const int axis : {0, 1}) {
      if (!(content.min[axis] < content.max[axis])) continue;
      picture_.bounds.min[axis] = std::floor(content.min[axis] + 1e-6);
      picture_.bounds.max[axis] = std::ceil(content.max[axis] - 1e-6);
    }
  }

  void index_layers() {
    std::vector<Box> boxes;
    unsigned sides = 0;
    int stack = 0;
    bool closed = false;
    for (StampLayer& layer : picture_.layers) {
      Box box = layer.index.bounds();
      if (!layer.cells.runs.empty()) {
        const Box cells = moved(layer.geometry.box_of(layer.cells.bounds()), layer.offset);
        box = joined(box, grown({cells.min + layer.reach.min, cells.max + layer.reach.max},
                                glm::dvec2(layer.geometry.cell_size)));
        picture_.rectangular &= layer.geometry.orientation == Orientation::orthogonal;
      }
      boxes.push_back(box);
      const bool apart = layer.blend != Blend::over;
      stack += apart || closed;
      closed = apart;
      layer.stack = stack;
    }
    for (const Map& map : world_.maps) sides |= map.geometry.cell_size.x | map.geometry.cell_size.y;
    picture_.grain = 1 << std::countr_zero(sides);
    picture_.index = BoxIndex(boxes);
  }

  void write_notes() {
    Names& notes = picture_.notes;
    if (shapes_ > 0) {
      const bool entities = world_.format == World::Format::ldtk;
      const char* what = entities ? (shapes_ == 1 ? "entity with no tile" : "entities with no tile")
                         : shapes_ == 1 ? "shape or text object"
                                        : "shapes and text objects";
      notes.push_back(fmt::format("left out {} {} (editor markup)", shapes_, what));
    }
    for (const auto& [path, count] : entities_without_) {
      if (count == 0) continue;
      notes.push_back(fmt::format("left out {} {}: the image {} is missing", count,
                                  count == 1 ? "entity" : "entities", path.string()));
    }
    for (const auto& [kind, list] : {std::pair("layer", &options_.hide_layers),
                                     {"layer", &options_.show_layers},
                                     {"object", &options_.hide_objects},
                                     {"object", &options_.show_objects}}) {
      for (const std::string& name : *list) {
        if (!matched_.contains(&name))
          notes.push_back(fmt::format("no {} is named \"{}\"", kind, name));
      }
    }
    for (const std::string& name : world_.other_worlds) {
      notes.push_back(fmt::format("this is the first world; there is also \"{}\"", name));
    }
  }

  World& world_;
  const MapOptions& options_;
  MapPicture::Contents& picture_;
  ArtStore store_;
  std::vector<Plan> plans_;  // one for each of the picture's layers
  std::set<const MapTileset*> checked_;
  std::set<const std::string*> matched_;  // of the options' names
  std::int64_t shapes_ = 0;
  std::map<std::filesystem::path, int> entities_without_;  // 0 for an image that exists
};

}  // namespace

MapPicture::MapPicture(World world, const MapOptions& options, SheetCache& sheets)
    : contents_(std::make_unique<Contents>()) {
  if (world.maps.empty()) throw Error("the world has no maps");
  PictureBuilder(world, options, *contents_).build(sheets);
}

MapPicture::~MapPicture() = default;

const Box& MapPicture::bounds() const { return contents_->bounds; }
glm::ivec2 MapPicture::cell_size() const { return contents_->cell_size; }
Color MapPicture::background() const { return contents_->background; }
const std::vector<std::string>& MapPicture::notes() const { return contents_->notes; }

std::shared_ptr<const MapPicture> load_map(const std::filesystem::path& path,
                                           const MapOptions& options) {
  SheetCache sheets;
  return std::make_shared<MapPicture>(load_world(path), options, sheets);
}

Scene map_scene(std::shared_ptr<const MapPicture> picture, const MapScale& scale) {
  const glm::dvec2 own = glm::max(picture->bounds().max - picture->bounds().min, 1.0);
  glm::dvec2 factor(scale.scale);
  if (scale.tile_size > 0) factor = 1.0 * scale.tile_size / glm::dvec2(picture->cell_size());
  if (scale.fit > 0) factor = glm::dvec2(std::min({1.0, scale.fit / own.x, scale.fit / own.y}));
  if (!(factor.x > 0)) throw Error(fmt::format("the scale must be above 0, not {}", factor.x));
  const glm::dvec2 size = glm::max(glm::floor(own * factor), 1.0);
  if (std::max(size.x, size.y) > kMaxCanvasSide) {
    throw Error(fmt::format("the picture would be {:.0f}x{:.0f}, and a side can be {} at most",
                            size.x, size.y, kMaxCanvasSide));
  }
  Scene scene{static_cast<int>(size.x), static_cast<int>(size.y), picture->background()};
  scene.draws.push_back(
      {{}, MapView{.picture = std::move(picture), .scale = factor, .background = false}});
  return scene;
}

}  // namespace tileref
