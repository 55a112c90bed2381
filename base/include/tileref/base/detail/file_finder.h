// Private: from the paths that a map gives to the files that they mean.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

namespace tileref {

/// Equal for names that differ only in letter case, or in how Unicode composes their accents.
std::string folded(std::string_view name);

/// Most maps are made where either slash will do and letter case does not matter, so here too.
class FileFinder {
 public:
  explicit FileFinder(const std::filesystem::path& from) : folder_(from.parent_path()) {}

  /// The file that `from` names so. A name that does not exist stands for the only one that is the
  /// same once folded, if there is one. Throws Error for a device or a pipe.
  const std::filesystem::path& find(const std::string& reference);

  struct Listing;

 private:
  std::filesystem::path in_any_spelling(const std::filesystem::path& path);

  std::filesystem::path folder_;
  std::map<std::string, std::filesystem::path> found_;
  std::map<std::filesystem::path, std::shared_ptr<const Listing>> listings_;
};

}  // namespace tileref
