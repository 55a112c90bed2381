#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace tileref {

/// Seeded numbers that are the same with every standard library, which its distributions are not.
/// Draw several in one expression only inside braces, where the order is fixed.
/// The frozen scenes depend on every formula here.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  /// Both ends included.
  int integer(int low, int high) {
    return static_cast<int>(low +
                            static_cast<std::int64_t>(engine_() % (std::int64_t{high} - low + 1)));
  }
  bool chance(double share) { return uniform() < share; }
  /// From 2^low to 2^high, each octave as likely as the next.
  double magnitude(int low, int high) {
    const int exponent = integer(low, high - 1);
    return std::ldexp(uniform(1, 2), exponent);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tileref
