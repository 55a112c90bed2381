// A Tiled .world: maps at given places, and maps that a pattern places by their names.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/map_readers.h>
#include <tileref/tilemap/detail/tiled_node.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxPatterns = 256, kMaxPatternLength = 1000;
constexpr int kMaxPatternSteps = 1'000'000;  // from one place in a name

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

// A map's picture or backup, such as a_1_2.tmx.png, often matches a pattern too, so it is left out.
std::vector<std::string> map_names_beside(const fs::path& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(path.parent_path() / ".", error)) {
    std::error_code ignored;
    const std::string name = entry.path().filename().string();
    if (entry.is_regular_file(ignored) && !name.starts_with('.') && has_map_extension(name))
      names.push_back(name);
  }
  if (error) throw Error("cannot list the world's folder: " + error.message());
  std::ranges::sort(names, {}, [](const std::string& name) { return lowercase(name) + name; });
  return names;
}

template <class Object>
auto own(Object* object, void (*free)(Object*)) {
  if (!object) throw std::bad_alloc();
  return std::unique_ptr<Object, decltype(free)>(object, free);
}

PCRE2_SPTR units_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string pcre2_message(int error) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(error, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

// Tiled reads patterns with PCRE2 too.
auto compile(const JsonField& text) {
  int error = 0;
  std::size_t offset = 0;
  pcre2_code* code = pcre2_compile(units_of(text.view()), text.view().size(),
                                   PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, nullptr);
  if (!code) text.fail("not a regular expression: " + pcre2_message(error));
  auto regex = own(code, pcre2_code_free);
  std::uint32_t groups = 0;
  pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &groups);
  if (groups != 2) text.fail_expecting("a pattern with two groups, for x and y");
  return regex;
}

// The numbers that the pattern's two groups find in a name.
std::optional<glm::dvec2> numbers_in(const std::string& name, const pcre2_code* regex) {
  const auto match =
      own(pcre2_match_data_create_from_pattern(regex, nullptr), pcre2_match_data_free);
  const auto limits = own(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  pcre2_set_match_limit(limits.get(), kMaxPatternSteps);
  const int status =
      pcre2_match(regex, units_of(name), name.size(), 0, 0, match.get(), limits.get());
  if (status == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (status == PCRE2_ERROR_MATCHLIMIT)
    throw Error(fmt::format("over the limit of {} steps to match it", kMaxPatternSteps));
  if (status < 0) throw Error(pcre2_message(status));
  const auto group = [&](int i) {
    const std::size_t* ends = pcre2_get_ovector_pointer(match.get()) + 2 * i;
    if (ends[0] == PCRE2_UNSET) return 0LL;
    return std::strtoll(name.substr(ends[0], ends[1] - ends[0]).c_str(), nullptr, 10);
  };
  return glm::dvec2(group(1), group(2));
}

std::vector<Entry> read_matches(const JsonField& pattern, const std::vector<std::string>& names) {
  const JsonField text = pattern.at("regexp");
  if (text.string().size() > kMaxPatternLength) {
    text.fail(fmt::format("longer than the limit of {} characters", kMaxPatternLength));
  }
  const glm::dvec2 step = read_pair(pattern, "multiplierX", "multiplierY", 1),
                   offset = read_pair(pattern, "offsetX", "offsetY", 0);
  if (step.x == 0 || step.y == 0) pattern.fail("a multiplier of 0 would put maps on each other");
  std::vector<Entry> entries;
  const auto regex = compile(text);
  for (const std::string& name : names) {
    const auto numbers = with_context(text, [&] { return numbers_in(name, regex.get()); });
    if (!numbers) continue;
    const glm::dvec2 position = *numbers * step + offset;
    if (std::max(std::abs(position.x), std::abs(position.y)) > kMaxMapCoordinate) {
      pattern.fail(fmt::format("it puts {} over {} pixels from zero", name, kMaxMapCoordinate));
    }
    entries.push_back({name, position});
  }
  return entries;
}

std::vector<Entry> read_entries(const JsonField& root, const fs::path& path) {
  std::vector<Entry> entries;
  FileFinder finder(path);
  MapBudget budget;
  const auto add = [&](const JsonField& place, const Entry& entry) {
    with_context(place, [&] {
      budget.spend(MapBudget::maps, 1);
      entries.push_back({finder.find(entry.path.string()), entry.position});
    });
  };
  const auto maps = root.find("maps"), patterns = root.find("patterns");
  for (std::size_t i = 0; maps && i < maps->size(); ++i) {
    const JsonField map = (*maps)[i];
    add(map, {map.at("fileName").string(), read_pair(map, "x", "y", 0)});
  }
  if (patterns && patterns->size() > 0) {
    if (patterns->size() > kMaxPatterns) {
      patterns->fail(fmt::format("over the limit of {} patterns", kMaxPatterns));
    }
    const auto names = with_context(*patterns, [&] { return map_names_beside(path); });
    for (std::size_t i = 0; i < patterns->size(); ++i) {
      for (const Entry& entry : read_matches((*patterns)[i], names)) add((*patterns)[i], entry);
    }
  }
  if (entries.empty()) root.fail("the world has no maps");
  return entries;
}

// Only a map passes, so a world cannot hold itself or another.
void measure(const std::vector<Entry>& entries) {
  MapBudget budget;
  for (const Entry& entry : entries) {
    std::error_code missing;
    const auto size = fs::file_size(entry.path, missing);
    budget.spend(MapBudget::file_bytes, missing ? 0 : size);
  }
  std::map<fs::path, MapBudget> measured;
  for (const Entry& entry : entries) {
    const auto [map, is_new] = measured.try_emplace(entry.path);
    if (is_new) map->second = measure_tiled_map(TiledFile(entry.path).root());
    budget.spend(map->second);
  }
}

}  // namespace

std::vector<fs::path> tiled_world_maps(const JsonField& root, const fs::path& path) {
  std::vector<fs::path> paths;
  for (Entry& entry : read_entries(root, path)) paths.push_back(std::move(entry.path));
  return paths;
}

World read_tiled_world(const JsonField& root, const fs::path& path, const WorldOptions& options) {
  std::vector<Entry> entries = read_entries(root, path);
  std::vector<std::string> names;
  std::erase_if(entries, [&](const Entry& entry) {
    names.push_back(entry.path.stem().string());
    return !options.level.empty() && !same_letters(options.level, names.back());
  });
  if (entries.empty()) {
    root.fail(
        fmt::format("no map is named \"{}\"; there are {}", options.level, quoted_list(names)));
  }
  World world{.format = World::Format::tiled_world};
  TiledReader reader(options.reads_tilesets);
  with_context(root, [&] {
    measure(entries);
    for (const Entry& entry : entries) {
      world.maps.push_back(reader.read_map(TiledFile(entry.path).root()));
      world.maps.back().position = entry.position;
    }
  });
  return world;
}

}  // namespace tileref
