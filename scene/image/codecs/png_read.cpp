// PNG, through libspng, which is shown only the chunks that make the pixels. It would otherwise
// unpack text and profiles that nothing here reads, and refuse a file with over 1,000 of them.
#include <fmt/core.h>
#include <isa-l/crc.h>
#include <spng.h>
#include <tileref/base/error.h>
#include <tileref/scene/detail/codecs.h>

#include <algorithm>
#include <memory>

#include "image/codecs/png_plain.h"

namespace tileref {
namespace {

constexpr std::size_t kSignature = 8, kChunkHead = 8, kChunkTail = 4;

[[noreturn]] void fail(std::string_view cause) {
  throw Error(fmt::format("damaged PNG: {}", cause));
}

void check(int status) {
  if (status == SPNG_EMEM) throw std::bad_alloc();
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

std::string make_chunk(std::string_view type, std::string_view data) {
  const auto word = [](std::size_t n) {
    return std::string{char(n >> 24), char(n >> 16), char(n >> 8), char(n)};
  };
  return fmt::format("{}{}{}{}", word(data.size()), type, data, word(crc_of(type, data)));
}

// A stream of the signature and the chunks that decide the pixels. Only those must be sound.
class PixelChunks {
 public:
  explicit PixelChunks(std::string_view file) : pieces_{file.substr(0, kSignature)} {
    if (pieces_[0] != "\x89PNG\r\n\x1a\n") fail("invalid signature; was it copied as text?");
    file.remove_prefix(kSignature);
    for (std::string_view type; type != "IEND";) {
      const std::size_t size = kChunkHead + u32_at(file, 0) + kChunkTail;
      if (size > file.size()) fail("the file ends too soon");
      type = file.substr(4, 4);
      add(file.substr(0, size));
      file.remove_prefix(size);
    }
    pieces_.push_back(end_);
  }

  bool has_transparency() const { return !transparency_.empty(); }

  /// The data of its IDAT chunks, if just those lie between the header and the end.
  std::vector<std::string_view> plain_data() const {
    std::vector<std::string_view> data;
    for (std::size_t i = 2; i + 1 < pieces_.size(); ++i) {
      const std::string_view chunk = pieces_[i];
      if (chunk.substr(4, 4) != "IDAT") return {};
      data.push_back(chunk.substr(kChunkHead, chunk.size() - kChunkHead - kChunkTail));
    }
    return data;
  }

  static int read(spng_ctx* /*png*/, void* user, void* out, std::size_t wanted) {
    PixelChunks& self = *static_cast<PixelChunks*>(user);
    for (std::size_t done = 0; done < wanted;) {
      if (self.next_ == self.pieces_.size()) return SPNG_IO_EOF;
      std::string_view& piece = self.pieces_[self.next_];
      const std::size_t count = piece.copy(static_cast<char*>(out) + done, wanted - done);
      piece.remove_prefix(count);
      done += count;
      if (piece.empty()) ++self.next_;
    }
    return 0;
  }

 private:
  // Whether a chunk of this type would change a pixel.
  bool matters(std::string_view type, std::string_view data) const {
    if (type == "PLTE") return color_type_ == SPNG_COLOR_TYPE_INDEXED;
    if (type == "tRNS") return !data.empty() && !(color_type_ & kHasAlpha);
    return type != "IEND" && (type[0] & kAncillary) == 0;
  }

  void add(std::string_view chunk) {
    const std::string_view type = chunk.substr(4, 4),
                           data = chunk.substr(kChunkHead, chunk.size() - kChunkHead - kChunkTail);
    const std::uint32_t crc = u32_at(chunk, chunk.size() - kChunkTail);
    if (!matters(type, data)) {
      for (const char* lost : {"IDAT", "PLTE", "tRNS"}) {  // its name may be what is damaged
        if (matters(lost, data) && crc == crc_of(lost, data)) check(SPNG_ECHUNK_CRC);
      }
      return;
    }
    if (crc != crc_of(type, data)) check(SPNG_ECHUNK_CRC);
    if (type == "IHDR" && data.size() > kColorTypeOffset) {
      color_type_ = data[kColorTypeOffset];
      longest_transparency_ = color_type_ == SPNG_COLOR_TYPE_TRUECOLOR ? 6 : 2;
    }
    if (type == "PLTE") longest_transparency_ = data.size() / 3;
    if (type == "tRNS" && transparency_.empty()) {
      // Some programs write 256 alphas whatever the palette's length.
      transparency_ = make_chunk(type, data.substr(0, longest_transparency_));
      chunk = transparency_;
    }
    pieces_.push_back(chunk);
  }

  static constexpr int kAncillary = 0x20, kHasAlpha = 4;  // bits of a type, and of a colour type
  static constexpr std::size_t kColorTypeOffset = 9;

  std::vector<std::string_view> pieces_;
  std::size_t next_ = 0;
  int color_type_ = 0;
  std::size_t longest_transparency_ = 0;
  std::string transparency_, end_ = make_chunk("IEND", "");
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
  PixelChunks chunks(bytes);
  const auto plain_data = chunks.plain_data();
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> owner(spng_ctx_new(0), spng_ctx_free);
  spng_ctx* png = owner.get();
  if (!png) throw std::bad_alloc();
  check(spng_set_crc_action(png, SPNG_CRC_ERROR, SPNG_CRC_ERROR));
  check(spng_set_png_stream(png, PixelChunks::read, &chunks));

  spng_ihdr header{};
  check(spng_get_ihdr(png, &header));
  const int width = static_cast<int>(header.width), height = static_cast<int>(header.height);
  check_size(width, height);
  if (1.0 * width * height * header.bit_depth / 8 > kDeflateRatio * bytes.size())
    fail(fmt::format("too short for {}x{} pixels", width, height));
  if (chunks.has_transparency()) check_transparency(png, header);
  Image image(width, height);
  const bool has_alpha = header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  if ((has_alpha || header.color_type == SPNG_COLOR_TYPE_TRUECOLOR) && header.bit_depth == 8 &&
      header.interlace_method == 0 && decode_plain_png(plain_data, has_alpha ? 4 : 3, image))
    return image;
  check(spng_decode_image(png, image.pixels().data(), image.pixels().size_bytes(), SPNG_FMT_RGBA8,
                          SPNG_DECODE_TRNS));
  check(spng_decode_chunks(png));  // reaches the last CRCs
  return image;
}

}  // namespace tileref
