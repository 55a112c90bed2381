#include <tileref/scene/detail/srgb.h>

#include <tileref/base/detail/portable_math.h>
#include <tileref/base/detail/standard_floats.h>

#include <algorithm>
#include <bit>

namespace tileref {
namespace {

int mul15(int a, int b) { return (a * b + 0x4000) >> 15; }

int on_curve(const SrgbCurve& curve, std::uint16_t place) {
  const int piece = place >> 13, t = (place & 0x1FFF) * 8 - 0x8000;
  int sum = curve.terms[3][piece];
  for (const int power : {2, 1, 0}) sum = curve.terms[power][piece] + mul15(t, sum);
  return sum;
}

int srgb_decode(int byte) {
  return byte < kSrgbToeEnd ? mul15(byte << 8, kSrgbToeGain) : on_curve(kSrgbDecoding, byte << 8);
}

std::uint32_t srgb_encode(int light) {
  const auto lifted = static_cast<float>(std::min(light, kFullLight - 1) + 128);
  return on_curve(kSrgbEncoding, std::bit_cast<std::uint32_t>(lifted) >> 10) >> 7;
}

}  // namespace

double srgb_to_linear(double value) {
  return value <= 0.04045 ? value / 12.92 : portable_pow((value + 0.055) / 1.055, 2.4);
}

const SrgbTables& srgb_tables() {
  static const SrgbTables tables = [] {
    const StandardFloats standard;
    SrgbTables made{};
    for (int byte = 0; byte < 256; ++byte) {
      made.light[byte] = srgb_to_linear(byte / 255.0);
      made.next_from[byte] = srgb_to_linear((byte + 0.5) / 255);
      made.decode[byte] = srgb_decode(byte);
    }
    for (int light = 0; light <= kFullLight; ++light)
      made.encode[light >> 2] |= srgb_encode(light) << (light & 3) * 8;
    return made;
  }();
  return tables;
}

}  // namespace tileref
