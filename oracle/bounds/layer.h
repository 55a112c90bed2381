// Private: one quad as a device draws it.
#pragma once

#include <glm/ext/vector_int2_sized.hpp>

#include "bounds/geometry.h"
#include "bounds/surface.h"

namespace tileref::bounds {

/// Which of a quad's tiles are drawn: all but those listed, or only the one.
struct TileChoice {
  std::vector<glm::ivec2> listed;
  bool only = false;

  bool shows(glm::ivec2 tile) const { return (std::ranges::count(listed, tile) > 0) == only; }
};

class Layer {
 public:
  Layer(const Quad& quad, TileChoice tiles, const Pipeline& pipeline, const Precision& precision);

  const Geometry& geometry() const { return geometry_; }
  /// Whether it hides what is under any pixel that it covers.
  bool is_solid() const { return is_solid_; }
  /// Appends each thing that it may put on a pixel that it covers. Returns false if it may also put
  /// nothing there. `samples` is working memory.
  bool shade(int x, int y, std::vector<Fragment>& out, std::vector<Sample>& samples);

 private:
  // Where a pixel is on the quad.
  struct Place {
    glm::dvec2 uv;
    glm::dvec2 per_x, per_y;
    double w;
  };

  Interval level_of_detail(const Mapping& mapping, const Place& place) const;
  bool sample(Interval u, Interval v, Interval lod, std::vector<Sample>& out);
  void sample_tile(glm::i64vec2 tile, Interval x, Interval y, Interval lod,
                   std::vector<Sample>& out);
  void sample_seams(const Place& place, std::vector<Sample>& out);

  const Precision& precision_;
  const Faults& faults_;
  Geometry geometry_;
  Sampler sampler_;
  Surface surface_;
  Tiling tiling_;
  glm::i64vec2 last_tile_;
  TileChoice tiles_;
  std::uint32_t flip_below_;  // a tile is mirrored if 16 bits of its hash are below this
  bool transpose_, flip_x_, flip_y_, is_varied_, is_solid_;
  glm::dvec2 texels_;  // of mip 0, along u and v
  int lowest_mip_;
  Interval lod_{};  // if the quad is affine

  // The last tile that was sampled.
  std::optional<glm::i64vec2> tile_;
  glm::ivec2 cell_{};
  bool is_mirrored_ = false;
};

}  // namespace tileref::bounds
