#include <tileref/scene/detail/box_index.h>

#include <algorithm>

namespace tileref {
namespace {

constexpr std::size_t kLeafSize = 16;

}  // namespace

BoxIndex::BoxIndex(const std::vector<Box>& boxes) {
  for (int index = 0; const Box& box : boxes) entries_.push_back({box, index++});
  std::erase_if(entries_, [](const Entry& entry) { return is_empty(entry.box); });
  if (!entries_.empty()) build(0, 0, entries_.size());
}

void BoxIndex::build(std::size_t node, std::size_t first, std::size_t end) {
  Box all = kNoBox;
  for (std::size_t i = first; i < end; ++i) all = joined(all, entries_[i].box);
  if (nodes_.size() <= node) nodes_.resize(node + 1);
  nodes_[node] = all;
  if (end - first <= kLeafSize) return;
  const int axis = all.max.x - all.min.x < all.max.y - all.min.y ? 1 : 0;
  const std::size_t middle = (first + end) / 2;
  std::nth_element(
      entries_.data() + first, entries_.data() + middle, entries_.data() + end,
      [&](const Entry& a, const Entry& b) { return a.box.min[axis] < b.box.min[axis]; });
  build(2 * node + 1, first, middle);
  build(2 * node + 2, middle, end);
}

void BoxIndex::find(const Box& box, std::size_t node, std::size_t first, std::size_t end,
                    std::vector<int>& found) const {
  if (!overlaps(nodes_[node], box)) return;
  if (end - first > kLeafSize) {
    find(box, 2 * node + 1, first, (first + end) / 2, found);
    find(box, 2 * node + 2, (first + end) / 2, end, found);
    return;
  }
  for (std::size_t i = first; i < end; ++i) {
    if (overlaps(entries_[i].box, box)) found.push_back(entries_[i].index);
  }
}

std::vector<int> BoxIndex::overlapping(const Box& box) const {
  std::vector<int> found;
  if (!entries_.empty()) find(box, 0, 0, entries_.size(), found);
  std::ranges::sort(found);
  return found;
}

}  // namespace tileref
