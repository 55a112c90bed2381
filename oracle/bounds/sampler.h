// Private: every colour that a hardware sampler may return from one cell of a sheet.
#pragma once

#include <tileref/prepare/detail/cells.h>

#include <vector>

#include "bounds/texture.h"
#include "device/precision.h"

namespace tileref::bounds {

/// One way that sampling may go. A tie between texels, tiles or mips gives several.
struct Sample {
  Colors color;
  Vec4 typical{};   // what an ideal GPU gives
  Vec4 contrast{};  // between the texels that were mixed
  Vec4 drift{};     // the largest mean error over many such samples
  // The signed change in colour from the lowest to the highest possible level of detail. Mips have
  // much the same mean, so summed over a draw this mostly cancels.
  Vec4 lean{};
  bool on_texel = false;  // at a texel's centre, so ideally nothing is mixed
};

/// Where a pixel may be in a cell, from 0 to 1 across the sheet's x and y.
struct CellBox {
  glm::ivec2 cell;
  Interval x, y;
};

class Sampler {
 public:
  /// `is_shifted` says that every sample of the quad may be moved the same way.
  Sampler(const Quad& quad, const Pipeline& pipeline, const Precision& precision, bool is_shifted);

  /// Appends what may come of all positions in the box and all levels of detail in `lod`.
  void sample(const CellBox& box, Interval lod, std::vector<Sample>& out);
  /// Bounds that hold anywhere on the sheet.
  Sample anything() const;

  const Texture& texture() const { return texture_; }
  const SheetLayout& layout() const { return layout_; }
  /// A frame as a column and a row.
  glm::ivec2 cell_of(int frame) const {
    return {frame % layout_.frames_x, frame / layout_.frames_x};
  }
  /// Lets taps cross cells, or keeps them inside.
  void set_edge(Edge edge);

 private:
  // One cell on one mip, along the sheet's x or y. All is in texels, with centres at whole numbers.
  struct Axis {
    double origin, span;  // of the part that shows
    double first, last;   // the outermost texels that a tap may read
    double late_offset, error, limit;
  };
  struct Window {
    int level = -1;
    glm::ivec2 cell{};
    const MipLevel* mip = nullptr;
    Axis x{}, y{};
  };

  const Window& window_on(int level, glm::ivec2 cell);
  void sample_level(const CellBox& box, int level, std::vector<Sample>& out);
  void add_texel_errors(int level, Vec4 lost, Sample& found) const;
  Sample between_levels(const Sample& upper, const Sample& lower, Interval share) const;

  const Precision& precision_;
  const Faults& faults_;
  Texture texture_;
  SheetLayout layout_;
  Mipmap mipmap_;
  float slope_drift_, texel_error_;
  Window windows_[2];  // the last ones used on an even and on an odd level
};

}  // namespace tileref::bounds
