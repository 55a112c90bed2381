#include "tilemap/formats/file_finder.h"

#include <tileref/tilemap/error.h>

#include <algorithm>

#include "tilemap/text.h"

namespace tileref {

namespace fs = std::filesystem;

const fs::path& FileFinder::find(const std::string& reference) {
  if (const auto known = found_.find(reference); known != found_.end()) return known->second;
  std::string slashed = reference;
  std::ranges::replace(slashed, '\\', '/');
  const fs::path as_given = folder_ / slashed;
  fs::path path = as_given.lexically_normal();
  std::error_code missing;
  // After a link, ".." leads somewhere else than it seems to.
  if (fs::exists(as_given, missing) && !fs::equivalent(as_given, path, missing)) path = as_given;
  if (!fs::exists(path, missing)) path = in_any_case(path);
  // Reading one might never end.
  if (fs::is_other(path, missing)) throw Error(path.string() + ": not an ordinary file");
  return found_[reference] = std::move(path);
}

fs::path FileFinder::in_any_case(const fs::path& path) {
  fs::path found;
  for (const fs::path& part : path) {
    std::error_code error;
    if (fs::exists(found / part, error)) {
      found /= part;
      continue;
    }
    const auto [listing, is_new] = listings_.try_emplace(found);
    auto& names = listing->second;
    if (is_new) {
      for (fs::directory_iterator at(found / ".", error); at != end(at); at.increment(error)) {
        const std::string name = at->path().filename().string();
        names.emplace(lowercase(name), name);
      }
    }
    const std::string wanted = lowercase(part.string());
    if (names.count(wanted) != 1) return path;
    found /= names.find(wanted)->second;
  }
  return found;
}

}  // namespace tileref
