// Private: draws bins, one after another, on one thread.
#pragma once

#include "frame_plan.h"
#include "occlusion.h"

namespace tileref {

class BinDrawer {
 public:
  /// `frame` is that of the plan's region, and may be part of one that `outgrows_cache`.
  void draw(const FramePlan& plan, int bin, const Kernel& kernel, ImageView frame,
            bool outgrows_cache);

 private:
  struct Visible {
    const Item* item;
    Region part;  // from the bin's top left
    std::size_t first_row;
    std::span<const Blit> tiles;
  };

  void hide_behind(std::span<const Blit> tiles, int width, const Region& part,
                   Occlusion& occlusion) const;
  void find_visible(const FramePlan& plan, const Item& item, Occlusion& occlusion);

  void draw_blits(const FramePlan& plan, const Visible& visible, const Kernel& kernel,
                  ImageView target, int room) const;
  void draw_in_place(const FramePlan& plan, const Occlusion& occlusion, const Kernel& kernel,
                     ImageView target) const;
  void draw_in_buffer(const FramePlan& plan, const Occlusion& occlusion, const Kernel& kernel);

  BinPixels pixels_;
  std::vector<Visible> visible_;  // last item first
  std::vector<RowSpan> rows_;
};

}  // namespace tileref
