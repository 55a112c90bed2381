// Private: the vector code, behind an ordinary header.
#pragma once

#include <tileref/scene/prepare.h>

#include <cstdint>
#include <string>
#include <vector>

namespace tileref {

/// The pixels of one bin while it is drawn. Its rows are padded, so a vector may overhang them.
struct BinPixels {
  static constexpr int kWidthBits = 8, kHeightBits = 6;
  static constexpr int kWidth = 1 << kWidthBits, kHeight = 1 << kHeightBits;
  static constexpr int kMaxLanes = 16;
  static constexpr int kStride = kWidth + kMaxLanes;

  /// The canvas pixel (x, y).
  std::uint32_t* at(int x, int y) { return words + (y - region.y) * kStride + (x - region.x); }

  Region region;
  alignas(64) std::uint32_t words[kStride * kHeight];
};

/// Draws `part` of the quad, which lies inside both its bounds and the bin.
using DrawQuad = void (*)(const Prepared&, const records::Quad&, const Region& part, BinPixels&);

struct Kernel {
  std::string instruction_set;
  DrawQuad draw_quad;
};

/// Those that run on this machine, best first.
const std::vector<Kernel>& kernels();

/// Whether each pixel that the quad covers ends up the same whatever was under it.
inline bool is_opaque(const Prepared& prepared, const records::Quad& quad) {
  const records::Paint& paint = prepared.paints[quad.paint];
  // Averages of opaque texels are opaque, so the first level in use speaks for those below it.
  return paint.opacity == records::kUnitGain && paint.key_mode == records::kKeyOff &&
         paint.radial == 0 && !paint.additive && paint.cutoff <= records::kFull &&
         prepared.levels[prepared.cells[quad.cells].level]->opaque;
}

}  // namespace tileref
