// An LDtk project. LDtk saves the tiles that its rules produce, so no rule is run here.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <utility>

#include "tilemap/formats/map_readers.h"
#include "tilemap/formats/tiled_node.h"
#include "tilemap/text.h"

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

class LdtkReader {
 public:
  LdtkReader(const JsonField& defs, fs::path path) : path_(std::move(path)) {
    for_each_in(defs, "tilesets", [&](const JsonField& field) {
      TilesetDef& def = tilesets_[uid_of(field.at("uid"))];
      if (const std::string file = text_in(field, "relPath"); !file.empty()) {
        def.image.path = path_beside(path_, file);
      }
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
    const glm::ivec2 size = size_in(field, "pxWid", "pxHei", kMaxMapCoordinate);
    map_ = {.path = path_,
            .name = field.at("identifier").string(),
            .bounds = box_at({0, 0}, size),
            .background = color_in(field, "__bgColor")};
    read_background(field);
    if (const std::string name = text_in(field, "externalRelPath");
        !name.empty() && !given(field, "layerInstances")) {
      with_context(field, [&] {
        const TiledFile file(path_beside(path_, name));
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
    std::vector<MapImage>& images = map_.images;
    const auto index = std::ranges::find(images, image.path, &MapImage::path) - images.begin();
    if (index == std::ssize(images)) images.push_back(image);
    return static_cast<int>(index);
  }

  void read_background(const JsonField& level) {
    const std::string name = text_in(level, "bgRelPath");
    if (name.empty()) return;
    MapLayer& layer = map_.layers.emplace_back();
    layer.kind = MapLayer::Kind::image;
    layer.name = "_bg";
    const MapImage image{.path = path_beside(path_, name)};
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
      for_each_in(field, "entityInstances",
                  [&](const JsonField& entity) { layer.objects.push_back(read_entity(entity)); });
      return layer;
    }
    with_context(field, [&] { count_cells(layer.area, cell_count_); });
    const LayerDef& def = def_of(layers_, field.at("layerDefUid"));
    const auto tileset = given(field, "__tilesetDefUid");
    std::vector<TileId> cells(std::size_t(layer.area.width()) * layer.area.height());
    if (tileset) read_tiles(field, def_of(tilesets_, *tileset), def, layer, cells);
    if (type == "IntGrid") {
      const JsonField values = field.at("intGridCsv");
      const std::size_t count = std::exchange(cells, values.words()).size();
      if (cells.size() != count) {
        values.fail(
            fmt::format("has {} cells, not {}, in layer \"{}\"", cells.size(), count, layer.name));
      }
    }
    layer.cells.add(layer.area, std::move(cells));
    if (type == "IntGrid" && !tileset) with_context(field, [&] { paint_values(def, layer); });
    const Box level{map_.bounds.min - layer.offset, map_.bounds.max - layer.offset};
    for (MapPiece& piece : layer.pieces) piece.area = overlap(piece.copy, level);
    return layer;
  }

  void read_tiles(const JsonField& field, const TilesetDef& tileset, const LayerDef& def,
                  MapLayer& layer, std::vector<TileId>& cells) {
    const int image = index_of(tileset.image);
    const glm::dvec2 size(tileset.tile_side), cell_size = layer.cell_size;
    const auto add = [&](const JsonField& tile) {
      const glm::dvec2 at = pair_of(tile.at("px"));
      const auto flips = tile.at("f").integer(0, 3);
      const Box box = box_at(at + (cell_size - size) * def.tile_pivot, size);
      layer.pieces.push_back({.image = image,
                              .source = box_at(pair_of(tile.at("src")), size),
                              .copy = box,
                              .area = box,
                              .color = {1, 1, 1, opacity_in(tile, "a")},
                              .flip_x = (flips & 1) != 0,
                              .flip_y = (flips & 2) != 0});
      trim_to_image(layer.pieces.back(), tileset.image);
      if (const glm::ivec2 cell = glm::floor(at / cell_size); layer.area.contains(cell)) {
        cells[std::size_t(cell.y) * layer.area.width() + cell.x] =
            1 + tile.at("t").integer(0, ~kTileFlags - 1);
      }
    };
    for_each_in(field, "autoLayerTiles", add);
    for_each_in(field, "gridTiles", add);
  }

  // A layer with no rules shows its values' colours.
  static void paint_values(const LayerDef& def, MapLayer& layer) {
    const glm::dvec2 cell_size = layer.cell_size;
    for (const MapCells::Run& run : layer.cells.runs) {
      const std::span<const TileId> values = layer.cells.ids_of(run);
      for (int start = 0, end = 0; start < run.count; start = end) {
        while (end < run.count && values[end] == values[start]) ++end;
        if (values[start] == kAir) continue;
        const auto color = def.colors.find(values[start]);
        if (color == def.colors.end()) {
          throw Error(fmt::format("layer \"{}\" does not define the value {} at ({}, {})",
                                  layer.name, values[start], run.x + start, run.y));
        }
        layer.pieces.push_back({.copy = {glm::dvec2(run.x + start, run.y) * cell_size,
                                         glm::dvec2(run.x + end, run.y + 1) * cell_size},
                                .color = color->second});
      }
    }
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
  std::map<std::int64_t, TilesetDef> tilesets_;
  std::map<std::int64_t, LayerDef> layers_;
  std::map<std::int64_t, EntityDef> entities_;
  std::int64_t cell_count_ = 0;
  Map map_;  // the level being read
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
