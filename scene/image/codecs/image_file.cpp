#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/text.h>
#include <tileref/base/error.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/image.h>

namespace tileref {
namespace {

using namespace std::string_view_literals;

// Formats that artists have at hand but that are not read, so that the error can name them.
struct Signature {
  const char* format;
  std::string_view bytes;
  std::size_t offset = 0;
};
constexpr Signature kOtherFormats[] = {
    {"TIFF", "II*\0"sv},      {"TIFF", "MM\0*"sv},
    {"Photoshop", "8BPS"},    {"GIMP", "gimp xcf"},
    {"Paint.NET", "PDN3"},    {"Krita, OpenRaster or other ZIP", "PK\3\4"},
    {"QOI", "qoif"},          {"DDS", "DDS "},
    {"KTX", "KTX ", 1},       {"AVIF", "ftypavi", 4},
    {"HEIF", "ftyphei", 4},   {"HEIF", "ftypmif", 4},
    {"JPEG XL", "\xFF\x0A"},  {"JPEG XL", "JXL ", 4},
    {"JPEG 2000", "jP  ", 4}, {"OpenEXR", "v/1\1"},
    {"Radiance HDR", "#?R"},  {"ICO", "\0\0\1\0"sv},
    {"PCX", "\x0A\5\1"},      {"XPM", "/* XPM"},
    {"PDF", "%PDF"},          {"Git LFS pointer", "version https://git-lfs"}};

// Null if it is none of those.
const char* other_format_of(std::string_view bytes) {
  constexpr std::size_t kLongestPrologue = 4096;  // of an XML file
  for (const auto& [format, signature, offset] : kOtherFormats) {
    if (bytes.size() > offset && bytes.substr(offset).starts_with(signature)) return format;
  }
  if (bytes.size() > 2 && bytes[0] == 'P' && is_digit(bytes[1]) && bytes[2] <= ' ') return "Netpbm";
  const bool is_svg =
      !is_for_stb(bytes) && bytes.substr(0, kLongestPrologue).find("<svg") != bytes.npos;
  return is_svg ? "SVG" : nullptr;
}

Image load(const std::filesystem::path& path, const SizeCheck& check_size) {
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

Image decode_image(std::string_view bytes, const SizeCheck& check_size) {
  if (is_aseprite(bytes)) return decode_aseprite(bytes, check_size);
  if (is_png(bytes)) return decode_png(bytes, check_size);
  if (is_webp(bytes)) return decode_webp(bytes, check_size);
  constexpr const char* kFormats = "PNG, WebP, JPEG, BMP, TGA, GIF or Aseprite";
  if (const char* format = other_format_of(bytes))
    throw Error(fmt::format("cannot read {} files; an image must be {}", format, kFormats));
  if (is_for_stb(bytes)) return decode_with_stb(bytes, check_size);
  throw Error(bytes.empty() ? "damaged image: the file is empty"
                            : fmt::format("not a {} image", kFormats));
}

glm::ivec2 size_of_image(std::string_view bytes) {
  struct Found {
    glm::ivec2 size;
  };
  try {
    const Image image = decode_image(bytes, [](int width, int height) {
      throw Found{{width, height}};  // before the decoder starts on the pixels
    });
    return {image.width(), image.height()};
  } catch (const Found& found) {
    return found.size;
  }
}

Image load_image(const std::filesystem::path& path) { return load(path, check_image_size); }
Image load_sheet_image(const std::filesystem::path& path) { return load(path, check_sheet_size); }

void save_image(ConstImageView image, const std::filesystem::path& path, Compression compression) {
  const ImageFormat format = image_format_of(path);
  write_file(path, with_context(path, [&] { return encode_image(image, format, compression); }));
}

}  // namespace tileref
