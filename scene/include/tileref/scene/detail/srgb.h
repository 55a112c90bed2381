// Private: the sRGB transfer function, exactly and as the shader has it.
#pragma once

#include <array>
#include <cstdint>

namespace tileref {

/// Full light, as the shader holds it: a byte shifted left by 7.
inline constexpr int kFullLight = 255 << 7;

double srgb_to_linear(double value);

/// Eight cubics, which vectors evaluate faster than they look up a table. The top three
/// bits of a 16-bit place pick one, and the rest run from -1 to 1 as its argument. Each is a
/// minimax fit, moved to integers nearby: see tools/fit_srgb.py. Stored pixels depend on them.
struct SrgbCurve {
  alignas(16) std::int16_t terms[4][8];  // by power, then by piece
};

/// From a byte << 8 to its light, within 0.05 of a byte's step. The darkest bytes are on a line.
inline constexpr SrgbCurve kSrgbDecoding{{{169, 965, 2618, 5289, 9103, 14171, 20588, 28441},
                                          {216, 596, 1069, 1612, 2213, 2864, 3561, 4300},
                                          {82, 107, 128, 142, 157, 169, 179, 190},
                                          {4, 5, 3, 1, 1, 2, 1, 1}}};
inline constexpr int kSrgbToeEnd = 11, kSrgbToeGain = 1268;

/// To a byte << 7; that byte is within 0.53 of the formula. The place is light + 128 as a float:
/// three bits of exponent, in which 2^7 is 6, and 13 of mantissa.
inline constexpr SrgbCurve kSrgbEncoding{{{4960, 7563, 10907, 15290, 21090, 28799, 889, 2837},
                                          {1112, 1408, 1831, 2413, 3202, 4261, 831, 945},
                                          {-137, -156, -193, -248, -326, -432, -9, -149},
                                          {32, 30, 36, 47, 60, 78, -19, 48}}};

struct SrgbTables {
  /// Each byte's light, from 0 to 1.
  std::array<double, 256> light;
  /// The light from which the next byte is nearer.
  std::array<double, 256> next_from;
  /// The shader's light for each byte, where kFullLight is 1.
  std::array<std::int32_t, 256> decode;
  /// The shader's byte for each light from 0 to kFullLight, four to a word and the first lowest.
  std::array<std::uint32_t, kFullLight / 4 + 1> encode;

  int encoded(int level) const {
    return static_cast<int>(encode[level >> 2] >> (level & 3) * 8 & 255);
  }

  /// The byte for light from 0 to 1, rounded as the formula rounds it.
  int nearest_byte(double value) const {
    const int near = encoded(static_cast<int>(value * kFullLight));
    return near + (value >= next_from[near]) - (near > 0 && value < next_from[near - 1]);
  }
};

const SrgbTables& srgb_tables();

}  // namespace tileref
