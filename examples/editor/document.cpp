#include "document.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <locale>

namespace editor {
namespace {

namespace fs = std::filesystem;
using namespace tileref;

Level island(glm::ivec2 size) {
  Level level;
  for (const char* name : kLayerNames) level.layers.push_back({name, Grid(size.x, size.y)});
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const glm::dvec2 p = glm::dvec2(2 * x + 1, 2 * y + 1) / glm::dvec2(size) - 1.0;
      const double reach = glm::length(p) + 0.05 * std::sin(5 * std::atan2(p.y, p.x) + 1);
      level.layers[0].grid.set(x, y, reach < 0.76 ? kGrass : reach < 0.92 ? kSand : kWater);
    }
  }
  return level;
}

void check_layers(const Level& level) {
  for (const Layer layer : kLayers) {
    const char* name = kLayerNames[int(layer)];
    const Grid& grid = level.grid(name);
    if (grid.bounds() != level.grid(kLayerNames[0]).bounds()) {
      throw Error(fmt::format("layer \"{}\" is not the size of the terrain", name));
    }
    for (const TileId id : grid.ids()) {
      if (id <= names_in(layer).size()) continue;
      throw Error(fmt::format("layer \"{}\" has id {}, but its art ends at {}", name, id,
                              names_in(layer).size()));
    }
  }
}

Level load_editable(const fs::path& path) {
  Level level = load_level(path);
  with_context(path.string() + ": not a level of this editor", [&] { check_layers(level); });
  return level;
}

// Said at the start, and not at the first save, when there is work to lose.
void check_new_name(const fs::path& path) {
  if (!fs::is_directory(fs::absolute(path).parent_path())) {
    throw Error(path.string() + ": its folder does not exist");
  }
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  if (extension != ".tmj" && extension != ".json" && extension != ".tmx") {
    throw Error(path.string() + ": a new level's name must end in .tmj, .json or .tmx");
  }
}

fs::path tiles_folder(const fs::path& level) {
  return (level.parent_path() / "editor_tiles").lexically_normal();
}

fs::path row_path(const fs::path& folder, Layer layer) {
  return folder / (std::string(kLayerNames[int(layer)]) + ".png");
}

LevelArt art_of(Layer layer, const fs::path& folder) {
  using enum LevelArt::Kind;
  if (layer == Layer::walls) {
    return {.kind = blob47,
            .path = folder / kWallSheet,
            .tile_size = glm::ivec2(kTile),
            .shadow = kWallShadow};
  }
  return {.kind = layer == Layer::terrain ? terrain
                  : layer == Layer::roads ? features
                                          : sprites,
          .path = folder,
          .tile_size = glm::ivec2(kTile),
          .names = art_names_in(layer)};
}

// Tiles and art that the user chose stay.
void give_art(Level& level, const Tilesets& tilesets, const fs::path& folder) {
  for (const auto& [layer, row] : tilesets.rows) {
    const Grid* grid = &level.grid(kLayerNames[int(layer)]);  // it may be in another letter case
    LevelLayer& target =
        *std::ranges::find_if(level.layers, [&](const LevelLayer& l) { return &l.grid == grid; });
    if (has_bare_ids(target)) {
      target.tileset = {row_path(folder, layer), {row.width(), row.height()}, glm::ivec2(kTile)};
    }
    const LevelArt art = art_of(layer, folder);
    if (!target.art || target.art->path == art.path) target.art = art;
  }
}

// An image that is there may be the user's own.
void write_missing_art(const Tilesets& tilesets, const fs::path& folder) {
  if (tilesets.rows.empty()) return;
  std::vector<std::string> files = terrain_set().files();
  files.emplace_back(kWallSheet);
  for (const std::string& file : files) {
    if (fs::exists(folder / file)) continue;
    std::error_code left_to_saving;
    fs::create_directories((folder / file).parent_path(), left_to_saving);
    save_image(load_image(tilesets.art_folder / file), folder / file, Compression::best);
  }
  for (const auto& [layer, row] : tilesets.rows) {
    if (!fs::exists(row_path(folder, layer))) save_image(row, row_path(folder, layer));
  }
}

fs::path unused_name(const fs::path& path, const std::string& label) {
  for (int copy = 1;; ++copy) {
    fs::path name = path;
    name.replace_extension(label + (copy > 1 ? std::to_string(copy) : "") +
                           path.extension().string());
    if (!fs::exists(name)) return name;
  }
}

}  // namespace

Document::Document(fs::path path, glm::ivec2 size) : path_(std::move(path)) {
  const bool is_new = !fs::exists(path_);
  if (is_new) check_new_name(path_);
  saved_ = is_new ? island(size) : load_editable(path_);
  level_ = std::make_shared<Level>(saved_);
  no_terrain_ = std::make_shared<Grid>(bounds().width(), bounds().height());
}

bool Document::blocks(glm::ivec2 cell) const {
  const auto at = [&](Layer layer) { return shared(layer)->at(cell.x, cell.y); };
  return at(Layer::walls) != kAir || (at(Layer::props) != kAir && at(Layer::props) != kFlowers) ||
         (at(Layer::terrain) <= kWater && at(Layer::roads) == kAir);
}

Level Document::with_edits(Level level) const {
  for (const char* name : kLayerNames) {
    const std::span<const TileId> before = saved_.grid(name).ids(), now = level_->grid(name).ids();
    const std::span<TileId> target = level.grid(name).ids();
    for (std::size_t i = 0; i < target.size(); ++i) {
      if (now[i] != before[i]) target[i] = now[i];
    }
  }
  return level;
}

Level Document::read_again() const try {
  Level level = load_editable(path_);
  if (level.grid(kLayerNames[0]).bounds() == bounds()) return level;
  throw Error(path_.string() + ": another program resized the map");
} catch (const Error& error) {
  throw Error(
      fmt::format("{}; it is untouched, and your level is in {}", error.what(), rescue().string()));
}

bool Document::save(const Tilesets& tilesets) {
  Level level = with_edits(fs::exists(path_) ? read_again() : saved_);
  give_art(level, tilesets, tiles_folder(path_));
  save_level(path_, level);
  saved_ = std::move(level);
  bool has_merged = false;
  for (const char* name : kLayerNames) {
    has_merged |= !std::ranges::equal(level_->grid(name).ids(), saved_.grid(name).ids());
    level_->grid(name) = saved_.grid(name);  // in place, as the history and the view point to it
  }
  history.mark_saved();
  write_missing_art(tilesets, tiles_folder(path_));  // after the level, which matters more
  return has_merged;
}

fs::path Document::rescue() const {
  const auto save_beside = [&](const fs::path& path) {
    fs::path copy = unused_name(path, "unsaved");
    save_level(copy, with_edits(saved_));
    return copy;
  };
  try {
    return save_beside(path_);
  } catch (const Error&) {
    return save_beside(fs::temp_directory_path() / path_.filename());
  }
}

}  // namespace editor
