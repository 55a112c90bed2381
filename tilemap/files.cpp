#include "tilemap/files.h"

#include <fmt/core.h>
#include <tileref/tilemap/error.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

namespace tileref {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(const fs::path& path, std::string_view action, std::error_code cause) {
  throw Error(fmt::format("{}: cannot {}: {}", path.string(), action, cause.message()));
}

void check_length(const fs::path& path, std::uintmax_t length) {
  if (length <= kMaxFileBytes) return;
  throw Error(
      fmt::format("{}: larger than the limit of {} MiB", path.string(), kMaxFileBytes >> 20));
}

std::error_code write_bytes(const fs::path& path, const char* mode, std::string_view bytes) {
  File file(std::fopen(path.c_str(), mode));
  const bool written = file &&
                       std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                       std::fclose(file.release()) == 0;
  return written ? std::error_code() : last_error();
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail(path, "read", last_error());
  std::string bytes;
  std::error_code no_length;  // a pipe has none
  if (const auto length = fs::file_size(path, no_length); !no_length) {
    check_length(path, length);
    bytes.reserve(length);
  }
  std::array<char, 1 << 16> chunk;
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    check_length(path, bytes.size() + count);
    bytes.append(chunk.data(), count);
  }
  if (std::ferror(file.get())) fail(path, "read", last_error());
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {  // renaming would replace a device or a pipe
    if ((error = write_bytes(path, "wb", bytes))) fail(path, "write", error);
    return;
  }
  const fs::path target = fs::exists(old) ? fs::canonical(path) : path;  // links stay links
  const fs::path draft =
      target.parent_path() / fmt::format(".tileref-{:08x}.tmp", std::random_device()());
  error = write_bytes(draft, "wbx", bytes);
  if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), error);
  if (!error) fs::rename(draft, target, error);
  if (error) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    fail(path, "write", error);
  }
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail(path, "make the folder", error);
}

}  // namespace tileref
