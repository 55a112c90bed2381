#include "examples/editor/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <random>

#include "tilemap/files.h"
#include "tilemap/text.h"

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

fs::path folder_of(const fs::path& path) {
  return fs::absolute(path).lexically_normal().parent_path();
}

// Said at the start, and not at the first save, when there is work to lose.
void check_new_name(const fs::path& path) {
  if (!fs::is_directory(fs::absolute(path).parent_path())) {
    throw Error(path.string() + ": its folder does not exist");
  }
  const std::string extension = lowercase(path.extension().string());
  if (extension != ".tmj" && extension != ".json") {
    throw Error(path.string() + ": a new level's name must end in .tmj or .json");
  }
}

std::string bytes_when_saved(Level level, const fs::path& path) {
  const fs::path scratch =
      fs::temp_directory_path() / fmt::format("level-{:08x}.tmj", std::random_device()());
  for (LevelLayer& layer : level.layers) {
    if (!layer.tileset) continue;
    fs::path& image = layer.tileset->image;  // which is stored relative to the level
    image = folder_of(scratch) /
            fs::absolute(image).lexically_normal().lexically_proximate(folder_of(path));
  }
  save_level(scratch, level);
  std::string bytes = read_file(scratch);
  fs::remove(scratch);
  return bytes;
}

fs::path unused_name(const fs::path& path, const std::string& label) {
  for (int copy = 1;; ++copy) {
    fs::path name = path;
    name.replace_extension(label + (copy > 1 ? std::to_string(copy) : "") + ".tmj");
    if (!fs::exists(name)) return name;
  }
}

}  // namespace

Document::Document(fs::path path, glm::ivec2 size) : path_(std::move(path)) {
  if (!fs::exists(path_)) {
    check_new_name(path_);
    level_ = std::make_shared<Level>(island(size));
  } else {
    level_ = std::make_shared<Level>(load_level(path_));
    with_context(path_.string() + ": not a level of this editor", [&] { check_layers(*level_); });
    // If saving what was loaded gives the file back, then loading dropped nothing.
    replaceable_bytes_ = bytes_when_saved(*level_, path_);
  }
  no_terrain_ = std::make_shared<Grid>(bounds().width(), bounds().height());
}

bool Document::blocks(glm::ivec2 cell) const {
  const auto at = [&](Layer layer) { return shared(layer)->at(cell.x, cell.y); };
  return at(Layer::walls) != kAir || (at(Layer::props) != kAir && at(Layer::props) != kFlowers) ||
         (at(Layer::terrain) <= kWater && at(Layer::roads) == kAir);
}

bool Document::must_keep_file() const {
  return fs::exists(path_) && read_file(path_) != replaceable_bytes_;
}

void Document::save(const Tilesets& tilesets) {
  const auto image_of = [&](Layer layer) {
    return folder_of(path_) / "editor_tiles" / (std::string(kLayerNames[int(layer)]) + ".png");
  };
  for (const auto& [layer, image] : tilesets) {
    auto& tileset =
        std::ranges::find(level_->layers, kLayerNames[int(layer)], &LevelLayer::name)->tileset;
    if (!tileset) tileset = {image_of(layer), {image.width(), image.height()}, glm::ivec2(kTile)};
  }
  const fs::path target = must_keep_file() ? unused_name(path_, "edited") : path_;
  save_level(target, *level_);
  path_ = target;
  replaceable_bytes_ = read_file(path_);
  history.mark_saved();

  // After the level, which matters more. An image that is there may be the user's own.
  for (const auto& [layer, image] : tilesets) {
    if (fs::exists(image_of(layer))) continue;
    make_folder(image_of(layer).parent_path());
    save_image(image, image_of(layer));
  }
}

fs::path Document::rescue() const {
  const auto save_beside = [&](const fs::path& path) {
    fs::path copy = unused_name(path, "unsaved");
    save_level(copy, *level_);
    return copy;
  };
  try {
    return save_beside(path_);
  } catch (const Error&) {
    return save_beside(fs::temp_directory_path() / path_.filename());
  }
}

}  // namespace editor
