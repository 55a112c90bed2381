// The loops are plain so that the compiler vectorises them, once for each instruction set.
#include "image/codecs/png_filter.h"

#include <cstring>

#include <tileref/base/detail/assert.h>
#include <tileref/base/detail/instruction_sets.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/codecs/png_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

using Byte = std::uint8_t;

void subtract(const Byte* from, const Byte* predicted, std::size_t count, Byte* __restrict out) {
  for (std::size_t i = 0; i < count; ++i) out[i] = from[i] - predicted[i];
}

Byte gap(Byte a, Byte b) { return std::max(a, b) - std::min(a, b); }

// Of left, above and corner, the nearest to left + above - corner; worked out within bytes.
Byte paeth(Byte left, Byte above, Byte corner) {
  const Byte to_left = gap(above, corner), to_above = gap(left, corner);
  // Unless the corner lies between the other two, it is no nearer than they are.
  const Byte to_corner = gap(to_left, to_above) | ((left >= corner) == (above >= corner) ? 255 : 0);
  const Byte side = to_left <= to_above ? left : above;
  return std::min(to_left, to_above) <= to_corner ? side : corner;
}

void filter_row(PngFilter filter, const Byte* row, const Byte* above, std::size_t size,
                std::size_t pixel, Byte* __restrict out) {
  if (filter == PngFilter::up) return subtract(row, above, size, out);
  if (filter == PngFilter::paeth) {
    subtract(row, above, pixel, out);
    for (std::size_t i = pixel; i < size; ++i)
      out[i] = row[i] - paeth(row[i - pixel], above[i], above[i - pixel]);
    return;
  }
  const std::size_t plain = filter == PngFilter::sub ? pixel : size;
  std::memcpy(out, row, plain);
  subtract(row + plain, row, size - plain, out + plain);
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tileref {
namespace {

HWY_EXPORT(filter_row);

using Byte = std::uint8_t;
constexpr std::size_t kOverrun = 8;  // what drop_alpha may write past a row

void drop_alpha(const Rgba* row, int width, Byte* out) {
  int x = 0;
  for (; x + 2 <= width; x += 2, out += 6) {
    std::uint64_t two = 0;
    std::memcpy(&two, row + x, sizeof(two));
    two = (two & 0xFFFFFF) | (two >> 8 & 0xFFFFFF000000);
    std::memcpy(out, &two, sizeof(two));
  }
  if (x < width) std::memcpy(out, row + x, sizeof(Rgba));
}

}  // namespace

std::span<const Byte> PngRowFilter::apply(ConstImageView rows, int channels, PngFilter filter) {
  TILEREF_ASSERT((channels == 3 || channels == 4) && filter != PngFilter::average);
  const std::size_t size = std::size_t{1} * rows.width * channels, total = (size + 1) * rows.height;
  filtered_.resize(std::max(filtered_.size(), total + kOverrun));
  packed_.resize(2 * (size + kOverrun));
  const Byte* above = nullptr;
  for (int y = 0; y < rows.height; ++y) {
    Byte* out = &filtered_[y * (size + 1)];
    const PngFilter used = y == 0 && filter != PngFilter::none ? PngFilter::sub : filter;
    *out++ = static_cast<Byte>(used);
    const Byte* row = reinterpret_cast<const Byte*>(rows.row(y));
    if (channels == 3) {
      Byte* packed = used == PngFilter::none ? out : &packed_[y % 2 * (size + kOverrun)];
      drop_alpha(rows.row(y), rows.width, packed);
      row = packed;
    }
    if (row != out) HWY_DYNAMIC_DISPATCH(filter_row)(used, row, above, size, channels, out);
    above = row;
  }
  return {filtered_.data(), total};
}

}  // namespace tileref
#endif
