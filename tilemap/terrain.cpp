// files() holds, for each terrain, its base and then 12 overlays for each terrain below it; then 11
// shapes for each feature; then the sprites.
#include <fmt/core.h>
#include <tileref/base/detail/file_finder.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/terrain.h>

#include <algorithm>
#include <array>

namespace tileref {
namespace {

// Sides go clockwise from the top. Corner i lies between side i and side i + 1.
constexpr std::array<glm::ivec2, 4> kSideSteps = {{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
constexpr std::array kOverlays = {"top",      "right",    "bottom",   "left",
                                  "outer_tr", "outer_br", "outer_bl", "outer_tl",
                                  "inner_tr", "inner_br", "inner_bl", "inner_tl"};
constexpr int kFirstOuter = 4;
constexpr int kFirstInner = 8;

// A corner is named for the two sides that it joins, and an intersection for its branch.
constexpr std::array kShapes = {"horizontal",        "vertical",           "corner_tr",
                                "corner_br",         "corner_bl",          "corner_tl",
                                "intersection_top",  "intersection_right", "intersection_bottom",
                                "intersection_left", "crossroads"};
// By joined sides: north 1, east 2, south 4, west 8. No piece is a dead end, so those run straight.
constexpr std::array kShapeOfSides = {0, 1, 0, 2, 1, 1, 3, 7, 0, 5, 0, 6, 4, 9, 8, 10};

int base_image(int terrain) {
  const int below = terrain - 1;
  return below + int(kOverlays.size()) * (below * (below - 1) / 2);
}

int overlay_image(int terrain, int lower, int overlay) {
  return base_image(terrain) + 1 + int(kOverlays.size()) * (lower - 1) + overlay;
}

int named_id(const Grid* grid, int x, int y, const char* list, int count) {
  const TileId id = grid ? grid->at(x, y) : kAir;
  if (id > TileId(count)) {
    throw Error(fmt::format("cell ({}, {}): there is no {} {}; ids go from 0 (air) to {}", x, y,
                            list, id, count));
  }
  return int(id);
}

void add_borders(const Grid& grid, glm::ivec2 cell, int terrain, TerrainPieces& pieces) {
  // The neighbour's terrain if it makes a border, or else 0.
  const auto lower_at = [&](glm::ivec2 step) {
    const TileId id = grid.at(cell.x + step.x, cell.y + step.y);
    return id < TileId(terrain) ? int(id) : 0;
  };
  std::array<int, 4> lower{};
  std::transform(kSideSteps.begin(), kSideSteps.end(), lower.begin(), lower_at);

  std::array<int, 4> sides = {0, 1, 2, 3};  // the lowest terrain's side is drawn last
  std::sort(sides.begin(), sides.end(),
            [&](int a, int b) { return lower[a] != lower[b] ? lower[a] > lower[b] : a < b; });
  for (const int side : sides) {
    if (lower[side]) {
      pieces.push_back({TerrainLayer::side, overlay_image(terrain, lower[side], side)});
    }
  }

  for (int corner = 0; corner < 4; ++corner) {
    const int next = (corner + 1) % 4;
    if (lower[corner] != lower[next]) continue;
    const bool is_outer = lower[corner] != 0;
    const int beyond = is_outer ? lower[corner] : lower_at(kSideSteps[corner] + kSideSteps[next]);
    if (beyond) {
      const int overlay = (is_outer ? kFirstOuter : kFirstInner) + corner;
      pieces.push_back({TerrainLayer::corner, overlay_image(terrain, beyond, overlay)});
    }
  }
}

// Any two features join, so that a road runs onto a bridge.
int feature_shape(const Grid& features, glm::ivec2 cell) {
  int joined = 0;
  for (int side = 0; side < 4; ++side) {
    const glm::ivec2 neighbour = cell + kSideSteps[side];
    joined |= int(features.is_full(neighbour.x, neighbour.y)) << side;
  }
  return kShapeOfSides[joined];
}

}  // namespace

TerrainSet::TerrainSet(const std::vector<std::string>& hierarchy,
                       const std::vector<std::string>& features,
                       const std::vector<std::string>& sprites)
    : terrain_count_(int(hierarchy.size())),
      feature_count_(int(features.size())),
      sprite_count_(int(sprites.size())) {
  if (hierarchy.empty() || hierarchy.size() > kMaxTerrains) {
    throw Error(
        fmt::format("a hierarchy has 1 to {} terrains, not {}", kMaxTerrains, hierarchy.size()));
  }
  for (const auto* names : {&hierarchy, &features, &sprites}) {
    if (std::count(names->begin(), names->end(), "")) {
      throw Error("a terrain, feature or sprite has an empty name");
    }
  }
  for (const std::string& name : hierarchy) {
    if (std::count(hierarchy.begin(), hierarchy.end(), name) > 1) {
      throw Error(fmt::format("\"{}\" is in the hierarchy twice", name));
    }
    const std::string stem = "spr_" + lowercase(name);
    files_.push_back(fmt::format("{}/{}_center.png", name, stem));
    for (const std::string& lower : hierarchy) {
      if (lower == name) break;
      for (const char* overlay : kOverlays) {
        files_.push_back(fmt::format("{}/{}/{}_{}.png", name, lower, stem, overlay));
      }
    }
  }
  for (const std::string& name : features) {
    for (const char* shape : kShapes) {
      files_.push_back(fmt::format("Features/{}/spr_{}_{}.png", name, lowercase(name), shape));
    }
  }
  files_.insert(files_.end(), sprites.begin(), sprites.end());
}

void TerrainSet::check_files(const std::filesystem::path& folder) const {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored))
    throw Error(folder.string() + ": there is no such folder");
  FileFinder finder(folder / "");
  for (const std::string& file : files_) {
    if (!std::filesystem::is_regular_file(finder.find(file), ignored)) {
      throw Error(fmt::format("{}: this terrain image is missing", (folder / file).string()));
    }
  }
}

void TerrainSet::check_ids(const TerrainGrids& grids) const {
  const auto check = [](const Grid* grid, const char* list, int count) {
    for (int y = 0; grid && y < grid->height(); ++y) {
      for (int x = 0; x < grid->width(); ++x) named_id(grid, x, y, list, count);
    }
  };
  check(&grids.terrain, "terrain", terrain_count_);
  check(grids.features, "feature", feature_count_);
  check(grids.sprites, "sprite", sprite_count_);
}

TerrainPieces TerrainSet::pieces(const TerrainGrids& grids, int x, int y) const {
  TerrainPieces pieces;
  if (const int terrain = named_id(&grids.terrain, x, y, "terrain", terrain_count_)) {
    pieces.push_back({TerrainLayer::base, base_image(terrain)});
    add_borders(grids.terrain, {x, y}, terrain, pieces);
  }
  if (const int feature = named_id(grids.features, x, y, "feature", feature_count_)) {
    const int first = base_image(terrain_count_ + 1) + int(kShapes.size()) * (feature - 1);
    pieces.push_back({TerrainLayer::feature, first + feature_shape(*grids.features, {x, y})});
  }
  if (const int sprite = named_id(grids.sprites, x, y, "sprite", sprite_count_)) {
    pieces.push_back({TerrainLayer::sprite, int(files_.size()) - sprite_count_ + sprite - 1});
  }
  return pieces;
}

}  // namespace tileref
