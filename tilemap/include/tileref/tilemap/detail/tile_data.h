// Private: a Tiled layer's cells as text, which is base64 of little-endian 32-bit global ids,
// compressed or not. Errors give the cause alone: the caller knows the place.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tileref {

enum class TileCompression : std::uint8_t { none, zlib, gzip, zstd };

/// From Tiled's name for it: "", "zlib", "gzip" or "zstd".
TileCompression tile_compression_named(std::string_view name);

/// Throws Error if the data is damaged or does not hold `count` cells. Nothing is unpacked past
/// that many. White space in the text is ignored.
std::vector<std::uint32_t> decode_tile_data(std::string_view text, TileCompression compression,
                                            std::size_t count);

/// Whole numbers with commas between them; `expected` is how many there should be.
std::vector<std::uint32_t> parse_tile_csv(std::string_view text, std::size_t expected);

std::string encode_base64(std::string_view bytes);
std::string decode_base64(std::string_view text);

/// Fills `out` from zlib or gzip data. Returns how many bytes the data holds, or one more than fit.
std::size_t unpack_deflate(std::string_view in, std::span<std::byte> out);

std::string encode_tile_data(std::span<const std::uint32_t> gids, TileCompression compression);

}  // namespace tileref
