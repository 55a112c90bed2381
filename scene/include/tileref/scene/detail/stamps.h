// Private: what a MapPicture holds. Every layer is seen as stamps: parts of sheets at places in the
// world. A tile layer keeps its cells, and makes the stamps in view when asked.
#pragma once

#include <tileref/scene/detail/box_index.h>
#include <tileref/scene/detail/image_sums.h>
#include <tileref/scene/map_picture.h>

#include <array>
#include <deque>
#include <functional>
#include <mutex>
#include <set>

namespace tileref {

/// A tile, or another part of a sheet.
struct Art {
  struct Frame {
    const Art* art;
    int milliseconds;
  };

  glm::dvec2 size() const { return {source.width, source.height}; }
  const Art& frame_at(std::int64_t milliseconds) const;
  /// The whole texels around `source` as a sheet, whose mips hold nothing of other tiles.
  const Sheet& cutout() const;
  bool has_whole_texels() const {
    return size() == glm::dvec2(cutout().width(), cutout().height());
  }
  /// Of the cutout.
  const ImageSums& sums(ColorSpace space) const;

  Sheet sheet;
  SourceRect source{0, 0, 1, 1};
  const MapTileset* tileset = nullptr;
  TileId id = 0;  // in the tileset
  std::vector<Frame> animation;

 private:
  mutable std::once_flag cut_, summed_[2];  // the arrays are by colour space
  mutable Sheet cutout_;
  mutable std::unique_ptr<ImageSums> sums_[2];
};

struct Stamp {
  const Art* art = nullptr;
  glm::dvec2 corner{0}, size{0};  // before it is turned
  double angle = 0;               // degrees clockwise about its centre
  glm::dvec2 repeats{1};
  glm::vec4 color{1};
  Blend blend = Blend::over;
  bool flip_x = false, flip_y = false, transpose = false;
  bool pixelated = false;  // resized without filtering

  bool operator==(const Stamp&) const = default;

  Box box() const;
  bool is_flat() const { return art->size() == glm::dvec2(1); }
  /// The art's texels along the stamp's x and y.
  glm::dvec2 texels() const {
    const glm::dvec2 own = art->size();
    return (transpose ? glm::dvec2(own.y, own.x) : own) * repeats;
  }
  /// Whether it has a texel to a pixel, but for the rounding of a part or of `repeats`.
  bool has_own_size() const {
    const glm::dvec2 excess = glm::abs(size - texels());
    return excess.x < 1e-4 && excess.y < 1e-4;
  }
  /// Whether it is upright, and repeats or stretches its art over a large area.
  bool is_wallpaper() const {
    const glm::dvec2 span = glm::max(size, 1.0);  // a sliver costs as much as a line of pixels
    return angle == 0 && !transpose &&
           span.x * span.y > std::max(0x1p16, 4 * art->source.width * art->source.height);
  }
};

/// A tile, with its kTileFlags, in a box that hangs from `foot`, its bottom left corner.
Stamp hang_tile(const Art& art, std::uint32_t flags, glm::dvec2 foot, glm::dvec2 size,
                bool hexagonal);

struct StampLayer {
  glm::dvec2 foot_of(glm::ivec2 cell) const {
    return geometry.foot_of(cell) + offset + nudges[(cell.x ^ cell.y) & 1];
  }
  const Art& art_of(TileId id) const { return *(*palette)[(id & ~kTileFlags) - 1]; }
  /// The stamp of one of `cells`, if its foot is there.
  Stamp stamp_of(TileId id, glm::dvec2 foot) const;
  /// Visits, in drawing order, the stamps that overlap a box, and the cells of those that are
  /// tiles.
  void for_each(const Box& view, std::int64_t time,
                const std::function<void(const Stamp&, std::optional<glm::ivec2>)>& visit) const;
  /// The box around all its stamps. It visits every cell.
  Box content() const;
  /// False only if no stamp overlaps the box.
  bool may_touch(const Box& view) const;
  bool cells_may_touch(const Box& view) const;

  std::string name;
  glm::vec4 color{1};
  Blend blend = Blend::over;

  MapGeometry geometry;
  glm::dvec2 offset{0};
  std::array<glm::dvec2, 2> nudges{};  // of cells whose x + y is even and odd; under 2 pixels
  MapCells cells;                      // 1 + an index in `palette`, with kTileFlags
  std::shared_ptr<const std::vector<const Art*>> palette;
  Box reach = kNoBox;  // of its tiles, from a cell's foot

  std::vector<Stamp> stamps;
  BoxIndex index;  // of `stamps`
};

struct MapPicture::Contents {
  Box bounds;
  glm::ivec2 cell_size{1};
  Color background{0, 0, 0, 0};
  std::vector<std::string> notes;
  /// Whether all cells are upright rectangles, so that no tile needs another to complete a pixel.
  bool rectangular = true;
  bool has_wallpaper = false, has_blend_mode = false;
  int grain = 0;  // the largest power of two that divides every cell's sides

  std::set<std::shared_ptr<const MapTileset>> tilesets;  // which `arts` point to
  std::deque<Art> arts;
  std::vector<StampLayer> layers;  // bottom first
  BoxIndex index;                  // of `layers`
};

}  // namespace tileref
