#include "diagnosis/probe.h"

namespace tileref::bounds {

namespace {

float color_width(const Match& found) {
  return largest(kRgb ? found.outcome->bytes.width() : Vec4{});
}

}  // namespace

Probe::Probe(const Evidence& evidence, const Model& model, const Excess& excess, const Region& area,
             std::size_t count, const std::function<bool(glm::ivec2)>& accepts) {
  constexpr std::size_t kSpare = 8;  // times as many are drawn, for `accepts` to choose from
  Tracer tracer(model);
  for (const bool is_wrong : {true, false}) {
    std::vector<Pixel>& kept = is_wrong ? wrong : right;
    const auto is_of_kind = [&](glm::ivec2 pixel) {
      return (excess[pixel] > 0) == is_wrong && evidence.is_examined(pixel);
    };
    for (const glm::ivec2 pixel : sample_pixels(intersection(area, excess.area()),
                                                accepts ? kSpare * count : count, is_of_kind)) {
      if (kept.size() == count || (accepts && !accepts(pixel))) continue;
      const Match found = match(evidence.actual_at(pixel), tracer.at(pixel), evidence);
      kept.push_back({pixel, excess[pixel], color_width(found)});
    }
  }
}

bool Probe::fits(const Evidence& evidence, const Model& model) const {
  constexpr std::size_t kFirstMisses = 3;  // in a row: the usual end of a wrong guess
  const bool may_be_loose = model.pipeline.faults() != Faults();
  Tracer tracer(model);
  for (const std::vector<Pixel>* pixels : {&wrong, &right}) {
    const double most_missed = (1 - kLeastExplained) * static_cast<double>(pixels->size());
    std::size_t tried = 0, missed = 0, loose = 0;
    for (const auto& [at, excess, width] : *pixels) {
      const Match found = match(evidence.actual_at(at), tracer.at(at), evidence);
      ++tried;
      missed += !is_nearly_mended(excess, found.steps());
      loose += !may_be_loose && color_width(found) > std::max(kLooseWidth, 2 * width);
      if (missed > most_missed || (missed == kFirstMisses && tried == missed) ||
          2 * loose > pixels->size())
        return false;
    }
  }
  return !wrong.empty();
}

bool Probe::only_widens(const Evidence& evidence, const Model& model) const {
  Tracer tracer(model);
  const auto allows_exact = [&](const Pixel& pixel) {
    return match(evidence.exact_at(pixel.at), tracer.at(pixel.at), evidence).steps() == 0;
  };
  return 2 * std::ranges::count_if(wrong, allows_exact) > std::ssize(wrong);
}

bool Probe::is_mere_rounding() const {
  const auto is_far_out = [](const Pixel& pixel) { return pixel.excess > kRoundingSteps; };
  return 4 * std::ranges::count_if(wrong, is_far_out) < std::ssize(wrong);
}

double Probe::cost(const Evidence& evidence, const Model& model, double enough) const {
  Tracer tracer(model);
  double total = 0;
  for (std::size_t i = 0; i < std::max(wrong.size(), right.size()) && total < enough; ++i) {
    for (const std::vector<Pixel>* pixels : {&wrong, &right}) {
      if (i >= pixels->size()) continue;
      const glm::ivec2 at = (*pixels)[i].at;
      const Vec4 excess = match(evidence.actual_at(at), tracer.at(at), evidence).excess;
      total += sum(excess * excess);
    }
  }
  return total;
}

}  // namespace tileref::bounds
