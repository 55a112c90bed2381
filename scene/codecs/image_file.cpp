#include <fmt/core.h>
#include <tileref/scene/image.h>
#include <tileref/tilemap/error.h>

#include "scene/codecs/codecs.h"
#include "tilemap/files.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

std::string encode(ConstImageView image, const std::string& extension) {
  if (image.width < 1 || image.height < 1) throw Error("the image has no pixels");
  if (extension == ".png" || extension.empty()) return encode_png(image);
  if (extension == ".jpg" || extension == ".jpeg") return encode_jpeg(image);
  if (extension == ".bmp") return encode_bmp(image);
  if (extension == ".tga") return encode_tga(image);
  throw Error(fmt::format("cannot write {} files; use .png, .jpg, .bmp or .tga", extension));
}

}  // namespace

Image load_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  return with_context(path,
                      [&] { return is_png(bytes) ? decode_png(bytes) : decode_with_stb(bytes); });
}

void save_image(ConstImageView image, const std::filesystem::path& path) {
  write_file(path, with_context(
                       path, [&] { return encode(image, lowercase(path.extension().string())); }));
}

}  // namespace tileref
