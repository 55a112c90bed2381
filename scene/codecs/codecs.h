// Private: image formats, in memory. Errors give the cause; the caller adds the file.
#pragma once

#include <tileref/scene/image.h>

#include <string>
#include <string_view>

namespace tileref {

std::string encode_image(ConstImageView image, ImageFormat format,
                         Compression compression = Compression::fast);
/// Any format that load_image reads.
Image decode_image(std::string_view bytes);

bool is_aseprite(std::string_view bytes);
Image decode_aseprite(std::string_view bytes);

bool is_png(std::string_view bytes);
Image decode_png(std::string_view bytes);
std::string encode_png(ConstImageView image, Compression compression = Compression::fast);

/// JPEG, BMP, TGA or GIF.
Image decode_with_stb(std::string_view bytes);
/// For the three that follow.
void check_fits_stb(int width, int height);
std::string encode_jpeg(ConstImageView image);
std::string encode_bmp(ConstImageView image);
std::string encode_tga(ConstImageView image);

}  // namespace tileref
