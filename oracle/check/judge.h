// Private: holding a frame's pixels against the model's bounds.
#pragma once

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tileref/base/detail/own_tasks.h>

#include "bounds/model.h"

namespace tileref::bounds {

/// A frame, and what it should show.
struct Evidence {
  const Scene& scene;
  Region region;
  ConstImageView frame;
  ConstImageView exact;  // with the frame's kind of alpha
  CheckOptions options;
};

/// The bytes that the frame may hold in place of `actual`, with its kind of alpha.
Colors in_frame(const Colors& premultiplied, Rgba actual, Alpha alpha, ColorSpace space);

/// How far each byte is outside its bounds.
inline Vec4 excess(Rgba pixel, const Colors& allowed) {
  const Vec4 bytes = to_floats(pixel);
  return max(max(allowed.low - bytes, bytes - allowed.high), Vec4{});
}

inline std::uint8_t largest_byte(Vec4 a) {
  return static_cast<std::uint8_t>(std::max({a[0], a[1], a[2], a[3]}));
}

/// For each of the frame's pixels, row by row, the furthest that a byte is outside its bounds.
using Excess = std::vector<std::uint8_t>;

struct Judgement {
  Excess excess;
  std::vector<Bias> biases;
  std::int64_t wrong_pixels = 0;

  bool passed() const { return wrong_pixels == 0 && biases.empty(); }
};
Judgement judge_float(const Evidence& evidence, const Model& model);

/// Calls row(y, layers) for each y below `height`, on all cores.
template <class Row>
void for_each_row(int height, const Row& row) {
  const auto some_rows = [&](const tbb::blocked_range<int>& rows) {
    Layers layers;
    for (int y = rows.begin(); y < rows.end(); ++y) row(y, layers);
  };
  with_own_tasks([&] { tbb::parallel_for(tbb::blocked_range<int>(0, height), some_rows); });
}

std::vector<Suspect> find_suspects(const Evidence& evidence, const Model& model,
                                   const Excess& excess);
std::vector<Finding> find_causes(const Evidence& evidence, const Precision& precision,
                                 const Excess& excess, const std::vector<Suspect>& suspects);

}  // namespace tileref::bounds
