#include <fmt/core.h>
#include <spng.h>
#include <tileref/tilemap/error.h>

#include <memory>

#include "scene/codecs/codecs.h"

namespace tileref {
namespace {

void check(int status) {
  if (status != 0) throw Error(fmt::format("damaged PNG: {}", spng_strerror(status)));
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Image decode_png(std::string_view bytes) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> owner(spng_ctx_new(0), spng_ctx_free);
  spng_ctx* png = owner.get();
  // By default a damaged tRNS chunk is dropped, which would turn cut-outs opaque.
  check(spng_set_crc_action(png, SPNG_CRC_ERROR, SPNG_CRC_ERROR));
  constexpr std::size_t kMaxMetadataBytes = 256 << 20;
  check(spng_set_chunk_limits(png, kMaxMetadataBytes, kMaxMetadataBytes));
  check(spng_set_png_buffer(png, bytes.data(), bytes.size()));

  spng_ihdr header{};
  check(spng_get_ihdr(png, &header));
  // Deflate packs at most 1032 bytes into one, so a short file cannot make us allocate much.
  if (1.0 * header.width * header.height * header.bit_depth / 8 > 1032.0 * bytes.size()) {
    throw Error(
        fmt::format("damaged PNG: too short for {}x{} pixels", header.width, header.height));
  }
  Image image(static_cast<int>(header.width), static_cast<int>(header.height));
  check(spng_decode_image(png, image.pixels().data(), image.pixels().size_bytes(), SPNG_FMT_RGBA8,
                          SPNG_DECODE_TRNS));
  check(spng_decode_chunks(png));  // reaches the last CRCs
  return image;
}

}  // namespace tileref
