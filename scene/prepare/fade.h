// Private: a pool's fade as the shader's polynomial.
#pragma once

#include <tileref/scene/prepare.h>

namespace tileref {

/// mix(1, x^power, radial), to within 0.001. The power must be above 0.
records::Fade make_fade(double radial, double power);

}  // namespace tileref
