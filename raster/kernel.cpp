// Compiles the vector code once per instruction set.
#include "kernel.h"

#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include <tileref/base/detail/instruction_sets.h>
#include <tileref/reference/detail/shader.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
#include "paths/aligned-inl.h"
#include "paths/blit-inl.h"
#include "paths/flat-inl.h"
#include "paths/warped-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

HWY_NOINLINE void draw_with_shader(const Piece& piece, BinPixels& bin) {
  records::Shader shader(piece.prepared);
  const Region& part = piece.part;
  for (int y = part.y; y < part.y + part.height; ++y) {
    for (int x = part.x; x < part.x + part.width; ++x)
      *bin.at(x, y) = shader.shade(piece.quad, x, y, *bin.at(x, y));
  }
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

// Without vectors, the shader itself is as good as anything.

void fill(const Region& part, std::uint32_t pixel, BinPixels& bin) {
  for (int y = part.y; y < part.y + part.height; ++y)
    std::fill_n(bin.at(part.x, y), part.width, pixel);
}

constexpr auto draw = draw_with_shader;
constexpr decltype(Kernel::draw_blits) draw_blits = nullptr;
constexpr decltype(Kernel::stream) stream = nullptr;

Region trim_texels(const Prepared& /*prepared*/, const records::Quad& /*quad*/,
                   const Region& texels) {
  return texels;
}

#else

void fill(const Region& part, std::uint32_t pixel, BinPixels& bin) {
  std::uint32_t* row = bin.at(part.x, part.y);
  for (int y = part.height, width = part.width; y > 0; --y, row += BinPixels::kStride) {
    for (int x = 0; x < width; x += kLanes) store(ints(pixel), row + x);
  }
}

template <template <class, bool> class Path, class Space, bool kOpaque>
HWY_NOINLINE void draw_along(const Piece& piece, BinPixels& bin) {
  Path<Space, kOpaque>(piece, bin).draw();
}

template <class Space, bool kOpaque>
HWY_INLINE void draw_in(const Piece& piece, BinPixels& bin) {
  if (!suits_aligned_path(piece.quad)) return draw_along<WarpedQuad, Space, kOpaque>(piece, bin);
  if (piece.has_one_texel()) return draw_flat<Space>(piece, bin);
  draw_along<AlignedQuad, Space, kOpaque>(piece, bin);
}

void draw(const Piece& piece, BinPixels& bin) {
  if (!piece.stages.within(kVectorStages)) return draw_with_shader(piece, bin);
  if (piece.prepared.color_space == ColorSpace::linear) {
    return piece.opaque ? draw_in<Linear, true>(piece, bin) : draw_in<Linear, false>(piece, bin);
  }
  piece.opaque ? draw_in<Gamma, true>(piece, bin) : draw_in<Gamma, false>(piece, bin);
}

void draw_blits(const BlitPiece& piece) {
  piece.color_space == ColorSpace::linear ? blit<Linear>(piece) : blit<Gamma>(piece);
}

void stream(BinPixels& bin, ImageView target) {
  constexpr int kLine = 16;  // pixels; part of a cache line is better written the usual way
  for (int y = 0; y < target.height; ++y) {
    const std::uint32_t* from = bin.words + y * BinPixels::kStride;
    auto* to = reinterpret_cast<std::uint32_t*>(target.row(y));
    const int first =
        std::min<int>(-reinterpret_cast<std::uintptr_t>(to) / 4 % kLine, target.width);
    const int end = target.width - (target.width - first) % kLine;
    std::copy(from, from + first, to);
    for (int x = first; x < end; x += kLanes) hn::Stream(as_words(load(from + x)), kWords, to + x);
    std::copy(from + end, from + target.width, to + end);
  }
  hwy::FlushStream();
}

Region trim_texels(const Prepared& prepared, const records::Quad& quad, const Region& texels) {
  const records::Cell& cell = prepared.cells[quad.cells];
  const auto find =
      prepared.color_space == ColorSpace::linear ? &Blanks::find<Linear> : &Blanks::find<Gamma>;
  Blanks blanks;
  (blanks.*find)(prepared.paints[quad.paint], cell, *prepared.levels[cell.level], texels);
  return blanks.trimmed(texels);
}

#endif

Kernel kernel() {
  return {hwy::TargetName(HWY_TARGET), fill, draw, draw_blits, stream, trim_texels};
}

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tileref {

#if HWY_TARGETS == HWY_STATIC_TARGET

const std::vector<Kernel>& kernels() {
  static const std::vector<Kernel> only{HWY_STATIC_DISPATCH(kernel)()};
  return only;
}

#else

HWY_EXPORT(kernel);

// Highway's own dispatch has one choice for the whole process; here each rasterizer has its own.
const std::vector<Kernel>& kernels() {
  static const std::vector<Kernel> all = [] {
    std::vector<Kernel> found;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::ChosenTarget chosen;
      chosen.Update(target);
      found.push_back(HWY_DISPATCH_TABLE(kernel)[chosen.GetIndex()]());
    }
    return found;
  }();
  return all;
}

#endif

}  // namespace tileref
#endif
