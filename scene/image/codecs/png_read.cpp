// PNG, through libspng, which is shown only the chunks that make the pixels. It would otherwise
// unpack text and profiles that nothing here reads, and refuse a file with over 1,000 of them.
#include <fmt/core.h>
#include <isa-l/crc.h>
#include <spng.h>
#include <tileref/base/error.h>
#include <tileref/scene/detail/codecs.h>

#include <memory>
#include <utility>

namespace tileref {
namespace {

constexpr std::size_t kSignature = 8, kChunkHead = 8, kChunkTail = 4;

[[noreturn]] void fail(std::string_view cause) {
  throw Error(fmt::format("damaged PNG: {}", cause));
}

void check(int status) {
  if (status == SPNG_EMEM) throw std::bad_alloc();
  if (status == SPNG_EIDAT_STREAM) fail("its pixels fail their checksum, or cannot be unpacked");
  if (status != 0) fail(spng_strerror(status));
}

std::uint32_t u32_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t value = 0;
  for (const unsigned char byte : bytes.substr(offset, 4)) value = value << 8 | byte;
  return value;
}

std::uint32_t crc_of(std::string_view type, std::string_view data) {
  std::uint32_t crc = 0;
  for (const std::string_view part : {type, data})
    crc = crc32_gzip_refl(crc, reinterpret_cast<const unsigned char*>(part.data()), part.size());
  return crc;
}

// The file again, with only the chunks that decide the pixels. Only those must be sound.
class PixelChunks {
 public:
  explicit PixelChunks(std::string_view file) : png(file.substr(0, kSignature)) {
    if (png != "\x89PNG\r\n\x1a\n") fail("invalid signature; was it copied as text?");
    png.reserve(file.size());
    file.remove_prefix(kSignature);
    for (std::string_view type; type != "IEND";) {
      const std::size_t size = u32_at(file, 0);
      if (kChunkHead + size + kChunkTail > file.size()) fail("the file ends too soon");
      type = file.substr(4, 4);
      add(type, file.substr(kChunkHead, size), u32_at(file, kChunkHead + size));
      file.remove_prefix(kChunkHead + size + kChunkTail);
    }
    write("IEND", "");
  }

  std::string png;
  bool has_transparency = false;

 private:
  // Whether a chunk of this type would change a pixel.
  bool matters(std::string_view type, std::string_view data) const {
    if (type == "PLTE") return color_type_ == SPNG_COLOR_TYPE_INDEXED;
    if (type == "tRNS") return !data.empty() && !(color_type_ & kHasAlpha);
    return type != "IEND" && (type[0] & kAncillary) == 0;
  }

  void add(std::string_view type, std::string_view data, std::uint32_t crc) {
    if (!matters(type, data)) {
      for (const char* lost : {"IDAT", "PLTE", "tRNS"}) {  // its name may be what is damaged
        if (matters(lost, data) && crc == crc_of(lost, data)) check(SPNG_ECHUNK_CRC);
      }
      return;
    }
    if (crc != crc_of(type, data)) check(SPNG_ECHUNK_CRC);
    if (type == "IHDR" && data.size() > kColorTypeOffset) {
      color_type_ = static_cast<unsigned char>(data[kColorTypeOffset]);
      longest_transparency_ = color_type_ == SPNG_COLOR_TYPE_TRUECOLOR ? 6 : 2;
    }
    if (type == "PLTE") longest_transparency_ = data.size() / 3;
    if (type == "tRNS") {
      has_transparency = true;
      data = data.substr(0, longest_transparency_);  // some programs always write 256 alphas
    }
    // IDAT chunks are joined, as libspng skips a zlib checksum that runs into another chunk.
    if (type == "IDAT") {
      pixel_data_ += data;
    } else {
      write(type, data);
    }
  }

  void write(std::string_view type, std::string_view data) {
    if (!pixel_data_.empty()) write("IDAT", std::exchange(pixel_data_, {}));
    const auto word = [](std::size_t n) {
      return std::string{char(n >> 24), char(n >> 16), char(n >> 8), char(n)};
    };
    png.append(word(data.size())).append(type).append(data).append(word(crc_of(type, data)));
  }

  static constexpr int kAncillary = 0x20, kHasAlpha = 4;  // bits of a type, and of a colour type
  static constexpr std::size_t kColorTypeOffset = 9;

  std::string pixel_data_;
  int color_type_ = 0;
  std::size_t longest_transparency_ = 0;
};

// libspng passes over a tRNS chunk that is misplaced or too short, which would turn
// cut-outs opaque. Nor does it mask a transparent colour to the image's depth, as the specification
// asks.
void check_transparency(spng_ctx* png, const spng_ihdr& header) {
  spng_trns color{};
  const int status = spng_get_trns(png, &color);
  if (status == SPNG_ECHUNKAVAIL) fail("its tRNS chunk is misplaced or too short");
  check(status);
  if (header.color_type == SPNG_COLOR_TYPE_INDEXED) return;
  for (std::uint16_t* sample : {&color.gray, &color.red, &color.green, &color.blue})
    *sample &= (1 << header.bit_depth) - 1;
  check(spng_set_trns(png, &color));
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Image decode_png(std::string_view bytes, const SizeCheck& check_size) {
  const PixelChunks chunks(bytes);
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> owner(spng_ctx_new(0), spng_ctx_free);
  spng_ctx* png = owner.get();
  if (!png) throw std::bad_alloc();
  check(spng_set_png_buffer(png, chunks.png.data(), chunks.png.size()));

  spng_ihdr header{};
  check(spng_get_ihdr(png, &header));
  const int width = static_cast<int>(header.width), height = static_cast<int>(header.height);
  check_size(width, height);
  if (1.0 * width * height * header.bit_depth / 8 > kDeflateRatio * bytes.size())
    fail(fmt::format("too short for {}x{} pixels", width, height));
  if (chunks.has_transparency) check_transparency(png, header);
  Image image(width, height);
  check(spng_decode_image(png, image.pixels().data(), image.pixels().size_bytes(), SPNG_FMT_RGBA8,
                          SPNG_DECODE_TRNS));
  check(spng_decode_chunks(png));  // refuses what is out of place after the pixels
  return image;
}

}  // namespace tileref
