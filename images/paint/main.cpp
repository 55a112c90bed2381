// Paints the sheets of images/demo/street.json into a folder.
#include <tileref/scene/image.h>

#include <cstdio>
#include <exception>

#include "paint/sheets.h"

namespace paint {
namespace {

struct Sheet {
  const char* name;
  void (*paint_frame)(Canvas&, int);
  int width, height;  // of a frame
  int frames_x = 1, frames_y = 1;
  vec4 background{0};
};

const vec4 kMagenta{1, 0, 1, 1};
const Sheet kSheets[] = {
    {"masonry.png", masonry, 96, 96, 8, 4},
    {"viaduct.png", viaduct, 384, 384},
    {"roof.png", roof, 672, 160},
    {"timber.png", timber, 96, 192, 4},
    {"gable.png", gable, 432, 272},
    {"windows.png", windows, 96, 144, 8},
    {"doors.png", doors, 160, 216, 2},
    {"skyline.png", skyline, 256, 384, 8},
    {"tower.png", tower, 128, 512, 2},
    {"moon.png", moon, 192, 192},
    {"clouds.png", clouds, 256, 128, 2, 2},
    {"smoke.png", smoke, 256, 128},
    {"ripples.png", ripples, 512, 64},
    {"props.png", props, 128, 128, 5, 2, kMagenta},
    {"chain.png", chain, 24, 32, 1, 1, kMagenta},
    {"swag.png", swag, 512, 96, 1, 1, kMagenta},
};

tileref::Image paint_sheet(const Sheet& sheet) {
  tileref::Image image(sheet.width * sheet.frames_x, sheet.height * sheet.frames_y);
  for (int frame = 0; frame < sheet.frames_x * sheet.frames_y; ++frame) {
    Canvas canvas{sheet.width, sheet.height};
    canvas.wash([&](vec2) { return sheet.background; });
    sheet.paint_frame(canvas, frame);
    const int left = frame % sheet.frames_x * sheet.width;
    const int top = frame / sheet.frames_x * sheet.height;
    canvas.copy_to(image, left, top);
  }
  return image;
}

}  // namespace
}  // namespace paint

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: paint_demo FOLDER\n", stderr);
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  std::filesystem::create_directories(folder);
  for (const auto& sheet : paint::kSheets) {
    tileref::save_image(paint::paint_sheet(sheet), folder / sheet.name);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "paint_demo: %s\n", error.what());
  return 2;
}
