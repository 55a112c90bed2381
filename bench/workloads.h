// The eight standard workloads, from any seed and at any size.
#pragma once

#include <tileref/scene/scene.h>

#include <string>
#include <vector>

namespace tileref {

struct Workload {
  std::string name;
  Scene scene;
};

/// district  a side-on street: fogged backdrops, lit masonry runs, keyed props, light pools
/// masonry   one opaque run that fills the frame, magnified, with variants, light and fog
/// minified  the same run drawn small, between two mips
/// props     keyed props of every size, overlapping
/// pools     overlapping additive light pools
/// rotated   turned runs and props
/// sprites   one quad per pixel-art tile, two layers, nearest filter
/// stage     planes stood up before a perspective camera, on a receding floor
std::vector<Workload> make_workloads(int seed, int width, int height,
                                     ColorSpace space = ColorSpace::gamma);

/// The `sprites` workload as two grid layers.
Scene sprites_as_grids(const Scene& sprites);
/// Its cut-out frames, 8 pixels wide, anywhere.
Scene scattered_quads(const Scene& sprites, int count);

}  // namespace tileref
