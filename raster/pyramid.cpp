// A quadtree, walked depth first so that only a few tiles a level are in memory. Blocks of a few
// tiles are drawn at full size, and every tile above them is the average of its four children.
#include <tbb/parallel_for.h>

#include <bit>

#include "raster/part_renderer.h"
#include "raster/workers.h"
#include "scene/mips.h"
#include "tilemap/files.h"

namespace tileref {
namespace {

constexpr int kSide = kPyramidTileSide;

struct Tile {
  int zoom, x, y;

  Tile child(int quarter) const { return {zoom + 1, 2 * x + quarter % 2, 2 * y + quarter / 2}; }
};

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
        top_zoom_(static_cast<int>(std::bit_width(
            static_cast<unsigned>(std::max(region.width, region.height) - 1) / kSide))),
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
  void write() { build({0, 0, 0}, {}); }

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
    const std::filesystem::path column =
        folder_ / std::to_string(tile.zoom) / std::to_string(tile.x);
    make_folder(column);
    to_straight_alpha(picture, scene_.color_space);
    save_image(picture, column / fmt::format("{}.png", tile.y), options_.compression);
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
