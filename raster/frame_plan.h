// Private: what is worked out once a frame for all of its bins.
#pragma once

#include <tileref/raster/detail/bins.h>

#include "paths/content_edges.h"

namespace tileref {

/// Its memory is reused from frame to frame, and nothing else is.
class FramePlan {
 public:
  /// `prepared` and `blits` must outlive the plan's use.
  void make(const Prepared& prepared, const Blits& blits, const Kernel& kernel,
            int bin_height_bits);

  const Prepared& prepared() const { return *prepared_; }
  const Blits& blits() const { return *blits_; }
  const Bins& bins() const { return bins_; }
  bool is_opaque(std::uint32_t quad) const { return opaque_[quad]; }
  /// For a quad that has an outline.
  const ContentEdges& content_of(const records::Quad& quad) const { return content_[quad.outline]; }
  /// As Piece::dark_from.
  int dark_from(const records::Quad& quad) const { return dark_from_[quad.paint]; }

 private:
  bool has_opaque_texels(const records::Quad& quad);

  const Prepared* prepared_ = nullptr;
  const Blits* blits_ = nullptr;
  Bins bins_;
  std::vector<std::uint8_t> opaque_;
  enum class Texels : std::uint8_t { unknown, opaque, mixed };
  std::vector<Texels> cell_texels_;
  std::vector<int> dark_from_;  // for each paint
  std::vector<ContentEdges> content_;
};

}  // namespace tileref
