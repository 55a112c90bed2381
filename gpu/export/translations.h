// Private: the compute shader as glslang and SPIRV-Cross translate it. The build writes the
// definitions, and leaves one empty where it lacks the translator.
#pragma once

#include <string_view>

namespace tileref {

std::string_view spirv_translation();
std::string_view hlsl_translation();
std::string_view msl_translation();

}  // namespace tileref
