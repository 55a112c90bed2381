// What the fuzzers share. An Error is a right answer to any input; anything else is a finding.
#pragma once

#include <tileref/scene/scene.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace tileref {

/// Each fuzzer defines this: it reads one input, and may throw Error.
void fuzz(std::string_view bytes);

/// Writes a file into this process's scratch folder, beside a copy of samples/beside/, the 64x64
/// images sheet.png (with alpha) and opaque.png, and the terrain folder tiles/ (Water, Grass, Sand;
/// the feature Road; the sprite inn.png).
std::filesystem::path write_input(const std::string& name, std::string_view bytes);

/// Draws small regions of the scene with the rasterizer and the reference, and aborts if they
/// differ.
void draw_and_compare(const Scene& scene);

/// Aborts, which the fuzzer reports as a finding.
void require(bool condition, const char* what);

}  // namespace tileref
