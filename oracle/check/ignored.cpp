#include "check/ignored.h"

#include <tileref/oracle/detail/masks.h>

#include "check/evidence.h"

namespace tileref::bounds {

std::vector<std::uint8_t> find_ignored(const Scene& scene, const Region& region,
                                       const CheckOptions& options) {
  std::vector<std::uint8_t> ignored = masked_pixels(region, options.ignore, options.mask);
  if (std::ranges::none_of(scene.draws, &Draw::ignore)) return ignored;
  ignored.resize(area_of(region));

  const QuadList list(scene, region, {.ignored_draws = true});
  const Pipeline pipeline(list);
  const auto is_ignored = [&](int quad) { return scene.draws[list.quads()[quad].draw].ignore; };
  // The least precise profile leaves in doubt every edge that two GPUs could disagree on.
  for_each_block({pipeline, Profile::vulkan_minimum}, region,
                 [&](const Region& block, Tracer& tracer) {
                   std::vector<int> quads;
                   list.find(block, quads);
                   if (std::ranges::none_of(quads, is_ignored)) return true;
                   tracer.move_to(block);
                   std::vector<Tracer::Hit> hits;
                   for (int y = block.y; y < block.y + block.height; ++y) {
                     for (int x = block.x; x < block.x + block.width; ++x) {
                       tracer.find_hits(x, y, hits);
                       if (std::ranges::any_of(hits, is_ignored, &Tracer::Hit::quad))
                         ignored[std::size_t(y - region.y) * region.width + (x - region.x)] = 1;
                     }
                   }
                   return true;
                 });
  return ignored;
}

}  // namespace tileref::bounds
