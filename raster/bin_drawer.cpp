#include "bin_drawer.h"

#include <tileref/base/detail/prefetch.h>

#include <cstring>

#include "paths/spans.h"

namespace tileref {
namespace {

Region moved(const Region& region, int x, int y) {
  return {region.x + x, region.y + y, region.width, region.height};
}

bool holds_words(ImageView view) {
  return (reinterpret_cast<std::intptr_t>(view.pixels) | view.stride) % 4 == 0;
}

// Blits go down columns, which is slow where all rows fall in one set of the cache.
bool suits_blits(ImageView view) {
  return holds_words(view) && view.width >= BinPixels::kMaxLanes && view.stride % 4096 != 0;
}

std::uint32_t* words_at(ImageView view, int x, int y) {
  TILEREF_ASSERT(holds_words(view));
  return reinterpret_cast<std::uint32_t*>(&view.at(x, y));
}

// An item leads to a record, and that to another. Each is asked for once the one before is here.
// As calls, g++ would drop these for having no effect.
[[gnu::always_inline]] inline void prefetch_record(const Item& item, const FramePlan& plan) {
  item.is_blits ? prefetch(plan.blits().rows()[item.index])
                : prefetch(plan.prepared().quads[item.index]);
}

[[gnu::always_inline]] inline void prefetch_details(const Item& item, const FramePlan& plan) {
  if (item.is_blits) return prefetch(plan.blits().first_tile(plan.blits().rows()[item.index]));
  const records::Quad& quad = plan.prepared().quads[item.index];
  prefetch(plan.paint_of(quad));
  prefetch(plan.prepared().paints[quad.paint]);
}

}  // namespace

// Neighbours are joined first, since a run of pixels may lie under two of them.
void BinDrawer::hide_behind(std::span<const Blit> tiles, int width, const Region& part,
                            Occlusion& occlusion) const {
  std::uint32_t covered = 0;
  for (auto tile = tiles.begin(); tile != tiles.end(); ++tile) {
    if (!tile->opaque) continue;
    const int left = tile->left - pixels_.region.x;
    while (tile + 1 != tiles.end() && tile[1].opaque && tile[1].left == tile->left + width) ++tile;
    covered |= occlusion.filled(
        std::max(left, 0), std::min(tile->left + width - pixels_.region.x, pixels_.region.width));
  }
  if (covered != 0) occlusion.hide(covered, part);
}

void BinDrawer::find_visible(const FramePlan& plan, const Item& item, Occlusion& occlusion) {
  const Region& bin = pixels_.region;
  const Region part = moved(intersection(item.bounds, bin), -bin.x, -bin.y);
  const auto keep_what_shows = [&](std::span<const Blit> tiles) {
    occlusion.for_each_visible(part, [&](const Region& shown) {
      visible_.push_back({&item, shown, 0, tiles});
    });
  };
  if (item.is_blits) {
    const BlitRow& row = plan.blits().rows()[item.index];
    const auto tiles = plan.blits().tiles_between(row, bin.x, bin.x + bin.width);
    keep_what_shows(tiles);
    return hide_behind(tiles, row.width, part, occlusion);
  }
  const records::Quad& quad = plan.prepared().quads[item.index];
  if (quad.outline == records::kNone) {
    keep_what_shows({});
    if (item.is_opaque) occlusion.hide(part);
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
    if (item.is_opaque) occlusion.hide({span.left, y, right - left, 1});
  }
  if (shows) {
    visible_.push_back({&item, part, first_row});
  } else {
    rows_.resize(first_row);
  }
}

// `target` is the bin's pixels, with `room` of them in each row.
void BinDrawer::draw_blits(const FramePlan& plan, const Visible& visible, const Kernel& kernel,
                           ImageView target, int room) const {
  const Prepared& prepared = plan.prepared();
  const BlitRow& row = plan.blits().rows()[visible.item->index];
  const Region &bin = pixels_.region, &part = visible.part;
  kernel.draw_blits({row, visible.tiles, prepared.paints[row.paint], prepared.color_space,
                     moved(part, bin.x, bin.y), words_at(target, part.x, part.y), target.stride / 4,
                     bin.x + room});
}

void BinDrawer::draw_in_place(const FramePlan& plan, const Occlusion& occlusion,
                              const Kernel& kernel, ImageView target) const {
  occlusion.for_each_visible({0, 0, target.width, target.height}, [&](const Region& bare) {
    for (int y = bare.y; y < bare.y + bare.height; ++y)
      std::fill_n(words_at(target, bare.x, y), bare.width, plan.prepared().background);
  });
  for (std::size_t i = visible_.size(); i-- > 0;)
    draw_blits(plan, visible_[i], kernel, target, target.width);
}

void BinDrawer::draw_in_buffer(const FramePlan& plan, const Occlusion& occlusion,
                               const Kernel& kernel) {
  const Prepared& prepared = plan.prepared();
  const Region region = pixels_.region;
  constexpr std::size_t kNear = 2;  // items take far longer to draw than to cull
  occlusion.for_each_visible({0, 0, region.width, region.height}, [&](const Region& bare) {
    kernel.fill(moved(bare, region.x, region.y), prepared.background, pixels_);
  });
  for (std::size_t i = visible_.size(); i-- > 0;) {
    if (i >= 2 * kNear) prefetch_record(*visible_[i - 2 * kNear].item, plan);
    if (i >= kNear) prefetch_details(*visible_[i - kNear].item, plan);
    const Visible& visible = visible_[i];
    if (visible.item->is_blits) {
      draw_blits(plan, visible, kernel, pixels_.view(), BinPixels::kStride);
      continue;
    }
    const records::Quad& quad = prepared.quads[visible.item->index];
    const auto [stages, dark_from] = plan.paint_of(quad);
    const RowSpan* rows = quad.outline == records::kNone ? nullptr : &rows_[visible.first_row];
    kernel.draw({prepared, quad, stages, moved(visible.part, region.x, region.y), rows, dark_from,
                 visible.item->is_opaque},
                pixels_);
  }
}

void BinDrawer::draw(const FramePlan& plan, int bin, const Kernel& kernel, ImageView frame,
                     bool outgrows_cache) {
  const Prepared& prepared = plan.prepared();
  const Region region = pixels_.region = plan.bins().region_of(bin);
  TILEREF_ASSERT(region.width <= BinPixels::kWidth && region.height <= BinPixels::kHeight);
  visible_.clear();
  rows_.clear();
  Occlusion occlusion(region.width);
  const std::vector<Item>& items = plan.items();
  const auto indices = plan.bins().items_in(bin);
  for (std::size_t i = indices.size(); i-- > 0;) {
    const auto ahead = [&](std::size_t steps) -> const Item& {
      return items[indices[i - std::min(i, steps * kPrefetchAhead)]];
    };
    prefetch(ahead(3));
    prefetch_record(ahead(2), plan);
    if (ahead(1).is_blits) prefetch_details(ahead(1), plan);
    find_visible(plan, items[indices[i]], occlusion);
  }

  const ImageView target = frame.crop(moved(region, -prepared.region.x, -prepared.region.y));
  const auto is_blits = [](const Visible& visible) { return visible.item->is_blits; };
  if (!outgrows_cache && suits_blits(target) && std::ranges::all_of(visible_, is_blits))
    return draw_in_place(plan, occlusion, kernel, target);
  draw_in_buffer(plan, occlusion, kernel);
  if (outgrows_cache && kernel.stream && holds_words(target)) return kernel.stream(pixels_, target);
  for (int y = 0; y < region.height; ++y)
    std::memcpy(target.row(y), pixels_.view().row(y), region.width * sizeof(Rgba));
}

}  // namespace tileref
