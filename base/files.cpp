#include <tileref/base/detail/files.h>

#include <fcntl.h>
#include <fmt/core.h>
#include <iconv.h>
#include <sys/stat.h>
#include <tileref/base/detail/text.h>
#include <tileref/base/error.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <memory>
#include <mutex>
#include <random>
#include <set>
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

struct NamedDrafts {
  std::mutex mutex;
  std::set<const fs::path*> paths;
};

NamedDrafts& named_drafts() {
  static auto& drafts = *new NamedDrafts;  // a signal may come while the process exits
  return drafts;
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

std::string read_text(const fs::path& path) {
  std::string bytes = read_file(path);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::string text(bytes.size() / 2 * 3, 0);
  char *in = bytes.data(), *out = text.data();
  std::size_t in_left = bytes.size(), out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) fail(path, "read UTF-16", last_error());
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) {
    throw Error(fmt::format("{}: byte {}: not valid UTF-16", path.string(), in - bytes.data()));
  }
  text.resize(text.size() - out_left);
  return text;
}

std::optional<FileId> file_id(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

bool has_image_extension(const fs::path& path) {
  constexpr std::array kExtensions = {".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".gif"};
  return std::count(kExtensions.begin(), kExtensions.end(), lowercase(path.extension().string()));
}

// Renaming would replace a device or a pipe, or take a file from the shell that opened it.
bool is_written_in_place(const fs::path& path) {
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
         (fs::exists(status) && !fs::is_regular_file(status));
}

fs::path link_target(const fs::path& path) {
  constexpr int kMostHops = 40;  // as in Linux
  std::error_code missing;
  fs::path target = fs::absolute(path, missing);
  for (int hops = 0; hops < kMostHops && fs::is_symlink(target, missing); ++hops)
    target = target.parent_path() / fs::read_symlink(target);
  return target;
}

template <class Create>
void OutputFile::name_draft(const Create& create) {
  draft_ = target_.parent_path() / fmt::format(".tileref-{:08x}.tmp", std::random_device()());
  const std::lock_guard lock(named_drafts().mutex);
  check(create() >= 0);
  draft_is_named_ = true;
  named_drafts().paths.insert(&draft_);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  constexpr int kFlags = O_WRONLY | O_CLOEXEC, kMode = 0666;
  std::error_code missing;
  const fs::file_status old = fs::status(path_, missing);
  if (missing == std::errc::too_many_symbolic_link_levels) fail(path_, "write", missing);
  if (is_written_in_place(path_)) {
    check((descriptor_ = open(path_.c_str(), kFlags | O_APPEND)) >= 0);
    return;
  }
  target_ = link_target(path_);
  // Renaming would get around a file's being read-only.
  if (fs::exists(old)) check(faccessat(AT_FDCWD, target_.c_str(), W_OK, AT_EACCESS) == 0);
#ifdef O_TMPFILE
  if (fs::exists(kOwnFiles))
    descriptor_ = open(target_.parent_path().c_str(), kFlags | O_TMPFILE, kMode);
#endif
  if (descriptor_ < 0)
    name_draft(
        [&] { return descriptor_ = open(draft_.c_str(), kFlags | O_CREAT | O_EXCL, kMode); });
  if (fs::exists(old)) fchmod(descriptor_, static_cast<mode_t>(old.permissions()));
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (draft_.empty()) return;
  const std::lock_guard lock(named_drafts().mutex);
  if (draft_is_named_) unlink(draft_.c_str());
  named_drafts().paths.erase(&draft_);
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
  if (!target_.empty() && !draft_is_named_) {
    const std::string nameless = fmt::format("{}/{}", kOwnFiles, descriptor_);
    name_draft([&] {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW);
    });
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

void write_files(std::span<const FileContents> files) {
  std::deque<OutputFile> outputs;
  for (const auto& [path, bytes] : files) outputs.emplace_back(path).write(bytes);
  for (OutputFile& output : outputs) output.commit();
}

void abandon_outputs() {
  named_drafts().mutex.lock();
  for (const fs::path* draft : named_drafts().paths) unlink(draft->c_str());
}

void remove_if_empty(const fs::path& folder) { rmdir(folder.c_str()); }

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail(path, "make the folder", error);
}

}  // namespace tileref
