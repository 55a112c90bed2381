#include "scene/maps/art_store.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace tileref {
namespace {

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
  } else if (const CellRect& given = tileset.tiles.at(id).part; !given.empty()) {
    if (given.clipped(part) != given) {
      throw Error(fmt::format("tile {} of tileset \"{}\" reaches outside its image of {}x{}", id,
                              tileset.name, size.x, size.y));
    }
    part = given;
  }
  return {1.0 * part.min.x, 1.0 * part.min.y, 1.0 * part.width(), 1.0 * part.height()};
}

}  // namespace

Art& ArtStore::still_tile(const MapTileset& tileset, TileId id, const Place& place) {
  Art*& art = known_[{&tileset, id}];
  if (art) return *art;
  const auto tile = tileset.tiles.find(id);
  const auto& image =
      tileset.image || tile == tileset.tiles.end() ? tileset.image : tile->second.image;
  if (!image) {
    throw Error(fmt::format("{}: tileset \"{}\" has no tile {}", place(), tileset.name, id));
  }
  art = &arts_.emplace_back();
  art->tileset = &tileset;
  requests_.push_back({art, &*image, id, place()});
  return *art;
}

const Art& ArtStore::tile(const MapTileset& tileset, TileId id, const Place& place) {
  Art& art = still_tile(tileset, id, place);
  const auto tile = tileset.tiles.find(id);
  if (tile == tileset.tiles.end() || !art.animation.empty()) return art;
  for (const MapTileset::Frame& frame : tile->second.animation) {
    const Art& shown = still_tile(tileset, frame.tile, [&] { return place() + ": its animation"; });
    art.animation.push_back({&shown, frame.milliseconds});
  }
  return art;
}

const Art& ArtStore::whole(const MapImage& image, const Place& place) {
  Art*& art = known_[{&image, kTileFlags}];
  if (art) return *art;
  if (image.path.empty() && image.bytes.empty()) {
    throw Error(place() +
                ": its tileset has no image file. LDtk's built-in icons come only with "
                "the editor; give the layer another tileset, or hide it");
  }
  art = &arts_.emplace_back();
  requests_.push_back({art, &image, 0, place()});
  return *art;
}

void ArtStore::load(SheetCache& cache) {
  struct Job {
    const MapImage* image;
    Sheet sheet;
    std::string error;  // kept, so that the one reported does not depend on the threads
  };
  std::vector<Job> jobs;
  std::map<const MapImage*, std::size_t> job_of;
  for (const Request& request : requests_) {
    if (job_of.emplace(request.image, jobs.size()).second) jobs.push_back({request.image});
  }
  tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) {
    try {
      jobs[i].sheet = cache.load(*jobs[i].image);
    } catch (const Error& error) {
      jobs[i].error = error.what();
    }
  });
  for (const Request& request : requests_) {
    with_context(request.place, [&] {
      const Job& job = jobs[job_of[request.image]];
      if (!job.sheet) throw Error(job.error);
      Art& art = *request.art;
      art.sheet = job.sheet;
      art.source = art.tileset
                       ? cut_tile(*art.tileset, request.id, art.sheet)
                       : SourceRect{0, 0, 1.0 * art.sheet.width(), 1.0 * art.sheet.height()};
    });
  }
}

const Art& ArtStore::part(const Sheet& sheet, const Box& source) {
  const Art*& found = parts_[{sheet, source.min.x, source.min.y, source.max.x, source.max.y}];
  if (found) return *found;
  Art& art = arts_.emplace_back();
  art.sheet = sheet;
  art.source = {source.min.x, source.min.y, source.max.x - source.min.x,
                source.max.y - source.min.y};
  found = &art;
  return art;
}

}  // namespace tileref
