#include "maps/art_store.h"

#include <fmt/core.h>
#include <tileref/base/detail/own_tasks.h>
#include <tileref/tilemap/detail/map_readers.h>

namespace tileref {
namespace {

constexpr std::size_t kMaxArts = 1 << 20;
// Damaged cells ask for millions of tiles that no image has, and loading is what tells.
constexpr std::size_t kMostRequests = 1 << 16;

// Tiled counts the tiles that fit the image as it is now, whatever size the tileset recalls.
SourceRect cut_tile(const MapTileset& tileset, TileId id, const Sheet& sheet) {
  const glm::ivec2 size(sheet.width(), sheet.height());
  CellRect part{{0, 0}, size};
  if (tileset.image) {
    const glm::ivec2 step = tileset.tile_size + tileset.spacing;
    const glm::ivec2 count = glm::max(size - tileset.margin + tileset.spacing, 0) / step;
    if (id >= TileId(count.x) * count.y) {
      throw Error(fmt::format("tileset \"{}\" has no tile {}: its image of {}x{} holds {}",
                              tileset.name, id, size.x, size.y, count.x * count.y));
    }
    part.min = tileset.margin + glm::ivec2(id % count.x, id / count.x) * step;
    part.max = part.min + tileset.tile_size;
  } else if (CellRect given = tileset.tiles.at(id).part; given.max != given.min) {
    given.max += glm::mix(glm::ivec2(0), size, glm::equal(given.min, given.max));
    if (given.clipped(part) != given) {
      throw Error(fmt::format("tile {} of tileset \"{}\" reaches outside its image of {}x{}", id,
                              tileset.name, size.x, size.y));
    }
    part = given;
  }
  return {1.0 * part.min.x, 1.0 * part.min.y, 1.0 * part.width(), 1.0 * part.height()};
}

[[noreturn]] void fail_too_many() {
  throw Error(fmt::format("over the limit of {} different tiles in all", kMaxArts));
}

std::string name_of(const MapImage& image) {
  if (image.path.empty()) return fmt::format("{}", static_cast<const void*>(&image));
  const MapColor key = image.transparent.value_or(MapColor(-1));
  return fmt::format("{} {} {} {} {}", key.r, key.g, key.b, key.a, image.path.string());
}

Sheet decode(const MapImage& image, SheetCache& cache) {
  // Tiled draws a map that is named where an image belongs.
  if (!has_map_extension(image.path)) return cache.load(image);
  throw Error(image.path.string() + ": a map cannot be an image; render it to a PNG and use that");
}

}  // namespace

Art& ArtStore::ask_for(Request request) {
  if (requests_.size() == kMostRequests) load();
  if (arts_.size() == kMaxArts) with_context(request.place(), fail_too_many);
  request.art = &arts_.emplace_back();
  request.art->tileset = request.tileset;
  request.art->id = request.id;
  return *requests_.emplace_back(std::move(request)).art;
}

Art& ArtStore::still_tile(const MapTileset& tileset, TileId id, const Place& place) {
  Art*& art = known_[{&tileset, id}];
  if (art) return *art;
  if (!tileset.error.empty()) throw Error(place() + ": " + tileset.error);
  const auto tile = tileset.tiles.find(id);
  const auto& image =
      tileset.image || tile == tileset.tiles.end() ? tileset.image : tile->second.image;
  if (!image) {
    throw Error(fmt::format("{}: tileset \"{}\" has no tile {}", place(), tileset.name, id));
  }
  art = &ask_for({&*image, &tileset, id, place});
  return *art;
}

const Art& ArtStore::tile(const MapTileset& tileset, TileId id, const Place& place) {
  Art& art = still_tile(tileset, id, place);
  const auto tile = tileset.tiles.find(id);
  if (tile == tileset.tiles.end() || !art.animation.empty()) return art;
  for (const MapTileset::Frame& frame : tile->second.animation) {
    const Art& shown =
        still_tile(tileset, frame.tile, [place] { return place() + ": its animation"; });
    art.animation.push_back({&shown, frame.milliseconds});
  }
  return art;
}

const Art& ArtStore::whole(const MapImage& image, const Place& place) {
  Art*& art = known_[{&image, kTileFlags}];
  if (!art) art = &ask_for({&image, nullptr, 0, place});
  return *art;
}

void ArtStore::load() {
  std::vector<std::pair<const MapImage*, Decoded*>> jobs;
  for (const Request& request : requests_) {
    Decoded*& decoded = by_image_[request.image];
    if (decoded) continue;
    const auto [entry, is_new] = by_name_.try_emplace(name_of(*request.image));
    decoded = &entry->second;
    if (is_new) jobs.emplace_back(request.image, decoded);
  }
  with_own_tasks([&] {
    tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) {
      try {
        jobs[i].second->sheet = decode(*jobs[i].first, cache_);
      } catch (const Error& error) {
        jobs[i].second->error = error.what();
      }
    });
  });
  for (const Request& request : requests_) {
    try {
      const Decoded& decoded = *by_image_[request.image];
      if (!decoded.sheet) throw Error(decoded.error);
      Art& art = *request.art;
      art.sheet = decoded.sheet;
      art.source = art.tileset
                       ? cut_tile(*art.tileset, request.id, art.sheet)
                       : SourceRect{0, 0, 1.0 * art.sheet.width(), 1.0 * art.sheet.height()};
    } catch (const Error& error) {
      throw Error(request.place() + ": " + error.what());
    }
  }
  requests_.clear();
}

const Art& ArtStore::part(const Sheet& sheet, const Box& source) {
  const Art*& found = parts_[{sheet, source.min.x, source.min.y, source.max.x, source.max.y}];
  if (found) return *found;
  if (arts_.size() == kMaxArts) fail_too_many();
  Art& art = arts_.emplace_back();
  art.sheet = sheet;
  art.source = {source.min.x, source.min.y, source.max.x - source.min.x,
                source.max.y - source.min.y};
  found = &art;
  return art;
}

}  // namespace tileref
