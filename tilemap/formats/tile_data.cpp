#include <tileref/tilemap/detail/tile_data.h>

#define ZLIB_CONST
#include <fmt/core.h>
#include <tileref/base/detail/text.h>
#include <tileref/base/error.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <vector>

namespace tileref {
namespace {

static_assert(std::endian::native == std::endian::little, "ids are used as they are stored");

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr unsigned char kSkipped = 64, kInvalid = 65;

constexpr auto kSextets = [] {
  std::array<unsigned char, 256> sextets{};
  sextets.fill(kInvalid);
  for (unsigned char value = 0; const unsigned char c : kBase64) sextets[c] = value++;
  for (const unsigned char c : {' ', '\t', '\r', '\n', '='}) sextets[c] = kSkipped;
  return sextets;
}();

// Each unpacker returns how many bytes the data holds, or one more than fit in `out`.

std::size_t unpack_plain(std::string_view in, std::span<std::byte> out) {
  if (in.size() == out.size() && !in.empty()) std::memcpy(out.data(), in.data(), in.size());
  return std::min(in.size(), out.size() + 1);
}

std::size_t unpack_zstd(std::string_view in, std::span<std::byte> out) {
  const std::size_t size = ZSTD_decompress(out.data(), out.size(), in.data(), in.size());
  if (!ZSTD_isError(size)) return size;
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return out.size() + 1;
  throw Error(fmt::format("the compressed data is damaged: {}", ZSTD_getErrorName(size)));
}

std::string pack_zstd(std::string_view in) {
  std::string out(ZSTD_compressBound(in.size()), '\0');
  const std::size_t size =
      ZSTD_compress(out.data(), out.size(), in.data(), in.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size)) throw std::bad_alloc();
  out.resize(size);
  return out;
}

std::string pack_deflate(std::string_view in, bool as_gzip) {
  // The slowest of zlib's greedy levels. The lazy ones crawl over the long runs in a map.
  constexpr int kLevel = 3;
  constexpr int kGzip = 16, kDefaultMemoryLevel = 8;
  z_stream stream{};
  if (deflateInit2(&stream, kLevel, Z_DEFLATED, MAX_WBITS + (as_gzip ? kGzip : 0),
                   kDefaultMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, deflateEnd);
  std::string out(deflateBound(&stream, in.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(in.data());
  stream.avail_in = in.size();
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw std::bad_alloc();
  out.resize(stream.total_out);
  return out;
}

}  // namespace

std::size_t unpack_deflate(std::string_view in, std::span<std::byte> out) {
  constexpr int kZlibOrGzip = 32;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + kZlibOrGzip) != Z_OK) throw std::bad_alloc();
  stream.next_in = reinterpret_cast<const Bytef*>(in.data());
  stream.avail_in = in.size();
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  int status = inflate(&stream, Z_NO_FLUSH);
  Bytef one_more = 0;
  if (status == Z_OK && stream.avail_out == 0) {
    stream.next_out = &one_more;
    stream.avail_out = 1;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  const std::size_t size = stream.total_out;
  const std::string cause = stream.msg ? stream.msg : "it ends early";
  inflateEnd(&stream);
  if (status != Z_STREAM_END && size <= out.size()) {
    throw Error("the compressed data is damaged: " + cause);
  }
  return size;
}

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t in = 0, out = 0; in < bytes.size(); in += 3, out += 4) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - in);
    unsigned group = 0;
    for (std::size_t i = 0; i < count; ++i)
      group |= static_cast<unsigned char>(bytes[in + i]) << (16 - 8 * i);
    for (std::size_t i = 0; i <= count; ++i) text[out + i] = kBase64[group >> (18 - 6 * i) & 63];
  }
  return text;
}

std::string decode_base64(std::string_view text) {
  std::string bytes(text.size() / 4 * 3 + 2, '\0');
  char* out = bytes.data();
  unsigned bits = 0, bit_count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const unsigned sextet = kSextets[static_cast<unsigned char>(text[i])];
    if (sextet == kInvalid) throw Error(fmt::format("character {} is not base64", i + 1));
    if (sextet == kSkipped) continue;
    bits = bits << 6 | sextet;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      *out++ = static_cast<char>(bits >> bit_count);
    }
  }
  bytes.resize(out - bytes.data());
  return bytes;
}

std::vector<std::uint32_t> parse_tile_csv(std::string_view text, std::size_t expected) {
  std::vector<std::uint32_t> gids;
  gids.reserve(std::min(expected, text.size() / 2 + 1));
  const char *at = text.data(), *end = at + text.size();
  const auto skip_space = [&] {
    while (at != end && static_cast<unsigned char>(*at) <= ' ') ++at;
  };
  for (skip_space(); at != end; skip_space()) {
    const char* start = at;
    std::uint64_t gid = 0;
    while (at != end && is_digit(*at) && gid <= UINT32_MAX) gid = gid * 10 + (*at++ - '0');
    const bool is_number = at != start && gid <= UINT32_MAX;
    skip_space();
    if (!is_number || (at != end && *at++ != ',')) {
      const std::string_view rest(start, std::min<std::ptrdiff_t>(end - start, 20));
      throw Error(fmt::format("cell {}: expected a tile id and a comma, not \"{}\"",
                              gids.size() + 1, rest.substr(0, rest.find_first_of(",\n"))));
    }
    gids.push_back(static_cast<std::uint32_t>(gid));
  }
  return gids;
}

TileCompression tile_compression_named(std::string_view name) {
  if (name.empty()) return TileCompression::none;
  if (name == "zlib") return TileCompression::zlib;
  if (name == "gzip") return TileCompression::gzip;
  if (name == "zstd") return TileCompression::zstd;
  throw Error(fmt::format("expected zlib, gzip or zstd compression, not \"{:.40}\"", name));
}

std::vector<std::uint32_t> decode_tile_data(std::string_view text, TileCompression compression,
                                            std::size_t count) {
  struct Method {
    std::size_t (*unpack)(std::string_view, std::span<std::byte>);
    std::size_t best_ratio;  // that the format allows
  };
  const Method method = compression == TileCompression::none   ? Method{unpack_plain, 1}
                        : compression == TileCompression::zstd ? Method{unpack_zstd, 32768}
                                                               : Method{unpack_deflate, 1032};
  const std::string packed = decode_base64(text);
  // A size that the data cannot fill takes no memory.
  std::vector<std::uint32_t> gids(std::min(count, packed.size() * method.best_ratio / 4 + 1));
  const std::size_t size = method.unpack(packed, std::as_writable_bytes(std::span(gids)));
  if (size > 4 * count) throw Error(fmt::format("has more than {} cells", count));
  if (size < 4 * count) throw Error(fmt::format("has {} cells, not {}", size / 4, count));
  return gids;
}

std::string encode_tile_data(std::span<const std::uint32_t> gids, TileCompression compression) {
  const std::string_view bytes(reinterpret_cast<const char*>(gids.data()), gids.size_bytes());
  if (compression == TileCompression::none) return encode_base64(bytes);
  if (compression == TileCompression::zstd) return encode_base64(pack_zstd(bytes));
  return encode_base64(pack_deflate(bytes, compression == TileCompression::gzip));
}

}  // namespace tileref
