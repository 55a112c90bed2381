// Private: what is worked out once a frame for all of its bins.
#pragma once

#include <tileref/raster/detail/bins.h>

#include "paths/content_edges.h"

namespace tileref {

/// What is drawn in one go: a quad, or a row of blits.
struct Item {
  Region bounds;
  std::uint32_t index;  // among the quads, or among the rows
  bool is_blits;
  bool is_opaque;  // of a quad: each pixel ends up the same whatever was under it
};

/// Its memory is reused from frame to frame, and nothing else is.
class FramePlan {
 public:
  /// `prepared` must outlive the plan's use.
  void make(const Prepared& prepared, const Kernel& kernel, int bin_height_bits);
  /// Prepares the region too. A tile that is like an earlier blit then needs no record.
  void make(const Scene& scene, const Region& region, Prepared& prepared, const Kernel& kernel,
            int bin_height_bits);

  const Prepared& prepared() const { return *prepared_; }
  const Blits& blits() const { return blits_; }
  /// In drawing order. The bins hold their indices.
  const std::vector<Item>& items() const { return items_; }
  const Bins& bins() const { return bins_; }
  /// For a quad that has an outline.
  const ContentEdges& content_of(const records::Quad& quad) const { return content_[quad.outline]; }

  struct PaintFacts {
    Stages stages;
    int dark_from;  // as in Piece
  };
  const PaintFacts& paint_of(const records::Quad& quad) const { return paints_[quad.paint]; }

 private:
  class Relay;

  void begin(const Prepared& prepared, const Kernel& kernel);
  std::optional<BlitTile> add_quad(std::uint32_t index);
  void add_blit(const BlitTile& blit, int left, int top);
  bool has_opaque_texels(const records::Quad& quad);

  const Prepared* prepared_ = nullptr;
  const Kernel* kernel_ = nullptr;
  Blits blits_;
  std::vector<Item> items_;
  Bins bins_;
  enum class Texels : std::uint8_t { unknown, opaque, mixed };
  std::vector<Texels> cell_texels_;
  std::vector<PaintFacts> paints_;
  std::vector<ContentEdges> content_;
};

}  // namespace tileref
