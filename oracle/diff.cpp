#include <fmt/core.h>
#include <tileref/base/error.h>
#include <tileref/oracle/detail/channels.h>
#include <tileref/oracle/diff.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace tileref {
namespace {

void require_same_size(ConstImageView a, ConstImageView b) {
  if (a.width == b.width && a.height == b.height) return;
  throw Error(
      fmt::format("cannot compare {}x{} pixels with {}x{}", a.width, a.height, b.width, b.height));
}

}  // namespace

Difference diff(ConstImageView a, ConstImageView b) {
  require_same_size(a, b);
  Difference found;
  int left = a.width, right = 0, top = a.height, bottom = 0;
  for (int y = 0; y < a.height; ++y) {
    const Rgba *row_a = a.row(y), *row_b = b.row(y);
    if (std::memcmp(row_a, row_b, a.width * sizeof(Rgba)) == 0) continue;
    for (int x = 0; x < a.width; ++x) {
      const int step = steps_between(row_a[x], row_b[x]);
      found.pixels += step > 0;
      found.worst_step = std::max(found.worst_step, step);
      left = std::min(left, step > 0 ? x : a.width);
      right = std::max(right, step > 0 ? x + 1 : 0);
    }
    top = std::min(top, y);
    bottom = y + 1;
  }
  if (found.pixels > 0) found.bounds = {left, top, right - left, bottom - top};
  return found;
}

Image diff_picture(ConstImageView a, ConstImageView b) {
  require_same_size(a, b);
  Image picture(a.width, a.height);
  for (int y = 0; y < a.height; ++y) {
    for (int x = 0; x < a.width; ++x) {
      const Rgba pixel = a.at(x, y);
      const int step = steps_between(pixel, b.at(x, y));
      const auto grey =
          static_cast<std::uint8_t>((pixel.r + 2 * pixel.g + pixel.b) * pixel.a / (255 * 10));
      const auto green = static_cast<std::uint8_t>(std::max(0, 256 - 4 * step));
      picture.at(x, y) = step > 0 ? Rgba{255, green, 0, 255} : Rgba{grey, grey, grey, 255};
    }
  }
  return picture;
}

}  // namespace tileref
