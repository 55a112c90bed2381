#include <fmt/core.h>
#include <tileref/scene/sheet.h>
#include <tileref/tilemap/error.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

#include "scene/srgb.h"

namespace tileref {
namespace {

static_assert(std::endian::native == std::endian::little, "pixels are handled as words");

using Word = std::uint32_t;
constexpr Word kRedBlue = 0x00FF00FF;

Word premultiply_gamma(Word texel) {
  const Word alpha = texel >> 24;
  const auto times_alpha = [&](Word pair) {  // x / 255, rounded, on two channels at once
    const Word product = pair * alpha + 0x00800080;
    return (product + (product >> 8 & kRedBlue)) >> 8 & kRedBlue;
  };
  return times_alpha(texel & kRedBlue) | times_alpha(texel >> 8 & 255) << 8 | alpha << 24;
}

Word average_gamma(Word a, Word b, Word c, Word d) {
  const auto mean = [&](int shift) {
    const auto pair = [&](Word texel) { return texel >> shift & kRedBlue; };
    return ((pair(a) + pair(b) + pair(c) + pair(d) + 0x00020002) >> 2 & kRedBlue) << shift;
  };
  return mean(0) | mean(8);
}

struct LinearTexels {
  const SrgbTables& srgb = srgb_tables();

  double light(Word texel, int shift) const { return srgb.light[texel >> shift & 255]; }

  template <class Light>
  Word encode(Word with_alpha, const Light& light_at) const {
    Word texel = with_alpha & 0xFF000000;
    for (const int shift : {0, 8, 16}) texel |= srgb.nearest_byte(light_at(shift)) << shift;
    return texel;
  }

  Word operator()(Word straight) const {
    if (straight >> 24 == 255) return straight;
    return encode(straight, [&](int at) { return light(straight, at) * (straight >> 24) / 255; });
  }

  Word operator()(Word a, Word b, Word c, Word d) const {
    return encode(average_gamma(a, b, c, d), [&](int at) {
      return (light(a, at) + light(b, at) + light(c, at) + light(d, at)) / 4;
    });
  }
};

MipLevel blank_level(int width, int height) {
  return {width, height, true, std::vector<Word>(width * (height + 1) + MipLevel::kPadding)};
}

template <class Premultiply>
MipLevel top_level(const Image& image, const Premultiply& premultiply) {
  MipLevel level = blank_level(image.width(), image.height());
  std::ranges::transform(image.pixels(), level.texels.begin(),
                         [&](Rgba pixel) { return premultiply(std::bit_cast<Word>(pixel)); });
  return level;
}

// A 2x2 box filter, which drops an odd last row or column.
template <class Average>
MipLevel halve(const MipLevel& above, const Average& average) {
  MipLevel level = blank_level(above.width / 2, above.height / 2);
  for (int y = 0, width = level.width; y < level.height; ++y) {
    const Word* upper = &above.texels[2 * y * above.width];
    const Word* lower = upper + above.width;
    Word* out = &level.texels[y * width];
    for (int x = 0; x < width; ++x) {
      out[x] = average(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
    }
  }
  return level;
}

void decode(MipLevel& level) {
  const auto& table = srgb_tables().decode;
  level.red_blue.resize(level.texels.size());
  level.green_alpha.resize(level.texels.size());
  for (std::size_t i = 0; i < level.texels.size(); ++i) {
    const Word texel = level.texels[i];
    level.red_blue[i] = table[texel & 255] | table[texel >> 16 & 255] << 16;
    level.green_alpha[i] = table[texel >> 8 & 255] | texel >> 24 << 23;
  }
}

bool is_opaque(const MipLevel& level) {
  Word common = ~Word{0};
  for (const Word texel : std::span(level.texels).first(level.width * level.height))
    common &= texel;
  return common >> 24 == 255;
}

}  // namespace

struct Sheet::Shared {
  struct LazyLevel {
    std::once_flag built;
    MipLevel level;
  };
  explicit Shared(Image pixels) : image(std::move(pixels)) {}

  Image image;
  std::array<std::array<LazyLevel, std::bit_width(unsigned{kMaxSheetSide})>, 2> chains;
};

Sheet::Sheet(Image image) {
  const int width = image.width(), height = image.height();
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxSheetSide ||
      std::int64_t{width} * height > kMaxSheetTexels) {
    throw Error(
        fmt::format("a sheet cannot be {}x{}: its sides are 1 to {}, with {} texels at most", width,
                    height, kMaxSheetSide, kMaxSheetTexels));
  }
  shared_ = std::make_shared<Shared>(std::move(image));
}

Sheet::Shared& Sheet::shared() const {
  if (shared_) return *shared_;
  static Shared white(Image(1, 1, {255, 255, 255, 255}));
  return white;
}

const Image& Sheet::image() const { return shared().image; }

int Sheet::level_count() const {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::min(width(), height()))));
}

const MipLevel& Sheet::level(int index, ColorSpace space) const {
  if (index < 0 || index >= level_count())
    throw Error(fmt::format("the sheet has no mip {}", index));
  Shared::LazyLevel& lazy = shared().chains[static_cast<int>(space)][index];
  std::call_once(lazy.built, [&] {
    const auto build = [&](const auto& premultiply, const auto& average) {
      return index == 0 ? top_level(image(), premultiply) : halve(level(index - 1, space), average);
    };
    if (space == ColorSpace::gamma) {
      lazy.level = build([](Word texel) { return premultiply_gamma(texel); },
                         [](auto... texels) { return average_gamma(texels...); });
    } else {
      lazy.level = build(LinearTexels(), LinearTexels());
      decode(lazy.level);
    }
    lazy.level.opaque = is_opaque(lazy.level);
  });
  return lazy.level;
}

Sheet load_sheet(const std::filesystem::path& path) {
  Image image = load_image(path);
  return with_context(path, [&] { return Sheet(std::move(image)); });
}

}  // namespace tileref
