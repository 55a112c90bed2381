// Private: what a JPEG's markers say about whether its data is all there (ITU T.81, annex B).
#pragma once

#include <optional>
#include <string_view>

namespace tileref {

/// Where the last scan's coded data ends, or nothing if a scan or a restart interval is missing.
std::optional<std::size_t> end_of_jpeg_scans(std::string_view jpeg);

}  // namespace tileref
