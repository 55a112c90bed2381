#include "scene/srgb.h"

#include "scene/portable_math.h"

namespace tileref {

double srgb_to_linear(double value) {
  return value <= 0.04045 ? value / 12.92 : portable_pow((value + 0.055) / 1.055, 2.4);
}

const SrgbTables& srgb_tables() {
  static const SrgbTables tables = [] {
    SrgbTables made{};
    for (int byte = 0; byte < 256; ++byte) {
      made.light[byte] = srgb_to_linear(byte / 255.0);
      made.next_from[byte] = srgb_to_linear((byte + 0.5) / 255);
      made.decode[byte] =
          static_cast<std::int32_t>(round_to_int(made.light[byte] * records::kFull));
    }
    std::uint32_t byte = 0;
    for (int level = 0; level <= records::kFull; ++level) {
      byte += level >= made.next_from[byte] * records::kFull;
      made.encode[level >> 2] |= byte << (level & 3) * 8;
    }
    return made;
  }();
  return tables;
}

}  // namespace tileref
