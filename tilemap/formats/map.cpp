#include <fmt/core.h>
#include <tileref/base/detail/assert.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/map_readers.h>
#include <tileref/tilemap/detail/tiled_node.h>

#include <algorithm>
#include <charconv>
#include <tuple>

namespace tileref {

namespace fs = std::filesystem;

void MapCells::add(const CellRect& area, std::vector<TileId> cells) {
  TILEREF_ASSERT(cells.size() == std::size_t(area.width()) * area.height());
  constexpr int kLongestGap = 8;  // a longer one costs more than a new run
  const std::size_t base = ids.size();
  TileId* kept = cells.data();
  for (int y = area.min.y; y < area.max.y; ++y) {
    const TileId* row = cells.data() + std::size_t(y - area.min.y) * area.width();
    for (int x = 0, width = area.width(); x < width; ++x) {
      if ((row[x] & ~kTileFlags) == kAir) continue;
      int last = x;
      for (int next = x + 1; next < width && next <= last + kLongestGap; ++next) {
        if ((row[next] & ~kTileFlags) != kAir) last = next;
      }
      runs.push_back({y, area.min.x + x, last + 1 - x,
                      static_cast<std::uint32_t>(base + (kept - cells.data()))});
      kept = kept == row + x ? kept + runs.back().count : std::copy(row + x, row + last + 1, kept);
      x = last;
    }
  }
  cells.resize(kept - cells.data());
  if (base > 0) {
    ids.insert(ids.end(), cells.begin(), cells.end());
    return;
  }
  ids = std::move(cells);
  if (ids.size() < ids.capacity() / 2) ids.shrink_to_fit();
}

void MapCells::sort() {
  const auto place = [](const Run& run) { return std::tuple(run.y, run.x); };
  if (!std::ranges::is_sorted(runs, {}, place)) std::ranges::sort(runs, {}, place);
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (runs[i].y == runs[i - 1].y && runs[i].x < runs[i - 1].x + runs[i - 1].count) {
      throw Error(fmt::format("two chunks hold the cell ({}, {})", runs[i].x, runs[i].y));
    }
  }
}

CellRect MapCells::bounds() const {
  CellRect all;
  for (const Run& run : runs) all = all.joined({{run.x, run.y}, {run.x + run.count, run.y + 1}});
  return all;
}

CellRect MapCells::block_bounds() const {
  const CellRect all = bounds();
  return all.empty() ? all : CellRect{all.min & ~15, (all.max + 15) & ~15};
}

const Map::TilesetUse* Map::tileset_of(TileId id) const {
  const auto after = std::ranges::upper_bound(tilesets, id, {}, &TilesetUse::first_id);
  return after == tilesets.begin() ? nullptr : &after[-1];
}

MapColor parse_map_color(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('#'));
  const char* end = digits.data() + digits.size();
  std::uint32_t bits = 0;
  if ((digits.size() != 6 && digits.size() != 8) ||
      std::from_chars(digits.data(), end, bits, 16).ptr != end) {
    throw Error(fmt::format(R"(expected "#rrggbb" or "#aarrggbb", not "{:.40}")", text));
  }
  const unsigned alpha = digits.size() == 8 ? bits >> 24 : 255;
  return MapColor(bits >> 16 & 255, bits >> 8 & 255, bits & 255, alpha) / 255.0;
}

std::string quoted_list(const std::vector<std::string>& names) {
  constexpr std::size_t kMost = 40;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), kMost); ++i) {
    list += fmt::format("{}\"{}\"", i ? ", " : "", names[i]);
  }
  if (names.size() > kMost) list += fmt::format(" and {} more", names.size() - kMost);
  return names.empty() ? "none" : list;
}

World load_world(const fs::path& path, const WorldOptions& options) {
  const StandardFloats standard;
  const TiledFile file(path);
  const JsonField* json = file.root().json();
  if (json && json->find("layerInstances")) {
    json->fail("this is one level of an LDtk project; open the .ldtk file and name the level");
  }
  if (json && json->find("defs")) return read_ldtk(*json, path, options);
  if (!options.world.empty()) throw Error(path.string() + ": only an LDtk project has worlds");
  if (json && (json->find("maps") || json->find("patterns"))) {
    return read_tiled_world(*json, path, options);
  }
  if (!options.level.empty()) throw Error(path.string() + ": a Tiled map has no levels");
  measure_tiled_map(file.root());
  World world;
  world.maps.push_back(TiledReader(options.reads_tilesets).read_map(file.root()));
  return world;
}

bool has_map_extension(const fs::path& path) {
  constexpr std::string_view kOwn[] = {".json",  ".tmx", ".tmj", ".xml", ".world", ".ldtk",
                                       ".ldtkl", ".tsx", ".tsj", ".tx",  ".tj"};
  return std::ranges::find(kOwn, lowercase(path.extension().string())) != std::end(kOwn);
}

bool is_map_file(const fs::path& path) {
  if (!same_letters(path.extension().string(), ".json")) return has_map_extension(path);
  // A scene's keys, then keys that only the editors write.
  constexpr std::string_view kKeys[] = {"draws",    "size", "layers", "tilewidth",
                                        "tilesets", "defs", "maps",   "patterns"};
  return first_json_key(read_text(path), kKeys) > 1;
}

}  // namespace tileref
