// A Tiled .world: maps at given places, and maps that a pattern places by their names.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "tilemap/formats/map_readers.h"
#include "tilemap/formats/tiled_node.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxPatternLength = 1000;

struct Entry {
  fs::path path;
  glm::dvec2 position;
};

glm::dvec2 read_pair(const JsonField& owner, const char* x, const char* y, double fallback) {
  const auto read = [&](const char* name) {
    const auto field = owner.find(name);
    return field ? field->integer(-kMaxMapCoordinate, kMaxMapCoordinate) : fallback;
  };
  return {read(x), read(y)};
}

std::vector<std::string> file_names_beside(const fs::path& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(path.parent_path() / ".", error)) {
    std::error_code ignored;
    const std::string name = entry.path().filename().string();
    if (entry.is_regular_file(ignored) && !name.starts_with('.')) names.push_back(name);
  }
  if (error) throw Error("cannot list the world's folder: " + error.message());
  std::ranges::sort(names, {}, [](const std::string& name) { return lowercase(name) + name; });
  return names;
}

void add_matches(const JsonField& pattern, const fs::path& path, std::vector<Entry>& entries) {
  const JsonField text = pattern.at("regexp");
  if (text.string().size() > kMaxPatternLength) {
    text.fail(fmt::format("longer than the limit of {} characters", kMaxPatternLength));
  }
  const glm::dvec2 step = read_pair(pattern, "multiplierX", "multiplierY", 1),
                   offset = read_pair(pattern, "offsetX", "offsetY", 0);
  try {
    const std::regex regex(text.string());
    if (regex.mark_count() != 2) text.fail_expecting("a pattern with two groups, for x and y");
    for (const std::string& name : with_context(text, [&] { return file_names_beside(path); })) {
      std::smatch match;
      // A map's picture or backup, such as a_1_2.tmx.png, often matches too.
      if (!has_map_extension(name) || !std::regex_search(name, match, regex)) continue;
      const auto group = [&](int i) { return std::strtoll(match.str(i).c_str(), nullptr, 10); };
      entries.push_back({path_beside(path, name), glm::dvec2(group(1), group(2)) * step + offset});
    }
  } catch (const std::regex_error& error) {
    text.fail(fmt::format("not a regular expression: {}", error.what()));
  }
}

std::vector<Entry> read_entries(const JsonField& root, const fs::path& path) {
  std::vector<Entry> entries;
  const auto maps = root.find("maps"), patterns = root.find("patterns");
  for (std::size_t i = 0; maps && i < maps->size(); ++i) {
    const JsonField map = (*maps)[i];
    entries.push_back(
        {path_beside(path, map.at("fileName").string()), read_pair(map, "x", "y", 0)});
  }
  for (std::size_t i = 0; patterns && i < patterns->size(); ++i) {
    add_matches((*patterns)[i], path, entries);
  }
  if (entries.empty()) root.fail("the world has no maps");
  return entries;
}

}  // namespace

World read_tiled_world(const JsonField& root, const fs::path& path, const WorldOptions& options) {
  World world{.format = World::Format::tiled_world};
  TiledReader reader(options.reads_tilesets);
  std::vector<std::string> names;
  for (const Entry& entry : read_entries(root, path)) {
    names.push_back(entry.path.stem().string());
    if (!options.level.empty() && !same_letters(options.level, names.back())) continue;
    // Only a map is read here, so a world cannot hold itself or another.
    world.maps.push_back(
        with_context(root, [&] { return reader.read_map(TiledFile(entry.path).root()); }));
    world.maps.back().position = entry.position;
  }
  if (world.maps.empty()) {
    root.fail(
        fmt::format("no map is named \"{}\"; there are {}", options.level, quoted_list(names)));
  }
  return world;
}

}  // namespace tileref
