// The parts of reading an image that are ours: Aseprite files and the choice of a PNG's chunks.
#include <tileref/scene/detail/codecs.h>

#include "tests/fuzz/fuzz.h"

void tileref::fuzz(std::string_view bytes) {
  const SizeCheck small = [](int width, int height) {
    if (width > 256 || height > 256) throw Error("too large to be quick");
  };
  const Image image = is_aseprite(bytes) ? decode_aseprite(bytes, small) : decode_png(bytes, small);
  require(image.width() > 0 && image.height() > 0, "an image has pixels");
}
