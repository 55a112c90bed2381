#include <fmt/core.h>
#include <tileref/scene/image.h>
#include <tileref/tilemap/error.h>

#include "scene/codecs/codecs.h"
#include "tilemap/files.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

Image load(const std::filesystem::path& path, SizeCheck check_size) {
  const std::string bytes = read_file(path);
  return with_context(path, [&] { return decode_image(bytes, check_size); });
}

}  // namespace

ImageFormat image_format_of(const std::filesystem::path& path) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".png" || extension.empty()) return ImageFormat::png;
  if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::jpeg;
  if (extension == ".bmp") return ImageFormat::bmp;
  if (extension == ".tga") return ImageFormat::tga;
  if (extension == ".rgba" || extension == ".raw") return ImageFormat::rgba;
  throw Error(fmt::format("{}: cannot write {} files; use .png, .jpg, .bmp, .tga or .rgba",
                          path.string(), extension));
}

std::string encode_image(ConstImageView image, ImageFormat format, Compression compression) {
  if (image.width < 1 || image.height < 1) throw Error("the image has no pixels");
  if (format == ImageFormat::png) return encode_png(image, compression);
  if (format == ImageFormat::jpeg) return encode_jpeg(image);
  if (format == ImageFormat::bmp) return encode_bmp(image);
  if (format == ImageFormat::tga) return encode_tga(image);
  std::string bytes;
  bytes.reserve(sizeof(Rgba) * image.width * image.height);
  for (int y = 0; y < image.height; ++y)
    bytes.append(reinterpret_cast<const char*>(image.row(y)), sizeof(Rgba) * image.width);
  return bytes;
}

Image decode_image(std::string_view bytes, SizeCheck check_size) {
  if (is_aseprite(bytes)) return decode_aseprite(bytes, check_size);
  return is_png(bytes) ? decode_png(bytes, check_size) : decode_with_stb(bytes, check_size);
}

Image load_image(const std::filesystem::path& path) { return load(path, check_image_size); }
Image load_sheet_image(const std::filesystem::path& path) { return load(path, check_sheet_size); }

void save_image(ConstImageView image, const std::filesystem::path& path, Compression compression) {
  const ImageFormat format = image_format_of(path);
  write_file(path, with_context(path, [&] { return encode_image(image, format, compression); }));
}

}  // namespace tileref
