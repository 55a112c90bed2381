// Private: the reader of each format behind load_world, and what they share.
#pragma once

#include <tileref/base/detail/json.h>
#include <tileref/tilemap/detail/map_budget.h>
#include <tileref/tilemap/map.h>

#include <string_view>

namespace tileref {

class TiledNode;

/// What a map holds, found without unpacking any of it. Throws Error if that passes a limit.
MapBudget measure_tiled_map(const TiledNode& root);

/// Reads the maps of one world, and each tileset and template among them once.
class TiledReader {
 public:
  explicit TiledReader(bool reads_tilesets) : reads_tilesets_(reads_tilesets) {}
  /// Only for a map that has been measured.
  Map read_map(const TiledNode& root);

 private:
  std::vector<Map::TilesetUse> read_tilesets(const TiledNode& owner);
  void read_layers(const TiledNode& parent, const MapLayer& group, Map& map);
  MapObject read_object(const TiledNode& node, const Map& map);
  const MapObject& read_template(const TiledNode& reference, const std::filesystem::path& path);

  bool reads_tilesets_;
  MapBudget names_;
  std::map<std::filesystem::path, std::shared_ptr<const MapTileset>> tilesets_;
  std::map<std::filesystem::path, MapObject> templates_;
};

World read_tiled_world(const JsonField& root, const std::filesystem::path& path,
                       const WorldOptions& options);
/// The files of all of a Tiled world's maps, none of which is read.
std::vector<std::filesystem::path> tiled_world_maps(const JsonField& root,
                                                    const std::filesystem::path& path);
World read_ldtk(const JsonField& root, const std::filesystem::path& path,
                const WorldOptions& options);

/// No pixel's place in a file may be further from zero.
inline constexpr int kMaxMapCoordinate = 1 << 30;

/// Whether the name ends as a file of Tiled's or LDtk's does; .json counts.
bool has_map_extension(const std::filesystem::path& path);

/// An XML attribute's number, or NaN if it is not one.
double parse_number(std::string_view text);

/// "#rrggbb" or "#aarrggbb"; the # is optional. Throws Error.
MapColor parse_map_color(std::string_view text);

/// `"a", "b"`, or `none`; a long list is cut short.
std::string quoted_list(const std::vector<std::string>& names);

}  // namespace tileref
