// Private: every colour that a hardware sampler may return from one cell of a sheet.
#pragma once

#include <tileref/prepare/detail/cells.h>

#include <vector>

#include "bounds/faults.h"
#include "bounds/freedom.h"
#include "bounds/interval.h"

namespace tileref::bounds {

/// A sheet's mips, as far down as they are used.
struct Texture {
  struct Level {
    const MipLevel* mip;
    glm::dvec2 scale;  // its size over that of mip 0
  };
  std::vector<Level> levels;
  const double* light = nullptr;  // each byte's, if it is decoded from sRGB
};

struct Sample {
  Colors color;
  Vec4 typical{};   // what an ideal GPU gives
  Vec4 contrast{};  // between the texels that were mixed
  Vec4 drift{};     // the most that errors may average to, over many such samples
  // What the doubt about the level of detail adds to that. Levels have much the same mean, so this
  // keeps its sign, and mostly cancels over a draw.
  Vec4 lean{};
  bool on_texel = false;  // nothing is mixed, unless by error

  /// Either this or the other.
  void include(const Sample& other);
};

/// Where a pixel may be in a cell, from 0 to 1 across the sheet's x and y.
struct CellSpot {
  glm::ivec2 cell;
  Interval x, y;
};

struct Sampler {
  /// Over all positions in the spot and all levels of detail in `lod`.
  Sample sample(const CellSpot& spot, Interval lod) const;
  /// Whatever the sheet might give.
  Sample anything() const;

  const Freedom* freedom;
  const Faults* faults;
  const Texture* texture;
  SheetLayout layout;
  Mipmap mipmap;

 private:
  Sample sample_level(const CellSpot& spot, int level) const;
};

/// A layout's frame as a column and a row.
inline glm::ivec2 cell_of(const SheetLayout& layout, int frame) {
  return {frame % layout.frames_x, frame / layout.frames_x};
}

}  // namespace tileref::bounds
