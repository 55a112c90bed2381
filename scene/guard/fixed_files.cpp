#include <tileref/scene/detail/fixed_files.h>

#include <tileref/scene/detail/codecs.h>

namespace tileref {

namespace fs = std::filesystem;

void admit_files(std::span<const FixedFile> files, const std::string& what, OutputGuard& guard) {
  for (const FixedFile& file : files) {
    const auto is_ours = [&] {
      return (file.is_ours && file.is_ours()) || holds(file.path, file.bytes);
    };
    guard.admit({.path = file.path, .has_fixed_name = true, .is_ours = is_ours}, what);
  }
}

void write_together(std::span<const FixedFile> files) {
  std::vector<FileContents> contents;
  for (const FixedFile& file : files) {
    if (file.path.has_parent_path()) make_folder(file.path.parent_path());
    contents.push_back({file.path, file.bytes});
  }
  write_files(contents);
}

bool holds(const fs::path& path, const Image& image) try {
  return load_image(path) == image;
} catch (const Error&) {
  return false;
}

bool holds(const fs::path& path, std::string_view bytes) try {
  return read_file(path) == bytes || (is_png(bytes) && holds(path, decode_png(bytes)));
} catch (const Error&) {
  return false;
}

}  // namespace tileref
