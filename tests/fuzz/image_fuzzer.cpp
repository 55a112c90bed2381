// The parts of reading an image that are ours: Aseprite files, plain PNGs and the markers of a
// JPEG.
#include <tileref/scene/detail/codecs.h>

#include "scene/image/codecs/jpeg_scans.h"
#include "scene/image/codecs/png_plain.h"
#include "tests/fuzz/fuzz.h"

void tileref::fuzz(std::string_view bytes) {
  require(end_of_jpeg_scans(bytes).value_or(0) <= bytes.size(), "a scan ends inside the file");
  // Checksums keep changed bytes from reaching this through a whole file.
  if (bytes.size() > 3) {
    Image rows(1 + (bytes[0] & 31), 1 + (bytes[1] & 31));
    const std::string_view data = bytes.substr(3);
    if (decode_plain_png({&data, 1}, 3 + (bytes[2] & 1), rows)) return;
  }
  const SizeCheck small = [](int width, int height) {
    if (width > 256 || height > 256) throw Error("too large to be quick");
  };
  const Image image = is_aseprite(bytes) ? decode_aseprite(bytes, small) : decode_png(bytes, small);
  require(image.width() > 0 && image.height() > 0, "an image has pixels");
}
