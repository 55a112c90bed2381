// Private: a small rectangle of a map that stamps are drawn into, for flatten.h to resample.
#pragma once

#include <tileref/scene/detail/stamps.h>

#include "maps/brush.h"

namespace tileref {

/// What a map's layers are drawn on.
struct Ground {
  ColorSpace space = ColorSpace::gamma;
  Brush::Word color = 0;
};

class Patch {
 public:
  using Word = Brush::Word;
  using Point = glm::vec<2, std::int64_t>;

  /// The samples from `low` up to `high`, each a square of `step` pixels, a power of two.
  Patch(Point low, Point high, int step, const Ground& ground)
      : low_(low), high_(high), step_(step), ground_(ground) {}

  void draw(const Stamp& stamp);
  /// Replaces samples, from the one at `corner`; those outside the patch are left out.
  void paste(ConstImageView samples, Point corner);

  /// Adds row `y`, times a weight of up to 256, to `sums`, which has four numbers for each sample:
  /// bytes in the gamma space, and light as the shader holds it in the linear one.
  void add_row(std::int64_t y, std::uint16_t weight, std::uint32_t* __restrict sums) const;
  /// Each pixel is the mean of `factor` by `factor` samples, rounded once.
  Image shrunk(int factor) const;

  /// It has no rows until something is drawn.
  bool is_blank() const { return samples_.empty(); }
  ConstImageView view() const {
    return {reinterpret_cast<const Rgba*>(samples_.data()), static_cast<int>(high_.x - low_.x),
            static_cast<int>(high_.y - low_.y)};
  }

 private:
  std::int64_t width() const { return high_.x - low_.x; }
  Word* at(std::int64_t x, std::int64_t y) {
    return &samples_[(y - low_.y) * width() + x - low_.x];
  }
  void allocate() { samples_.resize(width() * (high_.y - low_.y), ground_.color); }
  void copy(const Stamp& stamp, const MipLevel& level, Brush& brush);
  void resample(const Stamp& stamp, const Sheet& sheet, Brush& brush);

  Point low_, high_;
  int step_;
  Ground ground_;
  std::vector<Word> samples_;
};

}  // namespace tileref
