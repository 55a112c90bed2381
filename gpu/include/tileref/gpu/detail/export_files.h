// Private: an export in memory, for a caller that has inputs and outputs of its own to guard.
#pragma once

#include <tileref/prepare/prepare.h>
#include <tileref/scene/detail/fixed_files.h>

namespace tileref {

/// What write_export writes, in its order.
std::vector<FixedFile> export_files(const Prepared& prepared, const std::filesystem::path& folder);

}  // namespace tileref
