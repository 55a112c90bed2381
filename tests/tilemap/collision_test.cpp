#include <tileref/tilemap/collision.h>

#include <cmath>
#include <glm/common.hpp>
#include <set>

#include "tests/support/allocations.h"
#include "tests/support/testing.h"
#include "tests/tilemap/grids.h"

namespace tileref {
namespace {

using glm::dvec2;
using glm::ivec2;

const dvec2 kUp{0, -1}, kDown{0, 1}, kLeft{-1, 0}, kRight{1, 0};

constexpr TileId trigger = 2, kTop = 3, kBottom = 4, kLeftFace = 5, kRightFace = 6;
const CollisionRules kRules = {
    {trigger, CellKind::trigger},          {kTop, CellKind::one_way_top},
    {kBottom, CellKind::one_way_bottom},   {kLeftFace, CellKind::one_way_left},
    {kRightFace, CellKind::one_way_right}, {7, CellKind::empty}};

// Cell sizes and origins whose lines are, but for the first two, not exact in binary.
const std::vector<std::pair<dvec2, dvec2>> kPlacements = {{{1, 1}, {0, 0}},
                                                          {{32, 32}, {-640, -96}},
                                                          {{0.1, 0.1}, {0, 0}},
                                                          {{0.3, 0.7}, {-1.7, -1000.1}},
                                                          {{1e-7, 1e-7}, {0.1, -0.1}},
                                                          {{1.0 / 3, 1e5 / 3}, {-1e6, 7}}};

Box box_at(double x, double y, double width = 1, double height = 1) {
  return {{x, y}, {x + width, y + height}};
}

dvec2 to_world(const Grid& grid, dvec2 cells) { return grid.origin() + cells * grid.cell_size(); }

// With no allowance for rounding.
bool is_strictly_in_wall(const Grid& grid, const Box& box) {
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) {
      if (grid.at(x, y) != 1) continue;
      const Box cell = grid.box_of(x, y);
      if (box.min.x < cell.max.x && box.max.x > cell.min.x && box.min.y < cell.max.y &&
          box.max.y > cell.min.y) {
        return true;
      }
    }
  }
  return false;
}

TEST(Overlaps, TouchingIsNotOverlapping) {
  Grid grid(3, 3);
  grid.set(1, 1, 9);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) EXPECT_EQ(overlaps(grid, box_at(x, y)), x == 1 && y == 1);
  }
  EXPECT_TRUE(overlaps(grid, box_at(1e-11, 1)));
  EXPECT_TRUE(overlaps(grid, {{-1e300, -1e300}, {1e300, 1e300}}));
  EXPECT_TRUE(overlaps(grid, box_at(1.5, 1.5, 0, 0)));
  EXPECT_FALSE(overlaps(grid, box_at(1, 1.5, 0, 0)));
  EXPECT_FALSE(overlaps(grid, box_at(-50, 70)));
  EXPECT_FALSE(overlaps(grid, box_at(1, 1), {{9, CellKind::one_way_top}}));
  EXPECT_FALSE(overlaps(Grid(), box_at(-1, -1, 2, 2)));
}

TEST(Move, SlidesAndGivesContactsInOrder) {
  const Grid grid = parse_grid("....7\n....7\n11111");
  const MoveResult result = move(grid, box_at(0, 0), {6, 4});
  EXPECT_EQ(result.box, box_at(3, 1));
  EXPECT_THAT(result.contacts,
              ElementsAre(Contact{{1, 2}, kUp, 0.25, 1}, Contact{{4, 1}, kLeft, 0.5, 7}));
}

TEST(Move, EndingOnAWallOrLeavingOneIsNoContact) {
  const Grid grid = parse_grid("..#");
  EXPECT_TRUE(move(grid, box_at(0, 0), {1, 0}).contacts.empty());
  EXPECT_TRUE(move(grid, box_at(1, 0), {-5, 0}).contacts.empty());
  EXPECT_EQ(move(grid, box_at(1, 0), {0, 0}).box, box_at(1, 0));
  EXPECT_EQ(move(grid, box_at(1, 0), {-5, 9}).box, box_at(-4, 9));
}

TEST(Move, NamesTheCellNearestTheMiddle) {
  const Grid grid = parse_grid("12\n..");
  EXPECT_EQ(move(grid, box_at(0.4, 1), {0, -1}).contacts[0].id, 1);
  EXPECT_EQ(move(grid, box_at(0.6, 1), {0, -1}).contacts[0].id, 2);
}

TEST(Move, DoesNotTunnelAtAnySpeed) {
  const Grid grid = parse_grid(".....\n..#..\n.....");
  for (const double speed : {3.0, 1e3, 1e9, 1e18, 1e300, 1.7e308}) {
    EXPECT_EQ(move(grid, box_at(0, 1), {speed, 0}).box, box_at(1, 1));
    EXPECT_EQ(move(grid, box_at(4, 1.5), {-speed, 0}).box, box_at(3, 1.5));
    EXPECT_EQ(move(grid, box_at(2.5, 0, 0, 0), {0, speed}).contacts.size(), 1);
  }
  EXPECT_EQ(move(grid, box_at(-1e12, 1), {2e12, 0}).box, box_at(1, 1));
}

TEST(Move, ABoxOneCellWideFindsAndFitsEachGap) {
  for (const auto& [cell, origin] : kPlacements) {
    for (int gap = 1; gap < 40; ++gap) {
      // It slides along a floor to a wall that is flush with the gap, and drops.
      Grid grid(41, 4, cell, origin);
      grid.fill({{0, 1}, {41, 3}}, 1);
      grid.fill({{gap, 1}, {gap + 1, 3}}, kAir);
      grid.set(gap + 1, 0, 1);
      Box box{origin, origin + cell};
      for (int frame = 0; frame < 200; ++frame) box = move(grid, box, cell * dvec2(0.37, 0.11)).box;
      EXPECT_GT(box.min.y, grid.box_of(0, 3).min.y) << "gap " << gap << " of " << cell.x;
      const Box typed{to_world(grid, {gap, 0}), to_world(grid, {gap, 0}) + cell};
      EXPECT_TRUE(move(grid, typed, {0, 3 * cell.y}).contacts.empty());
    }
  }
}

TEST(Move, TheFasterAxisCarriesOnAtACorner) {
  const Grid grid = parse_grid("...\n#.#");
  EXPECT_EQ(move(grid, box_at(1, 0), {0.25, 1}).box, box_at(1, 1));
  EXPECT_EQ(move(grid, box_at(1, 0), {1, 0.25}).box, box_at(2, 0));
}

TEST(Move, ABoxKeepsItsSizeAndStaysOutOfWallsOverALongWalk) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> step(-1.5, 1.5);
  for (const auto& [cell, origin] : kPlacements) {
    Grid grid(12, 12, cell, origin);
    grid.fill(grid.bounds(), 1);
    for (int i = 0; i < 150; ++i) grid.set(random_int(random, 1, 10), random_int(random, 1, 10), 0);
    grid.set(5, 5, kAir);
    for (const dvec2 size : {dvec2(1, 1), dvec2(0.7, 0.3), dvec2(0, 0)}) {
      Box box{to_world(grid, {5, 5}), to_world(grid, 5.0 + size)};
      for (int i = 0; i < 3000; ++i) {
        box = move(grid, box, cell * dvec2{step(random), step(random)} * (i % 9 ? 1 : 1e9)).box;
        ASSERT_FALSE(is_strictly_in_wall(grid, box));
        ASSERT_TRUE(grid.bounds().contains(grid.cell_at(box.min)));
      }
      const dvec2 error = glm::abs(box.max - box.min - size * cell);
      EXPECT_LE(error.x, (std::abs(origin.x) + 12 * cell.x) * 1e-15);
      EXPECT_LE(error.y, (std::abs(origin.y) + 12 * cell.y) * 1e-15);
    }
  }
}

TEST(Move, APointSlipsThroughNoSeamOrPinch) {
  const Grid wall = parse_grid(".#.\n.#.");
  EXPECT_NEAR(move(wall, box_at(0.5, 1, 0, 0), {5, 0}).box.min.x, 1, 1e-9);
  const Grid pinch = parse_grid(".#\n#.");
  Box point = box_at(1.5, 1.5, 0, 0);
  for (int i = 0; i < 4; ++i) point = move(pinch, point, {-0.5, -0.5}).box;
  EXPECT_EQ(pinch.cell_at(point.min), ivec2(1, 1));
}

TEST(Move, ABoxInsideAWallGetsOut) {
  Grid grid(9, 9);
  grid.fill({{2, 2}, {7, 7}}, 1);
  for (const dvec2 way : {kUp, kDown, kLeft, kRight}) {
    Box box = box_at(4.25, 4.25);
    for (int i = 0; i < 16; ++i) box = move(grid, box, way * 0.25).box;
    EXPECT_FALSE(overlaps(grid, box));
  }
  grid.set(8, 4, 1);
  EXPECT_EQ(move(grid, box_at(4, 4), {20, 0}).box, box_at(7, 4)) << "the next wall still stops it";
}

TEST(Move, ABoxSunkInAFloorWalksAndJumpsButDoesNotFallThrough) {
  const Grid grid = parse_grid(".....#\n######");
  const MoveResult walk = move(grid, box_at(0.5, 0.125), {9, 3});
  EXPECT_EQ(walk.box, box_at(4, 0.125));
  EXPECT_EQ(walk.contacts[0], (Contact{{0, 1}, kUp, 0, 1}));
  EXPECT_EQ(move(grid, walk.box, {0, -1}).box, box_at(4, -0.875));
}

TEST(Move, APlatformHoldsOnlyFromAbove) {
  const Grid grid = parse_grid("...\n333\n...");
  EXPECT_EQ(move(grid, box_at(1, 2), {0, -2.5}, kRules).box, box_at(1, -0.5));
  EXPECT_EQ(move(grid, box_at(0, -0.5), {1.5, 9}, kRules).box, box_at(1.5, 0));
  EXPECT_EQ(move(grid, box_at(1, 0.5), {0, 1}, kRules).box, box_at(1, 1.5));
  EXPECT_EQ(move(grid, box_at(-1, 1), {5, 0}, kRules).box, box_at(4, 1));
}

TEST(Move, ListsTriggersUpToTheWall) {
  const Grid grid = parse_grid("2.2.12\n222222");
  std::vector<Contact> triggers(5);
  move(grid, box_at(0, 0), {8, 0}, kRules, triggers);
  EXPECT_THAT(triggers,
              ElementsAre(Contact{{0, 0}, {0, 0}, 0, 2}, Contact{{2, 0}, kLeft, 0.125, 2}));
}

TEST(Move, DoesNotAllocate) {
  const Grid grid = parse_grid("2.2.1\n33111");
  std::vector<Contact> triggers;
  const std::size_t at_start = allocation_count();
  triggers.reserve(8);
  ASSERT_EQ(allocation_count(), at_start + 1);
  move(grid, box_at(0, 0), {8, 1});
  move(grid, box_at(0, 0), {8, 1}, kRules, triggers);
  raycast(grid, {0.5, 0.5}, {8, 1}, kRules);
  EXPECT_EQ(allocation_count(), at_start + 1);
}

TEST(Collision, RefusesWhatIsNotFinite) {
  const Grid grid(2, 2);
  for (const double bad : {NAN, INFINITY, -INFINITY}) {
    EXPECT_THROW(overlaps(grid, {{0, bad}, {1, 1}}), Error);
    EXPECT_THROW(move(grid, {{0, 0}, {bad, 1}}, {0, 0}), Error);
    EXPECT_THROW(move(grid, box_at(0, 0), {0, bad}), Error);
    EXPECT_THROW(raycast(grid, {bad, 0}, {0, 0}), Error);
    EXPECT_THROW(line_of_sight(grid, {0, 0}, {0, bad}), Error);
  }
  EXPECT_ERROR(move(grid, {{1, 0}, {0, 1}}, {0, 0}), "min <= max");
  EXPECT_THROW(move(grid, box_at(1e308, 0), {1e308, 0}), Error);
  EXPECT_THROW(CollisionRules().set(kAir, CellKind::solid), Error);
}

// A move in whole eighths of a cell, on which corners and edges often line up exactly.
struct EighthsMove {
  ivec2 min, size, delta;
};

struct ModelResult {
  dvec2 min;  // in cells
  std::vector<Contact> contacts;
  std::set<std::pair<int, int>> triggers;
};

std::vector<std::pair<int, int>> cells_under(ivec2 min, ivec2 size, int units_per_cell) {
  const auto cell_of = [&](int units) { return int(std::floor(double(units) / units_per_cell)); };
  std::vector<std::pair<int, int>> cells;
  for (int y = cell_of(min.y); y <= cell_of(min.y + size.y - 1); ++y) {
    for (int x = cell_of(min.x); x <= cell_of(min.x + size.x - 1); ++x) cells.emplace_back(x, y);
  }
  return cells;
}

// Steps through time in exact integers, with ticks so short that all that happens does so on an
// even one, and looks at every cell under the box after each step.
ModelResult brute_force(const Grid& grid, const EighthsMove& m, int faster_axis) {
  const int ticks = 2 * std::max(1, std::abs(m.delta.x)) * std::max(1, std::abs(m.delta.y));
  const int unit = 8 * ticks;
  ivec2 min = m.min * ticks, speed = m.delta;
  auto under = cells_under(min, m.size * ticks, unit);
  ModelResult result;
  for (int tick = 0; tick < ticks; ++tick) {
    for (const int axis : {faster_axis, 1 - faster_axis}) {
      for (const auto& [x, y] : under) {
        if (grid.at(x, y) == trigger) result.triggers.emplace(x, y);
      }
      ivec2 next = min;
      next[axis] += speed[axis];
      auto next_under = cells_under(next, m.size * ticks, unit);
      const TileId one_way =
          axis ? (speed.y > 0 ? kTop : kBottom) : (speed.x > 0 ? kLeftFace : kRightFace);
      const bool is_stopped = std::any_of(next_under.begin(), next_under.end(), [&](auto cell) {
        const TileId id = grid.at(cell.first, cell.second);
        return id == 1 || (id == one_way && !std::count(under.begin(), under.end(), cell));
      });
      if (is_stopped) {
        result.contacts.push_back({.time = double(tick) / ticks});
        result.contacts.back().normal[axis] = speed[axis] > 0 ? -1 : 1;
        speed[axis] = 0;
      } else {
        min = next;
        under = std::move(next_under);
      }
    }
  }
  result.min = dvec2(min) / double(unit);
  return result;
}

void expect_move_as_modelled(const Grid& grid, const EighthsMove& m, const ModelResult& model) {
  const dvec2 cell = grid.cell_size();
  const dvec2 start = to_world(grid, dvec2(m.min) / 8.0), size = dvec2(m.size) / 8.0 * cell;
  const dvec2 delta = dvec2(m.delta) / 8.0 * cell;
  std::vector<Contact> triggers;
  const MoveResult result = move(grid, {start, start + size}, delta, kRules, triggers);
  const dvec2 end = (result.box.min - grid.origin()) / cell;
  ASSERT_NEAR(end.x, model.min.x, 1e-8);
  ASSERT_NEAR(end.y, model.min.y, 1e-8);
  ASSERT_FALSE(is_strictly_in_wall(grid, result.box));
  ASSERT_EQ(result.contacts.size(), model.contacts.size());
  for (std::size_t i = 0; i < model.contacts.size(); ++i) {
    const Contact& contact = result.contacts[i];
    ASSERT_EQ(contact.normal, model.contacts[i].normal);
    ASSERT_NEAR(contact.time, model.contacts[i].time, 1e-7);
    ASSERT_NE(contact.id, kAir);
    const int axis = contact.normal.x == 0;
    const double face = contact.normal[axis] < 0 ? end[axis] + m.size[axis] / 8.0 : end[axis] - 1;
    ASSERT_NEAR(contact.cell[axis], face, 1e-8);
  }
  std::vector<std::pair<int, int>> crossed;
  crossed.reserve(triggers.size());
  for (const Contact& hit : triggers) crossed.emplace_back(hit.cell.x, hit.cell.y);
  std::sort(crossed.begin(), crossed.end());
  ASSERT_EQ(crossed, std::vector(model.triggers.begin(), model.triggers.end()));
}

TEST(Move, AgreesWithBruteForce) {
  std::mt19937 random(2);
  int two_contacts = 0;
  for (int round = 0; round < 3000; ++round) {
    Grid grid = random_grid(random, 7, 7, 35, round % 2 ? 7 : 1);
    const int grain = 1 << random_int(random, 0, 3);
    const auto pick = [&](int lowest, int highest) {
      return grain * random_int(random, (lowest + grain - 1) / grain, highest / grain);
    };
    const EighthsMove m{
        {pick(-8, 56), pick(-8, 56)}, {pick(1, 18), pick(1, 18)}, {pick(-31, 24), pick(-31, 24)}};
    for (const auto& [x, y] : cells_under(m.min, m.size, 8)) {
      if (grid.at(x, y) == 1) grid.set(x, y, kAir);
    }
    std::optional<ModelResult> models[2];
    for (const auto& [cell, origin] : kPlacements) {
      grid.place(cell, origin);
      const int faster = std::abs(m.delta.x / 8.0 * cell.x) < std::abs(m.delta.y / 8.0 * cell.y);
      if (!models[faster]) models[faster] = brute_force(grid, m, faster);
      ASSERT_NO_FATAL_FAILURE(expect_move_as_modelled(grid, m, *models[faster]))
          << "round " << round << ", cells of " << cell.x;
      two_contacts += models[faster]->contacts.size() == 2;
    }
  }
  EXPECT_GT(two_contacts, 500);
}

TEST(Raycast, GivesTheCellFaceAndPoint) {
  const Grid grid = parse_grid("....\n..5.");
  const auto hit = raycast(grid, {0, 0.5}, {4, 2.5});
  ASSERT_TRUE(hit);
  EXPECT_EQ(Contact(*hit), (Contact{{2, 1}, kLeft, 0.5, 5}));
  EXPECT_EQ(hit->point, dvec2(2, 1.5));
  EXPECT_EQ(raycast(grid, {1e15, 1.5}, {-1e300, 1.5}).value().point, dvec2(3, 1.5));
  EXPECT_EQ(Contact(raycast(grid, {2.5, 1.5}, {9, 9}).value()), (Contact{{2, 1}, {0, 0}, 0, 5}));
  EXPECT_FALSE(raycast(grid, {2, 1.5}, {0, 0})) << "leaving a face";
  EXPECT_EQ(raycast(grid, {2, 1.5}, {3, 1.5}).value().normal, kLeft) << "entering from a face";
}

TEST(Raycast, OneWayCellsStopRaysButNotSight) {
  const Grid grid = parse_grid(".\n3\n.");
  EXPECT_TRUE(raycast(grid, {0.5, 0}, {0.5, 3}, kRules));
  EXPECT_FALSE(raycast(grid, {0.5, 3}, {0.5, 0}, kRules));
  EXPECT_TRUE(line_of_sight(grid, {0.5, 0}, {0.5, 3}, kRules));
}

// The segment is cut into ticks in exact integers. It is stopped where it has walls on both sides:
// all around it between ticks, or on a tick in two cells that it passes between.
std::optional<double> brute_force_ray(const Grid& grid, ivec2 from, ivec2 to) {
  const ivec2 delta = to - from;  // in half cells
  const int ticks = 2 * std::max(1, std::abs(delta.x)) * std::max(1, std::abs(delta.y));
  for (int tick = 0; tick <= ticks; ++tick) {
    const dvec2 point = dvec2(from * ticks + delta * tick) / (2.0 * ticks);
    bool all = true, left = false, right = false;
    for (const ivec2 way : {ivec2(-1, -1), ivec2(1, -1), ivec2(-1, 1), ivec2(1, 1)}) {
      const ivec2 cell = glm::floor(point + 1e-6 * dvec2(way));
      const bool full = grid.is_full(cell.x, cell.y);
      all &= full;
      const bool is_beside = delta.x * delta.y * way.x * way.y <= 0;
      (delta.x * way.y > delta.y * way.x ? left : right) |= full && is_beside;
    }
    const bool is_pinched = left && right && point == glm::floor(point) && tick > 0 && tick < ticks;
    if (all || (is_pinched && from != to)) return double(tick - tick % 2) / ticks;
  }
  return {};
}

TEST(Raycast, AgreesWithBruteForceAndSightIsMutual) {
  std::mt19937 random(3);
  int hits = 0;
  for (int round = 0; round < 5000; ++round) {
    Grid grid = random_grid(random, 5, 5, 25);
    const auto pick = [&] { return ivec2{random_int(random, -1, 11), random_int(random, -1, 11)}; };
    const ivec2 from = pick(), to = pick();
    const auto time = brute_force_ray(grid, from, to);
    hits += time.has_value();
    for (const auto& [cell, origin] : kPlacements) {
      grid.place(cell, origin);
      const dvec2 a = to_world(grid, dvec2(from) / 2.0), b = to_world(grid, dvec2(to) / 2.0);
      const auto hit = raycast(grid, a, b);
      ASSERT_EQ(hit.has_value(), time.has_value()) << "round " << round << ", cells of " << cell.x;
      ASSERT_NEAR(hit ? hit->time : 0, time.value_or(0), 1e-7) << "round " << round;
      ASSERT_EQ(line_of_sight(grid, a, b), !hit);
      ASSERT_EQ(line_of_sight(grid, b, a), !hit) << "round " << round;
    }
  }
  EXPECT_GT(hits, 1000);
  EXPECT_LT(hits, 4000);
}

}  // namespace
}  // namespace tileref
