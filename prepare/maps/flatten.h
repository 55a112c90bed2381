// Private: a map's layers, drawn at their own size and then resampled as one image.
//
// Filtering each tile by itself fails in two cases. Drawn small, a pixel shows one of the tiles in
// it and not their average. And where tiles are cut to interlock, as diamonds and hexagons are, two
// half-transparent edges do not add up to a solid one, which shows as a seam.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <span>

#include "maps/squares.h"
#include "maps/wallpaper.h"

namespace tileref {

class Flattener {
 public:
  /// With `blends`, each layer is drawn in its mode; without, all are drawn `over` the ground.
  Flattener(const MapView& view, const Ground& ground, bool blends);

  /// The side of a block of the canvas that is a fair amount of work for one call.
  int block_side() const;
  /// The part of the world that a block of the canvas shows or is filtered with.
  Box source_of(const Region& block) const;
  /// The layers over each other, with straight alpha; no pixels if they show nothing there. A pixel
  /// does not depend on the block that it is in.
  Image flatten(std::span<const StampLayer* const> layers, const Region& block) const;

 private:
  /// From `low` to `high`, in 256ths of a sample.
  struct Window {
    std::int64_t low, high;
  };
  Window window_of(int pixel, int axis) const;
  /// The side of the largest block that one patch holds, but at least 1.
  int part_side() const;

  /// The largest step that is worth taking and that leaves enough samples to a pixel.
  int choose_step() const;

  class Sums;

  const MapView& view_;
  Ground ground_;
  bool blends_;
  Box bounds_;
  int step_;  // the world's pixels to a sample, each way
  Wallpaper wallpaper_;
  mutable tbb::enumerable_thread_specific<Squares::Piles> piles_;
  /// Each pixel is summed by itself, and where it shows only wallpaper, without any samples.
  bool sums_wallpaper_ = false;
};

}  // namespace tileref
