// Private: a small rectangle of a map that stamps are drawn into, for flatten.h to resample.
#pragma once

#include "scene/maps/stamps.h"

namespace tileref {

class Patch {
 public:
  using Word = std::uint32_t;  // premultiplied RGBA8
  using Point = glm::vec<2, std::int64_t>;

  /// The samples from `low` up to `high`, each a square of `step` pixels, a power of two.
  Patch(Point low, Point high, int step) : low_(low), high_(high), step_(step) {}

  void draw(const Stamp& stamp);

  /// It has no rows until something is drawn.
  bool is_blank() const { return samples_.empty(); }
  const Word* row(std::int64_t y) const { return &samples_[(y - low_.y) * width()]; }

 private:
  std::int64_t width() const { return high_.x - low_.x; }
  Word* at(std::int64_t x, std::int64_t y) {
    return &samples_[(y - low_.y) * width() + x - low_.x];
  }
  void copy(const Stamp& stamp, const MipLevel& level);
  void resample(const Stamp& stamp, const Sheet& sheet);

  Point low_, high_;
  int step_;
  std::vector<Word> samples_;
};

}  // namespace tileref
