// Proposals whose numbers are fitted to the frame. Each search takes its largest steps first and
// stops as soon as the frame fits, so it finds the roundest numbers that do.
#include <fmt/core.h>

#include <glm/common.hpp>

#include "diagnosis/diagnosis.h"
#include "diagnosis/guesses.h"
#include "diagnosis/proposals.h"

namespace tileref::bounds {
namespace {

constexpr int kFurthestMove = 512;  // of one quad, in pixels
constexpr int kNearMove = 4;        // every whole move up to this far is tried
constexpr double kFinestMove = 1.0 / 128, kFinestTint = 1.0 / 1024;
constexpr std::size_t kLeastMoveProbe = 12, kMatchedPixels = 24, kMatchesKept = 6;
// After this many halvings of its step, a search that is on the right track has cut its cost by
// half at least. Most are not, and end there.
constexpr int kTrialHalvings = 3;
constexpr int kMostStrides = 12;  // at each step's length

// Pattern search. `strides` gives a point's neighbours at a distance, and `cost` may stop counting
// at its second argument. `goal` is the cost that it must soon be under.
template <class Point, class Strides, class Cost>
std::pair<Point, double> minimise(Point point, double step, double finest, double goal,
                                  const Strides& strides, const Cost& cost) {
  double least = cost(point, INFINITY);
  for (int halvings = 0; step >= finest && least > 0; step /= 2, ++halvings) {
    if (halvings == kTrialHalvings && least > goal) break;
    for (int stride = 0, moved = 1; stride < kMostStrides && std::exchange(moved, 0); ++stride) {
      for (const Point& other : strides(point, step)) {
        if (const double found = cost(other, least); found < least) {
          least = found;
          point = other;
          moved = 1;
        }
      }
    }
  }
  return {point, least};
}

// The moves that take the target's wrong pixels, as they should be, to like colours in the frame.
std::vector<glm::dvec2> matching_moves(const Case& on) {
  constexpr int kMostCounted = 48;  // steps, for one pixel; it may be hidden, or off the frame
  const Evidence& evidence = on.evidence;
  const auto& wrong = on.target.probe.wrong;
  const Region &from = on.target.bounds, &to = on.wrong.bounds;
  // A sprite may be anywhere, if it can be the whole of the fault.
  const bool is_sprite = on.target.is_one_tile() && on.wrong.pixels <= 2 * area_of(from) &&
                         std::max(from.width, from.height) < kFurthestMove / 2;
  const int limit = is_sprite ? kFurthestMove : kFurthestSceneMove;
  const Region moves = intersection({to.x - from.x - from.width, to.y - from.y - from.height,
                                     to.width + from.width, to.height + from.height},
                                    grown({0, 0, 1, 1}, limit));
  std::vector<Rgba> colors;
  Tracer tracer(on.model);
  for (std::size_t i = 0; i < std::min(wrong.size(), kMatchedPixels); ++i)
    colors.push_back(to_pixel(tracer.at(wrong[i].at)[0].bytes.middle()));
  std::vector<std::pair<int, glm::dvec2>> best(kMatchesKept, {INT_MAX, {}});
  for (glm::ivec2 by(0, moves.y); by.y < moves.y + moves.height; ++by.y) {
    for (by.x = moves.x; by.x < moves.x + moves.width; ++by.x) {
      int cost = (std::abs(by.x) + std::abs(by.y)) / 8;  // of equal matches, the nearest
      for (std::size_t i = 0; i < colors.size() && cost < best.back().first; ++i) {
        const glm::ivec2 there = wrong[i].at + by;
        cost += contains(evidence.region, there)
                    ? std::min(steps_between(colors[i], evidence.actual_at(there)), kMostCounted)
                    : kMostCounted * 3 / 4;
      }
      if (cost >= best.back().first) continue;
      best.back() = {cost, by};
      std::ranges::sort(best, {}, &std::pair<int, glm::dvec2>::first);
    }
  }
  std::vector<glm::dvec2> found;
  found.reserve(best.size());
  for (const auto& [cost, by] : best) found.push_back(by);
  return found;
}

std::vector<glm::dvec2> likely_moves(const Case& on) {
  std::vector<glm::dvec2> moves = matching_moves(on);
  // The wrong pixels of a sprite that has moved reach to two sides of it, give or take a pixel.
  const Region from = grown(on.target.bounds, -1), &to = on.wrong.bounds;
  for (const int x : {to.x - from.x, to.x + to.width - from.x - from.width}) {
    for (const int y : {to.y - from.y, to.y + to.height - from.y - from.height}) {
      for (int i = 0; i < 9; ++i) moves.emplace_back(x + i % 3 - 1, y + i / 3 - 1);
    }
  }
  for (int y = -kNearMove; y <= kNearMove; ++y) {
    for (int x = -kNearMove; x <= kNearMove; ++x) moves.emplace_back(x, y);
  }
  return moves;
}

}  // namespace

std::vector<Proposal> propose_move(const Case& on) {
  const Target& target = on.target;
  if (target.probe.is_mere_rounding()) return {};
  const auto moving = [&](glm::dvec2 by) {
    return std::vector<Change>{{.scope = target.scope, .offset = by}};
  };
  // The wrong pixels where the target has gone count too.
  Probe probe(on.evidence, on.model, on.excess, on.wrong.bounds,
              target.probe.right.size() + kLeastMoveProbe);
  probe.wrong.insert(probe.wrong.end(), target.probe.wrong.begin(), target.probe.wrong.end());
  probe.right.insert(probe.right.end(), target.probe.right.begin(), target.probe.right.end());
  const auto cost = [&](glm::dvec2 by, double enough) {
    return probe.cost(on.evidence, on.model.with(on.after(moving(by))), enough);
  };
  const double unmoved = cost({0, 0}, INFINITY);
  glm::dvec2 start(0);
  double least = unmoved;
  for (const glm::dvec2 by : likely_moves(on)) {
    if (const double found = cost(by, least); found < least) {
      least = found;
      start = by;
    }
  }
  const auto strides = [](glm::dvec2 at, double step) {
    std::vector<glm::dvec2> around;
    for (const glm::dvec2 way : {glm::dvec2(1, 0), {0, 1}, {1, 1}, {1, -1}})
      around.insert(around.end(), {at + way * step, at - way * step});
    return around;
  };
  const glm::dvec2 by = minimise(start, 1, kFinestMove, unmoved / 2, strides, cost).first + 0.0;
  if (by == glm::dvec2(0)) return {};

  if (on.is_everything() && std::max(std::abs(by.x), std::abs(by.y)) == 0.5 &&
      by * 2.0 == glm::round(by * 2.0))
    return {{Cause::half_pixel_offset, moving(by), [=] { return describe_half_pixel(by); }}};
  const bool is_scene = target.kind == Target::Kind::scene;
  return {{is_scene ? Cause::moved_scene : Cause::moved_draw, moving(by), [=, &target] {
             return fmt::format("a moved {}: {} is drawn ({:+g}, {:+g}) pixels off.",
                                is_scene ? "scene" : "draw", target.name,
                                std::round(by.x * 100) / 100, std::round(by.y * 100) / 100);
           }}};
}

std::vector<Proposal> propose_tint(const Case& on) {
  constexpr float kBrightest = 4;
  if (on.target.probe.is_mere_rounding()) return {};
  const ColorSpace space = on.evidence.space;
  const auto numbers_of = [space](const Color& color) {
    const Color c = color.in(space);
    return glm::vec4(c.r, c.g, c.b, c.a);
  };
  const glm::vec4 own = numbers_of(on.quad().material->base_color);
  // The target's other quads change in proportion.
  const auto tinting = [&](glm::vec4 tint) {
    const auto edit = [=](Material& m, Tiling& /*tiling*/) {
      const glm::vec4 c =
          glm::mix(numbers_of(m.base_color) * tint / own, tint, glm::equal(own, glm::vec4(0)));
      m.base_color = {c.r, c.g, c.b, std::min(c.a, 1.0F)};
    };
    return std::vector<Change>{{.scope = on.target.scope, .edit = edit}};
  };
  const auto cost = [&](glm::vec4 tint, double enough) {
    return on.target.probe.cost(on.evidence, on.model.with(on.after(tinting(tint))), enough);
  };
  const auto strides = [](glm::vec4 at, double step) {
    std::vector<glm::vec4> around;
    for (const auto by : {static_cast<float>(step), static_cast<float>(-step)}) {
      for (const glm::vec4 way :
           {glm::vec4(0, 0, 0, 1), {1, 1, 1, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}})
        around.push_back(at + way * by);
      // This changes only how much of the ground shows.
      if (at.a + by > 0) around.emplace_back(glm::vec3(at) * at.a / (at.a + by), at.a + by);
    }
    for (glm::vec4& tint : around) tint = glm::clamp(tint, {}, glm::vec4(glm::vec3(kBrightest), 1));
    return around;
  };
  // Starting with only its opacity, or with only its colour, finds the simpler of two tints that
  // fit.
  const auto only = [&](bool alpha) {
    return [&strides, alpha](glm::vec4 at, double step) {
      auto around = strides(at, step);
      std::erase_if(around, [&](glm::vec4 other) {
        return alpha ? glm::vec3(other) != glm::vec3(at) : other.a != at.a;
      });
      return around;
    };
  };
  const double goal = cost(own, INFINITY) / 2;
  auto best = minimise(own, 0.5, kFinestTint, goal, only(true), cost);
  if (best.second > 0) {
    const auto colored = minimise(own, 0.5, kFinestTint, goal, only(false), cost);
    if (colored.second < best.second) best = colored;
  }
  if (best.second > goal) return {};
  const glm::vec4 tint = minimise(best.first, 0.25, kFinestTint, goal / 8, strides, cost).first;
  return {{Cause::wrong_tint, tinting(tint), [=, &on] {
             const auto text = [](glm::vec4 c) {
               return fmt::format("[{:.2g}, {:.2g}, {:.2g}, {:.2g}]", c.r, c.g, c.b, c.a);
             };
             return fmt::format("a wrong tint: {} is drawn with a base_color of {} in place of {}.",
                                on.target.name, text(tint), text(own));
           }}};
}

}  // namespace tileref::bounds
