// Private: the rule that every output passes before anything is written. docs/command-line.md
// states it for users.
#pragma once

#include <tileref/base/detail/file_finder.h>
#include <tileref/base/error.h>
#include <tileref/scene/detail/named_files.h>

#include <functional>
#include <vector>

namespace tileref {

/// An output may not be written.
class Refusal : public Error {
 public:
  using Error::Error;
};

struct Output {
  std::filesystem::path path;
  /// Whether tileref chose the name and not the user, so that it replaces only its own file.
  bool has_fixed_name = false;
  /// Whether the file that is there now is tileref's. It is asked only if that decides the matter.
  /// By default, any file with one of tileref's marks is.
  std::function<bool()> is_ours;
};

/// Tell it of the inputs, and then pass it each output. Devices and pipes are exempt.
class OutputGuard {
 public:
  /// An input that names no other files.
  void protect(const std::filesystem::path& input);
  /// A scene or a map. It is read only once some output might harm one of its files.
  void protect_with_its_files(const std::filesystem::path& input);

  /// Takes the name for `what`, such as an option or an input. Throws Refusal if it is taken.
  void reserve(const std::filesystem::path& path, const std::string& what);
  /// Why what is at the output's path may not be replaced or removed, if it may not.
  std::optional<std::string> objection(const Output& output);
  /// Throws Refusal with the objection, if there is one.
  void check(const Output& output);
  /// Reserves and checks.
  void admit(const Output& output, const std::string& what);

  /// For a file that tileref wrote. It stays if an input needs it, or if it cannot be removed.
  void remove(const std::filesystem::path& path);

 private:
  const NamedFiles& named();
  std::optional<std::string> objection_to_creating(const std::filesystem::path& path);

  std::map<FileId, std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> documents_;
  std::optional<NamedFiles> named_;
  std::map<std::string, std::string> reserved_;
  FileFinder finder_{""};
};

}  // namespace tileref
