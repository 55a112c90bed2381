// Private: from the paths that a map gives to the files that they mean.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace tileref {

/// Most maps are made where either slash will do and letter case does not matter, so here too.
class FileFinder {
 public:
  explicit FileFinder(const std::filesystem::path& from) : folder_(from.parent_path()) {}

  /// The file that `from` names so. A name that does not exist stands for the only one that differs
  /// from it in case alone, if there is one. Throws Error for a device or a pipe.
  const std::filesystem::path& find(const std::string& reference);

 private:
  std::filesystem::path in_any_case(const std::filesystem::path& path);

  std::filesystem::path folder_;
  std::map<std::string, std::filesystem::path> found_;
  /// Each listed folder's names, by their lower case.
  std::map<std::filesystem::path, std::multimap<std::string, std::string>> listings_;
};

}  // namespace tileref
