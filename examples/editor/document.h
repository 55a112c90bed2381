// A level, its history and its file.
#pragma once

#include <tileref/scene/image.h>
#include <tileref/tilemap/editing.h>
#include <tileref/tilemap/level.h>

#include <map>
#include <memory>
#include <optional>

#include "examples/editor/palette.h"

namespace editor {

inline constexpr glm::ivec2 kDefaultLevelSize{32, 21};

/// What Tiled shows for each layer: a row of tiles, one for each id.
using Tilesets = std::map<Layer, tileref::Image>;

class Document {
 public:
  /// Opens the file, or starts an island of `size` cells if there is none. Throws Error for a map
  /// that lacks one of the editor's layers, or has ids that it has no art for, and for a new
  /// name that no level can be saved under.
  explicit Document(std::filesystem::path path, glm::ivec2 size = kDefaultLevelSize);

  const std::filesystem::path& path() const { return path_; }
  tileref::Grid& grid(Layer layer) { return level_->grid(kLayerNames[int(layer)]); }
  std::shared_ptr<const tileref::Grid> shared(Layer layer) const {
    return {level_, &level_->grid(kLayerNames[int(layer)])};
  }
  /// All air, for drawing the props in a pass of their own.
  const std::shared_ptr<const tileref::Grid>& no_terrain() const { return no_terrain_; }
  tileref::CellRect bounds() const { return shared(Layer::terrain)->bounds(); }

  /// Whether a walker is kept out of a cell: by the map's edge, a wall, a prop or open water.
  bool blocks(glm::ivec2 cell) const;

  /// Whether saving over the file would drop something: an object or a flip that Tiled added, or
  /// whatever was saved there since it was opened.
  bool must_keep_file() const;
  /// Saves to path(), which first moves to an unused name if must_keep_file(). A layer that has no
  /// tileset gets one of `tilesets`, whose image goes in a folder beside the level.
  void save(const Tilesets& tilesets = {});
  /// Saves under an unused name such as "cave.unsaved.tmj", and returns it.
  std::filesystem::path rescue() const;

  tileref::GridEditor history;

 private:
  std::filesystem::path path_;
  std::shared_ptr<tileref::Level> level_;
  std::shared_ptr<const tileref::Grid> no_terrain_;
  std::optional<std::string> replaceable_bytes_;
};

}  // namespace editor
