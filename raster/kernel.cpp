// Compiles the vector code once per instruction set. Scalable vectors cannot be members of structs,
// so those sets are left out, and their machines use fixed-width vectors.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#include "raster/kernel.h"

#include <array>
#include <bit>
#include <optional>

#include "reference/shader.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
#include "raster/aligned-inl.h"
#include "raster/warped-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace tileref::HWY_NAMESPACE {

void draw_with_shader(const Prepared& prepared, const records::Quad& quad, const Region& part,
                      BinPixels& bin) {
  records::Shader shader(prepared);
  for (int y = part.y; y < part.y + part.height; ++y) {
    for (int x = part.x; x < part.x + part.width; ++x)
      *bin.at(x, y) = shader.shade(quad, x, y, *bin.at(x, y));
  }
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

// Without vectors, the shader itself is as good as anything.
void draw_quad(const Prepared& prepared, const records::Quad& quad, const Region& part,
               BinPixels& bin) {
  draw_with_shader(prepared, quad, part, bin);
}

#else

template <class Brush>
HWY_NOINLINE void draw_with(const Prepared& prepared, const records::Quad& quad, const Region& part,
                            BinPixels& bin) {
  if (suits_aligned_path(quad)) {
    AlignedQuad<Brush>(prepared, quad, part, bin).draw();
  } else {
    WarpedQuad<Brush>(prepared, quad, part, bin).draw();
  }
}

void draw_quad(const Prepared& prepared, const records::Quad& quad, const Region& part,
               BinPixels& bin) {
  if (prepared.paints[quad.paint].blend >= records::kPlus)
    return draw_with_shader(prepared, quad, part, bin);
  static constexpr DrawQuad kByBrush[2][2] = {
      {draw_with<Brush<Gamma, false>>, draw_with<Brush<Gamma, true>>},
      {draw_with<Brush<Linear, false>>, draw_with<Brush<Linear, true>>}};
  kByBrush[prepared.color_space == ColorSpace::linear][is_opaque(prepared, quad)](prepared, quad,
                                                                                  part, bin);
}

#endif

}  // namespace tileref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tileref {

HWY_EXPORT(draw_quad);

// Highway's own dispatch has one choice for the whole process; here each rasterizer has its own.
const std::vector<Kernel>& kernels() {
  static const std::vector<Kernel> all = [] {
    std::vector<Kernel> found;
    const auto& table = HWY_DISPATCH_TABLE(draw_quad);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::ChosenTarget chosen;
      chosen.Update(target);
      found.push_back(
          {hwy::TargetName(target), table[std::size(table) == 1 ? 0 : chosen.GetIndex()]});
    }
    return found;
  }();
  return all;
}

}  // namespace tileref
#endif
