// Skyline packing by stb_rect_pack, tried at several widths.
#include <fmt/core.h>
#include <tileref/tilemap/sprite_ids.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <optional>

#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_rect_pack.h>

namespace tileref {
namespace {

// Each rectangle is padded on its right and bottom, and so is the atlas.
std::optional<AtlasLayout> pack_within(std::span<const glm::ivec2> sizes, int padding,
                                       glm::ivec2 limit) {
  std::vector<stbrp_rect> rects(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i].x == 0 || sizes[i].y == 0) continue;
    rects[i].w = sizes[i].x + padding;
    rects[i].h = sizes[i].y + padding;
  }
  limit += padding;
  std::vector<stbrp_node> nodes(limit.x);
  stbrp_context context;
  stbrp_init_target(&context, limit.x, limit.y, nodes.data(), limit.x);
  if (!stbrp_pack_rects(&context, rects.data(), int(rects.size()))) return {};

  AtlasLayout layout;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const glm::ivec2 corner(rects[i].x, rects[i].y);
    const CellRect frame = rects[i].w ? CellRect{corner, corner + sizes[i]} : CellRect{};
    layout.frames.push_back(frame);
    layout.size = glm::max(layout.size, frame.max);
  }
  return layout;
}

}  // namespace

AtlasLayout pack_atlas(std::span<const glm::ivec2> sizes, int padding, int max_side) {
  constexpr int kLargest = 1 << 16;
  if (padding < 0 || padding > kLargest || max_side < 1 || max_side > kLargest) {
    throw Error(
        fmt::format("an atlas has a side of 1 to {0} and padding of 0 to {0}, not {1} and {2}",
                    kLargest, max_side, padding));
  }
  if (sizes.empty()) return {};
  double area = 0;
  int widest = 1;
  for (const glm::ivec2 size : sizes) {
    if (std::min(size.x, size.y) < 0 || std::max(size.x, size.y) > max_side) {
      throw Error(fmt::format("an image of {0}x{1} does not fit in an atlas of {2}x{2}", size.x,
                              size.y, max_side));
    }
    if (size.x > 0 && size.y > 0) area += double(size.x + padding) * (size.y + padding);
    widest = std::max(widest, size.x);
  }

  // The sum of the sides favours both a small area and a square.
  std::optional<AtlasLayout> best;
  const auto try_width = [&](double width) {
    auto layout =
        pack_within(sizes, padding, {std::clamp<double>(width, widest, max_side), max_side});
    if (layout && (!best || layout->size.x + layout->size.y < best->size.x + best->size.y)) {
      best = std::move(layout);
    }
  };
  for (const double stretch : {1.0, 1.1, 1.25, 1.5})
    try_width(std::ceil(std::sqrt(area) * stretch));
  if (!best) try_width(max_side);
  if (!best) {
    throw Error(
        fmt::format("the {0} images do not fit in an atlas of {1}x{1}", sizes.size(), max_side));
  }
  return *std::move(best);
}

}  // namespace tileref
