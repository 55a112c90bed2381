// Private: how reports and errors name things.
#pragma once

#include <tileref/oracle/check.h>

namespace tileref {

/// Such as `draws[2] (material "ground"), layer "Floor", cell 3,4 (tile 17)`.
std::string name_of(const Location& location);

/// Such as "8 sub-pixel bits, top and left edges in, blending in bytes".
std::string describe(const Device& device);

}  // namespace tileref
