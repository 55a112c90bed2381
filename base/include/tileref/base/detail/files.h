// Private: whole-file reading and all-or-nothing writing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tileref {

inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;

/// Throws Error if the file cannot be read or is longer than kMaxFileBytes.
std::string read_file(const std::filesystem::path& path);

/// The same, as UTF-8: a file that has UTF-16's byte order mark is converted.
std::string read_text(const std::filesystem::path& path);

/// A device and an inode, which are the same for every path and link to one file.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

/// Nothing if there is no such file.
std::optional<FileId> file_id(const std::filesystem::path& path);

/// Whether it is named as a PNG, JPEG, WebP, BMP, TGA or GIF file is.
bool has_image_extension(const std::filesystem::path& path);

/// Whether an OutputFile adds to what is there, as to a device or a pipe, and replaces nothing.
bool is_written_in_place(const std::filesystem::path& path);

/// The absolute path that an OutputFile replaces: links stay links, even those that lead nowhere.
std::filesystem::path link_target(const std::filesystem::path& path);

/// A file that replaces the old one in one step, on `commit`. Until then it has no name where the
/// system allows, so not even a killed process leaves part of it. Each call throws Error on
/// failure.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  void check(bool succeeded) const;
  template <class Create>
  void name_draft(const Create& create);

  std::filesystem::path path_, target_, draft_;  // the last two are empty for a device or a pipe
  int descriptor_ = -1;
  bool draft_is_named_ = false;
};

/// A whole OutputFile at once.
void write_file(const std::filesystem::path& path, std::string_view bytes);

struct FileContents {
  std::filesystem::path path;
  std::string_view bytes;
};

/// For files that belong together: none is replaced until all are written.
void write_files(std::span<const FileContents> files);

/// For a process that is about to be killed. Removes what unfinished OutputFiles have on disk, and
/// blocks for ever any thread that would add to that. Not for a signal handler.
void abandon_outputs();

/// Makes the folder and its parents, where they are missing. Throws Error if it cannot.
void make_folder(const std::filesystem::path& path);
/// Anything else is left, a link to an empty folder too.
void remove_if_empty(const std::filesystem::path& folder);

}  // namespace tileref
