// Draws playlist.txt with the SDL_Renderer that the argument names.
#include <SDL2/SDL.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <map>

#include "playlist.h"

namespace {

using playlist::kHeight;
using playlist::kWidth;

struct Player {
  SDL_Renderer* renderer;
  std::map<std::string, SDL_Texture*> textures;

  SDL_Texture* texture_of(const playlist::Sprite& sprite) {
    SDL_Texture*& texture = textures[sprite.sheet + sprite.filter];
    if (texture) return texture;
    int width = 0;
    int height = 0;
    stbi_uc* texels = stbi_load(sprite.sheet.c_str(), &width, &height, nullptr, 4);
    texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width,
                                height);
    SDL_UpdateTexture(texture, nullptr, texels, width * 4);
    stbi_image_free(texels);
    if (sprite.filter == "linear") SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    return texture;
  }

  void clear() const {
    SDL_SetRenderDrawColor(renderer, 0x29, 0x2b, 0x3b, 255);
    SDL_RenderClear(renderer);
  }

  void draw(const playlist::Sprite& sprite) {
    SDL_Texture* texture = texture_of(sprite);
    SDL_SetTextureColorMod(texture, sprite.color[0], sprite.color[1], sprite.color[2]);
    SDL_SetTextureAlphaMod(texture, sprite.color[3]);
    SDL_SetTextureBlendMode(texture, sprite.additive ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND);
    const SDL_Rect clip{sprite.clip.x, sprite.clip.y, sprite.clip.width, sprite.clip.height};
    SDL_RenderSetClipRect(renderer, &clip);

    // SDL has no parents, but the renderer's scale acts as one at the origin.
    SDL_RenderSetScale(renderer, sprite.parent_scale.x, sprite.parent_scale.y);
    const float x = sprite.centre.x + sprite.parent_position.x / sprite.parent_scale.x;
    const float y = sprite.centre.y + sprite.parent_position.y / sprite.parent_scale.y;
    const SDL_Rect from{sprite.source.x, sprite.source.y, sprite.source.width,
                        sprite.source.height};
    const float width = from.w * sprite.scale.x;
    const float height = from.h * sprite.scale.y;
    const SDL_FRect to{x - width / 2, y - height / 2, width, height};
    const auto flip = static_cast<SDL_RendererFlip>((sprite.flip_x ? SDL_FLIP_HORIZONTAL : 0) |
                                                    (sprite.flip_y ? SDL_FLIP_VERTICAL : 0));
    SDL_RenderCopyExF(renderer, texture, &from, &to, sprite.degrees, nullptr, flip);
    SDL_RenderSetScale(renderer, 1, 1);
    SDL_RenderSetClipRect(renderer, nullptr);
  }

  void fill(const playlist::Rect& rect) const {
    const SDL_Rect area{rect.x, rect.y, rect.width, rect.height};
    SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
    SDL_RenderFillRect(renderer, &area);
  }

  void save(const std::string& file) const {
    std::vector<std::uint8_t> pixels(kWidth * kHeight * 3);
    SDL_RenderReadPixels(renderer, nullptr, SDL_PIXELFORMAT_RGB24, pixels.data(), kWidth * 3);
    stbi_write_png(file.c_str(), kWidth, kHeight, 3, pixels.data(), kWidth * 3);
    SDL_RenderPresent(renderer);
  }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  SDL_SetHint(SDL_HINT_RENDER_DRIVER, argv[1]);
  SDL_Init(SDL_INIT_VIDEO);
  SDL_Window* window = SDL_CreateWindow("player", 0, 0, kWidth, kHeight, 0);
  Player player{SDL_CreateRenderer(window, -1, 0), {}};
  // SDL falls back on another renderer in silence.
  SDL_RendererInfo info{};
  if (SDL_GetRendererInfo(player.renderer, &info) != 0 || std::string(info.name) != argv[1]) {
    SDL_Log("No %s renderer. %s", argv[1], SDL_GetError());
    return 1;
  }
  playlist::play(player);
  SDL_Quit();
}
