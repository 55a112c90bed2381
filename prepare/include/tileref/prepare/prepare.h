#pragma once

#include <tileref/scene/scene.h>

#include <cstdint>
#include <vector>

namespace tileref {

namespace records {
using uint = std::uint32_t;
#include <tileref/prepare/records.glsl>
}  // namespace records

inline Region bounds_of(const records::Quad& quad) {
  return {quad.left, quad.top, quad.right - quad.left, quad.bottom - quad.top};
}

/// A region of a scene as the integer records that every back end reads. It keeps its sheets alive.
struct Prepared {
  struct SheetLevels {
    Sheet sheet;
    int first_level = 0;  ///< its mip 0 in `levels`
    TexelForm form;
  };

  Region region;
  ColorSpace color_space = ColorSpace::gamma;
  std::uint32_t background = 0;  ///< premultiplied RGBA8, red in the low byte

  std::vector<records::Quad> quads;  ///< those that touch the region, in drawing order
  std::vector<records::Paint> paints;
  std::vector<records::Cell> cells;
  std::vector<records::Outline> outlines;
  std::vector<records::Projection> projections;
  std::vector<const MipLevel*> levels;  ///< null where no cell uses one
  std::vector<SheetLevels> sheets;      ///< sorted by sheet, then by form

  /// Throws Error unless `frame` has the region's size and rows that do not overlap.
  void check_frame(ConstImageView frame) const;
};

/// The one place where a scene's floats become integers. A quad's record does not depend on the
/// region, which must lie inside the canvas. Throws Error, naming the draw and the field.
Prepared prepare(const Scene& scene);
Prepared prepare(const Scene& scene, const Region& region);
/// The same, reusing the memory of `prepared`.
void prepare(const Scene& scene, const Region& region, Prepared& prepared);

}  // namespace tileref
