// Private: the pixels of a frame that are not to be judged.
#pragma once

#include <tileref/oracle/check.h>

namespace tileref::bounds {

/// As Verdict::ignored: those that the options name, and those on which some GPU may show a draw
/// that has `ignore` set.
std::vector<std::uint8_t> find_ignored(const Scene& scene, const Region& region,
                                       const CheckOptions& options);

}  // namespace tileref::bounds
