#include <tileref/scene/detail/stamps.h>

#include <tileref/base/detail/portable_math.h>

#include <algorithm>
#include <tuple>

namespace tileref {
namespace {

using Orientation = MapGeometry::Orientation;

struct Span {
  double low = -0x1p30, high = 0x1p30;

  // To the values of t for which t * rate lies between a and b.
  void narrow(double rate, double a, double b) {
    if (rate == 0) return;
    low = std::max(low, std::min(a / rate, b / rate));
    high = std::min(high, std::max(a / rate, b / rate));
  }
  int first() const { return static_cast<int>(ceil_to_int(std::min(low, 0x1p30))); }
  int last() const { return static_cast<int>(floor_to_int(std::max(high, -0x1p30))); }
};

// Calls visit(first cell, ids) on the parts of runs whose tiles may overlap the view, by y and then
// x, until it returns false. Feet lie on a lattice, to within a cell where rows are staggered.
template <class Visit>
void for_each_run(const StampLayer& layer, const Box& view, const Visit& visit) {
  const std::vector<MapCells::Run>& runs = layer.cells.runs;
  if (runs.empty()) return;
  const MapGeometry& geometry = layer.geometry;
  const glm::dvec2 origin = geometry.foot_of({0, 0});
  const glm::dvec2 per_x = (geometry.foot_of({2, 0}) - origin) / 2.0,
                   per_y = (geometry.foot_of({0, 2}) - origin) / 2.0;
  const glm::dvec2 slack = geometry.orientation == Orientation::orthogonal
                               ? glm::dvec2(0)
                               : glm::dvec2(geometry.cell_size) / 2.0 + 3.0;
  const Box feet =
      grown(moved({view.min - layer.reach.max, view.max - layer.reach.min}, -origin - layer.offset),
            slack);

  const auto [least, most] = std::minmax(
      {per_x.x * feet.min.y - per_x.y * feet.min.x, per_x.x * feet.min.y - per_x.y * feet.max.x,
       per_x.x * feet.max.y - per_x.y * feet.min.x, per_x.x * feet.max.y - per_x.y * feet.max.x});
  Span rows;
  rows.narrow(per_x.x * per_y.y - per_x.y * per_y.x, least, most);

  auto run = runs.begin();
  const auto skip_to = [&](int x, int y) {
    run = std::partition_point(run, runs.end(), [&](const MapCells::Run& r) {
      return r.y < y || (r.y == y && r.x + r.count <= x);
    });
  };
  for (skip_to(INT32_MIN, rows.first()); run != runs.end() && run->y <= rows.last();) {
    const int y = run->y;
    Span columns;
    for (const int axis : {0, 1}) {
      columns.narrow(per_x[axis], feet.min[axis] - y * per_y[axis],
                     feet.max[axis] - y * per_y[axis]);
    }
    const int left = columns.first(), right = columns.last();
    for (skip_to(left, y); left <= right && run != runs.end() && run->y == y && run->x <= right;
         ++run) {
      const int from = std::max(left, run->x), end = std::min(right + 1, run->x + run->count);
      if (!visit(glm::ivec2(from, y), layer.cells.ids_of(*run).subspan(from - run->x, end - from)))
        return;
    }
    skip_to(INT32_MIN, y + 1);
  }
}

bool draws_row_by_row(const MapGeometry& geometry) {
  const glm::ivec2 ranks[] = {geometry.rank_of({0, 0}), geometry.rank_of({1, 0}),
                              geometry.rank_of({0, 1})};
  return ranks[0].x == ranks[1].x && ranks[0].y < ranks[1].y && ranks[0].x < ranks[2].x;
}

}  // namespace

// A frame is left only once its duration is exceeded, and one of no duration is never left.
const Art& Art::frame_at(std::int64_t milliseconds) const {
  std::int64_t cycle = 0;
  for (const Frame& frame : animation) {
    cycle += frame.milliseconds;
    if (frame.milliseconds == 0 || milliseconds <= cycle) return *frame.art;
  }
  return cycle == 0 ? *this : frame_at((milliseconds - 1) % cycle + 1);
}

const Sheet& Art::cutout() const {
  std::call_once(cut_, [&] {
    const glm::dvec2 corner(source.x, source.y);
    const glm::ivec2 low = glm::floor(corner), span = glm::ivec2(glm::ceil(corner + size())) - low;
    cutout_ = span == glm::ivec2(sheet.width(), sheet.height())
                  ? sheet
                  : Sheet(Image(sheet.image().view().crop({low.x, low.y, span.x, span.y})));
  });
  return cutout_;
}

const ImageSums& Art::sums(ColorSpace space) const {
  std::unique_ptr<ImageSums>& sums = sums_[static_cast<int>(space)];
  std::call_once(summed_[static_cast<int>(space)], [&] {
    sums = std::make_unique<ImageSums>(cutout().level(0, space).view(), space);
  });
  return *sums;
}

Box Stamp::box() const {
  if (angle == 0) return {corner, corner + size};
  const glm::dvec2 turn = glm::abs(direction_at(angle)), centre = corner + size / 2.0;
  return grown({centre, centre}, (turn * size.x + glm::dvec2(turn.y, turn.x) * size.y) / 2.0);
}

Stamp hang_tile(const Art& art, std::uint32_t flags, glm::dvec2 foot, glm::dvec2 size,
                bool hexagonal) {
  Stamp stamp{.art = &art,
              .size = size,
              .flip_x = (flags & kTileFlippedX) != 0,
              .flip_y = (flags & kTileFlippedY) != 0};
  glm::dvec2 scale = size == art.size() ? glm::dvec2(1) : size / art.size();
  if (art.tileset->keeps_aspect) {
    scale = glm::dvec2(std::min(scale.x, scale.y));
    stamp.size = art.size() * scale;
  }
  if (hexagonal) {
    stamp.angle = (flags & kTileTransposed ? 60 : 0) + (flags & kTileTurned120 ? 120 : 0);
  } else if (flags & kTileTransposed) {
    stamp.transpose = true;
    std::swap(size.x, size.y);
    std::swap(stamp.size.x, stamp.size.y);
  }
  stamp.corner =
      foot - glm::dvec2(0, size.y) + (size - stamp.size) / 2.0 + art.tileset->offset * scale;
  return stamp;
}

Stamp StampLayer::stamp_of(TileId id, glm::dvec2 foot) const {
  const Art& art = art_of(id);
  Stamp stamp =
      hang_tile(art, id, foot, art.tileset->fits_cell ? glm::dvec2(geometry.cell_size) : art.size(),
                geometry.orientation == Orientation::hexagonal);
  stamp.color = color;
  stamp.blend = blend;
  return stamp;
}

void StampLayer::for_each(
    const Box& view, std::int64_t time,
    const std::function<void(const Stamp&, std::optional<glm::ivec2>)>& visit) const {
  for (const int i : index.overlapping(view)) {
    Stamp stamp = stamps[i];
    stamp.art = &stamp.art->frame_at(time);
    visit(stamp, std::nullopt);
  }

  const auto draw = [&](glm::ivec2 cell, TileId id) {
    Stamp stamp = stamp_of(id, foot_of(cell));
    if (!overlaps(stamp.box(), view)) return;
    stamp.art = &stamp.art->frame_at(time);
    visit(stamp, cell);
  };
  struct Waiting {
    glm::ivec2 rank, cell;
    TileId id;
  };
  std::vector<Waiting> waiting;
  const bool in_order = draws_row_by_row(geometry);
  for_each_run(*this, view, [&](glm::ivec2 cell, std::span<const TileId> ids) {
    for (const TileId id : ids) {
      if (id != kAir && in_order) draw(cell, id);
      if (id != kAir && !in_order) waiting.push_back({geometry.rank_of(cell), cell, id});
      ++cell.x;
    }
    return true;
  });
  std::ranges::sort(waiting, {}, [](const Waiting& w) { return std::tuple(w.rank.x, w.rank.y); });
  for (const Waiting& tile : waiting) draw(tile.cell, tile.id);
}

Box StampLayer::content() const {
  Box box = index.bounds();
  for (const MapCells::Run& run : cells.runs) {
    for (glm::ivec2 cell(run.x, run.y); const TileId id : cells.ids_of(run)) {
      if (id != kAir) box = joined(box, stamp_of(id, foot_of(cell)).box());
      ++cell.x;
    }
  }
  return box;
}

bool StampLayer::may_touch(const Box& view) const {
  return cells_may_touch(view) || !index.overlapping(view).empty();
}

bool StampLayer::cells_may_touch(const Box& view) const {
  bool found = false;
  for_each_run(*this, view, [&](glm::ivec2 /*cell*/, std::span<const TileId> /*ids*/) {
    found = true;
    return false;
  });
  return found;
}

}  // namespace tileref
