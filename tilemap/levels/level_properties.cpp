// Writing the properties that level_reader.cpp reads.
#include <tileref/tilemap/detail/level_properties.h>

#include <fmt/format.h>

#include <algorithm>

#include "documents/map_paths.h"
#include "levels/level_edit.h"

namespace tileref {
namespace {

// What would be loaded if the property were left alone.
double stored_number(const LayerEdit& layer, const char* name, double fallback) {
  return layer.before ? number_property(*layer.before->stored, name, fallback) : fallback;
}

void set_number(const LayerEdit& layer, const char* name, double number) {
  layer.element.set_property(name, fmt::format("{}", number));
}

void check_art(const LevelArt& art) {
  if (art.path.empty()) throw Error("art: it has no path");
  if (std::size_t(art.kind) >= kArtKindNames.size() ||
      std::size_t(art.beyond) >= kBeyondNames.size()) {
    throw Error("art: its kind or its beyond is none of those listed");
  }
  if (std::min(art.tile_size.x, art.tile_size.y) < 1 ||
      std::max(art.tile_size.x, art.tile_size.y) > kMaxGridSide) {
    throw Error(fmt::format("art: tile_size: expected 1 to {} pixels a side, not {}x{}",
                            kMaxGridSide, art.tile_size.x, art.tile_size.y));
  }
  if (!(art.shadow >= 0 && art.shadow <= 1)) {
    throw Error(fmt::format("art: shadow: expected 0 to 1, not {}", art.shadow));
  }
  if (art.kind >= LevelArt::Kind::terrain && art.names.empty()) {
    throw Error("art: names: a terrain folder needs one for each id");
  }
  for (const std::string& name : art.names) {
    const auto is_blank = [](unsigned char c) { return c <= ' '; };
    if (name.empty() || is_blank(name.front()) || is_blank(name.back()) ||
        name.find('\n') != std::string::npos) {
      throw Error(fmt::format(
          "art: names: expected one line with no space at either end, not \"{:.60}\"", name));
    }
  }
}

void write_changed_art(const LevelEdit& edit, MapElement element, const LevelArt& art) {
  check_art(art);
  const auto write = [&](const char* name, bool is_needed, std::string_view value) {
    is_needed ? element.set_property(name, std::string(value)) : element.remove_property(name);
  };
  element.set_property(kArtProperty, reference_to(art.path, edit.folder), "file");
  write(kArtKindProperty, true, kArtKindNames[int(art.kind)]);
  write(kArtNamesProperty, !art.names.empty(), fmt::format("{}", fmt::join(art.names, "\n")));
  write(kBeyondProperty, art.beyond != Beyond::air, kBeyondNames[int(art.beyond)]);
  write(kShadowProperty, art.shadow != 0, fmt::format("{}", art.shadow));
}

}  // namespace

// A new layer gets all four, so that it keeps its place if the map's tile size is changed in Tiled.
void write_placement(const LevelEdit& edit, const LayerEdit& layer) {
  const Grid& grid = layer.layer->grid;
  const glm::dvec2 shift =
      origin_shift({.offset = layer.offset,
                    .area = layer.before ? layer.before->stored->area : CellRect{},
                    .cell_size = edit.tile_size},
                   grid.cell_size());
  for (const int axis : {0, 1}) {
    const char* name = kCellSizeProperties[axis];
    if (!layer.before ||
        stored_number(layer, name, edit.tile_size[axis]) != grid.cell_size()[axis]) {
      set_number(layer, name, grid.cell_size()[axis]);
    }
  }
  for (const int axis : {0, 1}) {
    const char* name = kOriginProperties[axis];
    if (!layer.before || stored_number(layer, name, 0) + shift[axis] != grid.origin()[axis]) {
      set_number(layer, name, grid.origin()[axis] - shift[axis]);
    }
  }
}

void write_art(const LevelEdit& edit, const LayerEdit& layer) {
  const std::optional<LevelArt>& art = layer.layer->art;
  const bool has_changed = art != (layer.before ? layer.before->art : std::nullopt);
  if (!art) {
    if (!has_changed) return;
    for (const char* name :
         {kArtProperty, kArtKindProperty, kArtNamesProperty, kBeyondProperty, kShadowProperty,
          kArtTileSizeProperties[0], kArtTileSizeProperties[1]}) {
      layer.element.remove_property(name);
    }
    return;
  }
  if (has_changed) write_changed_art(edit, layer.element, *art);
  for (const int axis : {0, 1}) {
    const char* name = kArtTileSizeProperties[axis];
    if (stored_number(layer, name, edit.tile_size[axis]) != art->tile_size[axis]) {
      set_number(layer, name, art->tile_size[axis]);
    }
  }
}

}  // namespace tileref
