// Which images make up each cell of a map of ranked terrains. A terrain draws, on its own cell, the
// borders to the terrains below it. Air draws nothing and, like the map's edge, makes no border.
#pragma once

#include <tileref/tilemap/fixed_list.h>
#include <tileref/tilemap/grid.h>

#include <filesystem>
#include <string>
#include <vector>

namespace tileref {

/// 256 terrains already need 391,936 images.
inline constexpr int kMaxTerrains = 256;

/// In drawing order.
enum class TerrainLayer : std::uint8_t { base, side, corner, feature, sprite };

struct TerrainPiece {
  TerrainLayer layer = TerrainLayer::base;
  /// An index into TerrainSet::files().
  int image = 0;

  bool operator==(const TerrainPiece&) const = default;
};

/// A base, four sides, four corners, a feature and a sprite at most.
using TerrainPieces = FixedList<TerrainPiece, 11>;

/// The grids of a map. In each, id k stands for the k-th name of the matching list.
struct TerrainGrids {
  const Grid& terrain;
  const Grid* features = nullptr;
  const Grid* sprites = nullptr;
};

/// The names in a terrain folder.
class TerrainSet {
 public:
  /// `hierarchy` is lowest first: {"Water", "Grass"}. `features` are folders of connecting pieces
  /// under Features/: {"Road", "Bridge"}. `sprites` are paths in the folder. Throws Error for an
  /// empty hierarchy or name, a terrain named twice, or more than kMaxTerrains.
  explicit TerrainSet(const std::vector<std::string>& hierarchy,
                      const std::vector<std::string>& features = {},
                      const std::vector<std::string>& sprites = {});

  /// Every image, as a path in the folder: "Grass/Water/spr_grass_outer_tl.png".
  const std::vector<std::string>& files() const { return files_; }
  int terrain_count() const { return terrain_count_; }
  int feature_count() const { return feature_count_; }
  /// The sprites are the last of files(); the first is the lowest terrain's base.
  int sprite_count() const { return sprite_count_; }

  /// Throws an Error that names the first of files() that is missing from `folder`.
  void check_files(const std::filesystem::path& folder) const;
  /// Throws an Error that names the first cell whose id has no name.
  void check_ids(const TerrainGrids& grids) const;

  /// What to draw on a cell, bottom first. Throws as check_ids does, for this cell alone.
  TerrainPieces pieces(const TerrainGrids& grids, int x, int y) const;
  TerrainPieces pieces(const Grid& terrain, int x, int y) const {
    return pieces(TerrainGrids{terrain}, x, y);
  }

 private:
  std::vector<std::string> files_;
  int terrain_count_;
  int feature_count_;
  int sprite_count_;
};

}  // namespace tileref
