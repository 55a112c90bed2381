// Ids and C++ names for a folder of images, which hold through files being added and removed.
#pragma once

#include <tileref/tilemap/grid.h>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tileref {

struct Sprite {
  /// From 1, so that it can go in a grid.
  TileId id = kAir;
  /// The path in the folder, with "/" between its parts.
  std::string file;
  /// "props/oak-tree.png" is kPropsOakTree. If that is taken, "_" and the id are added.
  std::string name;
  /// The file has gone. Its id and name are kept for it alone.
  bool removed = false;

  bool operator==(const Sprite&) const = default;
};

/// Every sprite that a folder has ever had. Keep its file under version control.
class SpriteIds {
 public:
  /// Empty if there is no such file. Throws Error if it is damaged or from a later format.
  static SpriteIds load(const std::filesystem::path& path);
  void save(const std::filesystem::path& path) const;

  /// Takes the files that exist now, in any order. New ones get the next ids, in the byte order of
  /// their paths. Returns whether anything changed.
  bool update(std::vector<std::string> files);

  /// In order of id, removed ones included: element i has id i + 1.
  const std::vector<Sprite>& sprites() const { return sprites_; }

  bool operator==(const SpriteIds&) const = default;

 private:
  std::vector<Sprite> sprites_;
};

/// The PNG, WebP, JPEG, BMP, TGA and GIF files under a folder, sorted, as Sprite::file gives them.
/// Atlases that tileref wrote, and names that start with ".", are left out.
std::vector<std::string> find_sprite_files(const std::filesystem::path& folder);

inline constexpr int kMaxAtlasSide = 16384;

struct AtlasLayout {
  glm::ivec2 size{0};
  std::vector<CellRect> frames;  ///< in pixels
};

/// Places rectangles, unrotated and `padding` apart, in a small and roughly square atlas. Frame i
/// is for sizes[i], which may be (0, 0) for a removed sprite. Throws Error if they do not fit in
/// `max_side` squared.
AtlasLayout pack_atlas(std::span<const glm::ivec2> sizes, int padding = 1,
                       int max_side = kMaxAtlasSide);

/// A C++17 header with a constant for each sprite that exists, and `frames`, a table of files and
/// rectangles indexed by id. `atlas` has one frame for each of ids.sprites(). Throws Error if it
/// does not, or if `name_space` is not a name such as "game::sprites".
std::string sprite_header(const SpriteIds& ids, const AtlasLayout& atlas,
                          std::string_view name_space = "sprites");

}  // namespace tileref
