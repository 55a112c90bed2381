// Private: every colour that a hardware sampler may return from one cell of a sheet.
#pragma once

#include <tileref/prepare/detail/cells.h>

#include <vector>

#include "bounds/faults.h"
#include "bounds/interval.h"
#include "bounds/precision.h"

namespace tileref::bounds {

/// A sheet's mips, as far down as they are used.
struct Texture {
  struct Level {
    const MipLevel* mip;
    glm::dvec2 scale;  // its size over that of mip 0
  };
  std::vector<Level> levels;
  const double* light = nullptr;  // the linear value of each sRGB byte; null in the gamma space
};

struct Sample {
  Colors color;
  Vec4 typical{};   // what an ideal GPU gives
  Vec4 contrast{};  // between the texels that were mixed
  Vec4 drift{};     // the largest mean error over many such samples
  // The signed change in colour from the lowest to the highest possible level of detail. Mips have
  // much the same mean, so summed over a draw this mostly cancels.
  Vec4 lean{};
  bool on_texel = false;  // at a texel's centre, so ideally nothing is mixed

  /// Widens this sample to cover the other too.
  void include(const Sample& other);
};

/// Where a pixel may be in a cell, from 0 to 1 across the sheet's x and y.
struct CellBox {
  glm::ivec2 cell;
  Interval x, y;
};

struct Sampler {
  /// Over all positions in the box and all levels of detail in `lod`.
  Sample sample(const CellBox& box, Interval lod) const;
  /// Bounds that hold anywhere on the sheet.
  Sample anything() const;

  const Precision* precision;
  const Faults* faults;
  const Texture* texture;
  SheetLayout layout;
  Mipmap mipmap;

 private:
  Sample sample_level(const CellBox& box, int level) const;
};

/// A layout's frame as a column and a row.
inline glm::ivec2 cell_of(const SheetLayout& layout, int frame) {
  return {frame % layout.frames_x, frame / layout.frames_x};
}

}  // namespace tileref::bounds
