// Private: the shader's `covers`, solved for whole rows.
#pragma once

#include <utility>

#include "paths/content_edges.h"

namespace tileref {

// The pixels of each row that an Outline and some further edges cover. Positions count from the
// quad's left and top.
class Spans {
 public:
  Spans(const records::Outline& outline, const ContentEdges& content, const Region& part)
      : left_(part.x), right_(part.x + part.width) {
    for (const Slope& edge :
         {Slope(outline.u_start), Slope(outline.u_end), Slope(outline.v_start),
          Slope(outline.v_end), content[0], content[1], content[2], content[3]}) {
      const int bottom = part.y + part.height - 1;
      const std::uint64_t signs = edge.at(left_, part.y) | edge.at(right_ - 1, part.y) |
                                  edge.at(left_, bottom) | edge.at(right_ - 1, bottom);
      if (signs >> 63) edges_[edge_count_++] = edge;  // the rest have the whole part inside
    }
  }

  /// The first covered pixel and the one past the last. An edge never wraps inside the bounds.
  std::pair<int, int> covers(int y) const {
    int left = left_, right = right_;
    for (int i = 0; i < edge_count_ && left < right; ++i) {
      const auto at_left = static_cast<std::int64_t>(edges_[i].at(left, y));
      const auto at_right = static_cast<std::int64_t>(edges_[i].at(right - 1, y));
      const auto step = static_cast<std::int64_t>(edges_[i].per_x);
      if (at_left < 0 && at_right < 0) return {0, 0};
      if (at_left < 0) left = right - 1 - static_cast<int>(at_right / step);
      if (at_right < 0) right = left + 1 + static_cast<int>(at_left / -step);
    }
    return {left, right};
  }

 private:
  Slope edges_[8];
  int edge_count_ = 0;
  int left_, right_;
};

}  // namespace tileref
