// Each band is raw deflate that ends on a byte and refers to nothing before it, so the bands in
// order, after a zlib header, are one stream. Its checksum is combined from theirs.
#include <tileref/base/detail/assert.h>
#include <tileref/scene/detail/png_write.h>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tileref/base/error.h>

#define ZLIB_CONST
#include <zlib.h>

#include <cmath>
#include <cstring>

#include <tileref/scene/detail/codecs.h>
#include "image/codecs/png_filter.h"

namespace tileref {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr std::size_t kChunkHead = 8, kChunkTail = 4;

void put_u32(std::uint32_t value, char* out) {
  for (const int shift : {24, 16, 8, 0}) *out++ = static_cast<char>(value >> shift);
}

// Adds the length, type and CRC around `size` bytes that lie kChunkHead bytes into `chunk`.
std::string_view frame_chunk(const char* type, std::size_t size, char* chunk) {
  put_u32(size, chunk);
  std::memcpy(chunk + 4, type, 4);
  put_u32(crc32_gzip_refl(0, reinterpret_cast<unsigned char*>(chunk + 4), size + 4),
          chunk + kChunkHead + size);
  return {chunk, kChunkHead + size + kChunkTail};
}

std::string make_chunk(const char* type, std::string_view data) {
  std::string chunk = std::string(kChunkHead, 0).append(data).append(kChunkTail, 0);
  frame_chunk(type, data.size(), chunk.data());
  return chunk;
}

// Each returns the compressed size.
class Deflater {
 public:
  std::size_t fast(Bytes in, std::span<char> out) {
    isal_deflate_stateless_init(&stream_);
    stream_.level = 2;  // level 3 is 4 to 15 times slower, and no smaller on tile art
    stream_.level_buf = tables_;
    stream_.level_buf_size = sizeof(tables_);
    stream_.flush = FULL_FLUSH;
    stream_.next_in = const_cast<std::uint8_t*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    stream_.avail_out = out.size();
    if (isal_deflate_stateless(&stream_) != COMP_OK) throw Error("compression failed");
    return stream_.total_out;
  }

  static std::size_t best(Bytes in, std::span<char> out) {
    z_stream stream{.next_in = in.data(),
                    .avail_in = static_cast<uInt>(in.size()),
                    .next_out = reinterpret_cast<Bytef*>(out.data()),
                    .avail_out = static_cast<uInt>(out.size())};
    const bool done = deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, -MAX_WBITS,
                                   MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK &&
                      deflate(&stream, Z_FULL_FLUSH) == Z_OK && stream.avail_out > 0;
    deflateEnd(&stream);
    if (!done) throw Error("compression failed");
    return stream.total_out;
  }

 private:
  isal_zstream stream_;
  alignas(64) std::uint8_t tables_[ISAL_DEF_LVL2_DEFAULT];
};

}  // namespace

struct PngEncoder::Buffers {
  // Leaves the result kChunkHead bytes into `chunk`.
  std::size_t deflate(Bytes in, Compression compression) {
    const std::size_t bound = in.size() + in.size() / 8 + 1024;
    if (bound > capacity)
      chunk.reset(new char[kChunkHead + bound + kChunkTail]);  // untouched pages cost nothing
    capacity = std::max(capacity, bound);
    const std::span out(chunk.get() + kChunkHead, capacity);
    return compression == Compression::fast ? deflater.fast(in, out) : Deflater::best(in, out);
  }

  // Pixel art is smallest unfiltered, and painted art with Paeth. Trying a few rows tells which.
  PngFilter choose_filter(ConstImageView rows, int channels, Compression compression) {
    const int tried = std::min(
        rows.height - 1, std::max(1, rows.height / (compression == Compression::fast ? 32 : 4)));
    if (tried == 0) return PngFilter::sub;
    const ConstImageView sample =
        rows.crop({0, (rows.height - tried - 1) / 2, rows.width, tried + 1});
    PngFilter best = PngFilter::none;
    double least = HUGE_VAL;
    for (const PngFilter candidate : {PngFilter::none, PngFilter::up, PngFilter::paeth}) {
      const Bytes below_first = filter.apply(sample, channels, candidate)
                                    .subspan(1 + std::size_t{1} * rows.width * channels);
      const auto size = static_cast<double>(deflate(below_first, compression));
      if (size > 0.98 * least)
        continue;  // each is slower than the one before, so must earn its place
      least = size;
      best = candidate;
    }
    return best;
  }

  Deflater deflater;
  PngRowFilter filter;
  std::unique_ptr<char[]> chunk;
  std::size_t capacity = 0;
};

PngEncoder::PngEncoder() = default;
PngEncoder::~PngEncoder() = default;

PngBand PngEncoder::encode(ConstImageView rows, const PngOptions& options) {
  if (!buffers_) buffers_ = std::make_unique<Buffers>();
  const int channels = options.has_alpha ? 4 : 3;
  const Bytes filtered = buffers_->filter.apply(
      rows, channels, buffers_->choose_filter(rows, channels, options.compression));
  const std::uint32_t adler = isal_adler32(1, filtered.data(), filtered.size());
  const std::size_t size = buffers_->deflate(filtered, options.compression);
  return {std::string(frame_chunk("IDAT", size, buffers_->chunk.get())), adler, filtered.size()};
}

std::string PngFile::start(int width, int height, const PngOptions& options) {
  char header[13] = {0, 0, 0, 0,          0,
                     0, 0, 0, /*bits=*/8, static_cast<char>(options.has_alpha ? 6 : 2)};
  put_u32(width, header);
  put_u32(height, header + 4);
  return "\x89PNG\r\n\x1a\n" + make_chunk("IHDR", {header, sizeof(header)}) +
         make_chunk("IDAT", "\x78\x01");
}

std::string_view PngFile::add(const PngBand& band) {
  adler_ = adler32_combine(adler_, band.adler, static_cast<z_off_t>(band.filtered_size));
  return band.chunk;
}

std::string PngFile::end() const {
  char last[6] = {3, 0};  // an empty final block, and then the checksum
  put_u32(adler_, last + 2);
  return make_chunk("IDAT", {last, sizeof(last)}) + make_chunk("IEND", "");
}

int band_rows(int width) {
  TILEREF_ASSERT(width > 0);
  constexpr int kWantedPixels = 1 << 18, kMostPixels = 1 << 21;
  constexpr int kTileRows = 32;  // a band that cuts tiles prepares them twice
  return std::max(
      {1, kWantedPixels / width / kTileRows * kTileRows, std::min(kTileRows, kMostPixels / width)});
}

std::string encode_png(ConstImageView image, Compression compression) {
  const PngOptions options{!is_opaque(image), compression};
  std::string bytes = PngFile::start(image.width, image.height, options);
  PngFile file;
  PngEncoder encoder;
  for (int y = 0, rows = band_rows(image.width); y < image.height; y += rows) {
    bytes += file.add(
        encoder.encode(image.crop({0, y, image.width, std::min(rows, image.height - y)}), options));
  }
  return bytes + file.end();
}

}  // namespace tileref
