#include <tileref/base/detail/portable_math.h>

#include <cmath>
#include <numbers>

namespace tileref {

double portable_log2(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const double z = (mantissa - 1) / (mantissa + 1);  // ln m = 2 atanh z, and |z| < 0.172
  double series = 0;
  for (int odd = 21; odd >= 1; odd -= 2) series = series * (z * z) + 1.0 / odd;
  return exponent + 2 * z * series * std::numbers::log2e;
}

double portable_pow(double base, double exponent) {
  const double power = exponent * portable_log2(base), whole = std::floor(power);
  const double x = (power - whole) * std::numbers::ln2;
  double series = 1;
  for (int n = 18; n >= 1; --n) series = 1 + series * x / n;
  return std::ldexp(series, static_cast<int>(whole));
}

glm::dvec2 direction_at(double degrees) {
  const double turn = std::fmod(degrees, 360);
  const std::int64_t quarters = round_to_int(turn / 90);
  const double x = (turn - 90 * static_cast<double>(quarters)) * (std::numbers::pi / 180);
  double cosine = 1, sine = 1;
  for (int n = 18; n >= 2; n -= 2) {
    cosine = 1 - cosine * (x * x / (n * (n - 1)));
    sine = 1 - sine * (x * x / (n * (n + 1)));
  }
  sine *= x;
  const glm::dvec2 rest = quarters & 1 ? glm::dvec2(-sine, cosine) : glm::dvec2(cosine, sine);
  return quarters & 2 ? -rest : rest;
}

}  // namespace tileref
