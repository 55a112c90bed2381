// Private: a pool's fade as the shader's polynomial.
#pragma once

#include <tileref/prepare/prepare.h>

namespace tileref {

/// mix(1, x^power, radial), to within 0.001. The power must be above 0.
records::Fade make_fade(double radial, double power);

/// make_fade, which takes longer than a small pool does to draw, once for a run of like pools.
class FadeCache {
 public:
  const records::Fade& find(double radial, double power) {
    if (radial != radial_ || power != power_) fade_ = make_fade(radial, power);
    radial_ = radial;
    power_ = power;
    return fade_;
  }

 private:
  double radial_ = 0, power_ = 0;
  records::Fade fade_{};
};

}  // namespace tileref
