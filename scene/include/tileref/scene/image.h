#pragma once

#include <tileref/scene/pixel_vector.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

namespace tileref {

/// The most pixels that an Image, or an image file that is read, may have: 4 GiB of them.
inline constexpr std::int64_t kMaxImagePixels = std::int64_t{1} << 30;

/// One pixel, in memory order.
struct Rgba {
  std::uint8_t r = 0, g = 0, b = 0, a = 0;
  bool operator==(const Rgba&) const = default;
};

enum class Alpha {
  premultiplied,  ///< as a framebuffer holds it
  straight,       ///< as an image file holds it
};

/// Where the shader's arithmetic happens.
enum class ColorSpace {
  gamma,   ///< on the stored values, as in most 2D engines
  linear,  ///< on light, as with sRGB textures and an sRGB target
};

/// A rectangle of whole pixels, y down.
struct Region {
  int x = 0, y = 0, width = 0, height = 0;
  bool empty() const { return width <= 0 || height <= 0; }
  bool operator==(const Region&) const = default;
};

/// The pixels that are in both; empty if there are none.
constexpr Region intersection(const Region& a, const Region& b) {
  const int x = std::max(a.x, b.x), y = std::max(a.y, b.y);
  return {x, y, std::min(a.x + a.width, b.x + b.width) - x,
          std::min(a.y + a.height, b.y + b.height) - y};
}

/// Pixels in someone else's memory, of any alignment.
template <class Pixel>
struct BasicImageView {
  Pixel* pixels = nullptr;  ///< the top left one
  int width = 0, height = 0;
  /// Bytes from a row to the one below it; negative for a bottom-up buffer.
  std::ptrdiff_t stride = std::ptrdiff_t{4} * width;

  Pixel* row(int y) const {
    using Byte = std::conditional_t<std::is_const_v<Pixel>, const std::byte, std::byte>;
    return reinterpret_cast<Pixel*>(reinterpret_cast<Byte*>(pixels) + y * stride);
  }
  Pixel& at(int x, int y) const { return row(y)[x]; }
  /// A part of this view, which must lie inside it.
  BasicImageView crop(const Region& part) const {
    return {row(part.y) + part.x, part.width, part.height, stride};
  }
  operator BasicImageView<const Rgba>() const { return {pixels, width, height, stride}; }
};
using ImageView = BasicImageView<Rgba>;
using ConstImageView = BasicImageView<const Rgba>;

/// Pixels that it owns, top row first and without padding.
class Image {
 public:
  Image() = default;
  /// Throws Error past kMaxImagePixels.
  Image(int width, int height, Rgba fill = {});
  explicit Image(ConstImageView source);

  int width() const { return width_; }
  int height() const { return height_; }
  std::span<Rgba> pixels() { return pixels_; }
  std::span<const Rgba> pixels() const { return pixels_; }
  Rgba& at(int x, int y) { return view().at(x, y); }
  const Rgba& at(int x, int y) const { return view().at(x, y); }

  ImageView view() { return {pixels_.data(), width_, height_}; }
  ConstImageView view() const { return {pixels_.data(), width_, height_}; }
  operator ImageView() & { return view(); }
  operator ConstImageView() const { return view(); }

  /// Straight while it holds just what `render` or `to_straight_alpha` left in it. Once it is drawn
  /// into or otherwise changed, it is a frame again. Where both kinds have the same bytes, as in an
  /// opaque image, this is premultiplied.
  Alpha alpha() const;

  /// Compares sizes and pixels.
  bool operator==(const Image& other) const {
    return width_ == other.width_ && height_ == other.height_ && pixels_ == other.pixels_;
  }

 private:
  friend void to_straight_alpha(Image& frame, ColorSpace space);

  int width_ = 0, height_ = 0;
  PixelVector<Rgba> pixels_;
  // A flag would go stale, as pixels are written through views that the image knows nothing of.
  std::optional<std::size_t> straight_hash_;
};

/// Turns a frame (premultiplied) into a picture (straight alpha, as image files hold), in place.
/// Alpha is first raised to max(r, g, b), so light added over transparency is kept.
void to_straight_alpha(ImageView frame, ColorSpace space);
void to_straight_alpha(Image& frame, ColorSpace space);

/// Whether every alpha is 255.
bool is_opaque(ConstImageView image);

/// Reads a PNG, WebP, JPEG, BMP, TGA, GIF or Aseprite file as 8-bit RGBA with straight alpha. Gamma
/// and colour profiles are ignored. Throws Error if the file is missing or damaged.
Image load_image(const std::filesystem::path& path);

enum class ImageFormat {
  png,
  jpeg,
  bmp,
  tga,
  rgba,  ///< the bare bytes, top row first
};

/// For PNG. `best` takes tens of times as long.
enum class Compression { fast, best };

/// From the extension, in any letter case: .png (or none), .jpg, .jpeg, .bmp, .tga, .rgba or .raw.
/// Throws Error for any other.
ImageFormat image_format_of(const std::filesystem::path& path);

/// Writes pixels with straight alpha in the format that the extension names. On an Error, an
/// existing file is left as it was.
void save_image(ConstImageView image, const std::filesystem::path& path,
                Compression compression = Compression::fast);

}  // namespace tileref
