// Tiled's maps, tilesets and templates, from XML or JSON.
#include <fmt/core.h>
#include <tileref/tilemap/detail/map_readers.h>
#include <tileref/tilemap/detail/tiled_node.h>

#include <algorithm>
#include <cstdlib>

namespace tileref {
namespace {

namespace fs = std::filesystem;
using Orientation = MapGeometry::Orientation;

constexpr int kMaxSide = kMaxGridSide;
constexpr int kMaxCell = 1 << 28;  // sums of two stay within an int
constexpr int kMaxGroupDepth = 64;
constexpr TileId kMaxId = ~kTileFlags;

glm::ivec2 read_pair(const TiledNode& node, const char* x, const char* y, int lowest, int highest,
                     std::optional<std::int64_t> fallback = {}) {
  return {node.integer(x, lowest, highest, fallback), node.integer(y, lowest, highest, fallback)};
}

void expect_kind(const TiledNode& root, const std::string& kind) {
  const std::string found = root.kind();
  if (found == kind || (found.empty() && root.json())) return;
  root.fail(fmt::format("not a Tiled {}: it is a \"{:.40}\"", kind, found));
}

MapTileset::Tile read_tile(const TiledNode& node) {
  const glm::ivec2 corner = read_pair(node, "x", "y", 0, kMaxSide, 0);
  MapTileset::Tile tile{node.image(),
                        {corner, corner + read_pair(node, "width", "height", 0, kMaxSide, 0)}};
  node.each("animation/frame", "animation", [&](const TiledNode& frame) {
    tile.animation.push_back({static_cast<TileId>(frame.integer("tileid", 0, kMaxId)),
                              static_cast<int>(frame.integer("duration", 0, INT32_MAX))});
  });
  if (!tile.animation.empty()) return tile;
  // Tiled also plays animations that are written as properties, with delays in hundredths.
  const auto properties = node.properties();
  for (int i = 0;; ++i) {
    const auto frame = properties.find(fmt::format("animation-frame{}", i)),
               delay = properties.find(fmt::format("animation-delay{}", i));
    if (frame == properties.end() || delay == properties.end()) return tile;
    const auto whole = [](const std::string& text) {
      return static_cast<int>(std::clamp(std::strtol(text.c_str(), nullptr, 10), 0L, 1L << 27));
    };
    tile.animation.push_back(
        {static_cast<TileId>(whole(frame->second)), 10 * whole(delay->second)});
  }
}

std::shared_ptr<const MapTileset> read_tileset(const TiledNode& node) {
  auto tileset = std::make_shared<MapTileset>();
  tileset->name = node.text("name");
  tileset->image = node.image();
  tileset->tile_size = tileset->image ? read_pair(node, "tilewidth", "tileheight", 1, kMaxSide)
                                      : read_pair(node, "tilewidth", "tileheight", 0, kMaxSide, 0);
  tileset->margin = node.integer("margin", 0, kMaxSide, 0);
  tileset->spacing = node.integer("spacing", 0, kMaxSide, 0);
  node.with("tileoffset", [&](const TiledNode& offset) {
    tileset->offset = {offset.number("x", 0), offset.number("y", 0)};
  });
  if (const int anchor = node.choice("objectalignment",
                                     {"unspecified", "topleft", "top", "topright", "left", "center",
                                      "right", "bottomleft", "bottom", "bottomright"})) {
    tileset->object_anchor = glm::dvec2((anchor - 1) % 3, (anchor - 1) / 3) / 2.0;
  }
  tileset->fits_cell = node.choice("tilerendersize", {"tile", "grid"}) == 1;
  tileset->keeps_aspect = node.choice("fillmode", {"stretch", "preserve-aspect-fit"}) == 1;
  node.each("tile", "tiles", [&](const TiledNode& tile) {
    tileset->tiles[tile.integer("id", 0, kMaxId)] = read_tile(tile);
  });
  return tileset;
}

// A fault in the file matters only to a picture with one of its tiles, so it is kept for then.
std::shared_ptr<const MapTileset> read_tileset_file(const TiledNode& reference,
                                                    const fs::path& path) try {
  return with_context(reference, [&] {
    const TiledFile file(path);
    expect_kind(file.root(), "tileset");
    if (file.root().has("source")) file.root().fail("a tileset's file cannot name another");
    return read_tileset(file.root());
  });
} catch (const Error& error) {
  return std::make_shared<MapTileset>(
      MapTileset{.name = path.stem().string(), .error = error.what()});
}

// Qt's two ways to name a file inside the program.
bool is_built_in(std::string_view source) {
  return source.starts_with(":/") || source.starts_with("qrc:");
}

MapGeometry read_geometry(const TiledNode& node) {
  MapGeometry geometry;
  geometry.orientation = static_cast<Orientation>(
      node.choice("orientation", {"orthogonal", "isometric", "staggered", "hexagonal", "oblique"}));
  geometry.size = read_pair(node, "width", "height", 0, kMaxSide, 0);
  geometry.cell_size = read_pair(node, "tilewidth", "tileheight", 1, kMaxSide);
  geometry.infinite = node.flag("infinite", false);
  const int order = node.choice("renderorder", {"right-down", "left-down", "right-up", "left-up"});
  geometry.draws_leftward = order & 1;
  geometry.draws_upward = order & 2;
  geometry.staggers_x = node.choice("staggeraxis", {"y", "x"}) == 1;
  geometry.staggers_even = node.choice("staggerindex", {"odd", "even"}) == 1;
  geometry.hex_side = node.integer("hexsidelength", -kMaxSide, kMaxSide, 0);
  if (geometry.orientation == Orientation::oblique) {
    geometry.skew = read_pair(node, "skewx", "skewy", -kMaxSide, kMaxSide, 0);
  }
  return geometry;
}

// The names are in Blend's order, from Blend::multiply.
Blend read_blend(const TiledNode& node) {
  const int mode = node.choice(
      "mode", {"normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge",
               "color-burn", "hard-light", "soft-light", "difference", "exclusion", "add"});
  return mode == 0 ? Blend::over : Blend(int(Blend::multiply) + mode - 1);
}

MapLayer read_common(const TiledNode& node, const MapLayer& group) {
  MapColor color = node.color("tintcolor").value_or(MapColor(1));
  color.a *= std::clamp(node.number("opacity", 1), 0.0, 1.0);
  return {.name = node.text("name"),
          .groups = group.groups,
          .visible = group.visible && node.flag("visible", true),
          .offset = group.offset + glm::dvec2(node.number("offsetx", 0), node.number("offsety", 0)),
          .color = group.color * color,
          .blend = read_blend(node),
          .properties = node.properties()};
}

void read_image_layer(const TiledNode& node, MapLayer& layer) {
  layer.image = node.image();
  layer.repeat_x = node.flag("repeatx", false);
  layer.repeat_y = node.flag("repeaty", false);
  // Before Tiled 0.15, these were its offset.
  if (!node.has("offsetx")) layer.offset += glm::dvec2(node.number("x", 0), node.number("y", 0));
}

// Calls visit(node, its cells) on a tile layer's chunks, or on the layer.
template <class Visit>
void for_each_area(const TiledNode& layer, bool infinite, const Visit& visit) {
  const glm::ivec2 shift = read_pair(layer, "x", "y", -kMaxSide, kMaxSide, 0);
  layer.each_chunk([&](const TiledNode& chunk) {
    const bool is_whole = &chunk == &layer;
    if (is_whole && infinite && layer.omits_cells(infinite)) return;
    const glm::ivec2 corner =
        shift + (is_whole ? read_pair(layer, "startx", "starty", -kMaxCell, kMaxCell, 0)
                          : read_pair(chunk, "x", "y", -kMaxCell, kMaxCell));
    visit(chunk, CellRect{corner, corner + read_pair(chunk, "width", "height", 1, kMaxSide)});
  });
}

void read_cells(const TiledNode& node, const MapGeometry& geometry, MapLayer& layer) {
  for_each_area(node, geometry.infinite, [&](const TiledNode& chunk, const CellRect& area) {
    layer.area = layer.area.joined(area);
    if (&chunk == &node && node.omits_cells(geometry.infinite)) return;
    layer.cells.add(area, chunk.cells(node, std::size_t(area.width()) * area.height()));
  });
  with_context(node, [&] { layer.cells.sort(); });
  if (geometry.infinite) layer.area = layer.cells.block_bounds();
  layer.cell_size = geometry.cell_size;
}

// Calls visit(node, its kind), with JSON's names for the kinds.
template <class Visit>
void for_each_layer(const TiledNode& parent, const Visit& visit) {
  parent.each("*", "layers", [&](const TiledNode& node) {
    const std::string kind = node.kind();
    if (kind == "layer") {
      visit(node, "tilelayer");
    } else if (kind == "tilelayer" || kind == "objectgroup" || kind == "imagelayer" ||
               kind == "group") {
      visit(node, kind);
    } else if (node.json()) {  // in XML, other elements stand among the layers
      node.json()->at("type").fail_expecting("tilelayer, objectgroup, imagelayer or group");
    }
  });
}

void spend(const TiledNode& place, MapBudget& budget, MapBudget::Kind kind,
           std::int64_t count = 1) {
  with_context(place, [&] { budget.spend(kind, count); });
}

void measure_layers(const TiledNode& parent, bool infinite, int depth, MapBudget& budget) {
  for_each_layer(parent, [&](const TiledNode& node, std::string_view kind) {
    spend(node, budget, MapBudget::layers);
    if (kind == "group") {
      if (depth == kMaxGroupDepth) node.fail(fmt::format("groups are nested over {} deep", depth));
      measure_layers(node, infinite, depth + 1, budget);
    } else if (kind == "objectgroup") {
      node.each("object", "objects",
                [&](const TiledNode& object) { spend(object, budget, MapBudget::objects); });
    } else if (kind == "tilelayer") {
      for_each_area(node, infinite, [&](const TiledNode& chunk, const CellRect& area) {
        spend(chunk, budget, MapBudget::cells, std::int64_t{area.width()} * area.height());
      });
    }
  });
}

void find_bounds(Map& map) {
  const MapGeometry& geometry = map.geometry;
  CellRect cells{{0, 0}, geometry.infinite ? glm::ivec2(0) : geometry.size};
  if (cells.empty()) {
    for (const MapLayer& layer : map.layers) cells = cells.joined(layer.area);
    if (cells.empty()) cells = {{0, 0}, {1, 1}};
  }
  map.bounds = geometry.box_of(cells);
}

}  // namespace

std::vector<Map::TilesetUse> TiledReader::read_tilesets(const TiledNode& owner) {
  std::vector<Map::TilesetUse> uses;
  const auto add = [&](const TiledNode& node) {
    Map::TilesetUse& use = uses.emplace_back();
    use.first_id = node.integer("firstgid", 1, kMaxId);
    const fs::path path = node.path("source");
    if (path.empty()) {
      use.tileset = read_tileset(node);
      return;
    }
    std::shared_ptr<const MapTileset>& shared = tilesets_[path];
    const bool built_in = is_built_in(node.text("source"));
    if (!shared && (built_in || !reads_tilesets_)) {
      // Tiled offers a tileset's name as its file's name when the user moves it out of the map.
      shared = std::make_shared<MapTileset>(
          MapTileset{.name = path.stem().string(), .built_in = built_in});
    }
    if (!shared) shared = read_tileset_file(node, path);
    use.tileset = shared;
  };
  owner.each("tileset", "tilesets", add);
  if (owner.json()) owner.with("tileset", add);  // a template's
  std::ranges::stable_sort(uses, {}, &Map::TilesetUse::first_id);
  return uses;
}

// As with a tileset, a fault is kept until an object of the template is drawn.
const MapObject& TiledReader::read_template(const TiledNode& reference, const fs::path& path) {
  if (const auto found = templates_.find(path); found != templates_.end()) return found->second;
  std::optional<MapObject> object;
  try {
    with_context(reference, [&] {
      const TiledFile file(path);
      const TiledNode root = file.root();
      expect_kind(root, "template");
      root.with("object", [&](const TiledNode& node) {
        if (node.has("template")) node.fail("a template cannot be made from another");
        object = read_object(node, {.tilesets = read_tilesets(root)});
      });
      if (!object) root.fail("the template has no object");
    });
  } catch (const Error& error) {
    object = MapObject{.error = error.what()};
  }
  return templates_[path] = *object;
}

MapObject TiledReader::read_object(const TiledNode& node, const Map& map) {
  MapObject object;
  if (const fs::path path = node.path("template"); !path.empty()) {
    object = read_template(node, path);
    spend(node, names_, MapBudget::name_bytes, std::ssize(object.name) + std::ssize(object.error));
  }
  if (std::string name = node.text("name"); !name.empty()) object.name = std::move(name);
  object.visible = node.flag("visible", object.visible);
  object.position = {node.number("x", 0), node.number("y", 0)};
  const glm::dvec2 size(node.number("width", 0), node.number("height", 0));
  if ((size.x > 0 && size.y > 0) || !node.has("template")) object.size = size;
  object.rotation = node.number("rotation", object.rotation);
  object.opacity = std::clamp(node.number("opacity", object.opacity), 0.0, 1.0);
  // Some releases wrote a flipped object's id in JSON as a signed number.
  const auto gid = static_cast<TileId>(node.integer("gid", INT32_MIN, UINT32_MAX, 0));
  if (const TileId id = gid & ~kTileFlags; id != kAir) {
    const Map::TilesetUse* use = map.tileset_of(id);
    if (!use) node.fail(fmt::format("tile id {} is in no tileset", id), "gid");
    object.tileset = use->tileset;
    object.tile = gid - use->first_id;
  }
  return object;
}

void TiledReader::read_layers(const TiledNode& parent, const MapLayer& group, Map& map) {
  for_each_layer(parent, [&](const TiledNode& node, std::string_view kind) {
    MapLayer layer = read_common(node, group);
    for (const std::string& name : layer.groups) {
      spend(node, names_, MapBudget::name_bytes, std::ssize(name) + sizeof(std::string));
    }
    if (kind == "group") {
      layer.groups.push_back(layer.name);
      return read_layers(node, layer, map);
    }
    if (kind == "tilelayer") {
      read_cells(node, map.geometry, layer);
    } else if (kind == "imagelayer") {
      layer.kind = MapLayer::Kind::image;
      read_image_layer(node, layer);
    } else {
      layer.kind = MapLayer::Kind::objects;
      node.each("object", "objects", [&](const TiledNode& object) {
        if (reads_tilesets_) layer.objects.push_back(read_object(object, map));
      });
      if (node.choice("draworder", {"topdown", "index"}) == 0) {
        std::ranges::stable_sort(layer.objects, {},
                                 [](const MapObject& object) { return object.position.y; });
      }
    }
    map.layers.push_back(std::move(layer));
  });
}

MapBudget measure_tiled_map(const TiledNode& root) {
  expect_kind(root, "map");
  if (root.json() && !root.has("layers")) root.fail("not a Tiled map: it has no \"layers\"");
  MapBudget budget;
  const auto count = [&](const TiledNode& node) { spend(node, budget, MapBudget::listed_tiles); };
  root.each("tileset", "tilesets", [&](const TiledNode& tileset) {
    count(tileset);
    tileset.each("tile", "tiles", [&](const TiledNode& tile) {
      count(tile);
      tile.each("animation/frame", "animation", count);
    });
  });
  measure_layers(root, root.flag("infinite", false), 0, budget);
  return budget;
}

Map TiledReader::read_map(const TiledNode& root) {
  Map map{.path = root.file(),
          .name = root.file().stem().string(),
          .geometry = read_geometry(root),
          .background = root.color("backgroundcolor"),
          .tilesets = read_tilesets(root)};
  read_layers(root, {}, map);
  find_bounds(map);
  return map;
}

}  // namespace tileref
