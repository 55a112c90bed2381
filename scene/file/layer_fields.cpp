#include "file/layer_fields.h"

#include <fmt/core.h>
#include <tileref/scene/detail/frames.h>
#include <tileref/tilemap/level.h>

#include <limits>

#include "file/keys.h"

namespace tileref {
namespace {

Grid read_rows(const JsonField& rows) {
  if (!rows.is_array()) rows.fail_expecting("a file's name, or an array of rows of ids");
  const std::size_t width = rows.size() > 0 ? rows[0].size() : 0;
  for (std::size_t y = 0; y < rows.size(); ++y) {
    if (rows[y].size() != width)
      rows[y].fail(fmt::format("has {} cells, but the first row has {}", rows[y].size(), width));
  }
  Grid grid = with_context(
      rows, [&] { return Grid(static_cast<int>(width), static_cast<int>(rows.size())); });
  for (int y = 0; y < grid.height(); ++y) {
    const JsonField row = rows[y];
    for (int x = 0; x < grid.width(); ++x)
      grid.row(y)[x] = static_cast<TileId>(row[x].integer(0, std::numeric_limits<TileId>::max()));
  }
  return grid;
}

// From the owner's "grid" and "layer".
std::shared_ptr<const Grid> read_grid(const JsonField& owner, GridFiles& files) {
  const JsonField field = owner.at("grid");
  const auto layer = owner.find("layer");
  if (!field.is_string()) {
    if (layer) layer->fail("goes only with a grid that is a file");
    return std::make_shared<Grid>(read_rows(field));
  }
  const std::filesystem::path path = read_path(field, files.folder);
  const std::string name = layer ? layer->string() : "";
  std::shared_ptr<const Grid>& grid = files.loaded[{path, name}];
  if (!grid)
    grid = std::make_shared<Grid>(with_context(field, [&] { return load_grid(path, name); }));
  return grid;
}

// A grid that has no cell size of its own is drawn at one texel a pixel.
template <class Layer>
void read_placement(const JsonField& draw, glm::dvec2 tile_size, Layer& layer) {
  if (const auto origin = draw.find("origin")) layer.origin = read_pair(*origin, "[x, y]");
  if (const auto cell = draw.find("cell")) {
    layer.cell = read_pair(*cell, "[width, height]");
  } else if (layer.grid->cell_size() == glm::dvec2(1)) {
    layer.cell = tile_size;
  }
}

}  // namespace

GridLayer read_grid_layer(const JsonField& draw, const Material& material, GridFiles& files) {
  GridLayer layer{read_grid(draw, files)};
  read_placement(draw, frame_size(material), layer);
  if (const auto field = draw.find("autotile"); field && !field->is_null()) {
    layer.autotile = static_cast<Autotile>(field->choice(kAutotileNames));
  }
  if (const auto field = draw.find("beyond"))
    layer.beyond = static_cast<Beyond>(field->choice(Names{"air", "full"}));
  if (const auto field = draw.find("solid")) layer.solid = field->boolean();
  return layer;
}

TerrainMap read_terrain_map(const JsonField& draw, GridFiles& files, SheetCache& sheets) {
  TerrainMap map{.grid = read_grid(draw, files)};
  const auto read_extra = [&](const char* name, std::shared_ptr<const Grid>& grid) {
    const auto field = draw.find(name);
    if (!field) return std::vector<std::string>();
    allow_only(*field, kExtraKeys);
    grid = read_grid(*field, files);
    return read_strings(field->at("names"));
  };
  const auto features = read_extra("features", map.features),
             sprites = read_extra("sprites", map.sprites);
  const auto hierarchy = read_strings(draw.at("hierarchy"));
  TerrainSet set = with_context(draw, [&] { return TerrainSet(hierarchy, features, sprites); });
  with_context(draw, [&] { set.check_ids({*map.grid, map.features.get(), map.sprites.get()}); });

  const JsonField terrain = draw.at("terrain");
  const std::filesystem::path images = read_path(terrain, files.folder);
  map.art = with_context(
      terrain, [&] { return std::make_shared<TerrainArt>(std::move(set), images, &sheets); });
  read_placement(draw, map.art->tile_size(), map);
  return map;
}

}  // namespace tileref
