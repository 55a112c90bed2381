#include "check/evidence.h"

#include <tileref/base/detail/own_tasks.h>

#include <atomic>
#include <numeric>

namespace tileref::bounds {
namespace {

// The bytes that a picture may hold in place of `actual`.
Colors with_straight_alpha(const Colors& premultiplied, Rgba actual, ColorSpace space) {
  // An opaque pixel was divided by nothing, so it earns no slack for that.
  if (premultiplied.low[3] == 255 || (actual.a == 255 && premultiplied.high[3] == 255))
    return premultiplied;
  // Straight colour rises with its own channel and falls with alpha, which the others may raise.
  const auto straight = [&](Vec4 bytes) {
    Rgba pixel = to_pixel(bytes);
    to_straight_alpha({&pixel, 1, 1}, space);
    return to_floats(pixel);
  };
  Colors allowed{straight(premultiplied.low), straight(premultiplied.high)};
  for (int i = 0; i < 3; ++i) {
    const Int4 own = Int4{0, 1, 2, 3} == i;
    allowed.low[i] = straight(own ? premultiplied.low : premultiplied.high)[i];
    allowed.high[i] = straight(own ? premultiplied.high : premultiplied.low)[i];
  }
  // Whoever saved the picture may have divided with another rounding.
  return allowed.widened(kRgb ? splat(1) : Vec4{}).clamped();
}

}  // namespace

Match match(Rgba pixel, std::span<const Outcome> outcomes, const Evidence& evidence) {
  const auto match_of = [&](const Outcome& outcome) {
    const Colors allowed = evidence.alpha == Alpha::straight
                               ? with_straight_alpha(outcome.bytes, pixel, evidence.space)
                               : outcome.bytes;
    return Match{&outcome, allowed, allowed.excess(to_floats(pixel))};
  };
  Match best = match_of(outcomes[0]);
  for (const Outcome& outcome : outcomes.subspan(1)) {
    const Match other = match_of(outcome);
    if (std::pair(other.steps(), other.width()) < std::pair(best.steps(), best.width()))
      best = other;
  }
  return best;
}

std::int64_t Excess::count(int steps) const {
  std::int64_t total = 0;
  for (const std::uint8_t step : steps_) total += step > static_cast<std::uint8_t>(steps);
  return total;
}

void Excess::paste(const Excess& other, const Region& part) {
  for (glm::ivec2 at(part.x, part.y); at.y < part.y + part.height; ++at.y)
    std::copy_n(&other.steps_[other.index_of(at)], part.width, &steps_[index_of(at)]);
}

bool Excess::is_clear(const Region& part) const {
  std::uint8_t any = 0;
  for (int y = part.y; y < part.y + part.height; ++y) {
    for (const std::uint8_t step : std::span(&steps_[index_of({part.x, y})], part.width))
      any |= step;
  }
  return any == 0;
}

Difference Excess::summary(int steps) const {
  Difference found;
  for (int y = area_.y; y < area_.y + area_.height; ++y) {
    const std::span row(&steps_[index_of({area_.x, y})], area_.width);
    std::uint8_t worst = 0;
    for (const std::uint8_t step : row) worst = std::max(worst, step);
    if (worst <= steps) continue;
    const auto is_wrong = [=](std::uint8_t step) { return step > steps; };
    const auto left = static_cast<int>(std::ranges::find_if(row, is_wrong) - row.begin());
    const auto right =
        static_cast<int>(row.rend() - std::find_if(row.rbegin(), row.rend(), is_wrong));
    found = {found.pixels + std::ranges::count_if(row, is_wrong),
             std::max<int>(found.worst_step, worst),
             joined(found.bounds, {area_.x + left, y, right - left, 1})};
  }
  return found;
}

void for_each_block(const Model& model, const Region& area,
                    const std::function<bool(const Region&, Tracer&)>& visit) {
  if (area.empty()) return;
  constexpr int kStripWidth = 8 * kBlockSide;
  constexpr double kGoldenShare = 0.618;
  const Region& region = model.list().region();
  const Region grid = joined(area, {area.x - (area.x - region.x) % kBlockSide,
                                    area.y - (area.y - region.y) % kBlockSide, 1, 1});
  const int columns = (grid.width + kStripWidth - 1) / kStripWidth;
  const std::int64_t strips = columns * ((std::int64_t{grid.height} + kBlockSide - 1) / kBlockSide);
  auto stride = static_cast<std::int64_t>(kGoldenShare * static_cast<double>(strips));
  while (std::gcd(stride, strips) != 1) ++stride;
  std::atomic<bool> is_done = false;
  const auto some_strips = [&](const tbb::blocked_range<std::int64_t>& range) {
    Tracer tracer(model);
    for (std::int64_t i = range.begin(); i < range.end() && !is_done; ++i) {
      const auto strip = static_cast<int>(i * stride % strips);
      const int left = grid.x + strip % columns * kStripWidth;
      for (int x = left; x < std::min(left + kStripWidth, area.x + area.width); x += kBlockSide) {
        const Region block =
            intersection({x, grid.y + strip / columns * kBlockSide, kBlockSide, kBlockSide}, area);
        if (!visit(block, tracer)) is_done = true;
      }
    }
  };
  with_own_tasks(
      [&] { tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, strips), some_strips); });
}

}  // namespace tileref::bounds
