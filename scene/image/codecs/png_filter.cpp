// Compiled once for each instruction set.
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

namespace hn = hwy::HWY_NAMESPACE;
using Byte = std::uint8_t;

void subtract(const Byte* from, const Byte* predicted, std::size_t count, Byte* __restrict out) {
  for (std::size_t i = 0; i < count; ++i) out[i] = from[i] - predicted[i];
}

// Of left, above and corner, the nearest to left + above - corner; worked out within bytes.
template <class D, class V>
HWY_INLINE V paeth(D d, V left, V above, V corner) {
  const auto gap = [](V a, V b)
                       HWY_ATTR { return hn::SaturatedSub(a, b) | hn::SaturatedSub(b, a); };
  const auto is_at_most = [](V a, V b) HWY_ATTR { return hn::Eq(hn::Min(a, b), a); };
  const V to_left = gap(above, corner), to_above = gap(left, corner);
  // Unless the corner lies between the other two, it is no nearer than they are.
  const auto is_between = hn::Xor(is_at_most(corner, left), is_at_most(corner, above));
  const V to_corner = hn::IfThenElse(is_between, gap(to_left, to_above), hn::Set(d, 255));
  const V side = hn::IfThenElse(is_at_most(to_left, to_above), left, above);
  return hn::IfThenElse(is_at_most(hn::Min(to_left, to_above), to_corner), side, corner);
}

void filter_by_paeth(const Byte* row, const Byte* above, std::size_t size, std::size_t pixel,
                     Byte* __restrict out) {
  std::size_t i = pixel;
  const auto filter_with = [&](auto d) HWY_ATTR {
    for (; i + hn::Lanes(d) <= size; i += hn::Lanes(d)) {
      const auto predicted = paeth(d, hn::LoadU(d, row + i - pixel), hn::LoadU(d, above + i),
                                   hn::LoadU(d, above + i - pixel));
      hn::StoreU(hn::LoadU(d, row + i) - predicted, d, out + i);
    }
  };
  subtract(row, above, pixel, out);
  filter_with(hn::ScalableTag<Byte>());
  filter_with(hn::CappedTag<Byte, 1>());
}

// It may write one byte past the row.
void drop_alpha(const Byte* rgba, std::size_t width, Byte* __restrict out) {
  std::size_t x = 0;
#if HWY_TARGET != HWY_SCALAR
  constexpr hn::Full128<Byte> kFour;
  alignas(16) static constexpr Byte kOrder[16] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
  for (; x + 5 <= width; x += 4)
    hn::StoreU(hn::TableLookupBytes(hn::LoadU(kFour, rgba + 4 * x), hn::Load(kFour, kOrder)), kFour,
               out + 3 * x);
#endif
  for (; x < width; ++x) std::memcpy(out + 3 * x, rgba + 4 * x, 4);
}

void filter_row(PngFilter filter, const Byte* row, const Byte* above, std::size_t size,
                std::size_t pixel, Byte* __restrict out) {
  if (filter == PngFilter::up) return subtract(row, above, size, out);
  if (filter == PngFilter::paeth) return filter_by_paeth(row, above, size, pixel, out);
  const std::size_t plain = filter == PngFilter::sub ? pixel : size;
  std::memcpy(out, row, plain);
  subtract(row + plain, row, size - plain, out + plain);
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tileref {
namespace {

HWY_EXPORT(drop_alpha);
HWY_EXPORT(filter_row);

using Byte = std::uint8_t;
constexpr std::size_t kOverrun = 1;  // what drop_alpha may write past a row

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
      HWY_DYNAMIC_DISPATCH(drop_alpha)(row, rows.width, packed);
      row = packed;
    }
    if (row != out) HWY_DYNAMIC_DISPATCH(filter_row)(used, row, above, size, channels, out);
    above = row;
  }
  return {filtered_.data(), total};
}

}  // namespace tileref
#endif
