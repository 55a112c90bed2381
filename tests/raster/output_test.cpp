#include <tbb/global_control.h>
#include <tileref/raster/output.h>
#include <tileref/scene/detail/codecs.h>

#include <map>
#include <utility>

#include "bench/random_scene.h"
#include "scene/image/codecs/png_filter.h"
#include "tests/support/frames.h"

namespace tileref {
namespace {

std::string stream_of(const Scene& scene, const Region& region, ImageFormat format,
                      const OutputOptions& options = {}) {
  std::string bytes;
  render_to_stream(
      scene, region, format, [&](std::string_view piece) { bytes += piece; }, options);
  return bytes;
}

TEST(Stream, BandsMakeTheSamePictureAsOneFrame) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 7);
  for (int seed = 0; seed < 12; ++seed) {
    const Scene scene = random_scene(seed, Extremes::no, 2200, 330, 5);
    const Region region{seed, 2 * seed, 2100 + seed, 289};
    const Image expected = render(scene, region);
    double done = 0;
    OutputOptions options{
        .raster = {.threads = 1 + seed % 3 * 3},
        .compression = seed == 5 ? Compression::best : Compression::fast,
        .progress = [&](double share) { EXPECT_GT(share, std::exchange(done, share)); }};
    if (seed == 7) options.draw = draw_reference;
    EXPECT_TRUE(
        same_pixels(decode_png(stream_of(scene, region, ImageFormat::png, options)), expected))
        << seed;
    EXPECT_EQ(done, 1);
    EXPECT_TRUE(stream_of(scene, region, ImageFormat::rgba) ==
                encode_image(expected, ImageFormat::rgba))
        << seed;
    EXPECT_TRUE(same_pixels(decode_with_stb(stream_of(scene, region, ImageFormat::tga)), expected))
        << seed;
  }
}

TEST(Stream, APngHasAlphaOnlyIfSomePixelNeedsIt) {
  Scene scene{3000,         500,
              {0, 0, 0, 0}, ColorSpace::gamma,
              {},           {{{}, Rect{0, 0, 3000, 499}}, {{}, Rect{0, 499, 2999, 1}}}};
  constexpr int kColorTypeAt = 25;
  const std::string with_hole = stream_of(scene, scene.canvas(), ImageFormat::png);
  EXPECT_EQ(with_hole[kColorTypeAt], 6);
  EXPECT_EQ(decode_png(with_hole).at(2999, 499).a, 0);
  EXPECT_EQ(stream_of(scene, {0, 0, 2999, 500}, ImageFormat::png)[kColorTypeAt], 2);
}

TEST(Stream, AVeryWidePictureLosesNothing) {
  const Scene scene = random_scene(4, Extremes::no, 70'400, 70, 8);
  EXPECT_TRUE(
      same_pixels(decode_png(stream_of(scene, scene.canvas(), ImageFormat::png)), render(scene)));
  EXPECT_ERROR(stream_of(scene, scene.canvas(), ImageFormat::jpeg), "70400x70 is too large");
}

TEST(PngFilter, PaethIsTheSpecificationsOnEveryThreeBytes) {
  Image rows(256 * 256 / 2, 2);  // pairs of pixels: corner and above, over left and zero
  const auto bytes = [&](int y) { return reinterpret_cast<std::uint8_t*>(rows.view().row(y)); };
  const auto place = [](int pair) { return pair / 4 * 8 + pair % 4; };
  PngRowFilter filter;
  for (int corner = 0; corner < 256; ++corner) {
    for (int pair = 0; pair < 256 * 256; ++pair) {
      bytes(0)[place(pair)] = corner;
      bytes(0)[place(pair) + 4] = pair / 256;
      bytes(1)[place(pair)] = pair % 256;
    }
    const std::uint8_t* filtered = &filter.apply(rows, 4, PngFilter::paeth)[2 + 4 * rows.width()];
    for (int pair = 0; pair < 256 * 256; ++pair) {
      const int left = pair % 256, above = pair / 256, guess = left + above - corner;
      const int a = std::abs(guess - left), b = std::abs(guess - above),
                c = std::abs(guess - corner);
      const int predicted = a <= b && a <= c ? left : b <= c ? above : corner;
      if (filtered[place(pair) + 4] != (-predicted & 255))
        FAIL() << left << " " << above << " " << corner;
    }
  }
}

std::map<std::string, Image> tiles_in(const fs::path& folder) {
  std::map<std::string, Image> tiles;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) tiles[relative(entry.path(), folder)] = load_image(entry.path());
  }
  return tiles;
}

TEST(Pyramid, ItsLevelsAreTheMipsOfThePicture) {
  const ScratchFolder folder;
  for (const int draws : {6, 5000}) {  // with many, blocks of tiles are drawn at once
    Scene scene = random_scene(draws / 1000, Extremes::no, 900, 600, 6);
    scene.draws.resize(draws, {{}, Rect{}});
    ASSERT_EQ(render_pyramid(scene, scene.canvas(), folder.path()), 2);
    Image padded(1024, 1024);
    Rasterizer().draw(scene, padded.view().crop(scene.canvas()));
    to_straight_alpha(padded, scene.color_space);
    const Sheet sheet(padded);
    const auto tiles = tiles_in(folder.path());
    EXPECT_EQ(tiles.size(), 1U + 4 + 12);
    for (const auto& [name, tile] : tiles) {
      Image level(sheet.level(2 - (name[0] - '0'), scene.color_space).view());
      to_straight_alpha(level, scene.color_space);
      EXPECT_TRUE(same_pixels(
          tile, level.view().crop({(name[2] - '0') * 256, (name[4] - '0') * 256, 256, 256})))
          << name;
    }
  }
}

TEST(Pyramid, ShardsWriteEachTileOnce) {
  const ScratchFolder folder;
  const Scene scene = random_scene(2, Extremes::no, 4500, 1100, 4);
  render_pyramid(scene, scene.canvas(), folder / "whole");
  std::map<std::string, Image> together;
  for (const int index : {1, 2, 3}) {
    render_pyramid(scene, scene.canvas(), folder / std::to_string(index), {}, {index, 3});
    auto part = tiles_in(folder / std::to_string(index));
    EXPECT_GT(part.size(), 30U);
    together.merge(part);
    EXPECT_THAT(part, testing::IsEmpty());
  }
  EXPECT_TRUE(together == tiles_in(folder / "whole"));
}

}  // namespace
}  // namespace tileref
