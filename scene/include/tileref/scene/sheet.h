#pragma once

#include <tileref/scene/color.h>
#include <tileref/scene/image.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace tileref {

/// Texel positions are signed 16.16 numbers.
inline constexpr int kMaxSheetSide = 32767;
inline constexpr std::int64_t kMaxSheetTexels = std::int64_t{1} << 28;

struct MipStorage;

/// One level of a sheet as the shader reads it. The sheet owns its texels.
struct MipLevel {
  int width = 0, height = 0;
  bool opaque = true;
  /// RGBA8 with red in the low byte, row by row.
  std::span<const std::uint32_t> texels;
  const MipStorage* storage = nullptr;  ///< private to the back ends

  ConstImageView view() const {
    return {reinterpret_cast<const Rgba*>(texels.data()), width, height};
  }
  /// True only if all of these texels are opaque. It is quick, and may be false although they are.
  bool is_surely_opaque(const Region& part) const;
};

/// How a level's texels are stored.
struct TexelForm {
  Alpha alpha = Alpha::premultiplied;
  /// Around the level is a border of one texel from its opposite side, for Edge::repeat.
  bool has_border = false;

  auto operator<=>(const TexelForm&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// A texture. Copies share one immutable image, and any number of threads may draw from it at once.
class Sheet {
 public:
  /// No texture: one white texel.
  Sheet() = default;
  /// From pixels with straight alpha. Throws Error if there are none, or too many.
  explicit Sheet(Image image);

  explicit operator bool() const { return shared_ != nullptr; }
  const Image& image() const;
  int width() const { return image().width(); }
  int height() const { return image().height(); }

  /// Each level halves the sides, rounding down, until one of them is 1.
  int level_count() const;
  /// Built on first use, and valid while any copy of the sheet lives.
  const MipLevel& level(int index, ColorSpace space, TexelForm form = {}) const;

  /// Sheets compare by identity, not by their pixels.
  bool operator==(const Sheet&) const = default;
  bool operator<(const Sheet& other) const { return shared_ < other.shared_; }

 private:
  struct Shared;
  Shared& shared() const;
  std::shared_ptr<Shared> shared_;
};

/// load_image as a sheet.
Sheet load_sheet(const std::filesystem::path& path);

}  // namespace tileref
