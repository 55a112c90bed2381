// Private: GLSL to WGSL, for which Debian has no translator.
#pragma once

#include <string>
#include <string_view>

namespace tileref {

/// Takes valid GLSL of the narrow kind that is also C++: structs, constants, globals and functions
/// over scalars and vectors, with no arrays, `out` parameters or implicit conversions, and no side
/// effects inside expressions. A prototype declares a function that the host supplies. Throws
/// Error, naming the line, at syntax or a function that it does not know.
std::string glsl_to_wgsl(std::string_view glsl);

}  // namespace tileref
