// A Level is a flat list, and a map is a tree that also holds objects and images. So as few layers
// as possible move, and those that do stay in their group if the order allows, or else go into as
// few groups as it allows.
#include <fmt/core.h>
#include <tileref/tilemap/detail/map_readers.h>

#include <algorithm>
#include <glm/common.hpp>

#include "levels/level_edit.h"

namespace tileref {
namespace {

using List = MapElement::List;

constexpr int kNone = -1;

struct Match {
  int index = kNone;  // among the file's layers
  bool is_copy = false;
};

std::vector<Match> match_layers(const Level& level, const LevelFile& file) {
  std::vector<Match> matches(level.layers.size());
  std::vector<bool> is_claimed(file.layers.size());
  const auto claim = [&](std::size_t layer, std::size_t index) {
    matches[layer] = {int(index), is_claimed[index]};
    is_claimed[index] = true;
  };
  // Of a layer and its copies, the one that kept the name is the original.
  for (const bool is_renamed : {false, true}) {
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const LevelSource& source = level.layers[i].source;
      if (!source.file || source.layer >= file.layers.size()) continue;
      if ((level.layers[i].name != file.layers[source.layer].stored->name) == is_renamed) {
        claim(i, source.layer);
      }
    }
  }
  for (std::size_t i = 0; i < matches.size(); ++i) {
    for (std::size_t index = 0; matches[i].index == kNone && index < is_claimed.size(); ++index) {
      if (!is_claimed[index] && file.layers[index].stored->name == level.layers[i].name) {
        claim(i, index);
      }
    }
  }
  return matches;
}

// The longest run of originals, not only of neighbours, that is still in the file's order.
std::vector<bool> find_unmoved(const std::vector<Match>& matches) {
  std::vector<int> ends, previous(matches.size(), kNone);  // ends[n] ends the best run of n + 1
  for (int i = 0; i < std::ssize(matches); ++i) {
    if (matches[i].index == kNone || matches[i].is_copy) continue;
    const auto end = std::ranges::lower_bound(ends, matches[i].index, {},
                                              [&](int layer) { return matches[layer].index; });
    if (end != ends.begin()) previous[i] = end[-1];
    end == ends.end() ? ends.push_back(i) : void(*end = i);
  }
  std::vector<bool> is_unmoved(matches.size());
  for (int i = ends.empty() ? kNone : ends.back(); i != kNone; i = previous[i])
    is_unmoved[i] = true;
  return is_unmoved;
}

MapElement parent_of(const LayerPath& path) { return path[path.size() - 2]; }

// What a layer, or a group, gets from itself and the groups around it.
struct Look {
  glm::dvec2 offset{0};
  std::array<double, 3> factors{1, 1, 1};  // as kFactors names them
  MapColor tint{1};
};
constexpr std::array kFactors = {"opacity", "parallaxx", "parallaxy"};

Look look_of(std::span<const MapElement> path) {
  Look look;
  for (const MapElement layer : path.subspan(1)) {
    look.offset += glm::dvec2(layer.number("offsetx"), layer.number("offsety"));
    for (int i = 0; i < 3; ++i) look.factors[i] *= layer.number(kFactors[i], 1);
    if (const std::string tint = layer.text("tintcolor"); tint.starts_with('#'))
      look.tint *= parse_map_color(tint);
  }
  return look;
}

// Puts a layer between two others, either of which may be empty, and returns its new path.
LayerPath place(const LayerPath& path, const LayerPath& below, const LayerPath& above) {
  const MapElement layer = path.back(), home = parent_of(path);
  // The order puts it inside all that holds both its neighbours.
  const std::ptrdiff_t shared = std::ranges::mismatch(below, above).in1 - below.begin();
  const std::ptrdiff_t least_depth = std::max<std::ptrdiff_t>(shared - 1, 0);
  const auto depth_of_home = [&](const LayerPath& other) {
    const auto found = std::ranges::find(other, home);
    return found == other.end() ? kNone : found - other.begin();
  };
  if (below.empty() && above.empty()) return path;
  const bool goes_under =
      below.empty() || (depth_of_home(below) < least_depth && depth_of_home(above) >= least_depth);
  const LayerPath& neighbour = goes_under ? above : below;
  const std::ptrdiff_t depth = std::max(depth_of_home(neighbour), least_depth);
  MapElement sibling = neighbour[depth + 1];
  if (goes_under) {
    const std::vector<MapElement> siblings = neighbour[depth].list(List::layers);
    const auto found = std::ranges::find(siblings, sibling);
    sibling = found == siblings.begin() ? MapElement() : found[-1];
  }
  neighbour[depth].adopt(List::layers, layer, home, sibling);
  LayerPath moved(neighbour.begin(), neighbour.begin() + depth + 1);
  moved.push_back(layer);
  return moved;
}

// A layer that changes groups looks as it did, unless its new groups are too faint or dark for
// that.
void keep_look(const LayerPath& path, const Look& wanted) {
  const MapElement layer = path.back();
  const Look now = look_of(path), groups = look_of({path.begin(), path.end() - 1});
  const glm::dvec2 offset = wanted.offset - groups.offset;
  if (now.offset.x != wanted.offset.x) layer.set("offsetx", offset.x);
  if (now.offset.y != wanted.offset.y) layer.set("offsety", offset.y);
  for (int i = 0; i < 3; ++i) {
    if (now.factors[i] == wanted.factors[i] || groups.factors[i] == 0) continue;
    const double factor = wanted.factors[i] / groups.factors[i];
    layer.set(kFactors[i], i == 0 ? std::min(factor, 1.0) : factor);
  }
  if (now.tint == wanted.tint) return;
  const glm::ivec4 tint =
      glm::round(255.0 * glm::min(wanted.tint / glm::max(groups.tint, 1e-9), 1.0));
  layer.set("tintcolor", fmt::format("#{:02x}{:02x}{:02x}{:02x}", tint.a, tint.r, tint.g, tint.b));
}

// Makes the new layers and the copies, and removes the layers that the level no longer has.
std::vector<LayerPath> provide_layers(const std::vector<Match>& matches, MapElement map) {
  std::vector<LayerPath> stored = layers_in({map}, "layer"), paths;
  double next_id = std::max(map.number("nextlayerid"), 1.0);
  for (const LayerPath& path : layers_in({map}))
    next_id = std::max(next_id, path.back().number("id") + 1);
  std::vector<LayerPath> unused = stored;
  for (const auto [index, is_copy] : matches) {
    LayerPath& path = paths.emplace_back(index == kNone ? LayerPath{map, map.append(List::layers)}
                                                        : stored[index]);
    if (index != kNone) unused[index].clear();
    if (is_copy) path.back() = parent_of(path).copy_layer(path.back());
    if (index != kNone && !is_copy) continue;
    if (next_id >= INT32_MAX) throw Error("nextlayerid: no id is left for a new layer");
    path.back().set("id", static_cast<int>(next_id++));
    map.set("nextlayerid", static_cast<int>(next_id));
  }
  for (const LayerPath& path : unused) {
    if (!path.empty()) parent_of(path).remove(List::layers, path.back());
  }
  return paths;
}

}  // namespace

void arrange_layers(const Level& level, LevelEdit& edit) {
  const std::vector<Match> matches = match_layers(level, edit.file);
  const std::vector<bool> is_unmoved = find_unmoved(matches);
  std::vector<LayerPath> paths = provide_layers(matches, edit.map);
  for (std::size_t i = 0, next = 0; i < paths.size(); ++i) {
    const LevelFile::Layer* before =
        matches[i].index == kNone ? nullptr : &edit.file.layers[matches[i].index];
    if (!is_unmoved[i]) {
      while (next < paths.size() && (next < i || !is_unmoved[next])) ++next;
      const Look look = look_of(paths[i]);
      const MapElement home = parent_of(paths[i]);
      paths[i] = place(paths[i], i > 0 ? paths[i - 1] : LayerPath(),
                       next < paths.size() ? paths[next] : LayerPath());
      if (before && parent_of(paths[i]) != home) {
        keep_look(paths[i], look);
        if (!before->stored->visible) paths[i].back().set("visible", false);
      }
    }
    const LevelLayer& layer = level.layers[i];
    if (!before || before->stored->name != layer.name) paths[i].back().set("name", layer.name);
    edit.layers.push_back({&layer, before, paths[i].back(), look_of(paths[i]).offset,
                           before ? before->stored->area : CellRect(),
                           before ? gids_of(*before->stored) : Grid()});
  }
}

}  // namespace tileref
