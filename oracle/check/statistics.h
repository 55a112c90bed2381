// Private: the tests of many pixels at once, for faults that no one pixel's bounds would show.
#pragma once

#include <map>

#include "bounds/blender.h"

namespace tileref::bounds {

/// Bounds must allow each rounding its worst case, but over a draw whose values vary, roundings
/// cancel. The model says how much of each pixel's error need not cancel, and the draw's mean error
/// is held to the mean of that.
class BiasTest {
 public:
  void add(int draw, const Outcome& outcome, Rgba actual);
  void add(const BiasTest& other);
  /// The worst first.
  std::vector<Bias> biases(const Scene& scene) const;

 private:
  // Whole numbers, so that the order of adding does not matter.
  struct Sums {
    std::int64_t pixels = 0, error = 0, drift = 0, lean = 0;
    std::uint64_t values = 0;  // a bit for each byte value that was seen, modulo 64

    void add(const Sums& more);
  };
  using Channels = std::array<Sums, 3>;

  std::map<int, Channels> by_draw_;
  int last_draw_ = -1;
  Channels* last_ = nullptr;
};

/// Where pixels cannot be pinned, as at a horizon, a right frame still shows the same texture as
/// the exact one. So those of a block are held to the exact frame's mean and spread.
class BlockTest {
 public:
  /// The pixel is counted from the block's corner.
  void add(glm::ivec2 pixel, const Outcome& outcome, Rgba actual, Rgba exact);

  /// By how many steps the block is wrong: 0 if it is right, and none if it cannot be told.
  std::optional<int> excess() const;

 private:
  struct Sum {
    int pixels = 0;
    Vec4 error{};
  };
  using Lines = std::array<Sum, kBlockSide>;

  Sum all_;
  Lines rows_{}, columns_{};
  Vec4 drift_{}, pull_{}, exact_{}, exact_squared_{}, actual_squared_{};
};

}  // namespace tileref::bounds
