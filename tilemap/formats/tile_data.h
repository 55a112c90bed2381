// Private: a Tiled layer's cells as text, which is base64 of little-endian 32-bit global ids,
// compressed or not. Errors give the cause alone: the caller knows the place.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tileref {

enum class TileCompression : std::uint8_t { none, zlib, gzip, zstd };

/// From Tiled's name for it: "", "zlib", "gzip" or "zstd".
TileCompression tile_compression_named(std::string_view name);

/// Fills `gids`, or throws Error if the data is damaged or holds another number of cells. Nothing
/// is unpacked past the size of `gids`. White space in the text is ignored.
void decode_tile_data(std::string_view text, TileCompression compression,
                      std::span<std::uint32_t> gids);

/// With zlib, which every release of Tiled reads.
std::string encode_tile_data(std::span<const std::uint32_t> gids);

}  // namespace tileref
