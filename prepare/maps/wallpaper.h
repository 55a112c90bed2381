// Private: the mean colour of an area that shows only repeated or stretched images, in a time that
// does not depend on the area.
#pragma once

#include "maps/patch.h"

namespace tileref {

/// Any number of threads may use it at once.
class Wallpaper {
 public:
  explicit Wallpaper(const Ground& ground) : ground_(ground) {}

  /// The mean times the area, with colours as the shader holds them. The stamps are bottom first.
  glm::dvec4 sum(std::vector<Stamp> stamps, const Box& area) const;

 private:
  /// One period of the picture that several stamps make together.
  struct Pattern {
    std::vector<Stamp> stamps;
    glm::dvec2 period;  // in the map's pixels
    ImageSums sums;
  };

  // The stamps of these three cover the whole area.
  glm::dvec4 mean(const std::vector<Stamp>& stamps, const Box& area) const;
  glm::dvec4 mean_of_unrelated(const std::vector<Stamp>& stamps, const Box& area) const;
  std::shared_ptr<const Pattern> pattern_of(const std::vector<Stamp>& stamps) const;

  Ground ground_;
  mutable std::mutex mutex_;
  mutable std::deque<std::shared_ptr<const Pattern>> patterns_;  // the latest few
};

}  // namespace tileref
