#include "raster/content_edges.h"

#include <cmath>

namespace tileref {
namespace {

// Edges are places without their low bits, so that they cannot wrap inside the quad's bounds.
constexpr int kDroppedBits = 16, kLongestSide = 1 << 16;

bool is_worth_trimming(const Prepared& prepared, const records::Quad& quad) {
  constexpr int kLeastSide = 32;
  const records::Paint& paint = prepared.paints[quad.paint];
  const records::Cell& cell = prepared.cells[quad.cells];
  const Region bounds = bounds_of(quad);
  const auto is_gentle = [](std::uint32_t step) {
    return std::abs(std::int64_t{static_cast<int>(step)}) < 1 << 27;
  };
  const auto suits = [&](const records::Axis& axis, const records::CellAxis& along) {
    return axis.last >> axis.tile_shift == 0 && along.stretch >> 16 > 0 &&
           is_gentle(axis.place.per_x_high) && is_gentle(axis.place.per_y_high);
  };
  return std::min(bounds.width, bounds.height) >= kLeastSide &&
         std::max(bounds.width, bounds.height) < kLongestSide &&
         quad.projection == records::kNone && quad.lod == 0 && paint.variants == 1 &&
         paint.flip_below == 0 && cell.u.stride == 1 && suits(quad.u, cell.u) &&
         suits(quad.v, cell.v) &&
         (paint.key_mode != records::kKeyOff || !prepared.levels[cell.level]->opaque);
}

// The edge that keeps positions on the sheet above `texel` (sense 1) or below it (sense -1).
Slope edge_at(const Region& bounds, const records::Axis& axis, const records::CellAxis& cell,
              int texel, int sense) {
  const double along = texel * 65536.0 - cell.origin,
               offset = axis.mirror ? cell.span - along : along;
  const auto limit = static_cast<std::int64_t>(
      std::ldexp(offset / cell.stretch, 32 + axis.tile_shift - kDroppedBits));
  // The middle of the bounds is on the quad, so the place has not wrapped there.
  const Slope place(axis.place);
  const auto coarse = [](std::uint64_t value) {
    return static_cast<std::int64_t>(value) >> kDroppedBits;
  };
  const int x = bounds.width / 2, y = bounds.height / 2, sign = axis.mirror ? -sense : sense;
  Slope edge;
  edge.per_x = sign * coarse(place.per_x);
  edge.per_y = sign * coarse(place.per_y);
  edge.start = sign * (coarse(place.at(x, y)) - limit) - edge.per_x * x - edge.per_y * y;
  return edge;
}

}  // namespace

ContentEdges find_content_edges(const Prepared& prepared, const records::Quad& quad,
                                const Kernel& kernel) {
  ContentEdges edges{};
  if (!is_worth_trimming(prepared, quad)) return edges;
  const records::Cell& cell = prepared.cells[quad.cells];
  const Region all{cell.u.first >> 16, cell.v.first >> 16, ((cell.u.last - cell.u.first) >> 16) + 1,
                   ((cell.v.last - cell.v.first) >> 16) + 1};
  const Region shown = kernel.trim_texels(prepared, quad, all), bounds = bounds_of(quad);
  if (shown.empty()) {
    edges[0].start = ~std::uint64_t{0};
    return edges;
  }
  // A spare texel covers all rounding. Taps clamp to the cell's border, so there is no edge there.
  const int right = shown.x + shown.width, bottom = shown.y + shown.height;
  if (shown.x > all.x) edges[0] = edge_at(bounds, quad.u, cell.u, shown.x - 1, 1);
  if (right < all.x + all.width) edges[1] = edge_at(bounds, quad.u, cell.u, right + 1, -1);
  if (shown.y > all.y) edges[2] = edge_at(bounds, quad.v, cell.v, shown.y - 1, 1);
  if (bottom < all.y + all.height) edges[3] = edge_at(bounds, quad.v, cell.v, bottom + 1, -1);
  return edges;
}

}  // namespace tileref
