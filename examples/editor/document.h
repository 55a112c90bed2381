// A level, its history and its file.
#pragma once

#include <tileref/scene/image.h>
#include <tileref/tilemap/editing.h>
#include <tileref/tilemap/level.h>

#include <map>
#include <memory>

#include "palette.h"

namespace editor {

inline constexpr glm::ivec2 kDefaultLevelSize{32, 21};

/// The art that goes with a level.
struct Tilesets {
  /// What Tiled shows for each layer: a row of tiles, one for each id.
  std::map<Layer, tileref::Image> rows;
  /// Where the editor's own art is, from which the level's picture is drawn.
  std::filesystem::path art_folder;
};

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

  /// Applies the cells edited here to the file as it now is, and takes the others from it. Returns
  /// whether another program had changed any. A layer that has no tileset or art gets that of
  /// `tilesets`, which goes in a folder beside the level. If the file can no longer take the edits,
  /// it is left alone, and the Error says where they were rescued.
  bool save(const Tilesets& tilesets = {});
  /// Saves under an unused name such as "cave.unsaved.tmj", and returns it.
  std::filesystem::path rescue() const;

  tileref::GridEditor history;

 private:
  tileref::Level with_edits(tileref::Level level) const;
  tileref::Level read_again() const;

  std::filesystem::path path_;
  tileref::Level saved_;  // as it was opened or last saved
  std::shared_ptr<tileref::Level> level_;
  std::shared_ptr<const tileref::Grid> no_terrain_;
};

}  // namespace editor
