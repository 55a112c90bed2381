// Hashes of pixels, for goldens that are not stored as pictures. They never change.
#pragma once

#include <fmt/core.h>
#include <tileref/scene/image.h>

#include <bit>

namespace tileref {

/// Give it the hash of the images before this one to hash a series.
inline std::uint64_t hash_of(const Image& image, std::uint64_t hash = 0) {
  for (const Rgba pixel : image.pixels())
    hash = (std::rotl(hash, 5) ^ std::bit_cast<std::uint32_t>(pixel)) * 0x9E3779B97F4A7C15;
  return hash;
}

inline std::string short_hash(const Image& image) {
  return fmt::format("{:08x}", hash_of(image) >> 32);
}

}  // namespace tileref
