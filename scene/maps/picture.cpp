// A World into layers of stamps: choose what is shown, ask for its art, load that, and place it.
#include <fmt/core.h>
#include <tileref/base/detail/file_finder.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/scene/detail/codecs.h>

#include <algorithm>
#include <bit>
#include <set>
#include <unordered_map>

#include "maps/level_art.h"
#include "maps/placing.h"

namespace tileref {
namespace {

using Kind = MapLayer::Kind;
using Orientation = MapGeometry::Orientation;
using Names = std::vector<std::string>;

constexpr const char* kUnhide = "ignore visibility to draw it";

Box whole_pixels(const Box& box) { return {glm::floor(box.min), glm::ceil(box.max)}; }

bool is_built_in(const MapImage& image) { return image.path.empty() && image.bytes.empty(); }

// An image that cannot be read is an error only if it is drawn. One that is there may well be in a
// format that Tiled reads, so then the map is believed.
glm::dvec2 size_of(const MapImage& image) {
  std::error_code missing;
  if (!image.path.empty() && !std::filesystem::exists(image.path, missing)) return {0, 0};
  try {
    return size_of_image(image.path.empty() ? image.bytes : read_file(image.path));
  } catch (const Error&) {
    return glm::max(image.size, 0);
  }
}

// As in Tiled: the cells and the image layers, with margins for the offsets of tile layers. Hidden
// layers count too.
Box canvas_of(const Map& map) {
  Box canvas = map.bounds, margins;
  for (const MapLayer& layer : map.layers) {
    if (layer.kind == Kind::tiles) margins = joined(margins, {layer.offset, layer.offset});
    if (layer.kind != Kind::image) continue;
    const glm::dvec2 size = layer.image ? size_of(*layer.image) : glm::dvec2(0);
    const Box wider = joined(canvas, whole_pixels({layer.offset, layer.offset + size}));
    const glm::bvec2 repeats(layer.repeat_x, layer.repeat_y);
    canvas = {glm::mix(wider.min, canvas.min, repeats), glm::mix(wider.max, canvas.max, repeats)};
  }
  return {canvas.min + margins.min, canvas.max + margins.max};
}

// The maps of a world count only for their cells.
Box canvas_of(const World& world) {
  Box canvas = kNoBox;
  for (const Map& map : world.maps) {
    const Box own = world.format == World::Format::tiled_map ? canvas_of(map) : map.bounds;
    canvas = joined(canvas, moved(own, map.position));
  }
  return whole_pixels(canvas);
}

class PictureBuilder {
 public:
  PictureBuilder(World& world, const MapOptions& options, MapPicture::Contents& picture,
                 SheetCache& sheets)
      : world_(world),
        options_(options),
        picture_(picture),
        sheets_(sheets),
        store_(picture.arts, sheets) {}

  void build() {
    const bool alone = world_.maps.size() == 1;
    const auto& color = alone ? world_.maps[0].background : world_.background;
    if (color && !options_.hide_background) {
      picture_.background = {color->r, color->g, color->b, color->a};
      picture_.background.is_srgb = true;
    }
    picture_.cell_size = world_.maps[0].geometry.cell_size;
    picture_.bounds = canvas_of(world_);
    for (Map& map : world_.maps) {
      if (!alone && map.background && !options_.hide_background) plans_.push_back({&map});
      choose_layers(map);
    }
    store_.load();

    picture_.layers.resize(plans_.size());
    if (options_.fit_content) fit_content();
    for (std::size_t i = 0; i < plans_.size(); ++i)
      place_layer(plans_[i], picture_.bounds, store_, picture_.layers[i]);
    index_layers();
    write_notes();
  }

 private:
  bool is_listed(const std::string& name, const Names& list) {
    bool found = false;
    for (const std::string& entry : list) {
      if (folded(entry) != folded(name)) continue;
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
    if (!passes(layer, options_.hide_layers, options_.show_layers) || kind_hidden[int(layer.kind)])
      return false;
    if (layer.visible || options_.ignore_visibility) return layer.color.a > 0;
    hidden_.insert(layer.name);
    return false;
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
    for (const Map::TilesetUse& use : map.tilesets) picture_.tilesets.insert(use.tileset);
    for (MapLayer& layer : map.layers) {
      std::erase_if(layer.objects, [&](const MapObject& object) {
        return !passes(object.name, options_.hide_objects, options_.show_objects) ||
               !object.visible;
      });
      if (!shows(layer)) continue;
      const std::string name = place_of(map, layer);
      std::optional<PlainLayers> plain = plain_layers_of(map, layer, sheets_);
      if (!plain) {
        ask_for_art({&map, &layer, name, palette});
        continue;
      }
      if (plain->stands_in) without_art_.push_back(layer.name);
      picture_.tilesets.insert(plain->tileset);
      for (MapLayer& part : plain->layers) {
        ask_for_art({&map, &plain_layers_.emplace_back(std::move(part)), name, palette,
                     plain->tileset.get()});
      }
    }
  }

  void ask_for_art(LayerPlan chosen) {
    LayerPlan& plan = plans_.emplace_back(std::move(chosen));
    const Map& map = *plan.map;
    MapLayer& layer = *plan.layer;
    const ArtStore::Place place = [&plan] { return plan.name; };
    const auto ask_for = [&](const std::vector<MapPiece>& pieces) {
      for (const MapPiece& piece : pieces) {
        if (piece.image >= 0) store_.whole(map.images[piece.image], place);
      }
    };
    has_built_in_ |= 0 < std::erase_if(layer.pieces, [&](const MapPiece& piece) {
                       return piece.image >= 0 && is_built_in(map.images[piece.image]);
                     });
    ask_for(layer.pieces);
    if (layer.image) store_.whole(*layer.image, place);
    for (MapObject& object : layer.objects) {
      const ArtStore::Place object_place = [&plan, &object] {
        return fmt::format("{}: the object at ({}, {})", plan.name, object.position.x,
                           object.position.y);
      };
      if (!object.error.empty()) throw Error(object_place() + ": " + object.error);
      if (object.tileset && object.tileset->built_in) object.tileset = nullptr;
      shapes_ += !object.tileset && object.pieces.empty();
      if (!object.pieces.empty() && lacks(map.images[object.pieces[0].image]))
        object.pieces.clear();
      ask_for(object.pieces);
      if (!object.tileset) continue;
      picture_.tilesets.insert(object.tileset);
      store_.tile(*object.tileset, object.tile & ~kTileFlags, object_place);
    }
    if (world_.format != World::Format::ldtk) renumber_cells(plan);
  }

  // From global ids to places in the palette.
  void renumber_cells(LayerPlan& plan) {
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
          if (const Art* art = is_new ? art_of(cell & ~kTileFlags, plan, {x, run.y}) : nullptr) {
            plan.palette->push_back(art);
            entry->second = plan.used.emplace_back(plan.palette->size() | (cell & kTileFlags));
          }
          number = entry->second;
        }
        cell = number;
        ++x;
      }
    }
  }

  // Null for a cell that shows nothing.
  const Art* art_of(TileId id, const LayerPlan& plan, glm::ivec2 cell) {
    if (id == kAir) return nullptr;
    const ArtStore::Place place = [&plan, id, cell] {
      return fmt::format("{}: tile id {} at ({}, {})", plan.name, id, cell.x, cell.y);
    };
    if (plan.tileset) return &store_.tile(*plan.tileset, id - 1, place);
    const Map::TilesetUse* use = plan.map->tileset_of(id);
    if (!use) throw Error(place() + ": it is in no tileset");
    has_built_in_ |= use->tileset->built_in;
    return use->tileset->built_in ? nullptr
                                  : &store_.tile(*use->tileset, id - use->first_id, place);
  }

  // Background colours, and images along an axis on which they repeat, have no end to fit.
  void fit_content() {
    Box content = kNoBox;
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      if (!plans_[i].layer) continue;
      StampLayer& layer = picture_.layers[i];
      place_layer(plans_[i], picture_.bounds, store_, layer);
      const Box box = layer.content();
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
    for (StampLayer& layer : picture_.layers) {
      Box box = layer.index.bounds();
      if (!layer.cells.runs.empty()) {
        const Box cells = moved(layer.geometry.box_of(layer.cells.bounds()), layer.offset);
        box = joined(box, grown({cells.min + layer.reach.min, cells.max + layer.reach.max},
                                glm::dvec2(layer.geometry.cell_size) + 2.0));
        picture_.rectangular &= layer.geometry.orientation == Orientation::orthogonal;
      }
      boxes.push_back(box);
      picture_.has_wallpaper |= std::ranges::any_of(layer.stamps, &Stamp::is_wallpaper);
      picture_.has_blend_mode |= layer.blend != Blend::over;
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
    if (has_built_in_) notes.emplace_back("left out the editor's built-in icons (editor markup)");
    for (const std::string& name : without_art_)
      notes.push_back(
          fmt::format("layer \"{}\" names no art, so its ids are shown as colours", name));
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
    for (const std::string& name : hidden_) {
      if (!is_listed(name, options_.show_layers)) continue;
      notes.push_back(fmt::format("layer \"{}\" is hidden in the file; {}", name, kUnhide));
    }
    if (notes.empty()) note_if_blank();
    for (const std::string& name : world_.other_worlds) {
      notes.push_back(fmt::format("this is the first world; there is also \"{}\"", name));
    }
  }

  void note_if_blank() {
    bool any_outside = false;
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      const StampLayer& layer = picture_.layers[i];
      if (!plans_[i].layer) continue;
      if (layer.may_touch(picture_.bounds)) return;
      any_outside |= !layer.stamps.empty() || !layer.cells.runs.empty();
    }
    picture_.notes.push_back(
        any_outside       ? "all that it draws is off its canvas; fit the bounds to the content"
        : hidden_.empty() ? "no tile or image is drawn"
                          : fmt::format("no tile or image is drawn, and layer \"{}\" is hidden; {}",
                                        *hidden_.begin(), kUnhide));
  }

  World& world_;
  const MapOptions& options_;
  MapPicture::Contents& picture_;
  SheetCache& sheets_;
  ArtStore store_;
  std::deque<LayerPlan> plans_;  // one for each of the picture's layers
  std::deque<MapLayer> plain_layers_;
  Names without_art_;
  bool has_built_in_ = false;
  std::set<const std::string*> matched_;  // of the options' names
  std::set<std::string> hidden_;          // layers that only the file leaves out
  std::int64_t shapes_ = 0;
  std::map<std::filesystem::path, int> entities_without_;  // 0 for an image that exists
};

}  // namespace

MapPicture::MapPicture(World world, const MapOptions& options, SheetCache& sheets)
    : contents_(std::make_unique<Contents>()) {
  const StandardFloats standard;
  if (world.maps.empty()) throw Error("the world has no maps");
  PictureBuilder(world, options, *contents_, sheets).build();
}

MapPicture::~MapPicture() = default;

const Box& MapPicture::bounds() const { return contents_->bounds; }
glm::ivec2 MapPicture::cell_size() const { return contents_->cell_size; }
Color MapPicture::background() const { return contents_->background; }
const std::vector<std::string>& MapPicture::notes() const { return contents_->notes; }

std::shared_ptr<const MapPicture> load_map(const std::filesystem::path& path,
                                           const MapOptions& options, const WorldOptions& part) {
  SheetCache sheets;
  return std::make_shared<MapPicture>(load_world(path, part), options, sheets);
}

Scene map_scene(std::shared_ptr<const MapPicture> picture, const MapScale& scale) {
  const StandardFloats standard;
  const glm::dvec2 own = glm::max(picture->bounds().max - picture->bounds().min, 1.0);
  glm::dvec2 factor(scale.scale);
  if (scale.tile_size > 0) factor = 1.0 * scale.tile_size / glm::dvec2(picture->cell_size());
  if (scale.fit > 0) factor = glm::dvec2(std::min({1.0, scale.fit / own.x, scale.fit / own.y}));
  if (!(factor.x > 0)) throw Error(fmt::format("the scale must be above 0, not {}", factor.x));
  factor = glm::max(factor, 1.0 / own);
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
