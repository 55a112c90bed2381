// Private: every byte that a correct float shader may leave in a pixel.
//
// Each stage of the shader is evaluated over intervals: of where the pixel is on the quad, of the
// level of detail, and of colours. Where a choice may go either way, both outcomes are included.
// Nothing is a fixed tolerance, so the bounds are as tight as the picture is flat.
#pragma once

#include <tileref/prepare/detail/quads.h>

#include <deque>
#include <map>

#include "bounds/blender.h"

namespace tileref::bounds {

/// Working memory for one thread. After a call it lists the quads on the pixel, top first, down to
/// one that hides the rest.
using Layers = std::vector<Fragment>;

class Model final : private QuadSink {
 public:
  Model(const Scene& scene, const Region& region, const Precision& precision, Faults faults = {});
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  static constexpr int kByHash = -1;
  /// The bounds of a canvas pixel in the region. A `pick` below pick_count() replaces the hash:
  /// every tile takes variant pick / 2, mirrored if `pick` is odd.
  PixelBounds at(int x, int y, Layers& layers, int pick = kByHash) const;
  int pick_count() const { return pick_count_; }

 private:
  struct Quad {
    Region bounds;
    Mapping mapping;
    Tiling tiling;
    const Surface* surface;
    glm::dvec2 texels;  // of mip 0, along u and v
    double error;       // how far it may move, in pixels
    Interval lod;       // if it is affine
    int lowest_mip, draw;
    bool snapped = false;  // moved to a coarse grid
    double behind = 0;     // how far a rounded corner is behind the camera, where depth is 1 / w
  };
  // Where a pixel is on a quad.
  struct Place {
    glm::dvec2 uv;
    glm::dvec2 per_x, per_y;
    double w;
  };

  void use(const Material& material, int draw, bool only_tiling_changed) override;
  void add(const Mapping& mapping, const Tiling& tiling) override;
  const Texture& texture_of(const Sheet& sheet, int lowest_mip);

  Interval level_of_detail(const Quad& quad, const Place& place) const;
  Sample sample(const Quad& quad, Interval u, Interval v, Interval lod, int pick) const;
  void add_seams(const Quad& quad, const Place& place, Sample& found) const;
  bool shade(const Quad& quad, int x, int y, int pick, Fragment& fragment) const;

  const Scene& scene_;
  Region region_;
  Precision precision_;
  Faults faults_;
  Blender blender_;
  PixelBounds background_;
  int pick_count_ = 1;

  std::map<Sheet, Texture> textures_;
  std::deque<MipLevel> straight_mips_;
  std::deque<PixelVector<std::uint32_t>> straight_texels_;
  std::deque<Surface> surfaces_;
  std::vector<Quad> quads_;
  int block_columns_;
  std::vector<std::vector<int>> blocks_;  // the quads that touch each block of pixels

  // While quads are being added.
  Material material_;
  bool has_surface_ = false;
  int draw_ = 0;
};

}  // namespace tileref::bounds
