// Checks a renderer's frame from C. The renderer here stands for yours, and draws ledge.json.
#include <stdio.h>
#include <string.h>
#include <tileref/capi.h>

enum { kWidth = 60, kHeight = 40, kStride = 256 };

// As a GPU may read it back: BGRA, in padded rows.
static void draw(uint8_t pixels[kHeight][kStride]) {
  static const uint8_t kSky[] = {0x3b, 0x2b, 0x29, 0xff}, kLedge[] = {0x70, 0x64, 0x6b, 0xff};
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) memcpy(&pixels[y][4 * x], y < 30 ? kSky : kLedge, 4);
  }
}

int main(int argc, char** argv) {
  static uint8_t pixels[kHeight][kStride];
  draw(pixels);
  const tileref_frame frame = {.struct_size = sizeof frame,
                               .width = kWidth,
                               .height = kHeight,
                               .stride = kStride,
                               .flags = TILEREF_BGRA,
                               .byte_count = sizeof pixels,
                               .pixels = pixels};

  tileref_scene* scene = NULL;
  tileref_verdict* verdict = NULL;
  tileref_status status = tileref_scene_load(argc > 1 ? argv[1] : "ledge.json", NULL, &scene);
  if (status == TILEREF_OK) status = tileref_check(scene, NULL, &frame, TILEREF_FLOAT, &verdict);
  if (status == TILEREF_ERROR) {
    fprintf(stderr, "%s\n", tileref_last_error());
  } else {
    fputs(tileref_verdict_text(verdict), stdout);
  }
  tileref_verdict_free(verdict);
  tileref_scene_free(scene);
  return status;
}
