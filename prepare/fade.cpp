// Squaring x, or taking its root, brings the power between 2 and 7. What is left of it after one
// more square is smooth enough for a polynomial, which vectors evaluate in 16 bits.
#include <tileref/prepare/detail/fade.h>

#include <tileref/base/detail/portable_math.h>

#include <algorithm>
#include <array>

namespace tileref {
namespace {

// Where the polynomial is exact. They were searched for the least error in steps of a byte, in
// both colour spaces, over all powers: see tools/fit_fade.py.
constexpr std::array kNodes = {0.05, 0.11, 0.22, 0.39, 0.56, 0.72, 0.85, 0.95, 1.0};
constexpr int kTerms = kNodes.size();

constexpr double kPeak = records::kOne - 1;  // so that a factor fits 16 signed bits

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
  int squarings = 0;
  for (; power >= 7; power /= 2) ++squarings;
  for (power = std::max(power, 0x1p-14); power < 2; power *= 2) --squarings;
  const auto terms = interpolate(power - 2);
  const auto fixed = [](double share) { return static_cast<int>(round_to_int(share * kPeak)); };
  const auto term = [&](int i) { return fixed(terms[i] * radial); };
  return {squarings, fixed(1 - radial), term(0), term(1), term(2), term(3),
          term(4),   term(5),           term(6), term(7), term(8)};
}

}  // namespace tileref
