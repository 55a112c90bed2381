// Private: keeping the paths in a map right when it moves. As in Tiled, this goes by the names
// alone and follows no links.
#pragma once

#include <filesystem>
#include <pugixml.hpp>
#include <string>

#include "documents/json_text.h"

namespace tileref {

/// Absolute, with no "." or "..".
std::filesystem::path full_path(const std::filesystem::path& path);

/// How a map in `folder`, which is a full_path, names a file.
std::string reference_to(const std::filesystem::path& file, const std::filesystem::path& folder);

/// Two folders, each a full_path.
struct MapMove {
  std::filesystem::path from, to;
};

void mend_paths(pugi::xml_node map, const MapMove& move);
void mend_paths(OrderedJson& map, const MapMove& move);

}  // namespace tileref
