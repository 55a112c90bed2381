// PNG through ISA-L's deflate, a band of rows at a time, with one IDAT chunk a band.
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tileref/tilemap/error.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "scene/codecs/codecs.h"

namespace tileref {
namespace {

constexpr std::size_t kBandBytes = 1 << 18;

void append_u32(std::string& out, std::uint32_t value) {
  for (const int shift : {24, 16, 8, 0}) out += static_cast<char>(value >> shift);
}

void append_chunk(std::string& out, std::string_view type, std::string_view data) {
  append_u32(out, data.size());
  const std::size_t start = out.size();
  out.append(type).append(data);
  append_u32(out, crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(&out[start]),
                                  out.size() - start));
}

bool is_opaque(ConstImageView image) {
  for (int y = 0; y < image.height; ++y) {
    std::uint8_t alpha = 255;
    for (const Rgba& pixel : std::span(image.row(y), image.width)) alpha &= pixel.a;
    if (alpha != 255) return false;
  }
  return true;
}

// Filter 2 stores each byte less the one above it. Writes one byte past the row.
void filter_up(ConstImageView image, int y, int channels, std::uint8_t* out) {
  *out++ = y > 0 ? 2 : 0;
  const Rgba* row = image.row(y);
  const Rgba* above = y > 0 ? image.row(y - 1) : nullptr;
  for (int x = 0; x < image.width; ++x, out += channels) {
    std::uint32_t a = 0, b = 0;
    std::memcpy(&a, row + x, 4);
    if (above) std::memcpy(&b, above + x, 4);
    constexpr std::uint32_t kTops = 0x80808080;  // keep borrows from crossing bytes
    const std::uint32_t difference = ((a | kTops) - (b & ~kTops)) ^ ((a ^ ~b) & kTops);
    std::memcpy(out, &difference, 4);
  }
}

}  // namespace

std::string encode_png(ConstImageView image) {
  const int channels = is_opaque(image) ? 3 : 4;
  std::string png = "\x89PNG\r\n\x1a\n", header;
  append_u32(header, image.width);
  append_u32(header, image.height);
  header += {8, static_cast<char>(channels == 3 ? 2 : 6), 0, 0, 0};
  append_chunk(png, "IHDR", header);

  std::vector<std::uint8_t> tables(ISAL_DEF_LVL2_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_init(stream.get());
  stream->level = 2;
  stream->level_buf = tables.data();
  stream->level_buf_size = tables.size();
  stream->gzip_flag = IGZIP_ZLIB;

  const std::size_t row_bytes = 1 + std::size_t{1} * image.width * channels;
  const int band_rows = static_cast<int>(std::max<std::size_t>(1, kBandBytes / row_bytes));
  std::vector<std::uint8_t> band(band_rows * row_bytes + 1);
  std::string packed(kBandBytes, 0);
  for (int top = 0; top < image.height; top += band_rows) {
    const int rows = std::min(band_rows, image.height - top);
    for (int y = 0; y < rows; ++y) filter_up(image, top + y, channels, &band[y * row_bytes]);
    stream->next_in = band.data();
    stream->avail_in = rows * row_bytes;
    stream->end_of_stream = top + rows == image.height;
    do {
      stream->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
      stream->avail_out = packed.size();
      if (isal_deflate(stream.get()) != COMP_OK) throw Error("compression failed");
      const std::size_t length = packed.size() - stream->avail_out;
      if (length > 0) append_chunk(png, "IDAT", {packed.data(), length});
    } while (stream->avail_in > 0 ||
             (stream->end_of_stream && stream->internal_state.state != ZSTATE_END));
  }
  append_chunk(png, "IEND", "");
  return png;
}

}  // namespace tileref
