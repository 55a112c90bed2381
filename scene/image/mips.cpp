#include <tileref/base/detail/assert.h>
#include <tileref/scene/detail/mips.h>

#include <tileref/scene/detail/srgb.h>

#include <bit>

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

Word word(Rgba pixel) { return std::bit_cast<Word>(pixel); }

template <class Premultiply>
void premultiply_with(const Premultiply& times_alpha, ConstImageView picture, ImageView out) {
  for (int y = 0; y < out.height; ++y) {
    std::transform(picture.row(y), picture.row(y) + out.width, out.row(y),
                   [&](Rgba pixel) { return std::bit_cast<Rgba>(times_alpha(word(pixel))); });
  }
}

template <class Average>
void halve_with(const Average& average, ConstImageView above, ImageView out) {
  for (int y = 0; y < out.height; ++y) {
    const Rgba *upper = above.row(2 * y), *lower = above.row(2 * y + 1);
    Rgba* row = out.row(y);
    for (int x = 0; x < out.width; ++x) {
      row[x] = std::bit_cast<Rgba>(average(word(upper[2 * x]), word(upper[2 * x + 1]),
                                           word(lower[2 * x]), word(lower[2 * x + 1])));
    }
  }
}

}  // namespace

void premultiply(ConstImageView picture, ColorSpace space, ImageView out) {
  TILEREF_ASSERT(out.width <= picture.width && out.height <= picture.height);
  if (space == ColorSpace::linear) return premultiply_with(LinearTexels(), picture, out);
  premultiply_with([](Word texel) { return premultiply_gamma(texel); }, picture, out);
}

void halve(ConstImageView above, ColorSpace space, ImageView out) {
  TILEREF_ASSERT(2 * out.width <= above.width && 2 * out.height <= above.height);
  if (space == ColorSpace::linear) return halve_with(LinearTexels(), above, out);
  halve_with([](auto... texels) { return average_gamma(texels...); }, above, out);
}

}  // namespace tileref
