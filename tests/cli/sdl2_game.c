// A program for the recorder's tests, which knows nothing of tileref. Each frame uses another part
// of SDL_Renderer; record_test.cpp lists them.
#include <SDL.h>

enum { kWidth = 200, kHeight = 150, kSide = 32 };

static SDL_Renderer* renderer;
static SDL_Texture *sprite, *stream, *cache, *screen;

// A soft disc, whose transparent corners have a colour too.
static void paint(Uint8* pixels, int pitch, int shade) {
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const int alpha = 3 * (230 - (x - 16) * (x - 16) - (y - 16) * (y - 16));
      const SDL_Color texel = {(Uint8)(8 * x), (Uint8)(x < 9 && y < 20 ? 250 : 5 * y), (Uint8)shade,
                               (Uint8)SDL_clamp(alpha, 0, 255)};
      SDL_memcpy(pixels + y * pitch + 4 * x, &texel, 4);
    }
  }
}

static void clear(Uint8 red, Uint8 green, Uint8 blue, Uint8 alpha) {
  SDL_SetRenderDrawColor(renderer, red, green, blue, alpha);
  SDL_RenderClear(renderer);
}

static void draw_sprites(void) {
  SDL_SetTextureScaleMode(sprite, SDL_ScaleModeLinear);
  SDL_RenderCopy(renderer, sprite, NULL, &(SDL_Rect){4, 4, 32, 32});
  SDL_RenderCopyF(renderer, sprite, &(SDL_Rect){8, 4, 40, 20}, &(SDL_FRect){40.3F, 4.6F, 50, 41});
  SDL_SetTextureColorMod(sprite, 255, 130, 60);
  SDL_SetTextureAlphaMod(sprite, 170);
  SDL_RenderCopyEx(renderer, sprite, NULL, &(SDL_Rect){20, 50, 60, 40}, 25, NULL,
                   SDL_FLIP_VERTICAL);
  SDL_SetTextureColorMod(sprite, 255, 255, 255);
  SDL_SetTextureAlphaMod(sprite, 255);
  SDL_RenderCopyExF(renderer, sprite, NULL, &(SDL_FRect){90, 20, 44, 44}, 90, &(SDL_FPoint){3, 20},
                    SDL_FLIP_HORIZONTAL);
}

static void draw_shapes(void) {
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
  SDL_SetRenderDrawColor(renderer, 250, 200, 40, 140);
  SDL_RenderFillRects(renderer, (SDL_Rect[]){{5, 5, 30, 20}, {20, 15, 30, -9}}, 2);
  SDL_RenderFillRectF(renderer, &(SDL_FRect){60.3F, 5.7F, 20, 9.1F});
  SDL_RenderDrawRects(renderer, (SDL_Rect[]){{5, 40, 30, 20}, {40, 40, 1, 1}, {45, 40, 1, 9}}, 3);
  SDL_RenderDrawLines(renderer, (SDL_Point[]){{60, 30}, {99, 42}, {70, 80}, {70, 50}, {60, 30}}, 5);
  SDL_RenderDrawLineF(renderer, 120.2F, 60.7F, -20, 90.4F);
  SDL_RenderDrawLine(renderer, 10, 70, 14, 72);
  SDL_RenderDrawPoints(renderer, (SDL_Point[]){{3, 3}, {3, 3}, {110, 8}}, 3);
}

static void draw_blend_modes(void) {
  const SDL_BlendMode modes[] = {
      SDL_BLENDMODE_NONE, SDL_BLENDMODE_ADD, SDL_BLENDMODE_MOD, SDL_BLENDMODE_MUL,
      SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA,
                                 SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE,
                                 SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD)};
  for (int i = 0; i < 5; ++i) {
    SDL_SetTextureBlendMode(sprite, modes[i]);
    SDL_RenderCopy(renderer, sprite, NULL, &(SDL_Rect){40 * i, 10, 39, 50});
    SDL_SetRenderDrawBlendMode(renderer, modes[i]);
    SDL_SetRenderDrawColor(renderer, 200, 90, 30, 120);
    SDL_RenderFillRect(renderer, &(SDL_Rect){40 * i + 5, 50, 30, 40});
  }
  SDL_SetTextureBlendMode(sprite, SDL_BLENDMODE_BLEND);
}

static void draw_in_views(void) {
  SDL_RenderSetLogicalSize(renderer, 120, 70);
  draw_sprites();
  SDL_RenderSetClipRect(renderer, &(SDL_Rect){7, 11, 70, 43});
  draw_shapes();
  SDL_RenderSetClipRect(renderer, NULL);
  SDL_RenderSetViewport(renderer, &(SDL_Rect){71, 40, 41, 25});
  SDL_RenderCopy(renderer, stream, NULL, NULL);
}

static void draw_triangles(void) {
  const SDL_Color white = {255, 255, 255, 255}, red = {255, 0, 0, 255};
  const SDL_Vertex sheared[] = {{{20, 10}, white, {1, 0}},
                                {{70, 20}, white, {0, 0}},
                                {{60, 70}, white, {0, 1}},
                                {{10, 60}, white, {1, 1}}};
  SDL_RenderGeometry(renderer, sprite, sheared, 4, (int[]){0, 1, 2, 2, 3, 0}, 6);
  const SDL_Vertex shaded[] = {
      {{100, 20}, white, {0, 0}}, {{130, 25}, red, {0, 0}}, {{110, 50}, red, {0, 0}}};
  SDL_RenderGeometry(renderer, NULL, shaded, 3, NULL, 0);
}

static void draw_frame(int frame) {
  void* pixels = NULL;
  int pitch = 0;
  SDL_LockTexture(stream, NULL, &pixels, &pitch);
  paint(pixels, pitch, 25 * frame);
  SDL_UnlockTexture(stream);

  SDL_RenderSetLogicalSize(renderer, 0, 0);
  if (frame == 8) SDL_SetRenderTarget(renderer, screen);
  clear(40, 90, 120, 255);
  if (frame == 2 || frame == 8) draw_sprites();
  if (frame == 3 || frame == 8) draw_shapes();
  if (frame == 4) draw_blend_modes();
  if (frame == 5) draw_in_views();
  if (frame == 6) draw_triangles();
  if (frame == 7) SDL_RenderCopy(renderer, cache, NULL, &(SDL_Rect){10, 10, 170, 130});
  if (frame >= 7) SDL_RenderCopy(renderer, stream, NULL, &(SDL_Rect){130, 80, 64, 64});
  if (frame != 8) return;
  SDL_SetRenderTarget(renderer, NULL);
  SDL_RenderCopy(renderer, screen, NULL, NULL);
}

int main(void) {
  SDL_Window* window = NULL;
  if (SDL_CreateWindowAndRenderer(kWidth, kHeight, 0, &window, &renderer) != 0) {
    SDL_Log("%s", SDL_GetError());
    return 1;
  }
  SDL_Surface* surface =
      SDL_CreateRGBSurfaceWithFormat(0, kSide, kSide, 32, SDL_PIXELFORMAT_RGBA32);
  paint(surface->pixels, surface->pitch, 60);
  sprite = SDL_CreateTextureFromSurface(renderer, surface);
  SDL_FreeSurface(surface);
  stream = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_BGRA8888, SDL_TEXTUREACCESS_STREAMING, kSide,
                             kSide);
  screen = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_TARGET, kWidth,
                             kHeight);
  cache = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA8888, SDL_TEXTUREACCESS_TARGET, 96, 48);
  SDL_SetTextureBlendMode(cache, SDL_BLENDMODE_BLEND);
  SDL_SetTextureScaleMode(cache, SDL_ScaleModeLinear);

  SDL_SetRenderTarget(renderer, cache);
  // A fill that blends nothing clears too, and so it does under a clip that is far too large.
  SDL_RenderSetClipRect(renderer, &(SDL_Rect){0, 0, 1000000, 1000000});
  SDL_SetRenderDrawColor(renderer, 90, 0, 0, 0);
  SDL_RenderFillRect(renderer, NULL);
  if (SDL_getenv("PUNCH_HOLE")) SDL_RenderFillRect(renderer, &(SDL_Rect){0, 0, 48, 48});
  SDL_RenderSetScale(renderer, 0.9F, 0.9F);
  SDL_RenderSetViewport(renderer, &(SDL_Rect){3, 2, 100, 47});
  draw_sprites();
  SDL_SetRenderTarget(renderer, NULL);

  for (int frame = 1; frame <= 9; ++frame) {
    draw_frame(frame);
    SDL_RenderPresent(renderer);
  }
  return 0;
}
