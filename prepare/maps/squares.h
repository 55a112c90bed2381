// Private: drawing a map with many pixels to a sample, at far less than the cost of its pixels.
//
// Layers must be put together before they are averaged, or one that is covered would show through.
// But a map shows the same few piles of tiles over and over. So it is cut into squares the size of
// its cells, and each different square is drawn and averaged once.
#pragma once

#include <unordered_map>

#include "maps/patch.h"

namespace tileref {

class Squares {
 public:
  using Point = Patch::Point;

  /// In pixels. The sum of a square of them fits an int.
  static constexpr int kLongestSide = 256;

  /// A stamp, placed from its square's corner, on top of an earlier pile.
  struct Pile {
    const Pile* under;
    Stamp top;

    bool operator==(const Pile&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Pile& pile) const;
  };
  /// Each with its samples, once it has been drawn. They last from one patch to the next.
  using Piles = std::unordered_map<Pile, Image, Hash>;

  /// For the samples from `low` up to `high`. `side` is in pixels, and a multiple of `step`.
  Squares(Point low, Point high, int step, glm::ivec2 side, const Ground& ground, Piles& piles);

  /// The pixels that stamps may be added for.
  Box area() const;
  /// Over those added before.
  void add(const Stamp& stamp);
  void paste_into(Patch& patch) const;

 private:
  Image samples_of(const Pile& pile) const;

  int step_;
  glm::dvec2 side_;
  Ground ground_;
  Point first_, count_;                      // in squares
  std::vector<Piles::value_type*> squares_;  // row by row; null where nothing is drawn
  Piles& piles_;
};

}  // namespace tileref
