// Making and comparing frames in tests.
#pragma once

#include <fmt/core.h>
#include <tileref/oracle/diff.h>
#include <tileref/reference/reference.h>

#include "tests/support/testing.h"

namespace tileref {

inline constexpr Rgba kBlack{0, 0, 0, 255}, kWhite{255, 255, 255, 255}, kMagenta{255, 0, 255, 255};

inline void PrintTo(const Rgba& p, std::ostream* out) {
  *out << fmt::format("({}, {}, {}, {})", p.r, p.g, p.b, p.a);
}
inline void PrintTo(const Region& r, std::ostream* out) {
  *out << fmt::format("{},{},{},{}", r.x, r.y, r.width, r.height);
}

inline bool operator==(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) {
  return std::ranges::equal(a, b);
}

inline Image image_of(int width, std::initializer_list<Rgba> pixels) {
  return Image(ConstImageView{pixels.begin(), width, static_cast<int>(pixels.size()) / width});
}

inline Image reference_frame(const Scene& scene) {
  Image frame(scene.width, scene.height);
  draw_reference(prepare(scene), frame);
  return frame;
}

inline testing::AssertionResult same_pixels(ConstImageView actual, ConstImageView expected) {
  const Difference found = diff(actual, expected);
  if (found.pixels == 0) return testing::AssertionSuccess();
  int x = found.bounds.x;
  const int y = found.bounds.y;
  while (actual.at(x, y) == expected.at(x, y)) ++x;
  return testing::AssertionFailure()
         << found.pixels << " pixels differ within " << testing::PrintToString(found.bounds)
         << "; at " << x << "," << y << " is " << testing::PrintToString(actual.at(x, y))
         << ", not " << testing::PrintToString(expected.at(x, y));
}

}  // namespace tileref
