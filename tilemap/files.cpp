#include "tilemap/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <tileref/tilemap/error.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <utility>

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOwnFiles = "/proc/self/fd";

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

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  constexpr int kFlags = O_WRONLY | O_CLOEXEC, kMode = 0666;
  std::error_code missing;
  const fs::file_status old = fs::status(path_, missing);
  // Renaming would replace a device or a pipe, or take a file from the shell that opened it.
  const bool is_open_file = path_ == "/dev/stdout" || path_.parent_path() == "/dev/fd";
  if (is_open_file || (fs::exists(old) && !fs::is_regular_file(old))) {
    check((descriptor_ = open(path_.c_str(), kFlags | O_APPEND)) >= 0);
    return;
  }
  target_ = fs::absolute(path_);
  for (int hops = 0; hops < 40 && fs::is_symlink(target_, missing); ++hops) {  // links stay links
    target_ = target_.parent_path() / fs::read_symlink(target_);
  }
  draft_ = target_.parent_path() / fmt::format(".tileref-{:08x}.tmp", std::random_device()());
#ifdef O_TMPFILE
  if (fs::exists(kOwnFiles))
    descriptor_ = open(target_.parent_path().c_str(), kFlags | O_TMPFILE, kMode);
#endif
  draft_is_named_ = descriptor_ < 0;
  if (draft_is_named_)
    check((descriptor_ = open(draft_.c_str(), kFlags | O_CREAT | O_EXCL, kMode)) >= 0);
  if (fs::exists(old)) fchmod(descriptor_, static_cast<mode_t>(old.permissions()));
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (draft_is_named_) unlink(draft_.c_str());
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) fail(path_, "write", last_error());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    check(written >= 0 || errno == EINTR);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::commit() {
  if (!draft_.empty() && !draft_is_named_) {
    const std::string nameless = fmt::format("{}/{}", kOwnFiles, descriptor_);
    check(linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    draft_is_named_ = true;
  }
  check(close(std::exchange(descriptor_, -1)) == 0);
  if (draft_is_named_) check(std::rename(draft_.c_str(), target_.c_str()) == 0);
  draft_is_named_ = false;
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail(path, "make the folder", error);
}

}  // namespace tileref
