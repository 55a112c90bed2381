#include <tileref/base/detail/file_finder.h>

#include <tileref/base/detail/text.h>
#include <tileref/base/error.h>
#include <utf8proc.h>

#include <algorithm>
#include <mutex>

namespace tileref {

namespace fs = std::filesystem;

struct FileFinder::Listing {
  fs::file_time_type changed;                     // the folder's time when it was listed
  std::multimap<std::string, std::string> names;  // by their folded form
};

namespace {

// Unicode's form D. Bytes that are not UTF-8 stay as they are.
std::string decomposed(std::string_view name, int more_options = 0) {
  utf8proc_uint8_t* mapped = nullptr;
  utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &mapped,
               static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | more_options));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, std::free);
  return std::string(mapped ? reinterpret_cast<const char*>(mapped) : name);
}

// Thousands of maps may each name files in one large folder, so its listing is shared until the
// folder changes.
std::shared_ptr<const FileFinder::Listing> listing_of(const fs::path& folder) {
  constexpr std::size_t kMostFolders = 1024;
  // A second change within one tick of the file system's clock would leave the time as it is.
  constexpr auto kTick = std::chrono::milliseconds(50);
  static std::mutex mutex;
  static std::map<fs::path, std::shared_ptr<const FileFinder::Listing>> shared;

  std::error_code error;
  const fs::path key = fs::canonical(folder, error);
  const auto listing = std::make_shared<FileFinder::Listing>();
  listing->changed = fs::last_write_time(key, error);
  if (error) return listing;
  const std::lock_guard lock(mutex);
  if (const auto old = shared.find(key);
      old != shared.end() && old->second->changed == listing->changed) {
    return old->second;
  }
  const bool is_settled = abs(fs::file_time_type::clock::now() - listing->changed) > kTick;
  for (fs::directory_iterator at(key, error); at != end(at); at.increment(error)) {
    const std::string name = at->path().filename().string();
    listing->names.emplace(folded(name), name);
  }
  if (shared.size() == kMostFolders) shared.clear();
  if (is_settled && !error) shared[key] = listing;
  return listing;
}

// The only name that matches, or else the only one that matches in case too; empty if neither.
std::string match_in(const FileFinder::Listing& listing, const std::string& name) {
  const auto [first, last] = listing.names.equal_range(folded(name));
  if (std::distance(first, last) == 1) return first->second;
  const auto has_same_case = [&](const auto& entry) {
    return decomposed(entry.second) == decomposed(name);
  };
  if (std::count_if(first, last, has_same_case) != 1) return "";
  return std::find_if(first, last, has_same_case)->second;
}

}  // namespace

std::string folded(std::string_view name) { return lowercase(decomposed(name, UTF8PROC_CASEFOLD)); }

const fs::path& FileFinder::find(const std::string& reference) {
  if (const auto known = found_.find(reference); known != found_.end()) return known->second;
  std::string slashed = reference;
  std::ranges::replace(slashed, '\\', '/');
  const fs::path as_given = folder_ / slashed;
  fs::path path = as_given.lexically_normal();
  std::error_code missing;
  // After a link, ".." leads somewhere else than it seems to.
  if (fs::exists(as_given, missing) && !fs::equivalent(as_given, path, missing)) path = as_given;
  if (!fs::exists(path, missing)) path = in_any_spelling(path);
  // Reading one might never end.
  if (fs::is_other(path, missing)) throw Error(path.string() + ": not an ordinary file");
  return found_[reference] = std::move(path);
}

fs::path FileFinder::in_any_spelling(const fs::path& path) {
  fs::path found;
  for (const fs::path& part : path) {
    std::error_code error;
    if (fs::exists(found / part, error)) {
      found /= part;
      continue;
    }
    std::shared_ptr<const Listing>& listing = listings_[found];
    if (!listing) listing = listing_of(found / ".");
    const std::string name = match_in(*listing, part.string());
    if (name.empty()) return path;
    found /= name;
  }
  return found;
}

}  // namespace tileref
