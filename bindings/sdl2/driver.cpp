#include "driver.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace tileref::sdl2 {
namespace {

void require(bool succeeded, const char* doing) {
  if (!succeeded) throw Error(fmt::format("SDL cannot {}: {}", doing, SDL_GetError()));
}

// SDL keeps the viewport and the clip rectangle in fractions of a pixel, but gives and takes them
// as whole multiples of the scale. So the scale is made tiny for the moment.
class ViewState {
 public:
  explicit ViewState(SDL_Renderer* renderer)
      : is_clipped(SDL_RenderIsClipEnabled(renderer)), renderer_(renderer) {
    SDL_RenderGetScale(renderer, &scale.x, &scale.y);
    const auto read = [&] {
      SDL_RenderGetViewport(renderer, &viewport);
      SDL_RenderGetClipRect(renderer, &clip);
    };
    with_tiny_scale(read);  // in whole pixels, to see how many bits are to spare
    double largest = 1;
    for (const auto& [x, y, w, h] : {viewport, clip})
      largest = std::max(
          {largest, std::abs(1.0 * x), std::abs(1.0 * y), std::abs(1.0 * w), std::abs(1.0 * h)});
    constexpr int kMostBits = 14, kIntBits = 30;
    fraction_bits = std::clamp(kIntBits - 1 - std::ilogb(largest), 0, kMostBits);
    with_tiny_scale(read);
  }

  void restore() const {
    with_tiny_scale([&] {
      SDL_RenderSetViewport(renderer_, &viewport);
      SDL_RenderSetClipRect(renderer_, is_clipped ? &clip : nullptr);
    });
  }

  SDL_FPoint scale{};
  SDL_Rect viewport{}, clip{};
  int fraction_bits = 0;  // of those two
  bool is_clipped;

 private:
  template <class Action>
  void with_tiny_scale(const Action& action) const {
    const float tiny = std::ldexp(1.0F, -fraction_bits);
    SDL_RenderSetScale(renderer_, tiny, tiny);
    action();
    SDL_RenderSetScale(renderer_, scale.x, scale.y);
  }

  SDL_Renderer* renderer_;
};

// SDL rounds each of the four down.
Region in_pixels(const SDL_Rect& rect, int fraction_bits) {
  constexpr int kFarthest = 1 << 28;  // so that sums of them fit
  const auto whole = [&](int x) { return std::clamp(x >> fraction_bits, -kFarthest, kFarthest); };
  return {whole(rect.x), whole(rect.y), whole(rect.w), whole(rect.h)};
}

// Reads all of `wanted`, a texture or null for the window, after `draw` has been called on it.
template <class Draw>
Image read_target(SDL_Renderer* renderer, SDL_Texture* target, SDL_Texture* wanted,
                  const Draw& draw) {
  const ViewState before(renderer);
  require(SDL_SetRenderTarget(renderer, wanted) == 0 || wanted == target, "change its target");
  const ViewState own(renderer);
  SDL_RenderSetViewport(renderer, nullptr);
  draw();
  int width = 0, height = 0;
  require(SDL_GetRendererOutputSize(renderer, &width, &height) == 0, "tell its size");
  Image image(width, height);
  require(SDL_RenderReadPixels(renderer, nullptr, SDL_PIXELFORMAT_RGBA32, image.pixels().data(),
                               static_cast<int>(image.view().stride)) == 0,
          "read pixels back");
  own.restore();
  SDL_SetRenderTarget(renderer, target);
  before.restore();
  return image;
}

// With no colour or alpha mod, and no blending.
void copy_plainly(SDL_Renderer* renderer, SDL_Texture* texture) {
  SDL_Color mod{};
  SDL_BlendMode blend{};
  SDL_GetTextureColorMod(texture, &mod.r, &mod.g, &mod.b);
  SDL_GetTextureAlphaMod(texture, &mod.a);
  SDL_GetTextureBlendMode(texture, &blend);
  const auto set = [&](SDL_Color color, SDL_BlendMode mode) {
    SDL_SetTextureColorMod(texture, color.r, color.g, color.b);
    SDL_SetTextureAlphaMod(texture, color.a);
    SDL_SetTextureBlendMode(texture, mode);
  };
  set({255, 255, 255, 255}, SDL_BLENDMODE_NONE);
  require(SDL_RenderCopy(renderer, texture, nullptr, nullptr) == 0, "copy a texture");
  set(mod, blend);
}

}  // namespace

View::View(SDL_Renderer* renderer) {
  const ViewState state(renderer);
  clip = in_pixels(state.viewport, state.fraction_bits);
  origin = {clip.x, clip.y};
  scale = {state.scale.x, state.scale.y};
  size =
      glm::dvec2(state.viewport.w, state.viewport.h) / scale / std::ldexp(1.0, state.fraction_bits);
  if (!state.is_clipped) return;
  const auto [x, y, width, height] = in_pixels(state.clip, state.fraction_bits);
  clip = intersection(clip, {clip.x + x, clip.y + y, width, height});
}

Image read_window(SDL_Renderer* renderer, SDL_Texture* target) {
  Image frame = read_target(renderer, target, nullptr, [] {});
  for (Rgba& pixel : frame.pixels()) pixel.a = 255;
  return frame;
}

Image read_texture(SDL_Renderer* renderer, SDL_Texture* target, SDL_Texture* texture) {
  int width = 0, height = 0;
  SDL_QueryTexture(texture, nullptr, nullptr, &width, &height);
  // In another order, SDL's opengles2 renderer swaps the red and blue of a YUV texture.
  SDL_Texture* copy = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ABGR8888,
                                        SDL_TEXTUREACCESS_TARGET, width, height);
  require(copy, "make a target texture");
  const std::shared_ptr<void> owner(copy, SDL_DestroyTexture);
  return read_target(renderer, target, copy, [&] { copy_plainly(renderer, texture); });
}

}  // namespace tileref::sdl2
