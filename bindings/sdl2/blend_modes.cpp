// With s and a for the source's straight colour and alpha, and d for the target's colour:
//   NONE   s, and it stores a too      MOD  d s
//   BLEND  s a + d (1 - a)             MUL  d (s + 1 - a)
//   ADD    s a + d                     and, composed by many programs, s + d (1 - a)
#include "blend_modes.h"

#include "shapes.h"

namespace tileref::sdl2 {
namespace {

SDL_BlendMode premultiplied_mode() {
  return SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
                                    SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE,
                                    SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
}

bool is_opaque(const Material& m) {
  return m.base_color.a == 1 &&
         m.base_color_texture.level(0, ColorSpace::gamma, {Alpha::straight}).opaque;
}

template <class Change>
Sheet with_texels_changed(const Sheet& sheet, const Change& change) {
  Image image = sheet.image();
  for (Rgba& texel : image.pixels()) texel = change(texel);
  return Sheet(std::move(image));
}

}  // namespace

void BlendModes::clear(SDL_Color color) {
  const SDL_Color solid{color.r, color.g, color.b, 255};
  is_opaque_ = !has_alpha_ || color.a == 255;
  scene_.background = color_of(is_opaque_ ? solid : SDL_Color{0, 0, 0, color.a});
  if (is_opaque_ || color.r + color.g + color.b == 0) return;
  // A background would be premultiplied, but SDL stores the bytes as they are.
  scene_.draws.push_back({{.base_color = color_of(solid), .blend = Blend::add},
                          Rect{0, 0, 1.0 * scene_.width, 1.0 * scene_.height}});
}

Draw BlendModes::without_alpha(Draw draw, Blend blend) {
  Material& m = draw.material;
  m.base_color.a = 1;
  m.blend = blend;
  if (is_opaque(m)) return draw;
  Sheet& opaque = opaque_sheets_[m.base_color_texture];
  if (!opaque)
    opaque = with_texels_changed(m.base_color_texture, [](Rgba t) {
      return Rgba{t.r, t.g, t.b, 255};
    });
  m.base_color_texture = opaque;
  return draw;
}

// MUL's factor runs up to 2. So this multiplies by half of it, and then doubles the result.
void BlendModes::add_multiplied(const Draw& draw) {
  constexpr int kHalf = 127;  // color_dodge with 128 divides by 127 / 255
  const Color& c = draw.material.base_color;
  Sheet& factors = factor_sheets_[{draw.material.base_color_texture, {c.r, c.g, c.b, c.a}}];
  if (!factors) {
    factors = with_texels_changed(draw.material.base_color_texture, [&](Rgba t) {
      const auto factor = [&](float color) {
        return static_cast<std::uint8_t>(std::lround(kHalf * (1 + (color - t.a * c.a) / 255)));
      };
      return Rgba{factor(t.r * c.r), factor(t.g * c.g), factor(t.b * c.b), 255};
    });
  }
  Material& halving = scene_.draws.emplace_back(draw).material;
  halving.base_color_texture = factors;
  halving.base_color = {1, 1, 1};
  halving.blend = Blend::multiply;
  scene_.draws.emplace_back(draw).material = {.base_color = "#808080", .blend = Blend::color_dodge};
}

void BlendModes::add(Draw draw, SDL_BlendMode blend) {
  std::vector<Draw>& draws = scene_.draws;
  const bool is_solid = !draw.ignore && is_opaque(draw.material);
  if (blend == SDL_BLENDMODE_NONE && has_alpha_ && !is_solid) {
    is_opaque_ = false;
    draw.ignore = true;
  }
  if (draw.ignore || blend == SDL_BLENDMODE_BLEND) {
    draws.push_back(draw);
  } else if (blend == SDL_BLENDMODE_ADD) {
    draws.emplace_back(draw).material.blend = Blend::add;
  } else if (blend == SDL_BLENDMODE_NONE) {
    draws.push_back(without_alpha(draw, Blend::over));
  } else if (is_opaque_ &&
             (blend == SDL_BLENDMODE_MOD || (blend == SDL_BLENDMODE_MUL && is_solid))) {
    draws.push_back(without_alpha(draw, Blend::multiply));
  } else if (is_opaque_ && blend == SDL_BLENDMODE_MUL) {
    add_multiplied(draw);
  } else if (blend == premultiplied_mode()) {
    draws.emplace_back(draw).material.base_color = {0, 0, 0, draw.material.base_color.a};
    draws.push_back(without_alpha(draw, Blend::add));
  } else {
    is_opaque_ = !has_alpha_;
    draws.emplace_back(draw).ignore = true;
  }
}

}  // namespace tileref::sdl2
