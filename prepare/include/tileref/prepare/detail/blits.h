// Private: tiles that are only copied, as the rasterizer takes them in place of quads.
//
// A quad's record costs more to write, sort and read than a small tile does to copy. So a tile that
// lies on whole pixels, at a whole zoom, with nothing done to its texels, is 8 bytes here, and one
// quad stands in for a whole row of them in the drawing order.
#pragma once

#include <tileref/prepare/detail/cells.h>
#include <tileref/prepare/prepare.h>

#include <array>
#include <span>

namespace tileref {

struct Blit {
  int left;                  // on the canvas
  std::uint32_t texel : 31;  // its first, in the level
  bool opaque : 1;
};

/// Tiles of one size and sheet, from left to right, none of which overlap.
struct BlitRow {
  const MipLevel* level;
  int top, width, height;  // in pixels
  int zoom;
  std::size_t first, end;  // in Blits::tiles
};

struct Blits {
  static constexpr int kMaxZoom = 64;

  /// The row that the quad stands for, or null. Such a quad has only bounds and a paint.
  const BlitRow* row_of(const records::Quad& quad) const {
    return quad.cells < 0 ? &rows[~quad.cells] : nullptr;
  }
  /// Those that reach the columns from `left` to before `right`, which must overlap the row.
  std::span<const Blit> tiles_between(const BlitRow& row, int left, int right) const;

  std::vector<BlitRow> rows;
  std::vector<Blit> tiles;
};

/// As the public `prepare`, but `prepared` means nothing without `blits`.
void prepare(const Scene& scene, const Region& region, Prepared& prepared, Blits& blits);

class BlitWriter {
 public:
  BlitWriter(Prepared& prepared, Blits& blits) : prepared_(prepared), blits_(blits) {}

  /// The zoom at which such a frame covers `size` pixels with whole texels, or 0.
  static int zoom_of(const SheetLayout& layout, glm::dvec2 size);
  /// The next tiles are frames of this layout, at its zoom_of, with a paint that
  /// leaves_texels_alone.
  void use(const MipLevel& level, const SheetLayout& layout, int zoom, int paint);

  /// False, and nothing is added, unless the corner is on a whole pixel.
  bool add(glm::dvec2 corner, int frame) {
    if (!(std::abs(corner.x) <= kMaxCanvasSide && std::abs(corner.y) <= kMaxCanvasSide))
      return false;
    const glm::ivec2 whole(corner);
    if (glm::dvec2(whole) != corner) return false;
    add(whole.x, whole.y, frame);
    return true;
  }

  void add(int left, int top, int frame) {
    const Region& region = prepared_.region;
    if (intersection({left, top, look_.width, look_.height}, region).empty()) return;
    if (!is_row_open_ || top != look_.top || left < right_) begin_row(left, top);
    Known& known = known_[static_cast<unsigned>(frame) % known_.size()];
    if (known.frame != frame || known.use != uses_) known = {frame, uses_, look_up(frame)};
    blits_.tiles.emplace_back(known.tile).left = left;
    right_ = left + look_.width;
  }

  /// Call it before adding any other quad, and at the end.
  void end_row();

 private:
  struct Known {
    int frame;
    std::uint32_t use;
    Blit tile;
  };

  void begin_row(int left, int top);
  Blit look_up(int frame) const;

  Prepared& prepared_;
  Blits& blits_;
  BlitRow look_{};  // of the open row, or the next
  glm::ivec2 corner_{};
  int frames_x_ = 1, paint_ = 0, right_ = 0;
  bool is_row_open_ = false;
  std::uint32_t uses_ = 0;
  std::array<Known, 256> known_{};
};

}  // namespace tileref
