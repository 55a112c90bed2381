#include "maps/wallpaper.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tileref {
namespace {

using Point = Patch::Point;

constexpr std::int64_t kMostPatternTexels = 1 << 24;  // 64 MiB, while it is summed
constexpr std::size_t kMostPatterns = 16;

// What the stamps repeat together.
struct Period {
  Point texels{1};
  glm::dvec2 texel_size{0};  // in the map's pixels
};

// None if their texels differ in size, or if they take too long to come back into step.
std::optional<Period> period_of(const std::vector<Stamp>& stamps) {
  constexpr double kNoise = 1e-9;
  Period period;
  for (const Stamp& stamp : stamps) {
    if (stamp.is_flat()) continue;
    const glm::dvec2 texel_size = stamp.size / stamp.texels();
    if (period.texel_size.x == 0) period.texel_size = texel_size;
    for (const int axis : {0, 1}) {
      if (std::abs(texel_size[axis] / period.texel_size[axis] - 1) > kNoise) return std::nullopt;
      if (!stamp.art->has_whole_texels()) return std::nullopt;
      period.texels[axis] = std::lcm(period.texels[axis], Point(stamp.art->size())[axis]);
    }
    if (period.texels.x > kMostPatternTexels / period.texels.y) return std::nullopt;
  }
  if (period.texel_size.x == 0) return std::nullopt;
  return period;
}

}  // namespace

// An area that a stamp's edge crosses is cut in two along it.
glm::dvec4 Wallpaper::sum(std::vector<Stamp> stamps, const Box& area) const {
  std::erase_if(stamps, [&](const Stamp& stamp) { return !overlaps(stamp.box(), area); });
  for (const Stamp& stamp : stamps) {
    const Box box = stamp.box();
    for (const int axis : {0, 1}) {
      for (const double edge : {box.min[axis], box.max[axis]}) {
        if (edge <= area.min[axis] || edge >= area.max[axis]) continue;
        Box first = area, second = area;
        first.max[axis] = second.min[axis] = edge;
        return sum(stamps, first) + sum(stamps, second);
      }
    }
  }
  return mean(stamps, area) * (area.max.x - area.min.x) * (area.max.y - area.min.y);
}

// Images that repeat in step may hide just the same parts of each other in every copy, so they are
// layered before they are averaged.
glm::dvec4 Wallpaper::mean(const std::vector<Stamp>& stamps, const Box& area) const {
  const bool is_alone = stamps.size() == 1 && stamps[0].blend == Blend::over;
  const auto pattern = is_alone ? nullptr : pattern_of(stamps);
  if (!pattern) return mean_of_unrelated(stamps, area);
  return pattern->sums.mean({area.min / pattern->period, area.max / pattern->period});
}

glm::dvec4 Wallpaper::mean_of_unrelated(const std::vector<Stamp>& stamps, const Box& area) const {
  records::BlendStage stage(ground_.space);
  Brush::Word color = ground_.color;
  for (const Stamp& stamp : stamps) {
    Box part{(area.min - stamp.corner) / stamp.size * stamp.repeats,
             (area.max - stamp.corner) / stamp.size * stamp.repeats};
    for (const int axis : {0, 1}) {
      if (axis == 0 ? stamp.flip_x : stamp.flip_y)
        part.min[axis] = -std::exchange(part.max[axis], -part.min[axis]);
    }
    const glm::ivec4 top = stamp.art->sums(ground_.space).mean(part) + 0.5;
    color = Brush(ground_.space, stamp.blend, stamp.color).put(stage.pack(top), color);
  }
  return stage.unpack(color);
}

std::shared_ptr<const Wallpaper::Pattern> Wallpaper::pattern_of(
    const std::vector<Stamp>& stamps) const {
  const std::optional<Period> period = period_of(stamps);
  if (!period) return nullptr;
  const std::lock_guard lock(mutex_);
  for (const auto& pattern : patterns_) {
    if (pattern->stamps == stamps) return pattern;
  }
  Patch patch({0, 0}, period->texels, 1, ground_);
  for (Stamp stamp : stamps) {  // each with a texel to a sample, from a copy that starts before it
    const glm::dvec2 copy = stamp.art->size();
    stamp.corner = glm::mod(glm::round(stamp.corner / period->texel_size), copy) - copy;
    stamp.repeats = glm::dvec2(period->texels) / copy + 1.0;
    stamp.size = stamp.repeats * copy;
    patch.draw(stamp);
  }
  if (patterns_.size() == kMostPatterns) patterns_.pop_front();
  return patterns_.emplace_back(std::make_shared<Pattern>(Pattern{
      stamps, glm::dvec2(period->texels) * period->texel_size, {patch.view(), ground_.space}}));
}

}  // namespace tileref
