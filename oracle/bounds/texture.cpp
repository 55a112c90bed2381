#include "bounds/texture.h"

#include <tileref/scene/detail/mip_storage.h>
#include <tileref/scene/detail/srgb.h>

namespace tileref::bounds {

// A sheet that is read in the wrong space was still made in the right one.
Texture::Texture(Sheet sheet, ColorSpace scene_space, const Faults& faults)
    : sheet_(std::move(sheet)), made_in_(faults.colors.value_or(scene_space)) {
  if (sheet_ && faults.texels.value_or(scene_space) == ColorSpace::linear)
    light_ = srgb_tables().light.data();
  const MipStorage& storage = *sheet_.level(0, made_in_).storage;
  for (std::size_t i = 0; i + MipStorage::kPadding < storage.block_low.size(); ++i)
    range_.include({decode(storage.block_low[i], light_), decode(storage.block_high[i], light_)});

  const bool is_straight =
      faults.alpha == AlphaFault::straight_texels || faults.alpha == AlphaFault::multiplied_late;
  if (!is_straight || range_.low[3] == 255) return;
  range_.high = splat(255);
  Image opaque = sheet_.image();
  for (Rgba& texel : opaque.pixels()) texel.a = 255;
  const Sheet colors(std::move(opaque));
  for (int index = 0; index < level_count(); ++index) {
    MipLevel& mip = straight_mips_.emplace_back(sheet_.level(index, made_in_));
    auto& words = straight_texels_.emplace_back(mip.texels.size());
    std::ranges::transform(
        mip.texels, colors.level(index, made_in_).texels, words.begin(),
        [](auto alpha, auto rgb) { return (alpha & ~0xFFFFFF) | (rgb & 0xFFFFFF); });
    mip.texels = words;
  }
}

Pipeline::Pipeline(const QuadList& list, const Faults& faults) : list_(list), faults_(faults) {
  for (const Sheet& sheet : list.sheets())
    textures_.try_emplace(sheet, sheet, list.scene().color_space, faults);
}

}  // namespace tileref::bounds
