#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tileref/base/error.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/mips.h>

#include <algorithm>
#include <climits>
#include <memory>

namespace tileref {
namespace {

// stb_image takes zeros for whatever a file lacks, so a cut-off BMP, TGA or GIF would load with a
// black remainder. Feeding it through callbacks shows whether it asked for more than there is.
struct Source {
  std::string_view rest;
  bool ran_out = false;
  const char* buffer = nullptr;

  static int read(void* user, char* out, int wanted) {
    Source& self = *static_cast<Source*>(user);
    const std::size_t count = self.rest.copy(out, wanted);
    self.rest.remove_prefix(count);
    // Its first read is into its own buffer, which need not fill. Others are for bytes that it
    // needs.
    if (!self.buffer) self.buffer = out;
    self.ran_out |= out == self.buffer ? count == 0 : count < static_cast<std::size_t>(wanted);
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

// TGA has no signature, but its second byte is 0 or 1, which that of no other format is.
bool is_tga(std::string_view bytes) {
  return bytes.size() >= 18 && (bytes[1] == 0 || bytes[1] == 1);
}

bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

[[noreturn]] void fail_to_decode(std::string_view reason) {
  throw Error(
      fmt::format("damaged, or not a JPEG, TGA, GIF or uncompressed BMP image ({})", reason));
}

Image decode(std::string_view bytes) {
  Source source{bytes};
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, 4),
      stbi_image_free);
  if (!pixels) {
    const std::string_view reason =
        stbi_failure_reason() ? stbi_failure_reason() : "no reason given";
    if (reason == "outofmem") throw std::bad_alloc();
    fail_to_decode(reason);
  }
  if (source.ran_out) throw Error("damaged image: the file ends too soon");
  if (width == 0 || height == 0) fail_to_decode("no pixels");
  return Image(ConstImageView{reinterpret_cast<const Rgba*>(pixels.get()), width, height});
}

}  // namespace

bool is_for_stb(std::string_view bytes) {
  return is_tga(bytes) || is_jpeg(bytes) || bytes.starts_with("BM") || bytes.starts_with("GIF8");
}

Image decode_with_stb(std::string_view bytes, const SizeCheck& check_size) {
  int width = 0, height = 0, channels = 0;
  if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &width, &height, &channels)) {
    height = std::abs(std::max(height, -INT_MAX));  // a BMP's is negative if its top row is first
    check_size(width, height);
    // GIF packs the tightest, at under 4096 pixels a byte.
    if (1.0 * width * height > 4096.0 * bytes.size())
      fail_to_decode(fmt::format("too short for {}x{} pixels", width, height));
  }
  Image image = decode(bytes);
  if (is_tga(bytes) && (bytes[17] & 0x10)) {  // stored right to left, which stb overlooks
    for (int y = 0; y < height; ++y) std::reverse(image.view().row(y), image.view().row(y) + width);
  }
  return image;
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
