// Private: the quads that a GPU would be given for one region of a scene.
#pragma once

#include <tileref/oracle/check.h>
#include <tileref/prepare/detail/quads.h>
#include <tileref/raster/detail/bins.h>

#include <deque>

namespace tileref {
struct Art;
}

namespace tileref::bounds {

struct Quad {
  Mapping mapping;
  Tiling tiling;
  const Material* material;
  int draw;
  Region bounds;  // holds every pixel that any GPU may cover

  // Of a map's quad.
  const StampLayer* layer = nullptr;
  const Art* art = nullptr;
  std::optional<glm::ivec2> cell;
};

/// Pixels are judged in blocks of this side.
inline constexpr int kBlockBits = 5, kBlockSide = 1 << kBlockBits;

class QuadList final : private QuadSink {
 public:
  struct Options {
    bool map_pictures = false;   ///< as in Device
    int margin = 0;              ///< quads this near the region are kept too; a multiple of a block
    bool ignored_draws = false;  ///< those that have `ignore` set are kept too
  };

  QuadList(const Scene& scene, const Region& region, const Options& options);
  QuadList(const QuadList&) = delete;
  QuadList& operator=(const QuadList&) = delete;

  const Scene& scene() const { return scene_; }
  const Region& region() const { return region_; }
  /// In drawing order.
  const std::vector<Quad>& quads() const { return quads_; }

  /// Appends the indices of the quads whose bounds overlap `area`. They rise, with no repeats, if
  /// the area lies in one block.
  void find(const Region& area, std::vector<int>& found) const;
  /// As for Quad::bounds.
  Region bounds_of(Mapping mapping, int draw) const;
  /// Whether it is several cells of a grid.
  bool is_merged_cells(const Quad& quad) const {
    return quad.tiling.tiles != glm::dvec2(1) &&
           std::holds_alternative<GridLayer>(scene_.draws[quad.draw].shape);
  }
  /// The draw, layer, cell and tile that the quad shows at a pixel.
  Location locate(const Quad& quad, glm::ivec2 pixel) const;

 private:
  bool takes_map_tiles() const override { return !options_.map_pictures; }
  bool takes_ignored_draws() const override { return options_.ignored_draws; }
  void use(const Material& material, int draw, Changes changes) override;
  void add(const Mapping& mapping, const Tiling& tiling) override;
  void label(const StampLayer& layer, const Stamp& stamp, std::optional<glm::ivec2> cell) override;

  const Scene& scene_;
  Region region_, reach_;
  Options options_;
  std::vector<Quad> quads_;
  std::deque<Material> made_materials_;  // those that are no draw's own

  Bins bins_;

  const Material* material_ = nullptr;
  int draw_ = 0;
};

inline Region grown(const Region& region, int by) {
  return {region.x - by, region.y - by, region.width + 2 * by, region.height + 2 * by};
}

/// The smallest region that holds both.
Region joined(const Region& a, const Region& b);

inline std::int64_t area_of(const Region& region) {
  return region.empty() ? 0 : std::int64_t{region.width} * region.height;
}

inline bool contains(const Region& region, glm::ivec2 pixel) {
  return unsigned(pixel.x - region.x) < unsigned(region.width) &&
         unsigned(pixel.y - region.y) < unsigned(region.height);
}

}  // namespace tileref::bounds
