// Private: finding the boxes that overlap another, in time that follows their number.
#pragma once

#include <tileref/tilemap/grid.h>

#include <glm/common.hpp>
#include <limits>
#include <vector>

namespace tileref {

/// Joined with any box, it gives that box.
inline constexpr Box kNoBox{glm::dvec2(std::numeric_limits<double>::infinity()),
                            glm::dvec2(-std::numeric_limits<double>::infinity())};

inline bool is_empty(const Box& box) { return !(box.min.x < box.max.x && box.min.y < box.max.y); }
inline Box joined(const Box& a, const Box& b) {
  return {glm::min(a.min, b.min), glm::max(a.max, b.max)};
}
inline Box moved(const Box& box, glm::dvec2 by) { return {box.min + by, box.max + by}; }
inline Box grown(const Box& box, glm::dvec2 by) { return {box.min - by, box.max + by}; }
inline bool overlaps(const Box& a, const Box& b) {
  return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

/// A tree of bounding boxes, split at the median of the longer side.
class BoxIndex {
 public:
  BoxIndex() = default;
  explicit BoxIndex(const std::vector<Box>& boxes);

  Box bounds() const { return nodes_.empty() ? kNoBox : nodes_[0]; }
  /// Their indices, in rising order.
  std::vector<int> overlapping(const Box& box) const;

 private:
  struct Entry {
    Box box;
    int index;
  };
  void build(std::size_t node, std::size_t first, std::size_t end);
  void find(const Box& box, std::size_t node, std::size_t first, std::size_t end,
            std::vector<int>& found) const;

  std::vector<Entry> entries_;
  std::vector<Box> nodes_;  // the halves of node n are 2n + 1 and 2n + 2
};

}  // namespace tileref
