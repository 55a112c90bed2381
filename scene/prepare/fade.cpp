// Squaring x, or taking its root, brings the power between 2 and 4. What is left of it after one
// more square is smooth enough for a polynomial, which vectors evaluate in 16 bits.
#include "scene/prepare/fade.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "scene/portable_math.h"

namespace tileref {
namespace {

// Where the polynomial is exact. They were searched for the least error in steps of a byte, in
// both colour spaces, over all powers.
constexpr std::array kNodes = {0.08, 0.2, 0.46, 0.71, 0.89, 1.0};
constexpr int kTerms = kNodes.size();

// Below kOne by more than the shader's roundings can add, so that a factor fits 16 signed bits.
constexpr double kPeak = 32762;

// x^exponent in powers of 2x - 1, by Newton's divided differences.
std::array<double, kTerms> interpolate(double exponent) {
  std::array<double, kTerms> terms{};
  for (int i = 0; i < kTerms; ++i) terms[i] = exponent == 0 ? 1 : portable_pow(kNodes[i], exponent);
  for (int order = 1; order < kTerms; ++order) {
    for (int i = kTerms - 1; i >= order; --i)
      terms[i] = (terms[i] - terms[i - 1]) / (2 * (kNodes[i] - kNodes[i - order]));
  }
  for (int node = kTerms - 2; node >= 0; --node) {
    for (int i = node; i < kTerms - 1; ++i) terms[i] -= (2 * kNodes[node] - 1) * terms[i + 1];
  }
  return terms;
}

}  // namespace

records::Fade make_fade(double radial, double power) {
  int exponent = 0;
  const double rest = 4 * std::frexp(std::max(power, 0x1p-14), &exponent) - 2;
  const auto terms = interpolate(rest);
  const auto fixed = [](double share) { return static_cast<int>(round_to_int(share * kPeak)); };
  const auto term = [&](int i) { return fixed(terms[i] * radial); };
  return {exponent - 2, fixed(1 - radial), term(0), term(1), term(2), term(3), term(4), term(5)};
}

}  // namespace tileref
