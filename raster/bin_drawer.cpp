#include "raster/bin_drawer.h"

#include <cstring>

#include "raster/spans.h"

namespace tileref {
namespace {

Region moved(const Region& region, int x, int y) {
  return {region.x + x, region.y + y, region.width, region.height};
}

}  // namespace

void BinDrawer::find_visible(const FramePlan& plan, std::uint32_t index, Occlusion& occlusion) {
  const records::Quad& quad = plan.prepared().quads[index];
  const Region& bin = pixels_.region;
  const Region part = moved(intersection(bounds_of(quad), bin), -bin.x, -bin.y);
  if (quad.outline == records::kNone) {
    occlusion.for_each_visible(part, [&](const Region& shown) {
      visible_.push_back({index, shown, 0});
    });
    if (plan.is_opaque(index)) occlusion.hide(part);
    return;
  }
  const int to_quad_x = bin.x - quad.left, to_quad_y = bin.y - quad.top;
  const Spans spans(plan.prepared().outlines[quad.outline], plan.content_of(quad),
                    moved(part, to_quad_x, to_quad_y));
  const std::size_t first_row = rows_.size();
  rows_.resize(first_row + part.height);
  bool shows = false;
  for (int y = part.y; y < part.y + part.height; ++y) {
    const auto [left, right] = spans.covers(y + to_quad_y);
    if (left >= right) continue;
    RowSpan& span = rows_[first_row + y - part.y];
    span = {static_cast<std::int16_t>(left - to_quad_x),
            static_cast<std::int16_t>(right - to_quad_x)};
    shows |= occlusion.shows(span, y);
    if (plan.is_opaque(index)) occlusion.hide({span.left, y, right - left, 1});
  }
  if (shows) {
    visible_.push_back({index, part, first_row});
  } else {
    rows_.resize(first_row);
  }
}

void BinDrawer::draw(const FramePlan& plan, int bin, const Kernel& kernel, ImageView frame) {
  const Prepared& prepared = plan.prepared();
  const Region region = pixels_.region = plan.bins().region_of(bin);
  visible_.clear();
  rows_.clear();
  Occlusion occlusion(region.width);
  const auto quads = plan.bins().quads_in(bin);
  for (std::size_t i = quads.size(); i-- > 0;) find_visible(plan, quads[i], occlusion);

  occlusion.for_each_visible({0, 0, region.width, region.height}, [&](const Region& bare) {
    kernel.fill(moved(bare, region.x, region.y), prepared.background, pixels_);
  });
  for (std::size_t i = visible_.size(); i-- > 0;) {
    const Visible& item = visible_[i];
    const records::Quad& quad = prepared.quads[item.quad];
    const RowSpan* rows = quad.outline == records::kNone ? nullptr : &rows_[item.first_row];
    kernel.draw({prepared, quad, moved(item.part, region.x, region.y), rows, plan.pool_of(quad),
                 plan.is_opaque(item.quad)},
                pixels_);
  }

  for (int y = region.y; y < region.y + region.height; ++y) {
    void* out = &frame.at(region.x - prepared.region.x, y - prepared.region.y);
    std::memcpy(out, pixels_.at(region.x, y), region.width * sizeof(Rgba));
  }
}

}  // namespace tileref
