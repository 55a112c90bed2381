#include "bounds/texture.h"

#include <tileref/scene/detail/mip_storage.h>
#include <tileref/scene/detail/srgb.h>

namespace tileref::bounds {

// A sheet that is read in the wrong space was still made in the right one.
Texture::Texture(const Material& material, const Pipeline& pipeline)
    : sheet_(material.base_color_texture),
      made_in_(pipeline.faults().colors.value_or(pipeline.list().scene().color_space)),
      alpha_(pipeline.faults().alpha == AlphaFault::straight_texels
                 ? Alpha::straight
                 : filter_alpha_of(material, pipeline.faults())),
      first_level_(sheet_.level(0, made_in_, {alpha_})) {
  const ColorSpace read_in = pipeline.faults().texels.value_or(pipeline.list().scene().color_space);
  if (sheet_ && read_in == ColorSpace::linear) light_ = srgb_tables().light.data();
  range_ = {decode(first_level_.storage->low, light_), decode(first_level_.storage->high, light_)};
}

}  // namespace tileref::bounds
