#pragma once

#include <tileref/scene/image.h>

#include <cstdint>

namespace tileref {

struct Difference {
  std::int64_t pixels = 0;  ///< how many differ in any of their four bytes
  int worst_step = 0;       ///< the largest difference in one byte
  Region bounds;            ///< the smallest region that holds them all

  bool operator==(const Difference&) const = default;
};

/// Compares with no tolerance. Throws Error if the sizes differ.
Difference diff(ConstImageView a, ConstImageView b);

/// `a` in dim grey, with each differing pixel from yellow (one step) to red (64 or more).
Image diff_picture(ConstImageView a, ConstImageView b);

}  // namespace tileref
