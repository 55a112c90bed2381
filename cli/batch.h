// Which files `render` writes.
#pragma once

#include <tileref/raster/output.h>

#include <filesystem>
#include <span>

namespace tileref::cli {

/// From "I/N".
Shard parse_shard(const std::string& text);

/// For each input, its path below the inputs' common folder, put in `folder` and given `extension`.
std::vector<std::filesystem::path> outputs_in(const std::filesystem::path& folder,
                                              std::span<const std::string> inputs,
                                              const std::string& extension);

}  // namespace tileref::cli
