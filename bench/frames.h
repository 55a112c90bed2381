#pragma once

#include <tileref/raster/rasterizer.h>

#include "race.h"

namespace tileref {

/// A contender that prepares, clears and draws the scene, which must outlive the race.
inline std::function<Race::Frame()> rasterizing(const Scene& scene, const RasterOptions& options) {
  return [&scene, options] {
    return [&scene, rasterizer = std::make_shared<Rasterizer>(options),
            frame = std::make_shared<Image>(scene.width, scene.height)] {
      rasterizer->draw(scene, *frame);
    };
  };
}

}  // namespace tileref
