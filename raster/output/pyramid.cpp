// A quadtree, walked depth first so that only a few tiles a level are in memory. Blocks of a few
// tiles are drawn at full size, and every tile above them is the average of its four children.
#include <tbb/parallel_for.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/marks.h>
#include <tileref/base/detail/text.h>
#include <tileref/raster/detail/pyramid_tiles.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/mips.h>

#include <bit>
#include <charconv>

#include "output/part_renderer.h"
#include "workers.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;
using Tile = PyramidTile;

constexpr int kSide = kPyramidTileSide;

int top_zoom_of(const Region& region) {
  return static_cast<int>(
      std::bit_width(static_cast<unsigned>(std::max(region.width, region.height) - 1) / kSide));
}

// The numbers, spelt as we spell them, that have an entry with that extension in the folder.
std::vector<int> numbers_in(const fs::path& folder, std::string_view extension = "") {
  std::vector<int> numbers;
  std::error_code none;
  for (fs::directory_iterator at(folder, none); at != end(at); at.increment(none)) {
    const std::string name = at->path().filename().string();
    int number = -1;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (number >= 0 && same_letters(name, fmt::format("{}{}", number, extension)))
      numbers.push_back(number);
  }
  return numbers;
}

class Pyramid {
 public:
  Pyramid(const Scene& scene, const Region& region, std::filesystem::path folder,
          const OutputOptions& options, Shard shard)
      : scene_(scene),
        region_(region),
        folder_(std::move(folder)),
        options_(options),
        shard_(shard),
        renderer_(scene, region, options),
        top_zoom_(top_zoom_of(region)),
        block_zoom_(top_zoom_) {
    while (block_zoom_ > 0 &&
           std::int64_t{span(block_zoom_)} * span(block_zoom_) < renderer_.least_part_pixels())
      --block_zoom_;
    constexpr int kSubtreesPerShard = 8;
    while (shard.count > 1 && dealt_zoom_ < top_zoom_ &&
           tiles_at(dealt_zoom_) < std::int64_t{kSubtreesPerShard} * shard.count)
      ++dealt_zoom_;
    block_zoom_ = std::max(block_zoom_, dealt_zoom_);
  }

  int top_zoom() const { return top_zoom_; }
  void write() {
    build({0, 0, 0}, {});
    if (has_the_top()) remove_stale_tiles();
  }

 private:
  int span(int zoom) const {
    return kSide << (top_zoom_ - zoom);
  }  // of a tile, in the region's pixels
  int columns(int zoom) const { return (region_.width - 1) / span(zoom) + 1; }
  std::int64_t tiles_at(int zoom) const {
    return std::int64_t{columns(zoom)} * ((region_.height - 1) / span(zoom) + 1);
  }

  Region area_of(const Tile& tile) const {
    const int side = span(tile.zoom);
    return intersection({region_.x + tile.x * side, region_.y + tile.y * side, side, side},
                        region_);
  }

  // The subtrees at dealt_zoom_ are dealt out. The last shard also has the few tiles above them,
  // and so draws the others' subtrees too, without writing them.
  bool has_the_top() const { return shard_.index == shard_.count; }
  bool owns(const Tile& tile) const {
    if (tile.zoom < dealt_zoom_) return has_the_top();
    const int below = tile.zoom - dealt_zoom_;
    return shard_.owns(std::int64_t{tile.y >> below} * columns(dealt_zoom_) + (tile.x >> below));
  }

  // The tile as a frame, or no pixels if it is not needed. `drawn` is its area, once that is drawn.
  Image build(const Tile& tile, ConstImageView drawn) {
    const Region area = area_of(tile);
    if (area.empty()) return {};
    if (tile.zoom == dealt_zoom_ && !owns(tile) && !has_the_top()) {
      advance(area);
      return {};
    }
    Image block;
    if (tile.zoom == block_zoom_) {
      block = Image(area.width, area.height);
      renderer_.draw(area, block);
      drawn = block;
    }
    Image frame(kSide, kSide);
    if (tile.zoom == top_zoom_) {
      for (int y = 0; y < area.height; ++y) std::copy_n(drawn.row(y), area.width, &frame.at(0, y));
      advance(area);
    } else {
      tbb::parallel_for(0, 4, [&](int quarter) {
        const Region part = area_of(tile.child(quarter));
        const bool is_drawn = drawn.pixels && !part.empty();
        const Image child =
            build(tile.child(quarter),
                  is_drawn ? drawn.crop({part.x - area.x, part.y - area.y, part.width, part.height})
                           : ConstImageView());
        if (child.width() == 0) return;
        halve(child, scene_.color_space,
              frame.view().crop(
                  {quarter % 2 * kSide / 2, quarter / 2 * kSide / 2, kSide / 2, kSide / 2}));
      });
    }
    if (owns(tile)) save(tile, frame);
    return frame;
  }

  void save(const Tile& tile, Image picture) const {
    const fs::path path = tile.path_in(folder_);
    make_folder(path.parent_path());
    to_straight_alpha(picture, scene_.color_space);
    write_file(path, with_mark(encode_png(picture, options_.compression), kPictureMark));
  }

  // Other shards may be at work, but only in the columns and levels that this pyramid has.
  void remove_stale_tiles() const {
    for (const Tile& tile : existing_tiles(folder_)) {
      if (tile.is_in_pyramid_of(region_)) continue;
      const fs::path path = tile.path_in(folder_), column = path.parent_path();
      if (!has_mark(path, kPictureMark) || (options_.keeps_tile && options_.keeps_tile(path)))
        continue;
      std::error_code error;
      if (!fs::remove(path, error) && error)
        throw Error(fmt::format("{}: cannot remove: {}", path.string(), error.message()));
      if (!Tile{tile.zoom, tile.x, 0}.is_in_pyramid_of(region_)) remove_if_empty(column);
      if (tile.zoom > top_zoom_) remove_if_empty(column.parent_path());
    }
  }

  void advance(const Region& done) {
    if (!options_.progress) return;
    const std::lock_guard lock(progress_);
    pixels_done_ += 1.0 * done.width * done.height;
    options_.progress(pixels_done_ / (1.0 * region_.width * region_.height));
  }

  const Scene& scene_;
  Region region_;
  std::filesystem::path folder_;
  const OutputOptions& options_;
  Shard shard_;
  PartRenderer renderer_;
  int top_zoom_, block_zoom_, dealt_zoom_ = 0;
  std::mutex progress_;
  double pixels_done_ = 0;
};

}  // namespace

bool PyramidTile::is_in_pyramid_of(const Region& region) const {
  const int levels_above = top_zoom_of(region) - zoom;
  if (levels_above < 0) return false;
  const std::int64_t span = std::int64_t{kSide} << levels_above;
  return x * span < region.width && y * span < region.height;
}

fs::path PyramidTile::path_in(const fs::path& folder) const {
  return folder / fmt::format("{}/{}/{}.png", zoom, x, y);
}

std::vector<PyramidTile> existing_tiles(const fs::path& folder) {
  std::vector<Tile> tiles;
  for (const int zoom : numbers_in(folder)) {
    const fs::path level = folder / std::to_string(zoom);
    for (const int x : numbers_in(level)) {
      for (const int y : numbers_in(level / std::to_string(x), ".png"))
        tiles.push_back({zoom, x, y});
    }
  }
  return tiles;
}

int render_pyramid(const Scene& scene, const Region& region, const std::filesystem::path& folder,
                   const OutputOptions& options, Shard shard) {
  if (shard.index < 1 || shard.index > shard.count)
    throw Error(
        fmt::format("there is no shard {} of {}: they count from 1", shard.index, shard.count));
  Pyramid pyramid(scene, region, folder, options, shard);
  Workers(options.raster.threads).run([&] { pyramid.write(); });
  return pyramid.top_zoom();
}

}  // namespace tileref
