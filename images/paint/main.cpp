// Paints the sheets of images/demo/street.json into a folder.
#include <cstdio>
#include <stdexcept>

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

void save(const Sheet& sheet, const std::filesystem::path& folder) {
  save_sheet(folder / sheet.name, sheet.frames_x * sheet.frames_y, sheet.frames_x, [&](int frame) {
    Canvas canvas{sheet.width, sheet.height};
    canvas.wash([&](vec2) { return sheet.background; });
    sheet.paint_frame(canvas, frame);
    return canvas;
  });
}

}  // namespace
}  // namespace paint

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("give the folder to paint into");
  for (const auto& sheet : paint::kSheets) paint::save(sheet, argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "paint_demo: %s\n", error.what());
  return 2;
}
