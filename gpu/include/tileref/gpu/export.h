#pragma once

#include <tileref/prepare/prepare.h>

#include <filesystem>
#include <string>
#include <vector>

namespace tileref {

/// Writes all that another engine needs to draw the frame exactly: the records, bins and mips, the
/// shader in each language, and the pixels to expect. docs/other-engines.md describes the files.
/// Makes the folder if need be, and leaves other files in it alone. export.json is written last, so
/// a folder that has it is complete. Throws Error, with nothing written, where one of the names
/// is that of a file that tileref did not write, or that has been changed since.
void write_export(const Prepared& prepared, const std::filesystem::path& folder);

/// The shader files that write_export leaves out, because glslang or SPIRV-Cross was missing when
/// this library was built.
std::vector<std::string> missing_export_shaders();

}  // namespace tileref
