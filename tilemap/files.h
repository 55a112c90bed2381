// Private: whole-file reading and all-or-nothing writing.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace tileref {

inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;

/// Throws Error if the file cannot be read or is longer than kMaxFileBytes.
std::string read_file(const std::filesystem::path& path);

/// Replaces the file in one step: on an Error, whatever was there before is untouched.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes the folder and its parents, where they are missing. Throws Error if it cannot.
void make_folder(const std::filesystem::path& path);

}  // namespace tileref
