#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tileref/tilemap/error.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "scene/codecs/codecs.h"
#include "scene/mips.h"

namespace tileref {
namespace {

// stb_image takes zeros for whatever a file lacks, so a cut-off BMP, TGA or GIF would load with a
// black remainder. Feeding it through callbacks shows whether it asked for more than there is.
struct Source {
  std::string_view rest;
  bool ran_out = false;

  static int read(void* user, char* out, int wanted) {
    Source& self = *static_cast<Source*>(user);
    const std::size_t count = self.rest.copy(out, wanted);
    self.rest.remove_prefix(count);
    // It refills its own buffer 128 bytes at a time; other reads are for bytes that it needs.
    self.ran_out |= wanted == 128 ? count == 0 : count < static_cast<std::size_t>(wanted);
    return static_cast<int>(count);
  }
  static void skip(void* user, int count) {
    std::string_view& rest = static_cast<Source*>(user)->rest;
    rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
  }
  static int at_end(void* user) { return static_cast<Source*>(user)->rest.empty(); }
};

template <class Writer, class... Options>
std::string encode(ConstImageView view, Writer writer, Options... options) {
  check_fits_stb(view.width, view.height);
  const Image image(view);
  std::string bytes;
  const auto append = [](void* out, void* data, int size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
  };
  if (!writer(append, &bytes, view.width, view.height, 4, image.pixels().data(), options...)) {
    throw Error("encoding failed");
  }
  return bytes;
}

[[noreturn]] void fail_to_decode() {
  throw Error(fmt::format("damaged, or not a PNG, JPEG, BMP, TGA or GIF image ({})",
                          stbi_failure_reason() ? stbi_failure_reason() : "no reason given"));
}

}  // namespace

Image decode_with_stb(std::string_view bytes) {
  int width = 0, height = 0, channels = 0;
  Source source{bytes};
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, 4),
      stbi_image_free);
  if (!pixels) fail_to_decode();
  if (source.ran_out) throw Error("damaged image: the file ends too soon");
  return Image(ConstImageView{reinterpret_cast<const Rgba*>(pixels.get()), width, height});
}

void check_fits_stb(int width, int height) {
  // JPEG and TGA store sides in 16 bits, and stb counts bytes in an int.
  if (std::max(width, height) > 65535 || 4.0 * width * height > 0x7FFF0000) {
    throw Error(fmt::format("{}x{} is too large for this format; use .png", width, height));
  }
}

// JPEG has no alpha, so the picture is shown on black rather than with its faint pixels at full
// strength.
std::string encode_jpeg(ConstImageView image) {
  Image on_black(image.width, image.height);
  premultiply(image, ColorSpace::gamma, on_black);
  return encode(on_black, stbi_write_jpg_to_func, /*quality=*/92);
}
std::string encode_bmp(ConstImageView image) { return encode(image, stbi_write_bmp_to_func); }
std::string encode_tga(ConstImageView image) { return encode(image, stbi_write_tga_to_func); }

}  // namespace tileref
