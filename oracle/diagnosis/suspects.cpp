// A wrong pixel may lie under several draws. The one that is wrong most often is blamed.
#include <tbb/enumerable_thread_specific.h>

#include "diagnosis/diagnosis.h"

namespace tileref::bounds {
namespace {

// In a larger area, one row stands for several in the blocks that have no wrong pixel.
constexpr std::int64_t kMostCounted = 1 << 20;
constexpr int kRowsForOne = 16;

// The pixels that show each set of draws. The background is draw -1.
using Counts = std::map<std::vector<int>, std::int64_t>;

// Of the area's wrong pixels, or of its right ones.
Counts count_by_draws(const Model& model, const Excess& excess, const Region& area, bool wrong) {
  tbb::enumerable_thread_specific<Counts> counts;
  for_each_block(model, area, [&](const Region& block, Tracer& tracer) {
    const bool is_clear = excess.is_clear(block);
    if (wrong && is_clear) return true;
    const int rows = is_clear && area_of(area) > kMostCounted ? kRowsForOne : 1;
    tracer.move_to(block);
    Counts& own = counts.local();
    auto last = own.end();
    std::vector<Tracer::Hit> hits;
    std::vector<int> draws;
    for (glm::ivec2 pixel(0, block.y + block.x / kBlockSide % rows);
         pixel.y < block.y + block.height; pixel.y += rows) {
      for (pixel.x = block.x; pixel.x < block.x + block.width; ++pixel.x) {
        if ((excess[pixel] > 0) != wrong) continue;
        const bool hides_background = tracer.find_hits(pixel.x, pixel.y, hits);
        draws.clear();
        for (const auto& [quad, shows] : hits) {
          const int draw = model.list().quads()[quad].draw;
          if (shows && (draws.empty() || draws.back() != draw)) draws.push_back(draw);
        }
        if (!hides_background) draws.push_back(-1);
        if (last == own.end() || last->first != draws) last = own.try_emplace(draws).first;
        last->second += rows;
      }
    }
    return true;
  });
  Counts total;
  for (Counts& part : counts) {
    total.merge(part);
    for (const auto& [draws, pixels] : part) total[draws] += pixels;
  }
  return total;
}

}  // namespace

std::vector<Suspect> find_suspects(const Model& model, const Excess& excess) {
  const Scene& scene = model.list().scene();
  // Indexed by draw + 1, so that the background is first.
  const auto by_draw = [&](const Counts& counts) {
    std::vector<std::int64_t> total(scene.draws.size() + 1);
    for (const auto& [draws, pixels] : counts) {
      for (const int draw : draws) total[draw + 1] += pixels;
    }
    return total;
  };
  const Counts wrong_by_draws = count_by_draws(model, excess, excess.summary().bounds, true);
  const std::vector<std::int64_t> wrong = by_draw(wrong_by_draws);
  Region involved = wrong[0] > 0 ? excess.area() : Region();
  for (const Quad& quad : model.list().quads()) {
    if (wrong[quad.draw + 1] > 0) involved = joined(involved, quad.bounds);
  }
  const std::vector<std::int64_t> right =
      by_draw(count_by_draws(model, excess, intersection(involved, excess.area()), false));

  // A draw of few pixels may be all wrong by the fault of what is under it.
  const auto share = [&](int draw) {
    return static_cast<double>(wrong[draw + 1]) / (wrong[draw + 1] + right[draw + 1] + 1.0);
  };
  std::map<int, std::int64_t> blamed;
  for (const auto& [draws, pixels] : wrong_by_draws)
    blamed[*std::ranges::max_element(draws, {}, share)] += pixels;
  std::vector<Suspect> suspects;
  suspects.reserve(blamed.size());
  for (const auto& [draw, pixels] : blamed) {
    suspects.push_back({draw, draw < 0 ? "" : scene.draws[draw].material_name, pixels,
                        wrong[draw + 1] + right[draw + 1]});
  }
  std::ranges::stable_sort(suspects, std::greater(), &Suspect::wrong_pixels);
  return suspects;
}

}  // namespace tileref::bounds
