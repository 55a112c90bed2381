// Private: draws parts of one scene for many tasks at once, each part on its task's thread.
#pragma once

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tileref/raster/output.h>
#include <tileref/scene/detail/validate.h>

#include <mutex>

namespace tileref {

class PartRenderer {
 public:
  PartRenderer(const Scene& scene, const Region& region, const OutputOptions& options)
      : scene_(scene),
        options_(options),
        rasterizers_(RasterOptions{1, options.raster.instruction_set}) {
    validate_region(region, scene);
    if (std::max(region.width, region.height) > kMaxOutputSide ||
        std::int64_t{region.width} * region.height > kMaxOutputPixels) {
      throw Error(
          fmt::format("size: {}x{} is past the limits of one picture, which are {} pixels a side "
                      "and {} in all; draw a region",
                      region.width, region.height, kMaxOutputSide, kMaxOutputPixels));
    }
  }

  /// Each part looks at every draw, so parts grow with their number to keep the whole cost linear.
  std::int64_t least_part_pixels() const { return 16 * std::ssize(scene_.draws); }

  void draw(const Region& part, ImageView frame) {
    if (!options_.draw) return rasterizers_.local().draw(scene_, part, frame);
    const Prepared prepared = prepare(scene_, part);
    const std::lock_guard lock(other_backend_);
    options_.draw(prepared, frame);
  }

 private:
  const Scene& scene_;
  const OutputOptions& options_;
  tbb::enumerable_thread_specific<Rasterizer> rasterizers_;
  std::mutex other_backend_;
};

}  // namespace tileref
