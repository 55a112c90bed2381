// A multisampling GPU shades a quad once, at the pixel's centre, even if that is off the quad. It
// blends the result into each sample that the quad covers, and the pixel is the samples' mean.
//
// Here a sample stands for a small square around its standard place. So the bounds allow for
// snapping and for other patterns, and still hold the mix to within one sample of the area covered.
#include <glm/common.hpp>

#include "bounds/model.h"
#include "device/sample_patterns.h"

namespace tileref::bounds {

// Any outcome at that point of the canvas. `known` remembers them by which quads cover the point.
const Outcome& Tracer::outcome_at(glm::dvec2 point, SampleOutcomes& known) {
  SampleOutcomes::key_type covers;
  for (Shaded& layer : shaded_) {
    if (!layer.cover.is_partial) continue;
    layer.cover = layer.geometry->cover_at(point);
    layer.cover.is_partial = true;
    covers.insert(covers.end(), {layer.cover.cases != 0, layer.cover.sure});
  }
  const auto [found, is_new] = known.try_emplace(std::move(covers));
  if (is_new) {
    blend_case(0, Detail::bounds);
    found->second = under_[0];
    for (const Outcome& outcome : under_) merge(outcome, found->second);
  }
  return found->second;
}

void Tracer::add_mixes(glm::ivec2 pixel) {
  SampleOutcomes known;
  for (int count = 2; count <= precision_.samples; count *= 2) {
    const double reach = std::max(kPixelReach / count, precision_.snap / 2 + precision_.vertex);
    for (const double y_sense : {1, -1}) {  // OpenGL's rows go up
      std::vector<Outcome> samples;
      for (const glm::ivec2 place : sample_pattern(count)) {
        const glm::dvec2 offset = (glm::dvec2(place) / 16.0 - 0.5) * glm::dvec2(1, y_sense);
        const auto near = [&](glm::dvec2 way) {
          const glm::dvec2 inside = glm::clamp(offset + way * reach, -kPixelReach, kPixelReach);
          return outcome_at(glm::dvec2(pixel) + 0.5 + inside, known);
        };
        Outcome& sample = samples.emplace_back(near({0, 0}));
        for (const glm::dvec2 way : {glm::dvec2(1, 1), {1, -1}, {-1, 1}, {-1, -1}})
          merge(near(way), sample);
      }
      outcomes_.push_back(blender_.resolve(samples));
    }
  }
}

}  // namespace tileref::bounds
