// Private: the sRGB transfer function, as the tables that every back end shares.
#pragma once

#include <tileref/scene/prepare.h>

#include <array>
#include <cstdint>

namespace tileref {

double srgb_to_linear(double value);

struct SrgbTables {
  /// Each byte's light, from 0 to 1.
  std::array<double, 256> light;
  /// The light from which the next byte is nearer.
  std::array<double, 256> next_from;
  /// Each byte's light where kFull is 1.
  std::array<std::int32_t, 256> decode;
  /// The byte for each light from 0 to kFull, four to a word and the first lowest.
  std::array<std::uint32_t, records::kFull / 4 + 1> encode;

  int encoded(int level) const {
    return static_cast<int>(encode[level >> 2] >> (level & 3) * 8 & 255);
  }

  /// The byte for light from 0 to 1, rounded as the formula rounds it.
  int nearest_byte(double value) const {
    const int at_most_one_low = encoded(static_cast<int>(value * records::kFull));
    return at_most_one_low + (value >= next_from[at_most_one_low]);
  }
};

const SrgbTables& srgb_tables();

}  // namespace tileref
