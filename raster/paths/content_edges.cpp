#include "paths/content_edges.h"

#include <tileref/reference/detail/shader.h>

#include <cmath>

namespace tileref {
namespace {

// Edges are places without their low bits, so that they cannot wrap inside the quad's bounds.
constexpr int kDroppedBits = 16, kLongestSide = 1 << 16;

// In pixels, for two parallel edges that face each other.
double width_between(const records::Gradient& one, const records::Gradient& other) {
  const auto distance = [](const Slope& edge) {
    const auto real = [](std::uint64_t value) {
      return static_cast<double>(static_cast<std::int64_t>(value));
    };
    return real(edge.start) / std::hypot(real(edge.per_x), real(edge.per_y));
  };
  return distance(Slope(one)) + distance(Slope(other));
}

bool is_worth_trimming(const Prepared& prepared, const records::Quad& quad) {
  constexpr int kLeastSide = 32, kLeastWidth = 8;  // a sliver's places wrap from pixel to pixel
  const records::Paint& paint = prepared.paints[quad.paint];
  const records::Cell& cell = prepared.cells[quad.cells];
  const Region bounds = bounds_of(quad);
  const records::Outline& outline = prepared.outlines[quad.outline];
  const bool is_thick = width_between(outline.u_start, outline.u_end) >= kLeastWidth &&
                        width_between(outline.v_start, outline.v_end) >= kLeastWidth;
  // edge_at needs this, which only a draw's clip can make false.
  const bool covers_middle =
      records::Shader(prepared).covers(outline, glm::uvec2(bounds.width, bounds.height) / 2U);
  return is_thick && covers_middle && std::min(bounds.width, bounds.height) >= kLeastSide &&
         std::max(bounds.width, bounds.height) < kLongestSide &&
         quad.projection == records::kNone && quad.lod == 0 && paint.variants == 1 &&
         paint.flip_below == 0 && cell.u.stride == 1 && is_one_tile(quad) &&
         std::min(cell.u.stretch, cell.v.stretch) >> 16 > 0 &&
         may_have_blanks(Stages(paint), *prepared.levels[cell.level]);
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
  const Region all = texels_of(cell);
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
