// Private: image formats, in memory. Errors give the cause; the caller adds the file.
#pragma once

#include <tileref/scene/image.h>

#include <functional>
#include <glm/vec2.hpp>
#include <string>
#include <string_view>

namespace tileref {

/// The most bytes that deflate packs into one. It keeps a short file from making us allocate much.
inline constexpr double kDeflateRatio = 1032;

/// Throws Error for a size that the caller cannot use. A decoder asks before it allocates.
using SizeCheck = std::function<void(int width, int height)>;
void check_image_size(int width, int height);
void check_sheet_size(int width, int height);

std::string encode_image(ConstImageView image, ImageFormat format,
                         Compression compression = Compression::fast);
/// Any format that load_image reads.
Image decode_image(std::string_view bytes, const SizeCheck& check_size = check_image_size);
/// From its header alone.
glm::ivec2 size_of_image(std::string_view bytes);
/// load_image, for a sheet.
Image load_sheet_image(const std::filesystem::path& path);

bool is_aseprite(std::string_view bytes);
Image decode_aseprite(std::string_view bytes, const SizeCheck& check_size = check_image_size);

bool is_png(std::string_view bytes);
Image decode_png(std::string_view bytes, const SizeCheck& check_size = check_image_size);
std::string encode_png(ConstImageView image, Compression compression = Compression::fast);

bool is_webp(std::string_view bytes);
Image decode_webp(std::string_view bytes, const SizeCheck& check_size = check_image_size);

/// JPEG, BMP, TGA or GIF.
bool is_for_stb(std::string_view bytes);
Image decode_with_stb(std::string_view bytes, const SizeCheck& check_size = check_image_size);
/// For the three that follow.
void check_fits_stb(int width, int height);
std::string encode_jpeg(ConstImageView image);
std::string encode_bmp(ConstImageView image);
std::string encode_tga(ConstImageView image);

}  // namespace tileref
