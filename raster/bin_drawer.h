// Private: draws bins, one after another, on one thread.
#pragma once

#include "raster/frame_plan.h"
#include "raster/occlusion.h"

namespace tileref {

class BinDrawer {
 public:
  /// `frame` is that of the plan's region.
  void draw(const FramePlan& plan, int bin, const Kernel& kernel, ImageView frame);

 private:
  struct Visible {
    std::uint32_t quad;
    Region part;  // from the bin's top left
    std::size_t first_row;
  };

  void find_visible(const FramePlan& plan, std::uint32_t index, Occlusion& occlusion);

  BinPixels pixels_;
  std::vector<Visible> visible_;  // last quad first
  std::vector<RowSpan> rows_;
};

}  // namespace tileref
