// Private: files whose names tileref chooses, made in memory so that all can pass the guard first.
#pragma once

#include <tileref/scene/detail/output_guard.h>
#include <tileref/scene/image.h>

namespace tileref {

struct FixedFile {
  std::filesystem::path path;
  std::string bytes;
  /// Whether a different file at the path is tileref's all the same. By default it is not.
  std::function<bool()> is_ours;
};

/// `what` is their name in messages. Throws Refusal.
void admit_files(std::span<const FixedFile> files, const std::string& what, OutputGuard& guard);

/// Makes their folders, and replaces none until all are written.
void write_together(std::span<const FixedFile> files);

/// Whether the file has these pixels. Another CPU may have compressed them differently.
bool holds(const std::filesystem::path& path, const Image& image);
/// Whether the file has these bytes or, if they are a PNG, their pixels.
bool holds(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tileref
