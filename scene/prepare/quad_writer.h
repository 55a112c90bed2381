// Private: appends quads, and what they refer to, to a Prepared.
#pragma once

#include "scene/prepare/cells.h"
#include "scene/prepare/mapping.h"

namespace tileref {

/// The properties that commonly differ from one quad to the next. They cost no new Paint.
struct Tiling {
  explicit Tiling(const Material& material)
      : tiles(material.tiles_x, material.tiles_y),
        tile_origin(material.tile_origin),
        frame_base(material.frame_base),
        seed(material.seed) {}

  glm::dvec2 tiles;
  glm::ivec2 tile_origin;
  int frame_base;
  std::uint32_t seed;
};

class QuadWriter {
 public:
  QuadWriter(const Region& canvas, Prepared& prepared)
      : canvas_(canvas), prepared_(prepared), cells_(prepared) {}

  /// The index that the next quads carry.
  void begin_draw(int draw) { draw_ = draw; }
  /// Validates the material and uses it for the next quads.
  void use(const Material& material);
  /// Does nothing for a quad that misses the region.
  void add(const Mapping& mapping, const Tiling& tiling);

 private:
  bool takes_as_current(const Material& material);
  int affine_lod(const Mapping& mapping, glm::dvec2 texels) const;

  Region canvas_;
  Prepared& prepared_;
  CellTable cells_;
  int draw_ = 0;

  std::optional<Material> material_;
  SheetLayout layout_;
  glm::dvec2 tile_texels_{};  // along u and v
  int lowest_mip_ = 0;
  int paint_ = records::kNone;  // until a quad needs it
};

}  // namespace tileref
