// Private: a frame under test, and how one of its pixels is held against a model's outcomes.
#pragma once

#include <tileref/oracle/detail/channels.h>
#include <random>

#include "bounds/model.h"

namespace tileref::bounds {

/// Pixels are given on the canvas.
struct Evidence {
  Region region;
  ConstImageView frame;
  ConstImageView exact;  // with the frame's kind of alpha
  Alpha alpha;
  ColorSpace space;
  /// If set, only these blocks are judged. They go row by row.
  const std::vector<bool>* examined = nullptr;
  std::span<const std::uint8_t> ignored;  ///< as in Verdict

  std::size_t block_at(glm::ivec2 p) const {
    const std::size_t columns = (region.width + kBlockSide - 1) / kBlockSide;
    return (p.y - region.y) / kBlockSide * columns + (p.x - region.x) / kBlockSide;
  }
  bool is_block_examined(glm::ivec2 p) const { return !examined || (*examined)[block_at(p)]; }
  bool is_ignored(glm::ivec2 p) const {
    return !ignored.empty() &&
           ignored[std::size_t(p.y - region.y) * region.width + (p.x - region.x)];
  }
  bool is_examined(glm::ivec2 p) const { return is_block_examined(p) && !is_ignored(p); }
  Rgba actual_at(glm::ivec2 p) const { return frame.at(p.x - region.x, p.y - region.y); }
  Rgba exact_at(glm::ivec2 p) const { return exact.at(p.x - region.x, p.y - region.y); }
};

/// Bounds wider than this many steps could hide a fault that a person would see.
inline constexpr float kLooseWidth = 32;

struct Match {
  const Outcome* outcome;  // the nearest to the pixel
  Colors allowed;          // its bytes, with the frame's kind of alpha
  Vec4 excess;             // how far each byte is outside them

  int steps() const { return static_cast<int>(largest(excess)); }
  float width() const { return largest(outcome->bytes.width()); }
};
Match match(Rgba pixel, std::span<const Outcome> outcomes, const Evidence& evidence);

/// For each pixel of an area, the furthest that a byte is outside its bounds.
class Excess {
 public:
  explicit Excess(const Region& area = {}) : area_(area), steps_(area_of(area)) {}

  const Region& area() const { return area_; }
  std::uint8_t& operator[](glm::ivec2 p) { return steps_[index_of(p)]; }
  std::uint8_t operator[](glm::ivec2 p) const { return steps_[index_of(p)]; }

  /// Of the pixels that are over `steps` outside.
  std::int64_t count(int steps = 0) const;
  Difference summary(int steps = 0) const;
  bool is_clear(const Region& part) const;
  void paste(const Excess& other, const Region& part);

 private:
  std::size_t index_of(glm::ivec2 p) const {
    return std::size_t(p.y - area_.y) * area_.width + (p.x - area_.x);
  }

  Region area_;
  std::vector<std::uint8_t> steps_;
};

using Pixels = std::vector<glm::ivec2>;

/// Up to `count` of the area's pixels that `accepts`, picked at random but the same every time.
template <class Accepts>
Pixels sample_pixels(const Region& area, std::size_t count, const Accepts& accepts) {
  constexpr std::int64_t kTriesForEach = 256;  // then they are so rare that listing them is cheaper
  std::minstd_rand random;
  Pixels found;
  if (const auto most = kTriesForEach * static_cast<std::int64_t>(count); area_of(area) > most) {
    for (std::int64_t tries = 0; tries < most && found.size() < count; ++tries) {
      const glm::ivec2 pixel{area.x + static_cast<int>(random() % area.width),
                             area.y + static_cast<int>(random() % area.height)};
      if (accepts(pixel)) found.push_back(pixel);
    }
    if (found.size() == count) return found;
    found.clear();
  }
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) {
      if (accepts(glm::ivec2(x, y))) found.emplace_back(x, y);
    }
  }
  count = std::min(count, found.size());
  for (std::size_t i = 0; i < count; ++i)
    std::swap(found[i], found[i + random() % (found.size() - i)]);
  found.resize(count);
  return found;
}

/// Calls visit(block, tracer) for the area's part of each block, on all cores.
/// It stops soon after a call returns false, and blocks from all over the area come early.
void for_each_block(const Model& model, const Region& area,
                    const std::function<bool(const Region&, Tracer&)>& visit);

}  // namespace tileref::bounds
