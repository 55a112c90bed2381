// Private: which frames of its sheet a draw shows.
#pragma once

#include <tileref/scene/scene.h>

namespace tileref {

/// The part of the sheet that is cut into frames.
inline SourceRect source_of(const Material& material) {
  const Sheet& sheet = material.base_color_texture;
  return material.source ? *material.source
                         : SourceRect{0, 0, 1.0 * sheet.width(), 1.0 * sheet.height()};
}

/// In texels.
inline glm::dvec2 frame_size(const Material& material) {
  const SourceRect part = source_of(material);
  const glm::dvec2 frames(material.frames_x, material.frames_y);
  const glm::dvec2 gaps = 2 * material.margin + (frames - 1.0) * material.spacing;
  return (glm::dvec2(part.width, part.height) - gaps) / frames;
}

[[noreturn]] void refuse_frame(const GridLayer& layer, const Material& material, glm::ivec2 cell,
                               std::int64_t frame);

/// The frame `offset` past the material's first. Throws an Error that names the cell if the sheet
/// ends before it.
inline int frame_of(const GridLayer& layer, const Material& material, glm::ivec2 cell,
                    std::int64_t offset) {
  const std::int64_t first = material.frame_base + offset,
                     last = first + (layer.autotile ? 0 : material.variants - 1);
  if (last >= std::int64_t{material.frames_x} * material.frames_y)
    refuse_frame(layer, material, cell, last);
  return static_cast<int>(first);
}

/// Drawing checks only the cells in view. This checks them all, and throws Error as it would.
void validate_cells(const GridLayer& layer, const Material& material);

}  // namespace tileref
