// An LDtk project. LDtk saves the tiles that its rules produce, so no rule is run here.
#include <fmt/core.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/map_readers.h>
#include <tileref/tilemap/detail/tiled_node.h>

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <set>
#include <utility>

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr double kLevelGap = 48;  // in a linear layout, as the editor shows it

// LDtk writes null for what is not set, and older releases lack newer members.
std::optional<JsonField> given(const JsonField& owner, std::string_view name) {
  const auto field = owner.find(name);
  return field && !field->is_null() ? field : std::nullopt;
}

template <class Visit>
void for_each_in(const JsonField& owner, std::string_view name, const Visit& visit) {
  const auto list = given(owner, name);
  for (std::size_t i = 0; list && i < list->size(); ++i) visit((*list)[i]);
}

double number_of(const JsonField& field) {
  if (std::abs(field.number()) <= kMaxMapCoordinate) return field.number();
  field.fail_expecting(fmt::format("a number within {} of zero", kMaxMapCoordinate));
}

double number_in(const JsonField& owner, std::string_view name, double fallback = 0) {
  const auto field = given(owner, name);
  return field ? number_of(*field) : fallback;
}

double opacity_in(const JsonField& owner, std::string_view name) {
  return std::clamp(number_in(owner, name, 1), 0.0, 1.0);
}

std::string text_in(const JsonField& owner, std::string_view name) {
  const auto field = given(owner, name);
  return field ? field->string() : "";
}

std::optional<MapColor> color_in(const JsonField& owner, std::string_view name) {
  const auto field = given(owner, name);
  if (!field) return std::nullopt;
  const std::string& text = field->string();
  return with_context(*field, [&] { return parse_map_color(text); });
}

glm::dvec2 pair_in(const JsonField& owner, std::string_view x, std::string_view y) {
  return {number_in(owner, x), number_in(owner, y)};
}

glm::dvec2 pair_of(const JsonField& array, std::size_t first = 0) {
  return {number_of(array[first]), number_of(array[first + 1])};
}

glm::ivec2 size_in(const JsonField& owner, std::string_view x, std::string_view y, int most) {
  return {owner.at(x).integer(1, most), owner.at(y).integer(1, most)};
}

Box box_at(glm::dvec2 corner, glm::dvec2 size) { return {corner, corner + size}; }

Box overlap(const Box& a, const Box& b) { return {glm::max(a.min, b.min), glm::min(a.max, b.max)}; }

// LDtk offers the partial tiles at an image's right and bottom. This leaves a piece that is not
// repeated with the part that the image has, by the size that the project gives for it.
void trim_to_image(MapPiece& piece, const MapImage& image) {
  const Box kept = overlap(piece.source, box_at({0, 0}, image.size));
  if (kept == piece.source || kept.min != piece.source.min || kept.min.x >= kept.max.x ||
      kept.min.y >= kept.max.y || overlap(piece.area, piece.copy) != piece.area) {
    return;
  }
  const glm::dvec2 size = piece.copy.max - piece.copy.min,
                   left = size * (kept.max - kept.min) / (piece.source.max - piece.source.min);
  piece.source = kept;
  piece.copy =
      box_at(piece.copy.min + (size - left) * glm::dvec2(piece.flip_x, piece.flip_y), left);
  piece.area = overlap(piece.area, piece.copy);
}

struct TilesetDef {
  MapImage image;  // with no path, LDtk's own icons
  int tile_side = 0;
};

struct LayerDef {
  glm::dvec2 tile_pivot{0};
  std::map<TileId, MapColor> colors;
};

struct EntityDef {
  enum Fit { stretch, inside, cover, repeat, cropped, uncropped, nine_slice };
  Fit fit = inside;
  double opacity = 1;
  glm::dvec2 near_border{0}, far_border{0};  // left and top; right and bottom
};

// The corners keep their size; the edges and the middle repeat.
std::vector<MapPiece> slice_in_nine(const MapPiece& whole, const EntityDef& def) {
  const auto part = [&](const Box& box, glm::ivec2 at) {
    const std::array lines = {box.min, box.min + def.near_border, box.max - def.far_border,
                              box.max};
    return Box{{lines[at.x].x, lines[at.y].y}, {lines[at.x + 1].x, lines[at.y + 1].y}};
  };
  std::vector<MapPiece> pieces(9, whole);
  for (int i = 0; i < 9; ++i) {
    MapPiece& piece = pieces[i];
    piece.source = part(whole.source, {i % 3, i / 3});
    piece.area = part(whole.area, {i % 3, i / 3});
    piece.copy = box_at(piece.area.min, piece.source.max - piece.source.min);
  }
  return pieces;
}

// `piece` has the entity's box as its area.
std::vector<MapPiece> fit_entity(MapPiece piece, const EntityDef& def, glm::dvec2 pivot) {
  if (def.fit == EntityDef::nine_slice) return slice_in_nine(piece, def);
  const glm::dvec2 box = piece.area.max - piece.area.min;
  glm::dvec2 size = piece.source.max - piece.source.min;
  const glm::dvec2 ratio = box / size;
  if (def.fit == EntityDef::stretch) size = box;
  if (def.fit == EntityDef::inside) size *= std::min(ratio.x, ratio.y);
  if (def.fit == EntityDef::cover) size *= std::max(ratio.x, ratio.y);
  if (def.fit == EntityDef::repeat) {
    piece.copy = box_at(piece.area.min, size);
  } else {
    piece.copy = box_at(piece.area.min + (box - size) * pivot, size);
    piece.area = def.fit == EntityDef::uncropped ? piece.copy : overlap(piece.area, piece.copy);
  }
  return {piece};
}

struct PlacedTile {
  glm::ivec2 cell;
  TileId id;
};

// Each cell takes the last of its tiles. It costs nothing for the empty cells, however many.
MapCells top_tiles(std::vector<PlacedTile> tiles) {
  std::ranges::stable_sort(tiles, {},
                           [](const PlacedTile& t) { return std::pair(t.cell.y, t.cell.x); });
  MapCells cells;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const auto [cell, id] = tiles[i];
    if (i + 1 < tiles.size() && tiles[i + 1].cell == cell) continue;
    if (cells.runs.empty() ||
        cell != glm::ivec2(cells.runs.back().x + cells.runs.back().count, cells.runs.back().y)) {
      cells.runs.push_back({cell.y, cell.x, 0, static_cast<std::uint32_t>(cells.ids.size())});
    }
    ++cells.runs.back().count;
    cells.ids.push_back(id);
  }
  return cells;
}

// Calls visit(cells, value) on each stretch of a row that holds one value.
template <class Visit>
void for_each_stretch(const MapCells& cells, const Visit& visit) {
  for (const MapCells::Run& run : cells.runs) {
    const std::span<const TileId> values = cells.ids_of(run);
    for (int start = 0, end = 0; start < run.count; start = end) {
      while (end < run.count && values[end] == values[start]) ++end;
      if (values[start] != kAir)
        visit(CellRect{{run.x + start, run.y}, {run.x + end, run.y + 1}}, values[start]);
    }
  }
}

class LdtkReader {
 public:
  LdtkReader(const JsonField& defs, fs::path path) : path_(std::move(path)), finder_(path_) {
    for_each_in(defs, "tilesets", [&](const JsonField& field) {
      TilesetDef& def = tilesets_[uid_of(field.at("uid"))];
      def.image.path = path_in(field, "relPath");
      def.image.size = pair_in(field, "pxWid", "pxHei");
      def.tile_side = field.at("tileGridSize").integer(1, kMaxGridSide);
    });
    for_each_in(defs, "layers", [&](const JsonField& field) {
      LayerDef& def = layers_[uid_of(field.at("uid"))];
      def.tile_pivot = pair_in(field, "tilePivotX", "tilePivotY");
      for_each_in(field, "intGridValues", [&](const JsonField& value) {
        const auto number = given(value, "value");
        const TileId id = number ? number->integer(0, UINT32_MAX) : def.colors.size() + 1;
        def.colors[id] = color_in(value, "color").value_or(MapColor(1));
      });
    });
    for_each_in(defs, "entities", [&](const JsonField& field) { read_entity_def(field); });
  }

  Map read_level(const JsonField& field) {
    spend(field, MapBudget::maps, 1);
    images_.clear();
    const glm::ivec2 size = size_in(field, "pxWid", "pxHei", kMaxMapCoordinate);
    map_ = {.path = path_,
            .name = field.at("identifier").string(),
            .bounds = box_at({0, 0}, size),
            .background = color_in(field, "__bgColor")};
    read_background(field);
    if (const fs::path path = path_in(field, "externalRelPath");
        !path.empty() && !given(field, "layerInstances")) {
      with_context(field, [&] {
        const TiledFile file(path);
        std::error_code ignored;
        if (!level_files_.insert(fs::canonical(path, ignored)).second) {
          throw Error(path.string() + ": another level is in the same file");
        }
        if (!file.root().json()) file.root().fail("not an LDtk level");
        read_layers(*file.root().json());
      });
    } else {
      read_layers(field);
    }
    return std::move(map_);
  }

 private:
  static std::int64_t uid_of(const JsonField& field) { return field.integer(0, INT32_MAX); }

  void spend(const JsonField& place, MapBudget::Kind kind, std::int64_t count) {
    with_context(place, [&] { budget_.spend(kind, count); });
  }

  void spend_on_list(const JsonField& owner, std::string_view name, MapBudget::Kind kind) {
    if (const auto list = given(owner, name)) spend(*list, kind, list->size());
  }

  fs::path path_in(const JsonField& owner, std::string_view name) {
    const std::string text = text_in(owner, name);
    return text.empty() ? fs::path() : with_context(owner, [&] { return finder_.find(text); });
  }

  template <class Def>
  static const Def& def_of(const std::map<std::int64_t, Def>& defs, const JsonField& uid) {
    const auto found = defs.find(uid_of(uid));
    if (found == defs.end()) uid.fail_expecting("a uid that the project defines");
    return found->second;
  }

  void read_entity_def(const JsonField& field) {
    static constexpr std::string_view kFits[] = {
        "Stretch",           "FitInside", "Cover", "Repeat", "FullSizeCropped",
        "FullSizeUncropped", "NineSlice", "Crop"};  // the last is an old name for FullSizeCropped
    EntityDef& def = entities_[uid_of(field.at("uid"))];
    if (const auto mode = given(field, "tileRenderMode")) {
      const int fit = mode->choice(kFits);
      def.fit = fit > EntityDef::nine_slice ? EntityDef::cropped : static_cast<EntityDef::Fit>(fit);
    }
    def.opacity = opacity_in(field, "tileOpacity");
    if (def.fit != EntityDef::nine_slice) return;
    const JsonField borders = field.at("nineSliceBorders");  // top, right, bottom, left
    def.near_border = {number_of(borders[3]), number_of(borders[0])};
    def.far_border = pair_of(borders, 1);
  }

  int index_of(const MapImage& image) {
    const auto [entry, is_new] = images_.try_emplace(image.path.string(), map_.images.size());
    if (is_new) map_.images.push_back(image);
    return entry->second;
  }

  void read_background(const JsonField& level) {
    const MapImage image{.path = path_in(level, "bgRelPath")};
    if (image.path.empty()) return;
    MapLayer& layer = map_.layers.emplace_back();
    layer.kind = MapLayer::Kind::image;
    layer.name = "_bg";
    const auto place = given(level, "__bgPos");
    if (!place) {  // LDtk could not open the image when it saved
      layer.image = image;
      return;
    }
    const JsonField crop = place->at("cropRect");
    const glm::dvec2 size = pair_of(crop, 2), scale = pair_of(place->at("scale"));
    MapPiece piece{.image = index_of(image), .source = box_at(pair_of(crop), size)};
    piece.copy = box_at(pair_of(place->at("topLeftPx")), size * scale);
    piece.area = overlap(piece.copy, map_.bounds);
    if (text_in(level, "bgPos") == "Repeat") piece.area = map_.bounds;
    layer.pieces.push_back(piece);
  }

  void read_layers(const JsonField& level) {
    const JsonField layers = level.at("layerInstances");
    spend(layers, MapBudget::layers, layers.size());
    spend(layers, MapBudget::name_bytes, layers.size() * map_.name.size());
    for (std::size_t i = layers.size(); i-- > 0;) map_.layers.push_back(read_layer(layers[i]));
    // The level's cell is that of its lowest layer of tiles. Entities often snap to another grid.
    const auto tiles = std::ranges::find(map_.layers, MapLayer::Kind::tiles, &MapLayer::kind);
    if (layers.size() == 0) return;
    map_.geometry.cell_size = (tiles != map_.layers.end() ? *tiles : map_.layers.back()).cell_size;
  }

  MapLayer read_layer(const JsonField& field) {
    const auto visible = given(field, "visible");
    MapLayer layer{.name = field.at("__identifier").string(),
                   .visible = !visible || visible->boolean(),
                   .offset = pair_in(field, "__pxTotalOffsetX", "__pxTotalOffsetY"),
                   .color = {1, 1, 1, opacity_in(field, "__opacity")},
                   .area = {{0, 0}, size_in(field, "__cWid", "__cHei", kMaxGridSide)},
                   .cell_size = size_in(field, "__gridSize", "__gridSize", kMaxGridSide)};
    const std::string type = field.at("__type").string();
    if (type == "Entities") {
      layer.kind = MapLayer::Kind::objects;
      spend_on_list(field, "entityInstances", MapBudget::objects);
      for_each_in(field, "entityInstances",
                  [&](const JsonField& entity) { layer.objects.push_back(read_entity(entity)); });
      return layer;
    }
    spend(field, MapBudget::cells, std::int64_t{layer.area.width()} * layer.area.height());
    const LayerDef& def = def_of(layers_, field.at("layerDefUid"));
    std::vector<PlacedTile> tiles = read_tiles(field, def, layer);
    if (type == "IntGrid") {
      layer.cells = read_values(field.at("intGridCsv"), layer);
      if (!given(field, "__tilesetDefUid")) paint_values(field, def, layer);
    } else {
      layer.cells = top_tiles(std::move(tiles));
    }
    const Box level{map_.bounds.min - layer.offset, map_.bounds.max - layer.offset};
    for (MapPiece& piece : layer.pieces) piece.area = overlap(piece.copy, level);
    return layer;
  }

  // Adds them to the layer's pieces, and returns those that are in its cells.
  std::vector<PlacedTile> read_tiles(const JsonField& field, const LayerDef& def, MapLayer& layer) {
    std::vector<PlacedTile> tiles;
    const glm::dvec2 cell_size = layer.cell_size;
    for (const char* name : {"autoLayerTiles", "gridTiles"}) {
      const bool is_from_rule = name == std::string_view("autoLayerTiles");
      spend_on_list(field, name, MapBudget::listed_tiles);
      const auto uid = given(field, "__tilesetDefUid");
      const TilesetDef* tileset = uid ? &def_of(tilesets_, *uid) : nullptr;
      const int image = tileset ? index_of(tileset->image) : -1;
      for_each_in(field, name, [&](const JsonField& tile) {
        if (!tileset) field.fail(fmt::format("layer \"{}\" has tiles but no tileset", layer.name));
        const glm::dvec2 at = pair_of(tile.at("px")), size(tileset->tile_side);
        const auto bits = tile.at("f").integer(0, 3);
        const glm::bvec2 flips(bits & 1, bits & 2);
        // A tile of another size than its cell is mirrored together with the cell. A rule's tile
        // has its corner at the cell's pivot, and any other has its own pivot there.
        const glm::dvec2 pivot = is_from_rule ? glm::dvec2(0) : def.tile_pivot,
                         start = is_from_rule ? at + def.tile_pivot * cell_size : at;
        const Box box =
            box_at(start + (cell_size - size) * glm::mix(pivot, 1.0 - pivot, flips), size);
        layer.pieces.push_back({.image = image,
                                .source = box_at(pair_of(tile.at("src")), size),
                                .copy = box,
                                .area = box,
                                .color = {1, 1, 1, opacity_in(tile, "a")},
                                .flip_x = flips.x,
                                .flip_y = flips.y});
        trim_to_image(layer.pieces.back(), tileset->image);
        if (const glm::ivec2 cell = glm::floor(at / cell_size); layer.area.contains(cell)) {
          tiles.push_back(
              {cell, 1 + static_cast<TileId>(tile.at("t").integer(0, ~kTileFlags - 1))});
        }
      });
    }
    return tiles;
  }

  static MapCells read_values(const JsonField& field, const MapLayer& layer) {
    std::vector<TileId> values = field.words();
    const std::size_t count = std::size_t(layer.area.width()) * layer.area.height();
    if (values.size() != count) {
      field.fail(
          fmt::format("has {} cells, not {}, in layer \"{}\"", values.size(), count, layer.name));
    }
    MapCells cells;
    cells.add(layer.area, std::move(values));
    return cells;
  }

  // A layer with no rules shows its values' colours.
  void paint_values(const JsonField& field, const LayerDef& def, MapLayer& layer) {
    std::int64_t count = 0;
    for_each_stretch(layer.cells, [&](const CellRect& /*cells*/, TileId /*value*/) { ++count; });
    spend(field, MapBudget::listed_tiles, count);
    layer.pieces.reserve(count);
    const glm::dvec2 cell_size = layer.cell_size;
    for_each_stretch(layer.cells, [&](const CellRect& cells, TileId value) {
      const auto color = def.colors.find(value);
      if (color == def.colors.end()) {
        field.fail(fmt::format("layer \"{}\" does not define the value {} at ({}, {})", layer.name,
                               value, cells.min.x, cells.min.y));
      }
      layer.pieces.push_back(
          {.copy = {glm::dvec2(cells.min) * cell_size, glm::dvec2(cells.max) * cell_size},
           .color = color->second});
    });
  }

  MapObject read_entity(const JsonField& field) {
    MapObject object{.name = field.at("__identifier").string(),
                     .position = pair_of(field.at("px")),
                     .size = pair_in(field, "width", "height")};
    const auto tile = given(field, "__tile");
    if (!tile) return object;
    const MapImage& image = def_of(tilesets_, tile->at("tilesetUid")).image;
    if (image.path.empty()) return object;  // an icon of the editor's is markup
    const EntityDef& def = def_of(entities_, field.at("defUid"));
    const auto old_form = given(*tile, "srcRect");
    const glm::dvec2 pivot = pair_of(field.at("__pivot"));
    object.pieces =
        fit_entity({.image = index_of(image),
                    .source = old_form ? box_at(pair_of(*old_form), pair_of(*old_form, 2))
                                       : box_at(pair_in(*tile, "x", "y"), pair_in(*tile, "w", "h")),
                    .area = box_at(object.position - object.size * pivot, object.size),
                    .color = {1, 1, 1, def.opacity}},
                   def, pivot);
    for (MapPiece& piece : object.pieces) trim_to_image(piece, image);
    return object;
  }

  fs::path path_;
  FileFinder finder_;
  std::map<std::int64_t, TilesetDef> tilesets_;
  std::map<std::int64_t, LayerDef> layers_;
  std::map<std::int64_t, EntityDef> entities_;
  std::set<fs::path> level_files_;
  MapBudget budget_;
  Map map_;                            // the level being read
  std::map<std::string, int> images_;  // its images' indices
};

bool is_named(const JsonField& field, const std::string& name) {
  return name.empty() || same_letters(text_in(field, "identifier"), name) ||
         text_in(field, "iid") == name;
}

// The chosen levels, deepest first. Adds the name of every level to `names`.
std::vector<Map> read_levels(const JsonField& world, const std::string& chosen, LdtkReader& reader,
                             std::vector<std::string>& names) {
  const std::string layout = text_in(world, "worldLayout");
  const int axis = layout == "LinearVertical" ? 1 : 0;
  glm::dvec2 next(0);
  std::multimap<double, Map> by_depth;
  for_each_in(world, "levels", [&](const JsonField& level) {
    names.push_back(text_in(level, "identifier"));
    if (!is_named(level, chosen)) return;
    Map map = reader.read_level(level);
    map.position = layout.starts_with("Linear") ? next : pair_in(level, "worldX", "worldY");
    next[axis] += map.bounds.max[axis] + kLevelGap;
    by_depth.emplace(number_in(level, "worldDepth"), std::move(map));
  });
  std::vector<Map> maps;
  for (auto& entry : by_depth) maps.push_back(std::move(entry.second));
  return maps;
}

}  // namespace

World read_ldtk(const JsonField& root, const fs::path& path, const WorldOptions& options) {
  LdtkReader reader(root.at("defs"), path);
  World result{.format = World::Format::ldtk, .background = color_in(root, "bgColor")};
  std::vector<std::string> worlds, levels;
  bool has_world = false;
  const auto consider = [&](const JsonField& world) {
    worlds.push_back(&world == &root ? "World" : text_in(world, "identifier"));
    if (!is_named(world, options.world) && !same_letters(worlds.back(), options.world)) return;
    has_world = true;
    if (result.maps.empty()) {
      result.maps = read_levels(world, options.level, reader, levels);
    } else if (options.level.empty()) {
      result.other_worlds.push_back(worlds.back());
    }
  };
  for_each_in(root, "worlds", consider);
  if (worlds.empty()) consider(root);
  if (!has_world) {
    root.fail(
        fmt::format("no world is named \"{}\"; there are {}", options.world, quoted_list(worlds)));
  }
  if (levels.empty()) root.fail("the world has no levels");
  if (result.maps.empty()) {
    root.fail(
        fmt::format("no level is named \"{}\"; there are {}", options.level, quoted_list(levels)));
  }
  return result;
}

}  // namespace tileref
