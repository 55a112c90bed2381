#include <tileref/prepare/detail/lod.h>

#include <tileref/base/detail/portable_math.h>
#include <tileref/prepare/detail/cells.h>

#include <algorithm>
#include <bit>

namespace tileref {

MipChoice::MipChoice(const Material& material) : nearest_(material.mipmap == Mipmap::nearest) {
  const glm::dvec2 cell = SheetLayout(material).cell;
  tile_texels_ =
      (material.transpose ? glm::dvec2(cell.y, cell.x) : cell) * (1 - 2 * material.inset);
  // A lower mip has the background averaged into the subject, which would survive the key.
  if (material.key_mode != KeyMode::off || material.mipmap == Mipmap::none) return;
  lowest_ = static_cast<int>(std::bit_width(static_cast<unsigned>(std::min(cell.x, cell.y)) / 2));
}

int MipChoice::lod(const Mapping& mapping, glm::dvec2 tiles) const {
  using records::kOne;
  if (lowest_ == 0) return 0;
  const glm::dvec2 u = glm::dvec2(mapping.u) * texels(tiles).x,
                   v = glm::dvec2(mapping.v) * texels(tiles).y;
  const glm::dvec2 squared_steps = u * u + v * v;
  const double longest = std::min(std::max(squared_steps.x, squared_steps.y), 0x1p32);
  if (!(longest > 1)) return 0;
  const int lod =
      std::min(static_cast<int>(round_to_int(portable_log2(longest) / 2 * kOne)), lowest_ * kOne);
  return nearest_ ? (lod + kOne / 2 - 1) & -kOne : lod;
}

}  // namespace tileref
