// Image files, sheets and colours.
#include <stb_image.h>
#include <tileref/base/detail/portable_math.h>
#include <tileref/scene/detail/codecs.h>
#include <webp/encode.h>
#include <zlib.h>

#include <cmath>
#include <numbers>

#include "bench/random_scene.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

using namespace std::string_literals;

TEST(ImageFile, LosslessFormatsGiveBackThePixels) {
  const ScratchFolder folder;
  Random random(1);
  for (const bool opaque : {true, false}) {
    for (const glm::ivec2 size : {glm::ivec2(1, 1), {33, 7}, {700, 400}}) {
      const Image image = random_image(random, size.x, size.y + 1, opaque);
      const ConstImageView part = image.view().crop({0, 1, size.x, size.y});
      for (const char* name : {"a.png", "a.PNG", "a.tga"}) {
        save_image(part, folder / name);
        EXPECT_TRUE(same_pixels(load_image(folder / name), part)) << name;
      }
    }
  }
}

TEST(ImageFile, EveryFormatIsReadWholeAndRefusedWhenCutShort) {
  const ScratchFolder folder;
  const Image image(32, 24, {200, 100, 50, 255});
  for (const char* name : {"a.png", "a.jpg", "a.bmp", "a.tga"}) {
    save_image(image, folder / name);
    EXPECT_LE(diff(load_image(folder / name), image).worst_step,
              name == std::string("a.jpg") ? 2 : 0)
        << name;
    const std::string bytes = read_file(folder / name);
    for (const std::size_t kept : {bytes.size() - 5, bytes.size() / 2, std::size_t{0}}) {
      EXPECT_ERROR(load_image(folder.write(name, bytes.substr(0, kept))),
                   name + std::string(": damaged"))
          << kept;
    }
  }
  EXPECT_ERROR(save_image(image, folder / "a.webp"), "a.webp: cannot write .webp files");
}

TEST(ImageFile, ATgaIsReadAsItsHeaderSays) {
  std::string tga(18, 0);  // uncompressed, 32x1, 32 bits: a row as long as stb's buffer
  tga[2] = 2;
  tga[12] = tga[16] = 32;
  tga[14] = 1;
  tga += std::string(4, '\xFF') + std::string(124, 0);
  EXPECT_EQ(decode_with_stb(tga).at(0, 0), kWhite);
  EXPECT_ERROR(decode_with_stb(tga.substr(0, 130)), "ends too soon");
  tga[17] = 0x10;
  EXPECT_EQ(decode_with_stb(tga).at(31, 0), kWhite);
  tga[13] = tga[15] = 64;
  EXPECT_ERROR(decode_with_stb(tga), "too short for 16416x16385");
}

TEST(ImageFile, AJpegCutShortAnywhereIsRefused) {
  Random random(5);
  const std::string jpeg = encode_jpeg(random_image(random, 40, 24, true)), end = "\xFF\xD9";
  const std::string body = jpeg.substr(0, jpeg.size() - 2);
  for (std::size_t kept = 2; kept < jpeg.size(); ++kept)
    ASSERT_THAT(error_of([&] { decode_image(jpeg.substr(0, kept)); }), HasSubstr("damaged"))
        << kept;
  // Fill bytes, a comment and a second picture are all in order.
  const std::array wholes = {body + "\xFF" + end, body + "\xFF\xFE\0\3!"s + end, jpeg + jpeg};
  for (const std::string& whole : wholes) EXPECT_EQ(decode_image(whole), decode_image(jpeg));
}

std::string png_word(std::uint32_t n) {
  return {char(n >> 24), char(n >> 16), char(n >> 8), char(n)};
}

std::string png_chunk(const std::string& type_and_data) {
  return png_word(type_and_data.size() - 4) + type_and_data +
         png_word(
             crc32(0, reinterpret_cast<const Bytef*>(type_and_data.data()), type_and_data.size()));
}

std::string deflated(const std::string& bytes, int level = Z_DEFAULT_COMPRESSION) {
  std::string packed(compressBound(bytes.size()), 0);
  uLongf size = packed.size();
  EXPECT_EQ(compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                      reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), level),
            Z_OK);
  return packed.substr(0, size);
}

// Two pixels, the second of which is magenta and clear.
std::string indexed_png(const std::string& transparency) {
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR\0\0\0\2\0\0\0\1\x08\3\0\0\0"s) +
         png_chunk("tEXtComment\0hello"s) + png_chunk("PLTE\xFF\xFF\xFF\xFF\0\xFF"s) +
         png_chunk("tRNS" + transparency) + png_chunk("IDAT" + deflated("\0\0\1"s)) +
         png_chunk("IEND");
}

TEST(ImageFile, AFlippedBitOfAPngIsRefusedUnlessNoPixelDependsOnIt) {
  Random random(2);
  for (const std::string& png :
       {encode_png(random_image(random, 9, 9, false)), indexed_png("\xFF\0"s)}) {
    const Image whole = decode_png(png);
    const std::size_t comment = png.find("tEXt"), last_crc = png.size() - 4;
    for (std::size_t bit = 0; bit < png.size() * 8; ++bit) {
      const std::size_t at = bit / 8;
      std::string damaged = png;
      damaged[at] = static_cast<char>(damaged[at] ^ 1 << bit % 8);
      const bool in_comment = comment != png.npos && at > comment && at < comment + 21;
      if (in_comment || at >= last_crc) {
        ASSERT_EQ(decode_png(damaged), whole) << "bit " << bit;
      } else if (at != comment) {  // there, only the bit that makes a chunk critical counts
        ASSERT_NE(error_of([&] { decode_png(damaged); }), "no error") << "bit " << bit;
      }
    }
  }
}

TEST(ImageFile, APngMayListMoreAlphasThanItHasColours) {
  EXPECT_EQ(decode_png(indexed_png("\xFF\0"s + std::string(254, '\x80'))),
            image_of(2, {kWhite, {255, 0, 255, 0}}));
}

TEST(ImageFile, AWebpIsReadWholeAndRefusedWhenCutShort) {
  Random random(3);
  Image image = random_image(random, 19, 7, false);
  for (Rgba& pixel : image.pixels()) pixel.a |= 1;  // the encoder drops the colour of a clear pixel
  std::uint8_t* encoded = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(&image.at(0, 0).r, 19, 7, 4 * 19, &encoded);
  const std::string webp(reinterpret_cast<const char*>(encoded), size);
  WebPFree(encoded);
  EXPECT_EQ(decode_image(webp), image);
  EXPECT_EQ(size_of_image(webp), glm::ivec2(19, 7));
  for (const std::size_t kept : {size - 5, std::size_t{14}})
    EXPECT_ERROR(decode_image(webp.substr(0, kept)), "damaged WebP");
}

TEST(ImageFile, AnotherFormatIsRefusedByItsName) {
  const std::pair<std::string, const char*> files[] = {
      {"II*\0"s, "cannot read TIFF"},
      {"8BPS\0\1"s, "cannot read Photoshop"},
      {"qoif", "cannot read QOI"},
      {"\0\0\0\x1c"s + "ftypavif", "cannot read AVIF"},
      {"\0\0\1\0"s, "cannot read ICO"},
      {"P6\n2 2\n255\n", "cannot read Netpbm"},
      {"<?xml version=\"1.0\"?>\n<svg>", "cannot read SVG"},
      {"version https://git-lfs.github.com/spec/v1", "cannot read Git LFS pointer"},
      {"a shopping list", "not a PNG, WebP"}};
  for (const auto& file : files)
    EXPECT_ERROR(decode_image(file.first + std::string(40, ' ')), file.second);
}

TEST(ImageFile, APngsChunksAreReadAsTheSpecificationSays) {
  const Image image = image_of(2, {kWhite, kMagenta}),
              cut_out = image_of(2, {kWhite, {255, 0, 255, 0}});
  const std::string png = encode_png(image);
  const auto with = [&](const std::string& chunks) {
    return decode_png(std::string(png).insert(33, chunks));
  };
  EXPECT_EQ(with(repeated(png_chunk("tEXtComment\0hello"s), 5000)), image);
  EXPECT_EQ(with(png_chunk("zTXtnot\0\0deflate"s) + png_chunk("gAMA") + png_chunk("miNe")), image);
  EXPECT_EQ(with(png_chunk("IDAT")), image);
  EXPECT_EQ(decode_png(png + "after the end"), image);
  EXPECT_ERROR(with(png_chunk("MINE")), "unknown critical chunk");

  const std::string key = png_chunk("tRNS\0\xFF\0\0\0\xFF"s);
  EXPECT_EQ(with(key), cut_out);
  EXPECT_EQ(with(png_chunk("tRNS\xFF\xFF\1\0\0\xFF"s)), cut_out);  // unused bits do not count
  EXPECT_ERROR(with(png_chunk("tRNS\0\xFF"s)), "its tRNS chunk");
  EXPECT_ERROR(decode_png(std::string(png).insert(png.size() - 12, key)), "its tRNS chunk");
}

Image decode_png_with_stb(const std::string& bytes) {
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &width, &height, &channels, 4),
      stbi_image_free);
  return Image(ConstImageView{reinterpret_cast<const Rgba*>(pixels.get()), width, height});
}

// Random bytes are a valid image under any filters.
TEST(ImageFile, PngDataInAnyChunksReadsAsAnotherDecoderReadsIt) {
  Random random(3);
  for (int i = 0; i < 60; ++i) {
    const int channels = 3 + i % 2, width = random.integer(1, 70), height = random.integer(1, 100);
    std::string rows;
    for (int y = 0; y < height; ++y) {
      rows += static_cast<char>(random.integer(0, 4));
      for (int x = 0; x < width * channels; ++x)
        rows += static_cast<char>(random.integer(0, i % 3 ? 255 : 2));
    }
    std::string data = deflated(rows, i % 10);
    const std::string header =
        png_word(width) + png_word(height) + std::string{8, channels == 3 ? '\2' : '\6', 0, 0, 0};
    const auto file = [&] {
      std::string png = "\x89PNG\r\n\x1a\n" + png_chunk("IHDR" + header);
      for (std::size_t at = 0, length = 0; at < data.size(); at += length) {
        length = random.integer(at == 0, i % 4 ? 900 : 2);
        png += png_chunk("IDAT" + data.substr(at, length));
      }
      return png + png_chunk("IEND");
    };
    EXPECT_TRUE(same_pixels(decode_png(file()), decode_png_with_stb(file()))) << i;
    data.back() ^= 1;
    EXPECT_ERROR(decode_png(file()), "its pixels fail their checksum") << i;
  }
}

TEST(ImageFile, PngSuiteReadsAsAnotherDecoderReadsIt) {
  REQUIRE_CORPUS();
  int count = 0;
  for (const auto& entry : fs::recursive_directory_iterator(corpus() / "pngsuite")) {
    if (entry.path().extension() != ".png") continue;
    EXPECT_TRUE(same_pixels(load_image(entry.path()), decode_png_with_stb(read_file(entry.path()))))
        << entry.path();
    ++count;
  }
  EXPECT_GT(count, 50);
}

TEST(Sheet, MipsArePremultipliedBoxesThatDropOddEdges) {
  const Sheet sheet(
      image_of(3, {{200, 100, 0, 128}, kWhite, kMagenta, kBlack, {9, 9, 9, 0}, kMagenta}));
  ASSERT_EQ(sheet.level_count(), 2);
  EXPECT_EQ(sheet.level(0, ColorSpace::gamma).texels[0], 0x80'00'32'64U);
  EXPECT_EQ(sheet.level(1, ColorSpace::gamma).texels[0], 0xA0'40'4C'59U);
  EXPECT_FALSE(sheet.level(1, ColorSpace::gamma).opaque);
  const Sheet checks(image_of(2, {kWhite, kBlack, kBlack, kWhite}));
  EXPECT_EQ(checks.level(1, ColorSpace::linear).texels[0], 0xFF'BC'BC'BCU);  // half the light
}

TEST(Sheet, SizesPastTheLimitsAreRefused) {
  EXPECT_ERROR(Sheet(Image(32768, 1)), "cannot be 32768x1");
  EXPECT_ERROR(Sheet(Image()), "cannot be 0x0");
  EXPECT_ERROR(Image(40000, 40000), "the limit is");
}

TEST(StraightAlpha, PremultiplyingAgainGivesTheFrame) {
  Random random(3);
  for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
    const Sheet first(random_image(random, 200, 200, false));
    Image picture(ConstImageView{reinterpret_cast<const Rgba*>(first.level(0, space).texels.data()),
                                 200, 200});
    to_straight_alpha(picture, space);
    EXPECT_TRUE(Sheet(picture).level(0, space).texels == first.level(0, space).texels);
  }
}

TEST(PortableMath, AgreesWithTheCLibrary) {
  Random random(4);
  for (int i = 0; i < 10000; ++i) {
    const double x = random.magnitude(-30, 30), degrees = random.uniform(-720, 720);
    ASSERT_NEAR(portable_log2(x), std::log2(x), 1e-14);
    ASSERT_NEAR(portable_pow(x, 2.4) / std::pow(x, 2.4), 1, 1e-13);
    ASSERT_NEAR(direction_at(degrees).x, std::cos(degrees * std::numbers::pi / 180), 1e-14);
    ASSERT_NEAR(direction_at(degrees).y, std::sin(degrees * std::numbers::pi / 180), 1e-14);
  }
  EXPECT_EQ(direction_at(-270), glm::dvec2(0, 1));
}

}  // namespace
}  // namespace tileref
