#include <tileref/capi.h>
#include <tileref/raster/rasterizer.h>

#include <cmath>
#include <memory>
#include <thread>

#include "tests/support/testing.h"

namespace tileref {
namespace {

constexpr int kWidth = 37, kHeight = 21;

tileref_frame frame_of(Image& image, std::uint64_t flags = 0) {
  return {sizeof(tileref_frame),       image.width(),        image.height(), 0, flags,
          image.pixels().size_bytes(), image.pixels().data()};
}

// The message of a call that fails.
std::string error_from(tileref_status status) {
  return status == TILEREF_ERROR ? tileref_last_error() : "no error";
}

class CApi : public testing::Test {
 protected:
  tileref_scene* load(const fs::path& file, const tileref_load_options* options = nullptr) {
    tileref_scene* loaded = nullptr;
    EXPECT_EQ(tileref_scene_load(file.c_str(), options, &loaded), TILEREF_OK)
        << tileref_last_error();
    scenes.emplace_back(loaded, tileref_scene_free);
    return loaded;
  }

  Image expected(bool straight = false) const {
    Image drawn(kWidth, kHeight);
    Rasterizer().draw(load_scene(path), drawn);
    return straight ? render(load_scene(path)) : drawn;
  }

  ScratchFolder folder;
  const fs::path path = folder.write("scène 街.json", R"({
    "version": 1, "size": [37, 21], "background": "#20408060", "draws": [
      {"rect": [2, 1, 30, 9], "base_color": "#c08040", "shade_bottom": 0.6},
      {"rect": [10, 4, 20, 16], "base_color": "#ff6020", "radial": 1}]})");
  std::vector<std::shared_ptr<tileref_scene>> scenes;
  tileref_scene* scene = load(path);
  Image image{kWidth, kHeight};
  tileref_frame frame = frame_of(image);
};

TEST_F(CApi, RendersAndChecksEveryLayoutOfARegion) {
  const tileref_region region{5, 3, 19, 11};
  constexpr int kStride = 19 * 4 + 3, kUntouched = 0xab;
  for (std::uint64_t flags = 0; flags < 8; ++flags) {
    const Image whole = expected(flags & TILEREF_STRAIGHT_ALPHA);
    std::vector<std::uint8_t> bytes(1 + kStride * 10 + 19 * 4, kUntouched), wanted = bytes;
    for (int y = 0; y < 11; ++y) {
      for (int x = 0; x < 19; ++x) {
        auto [r, g, b, a] = whole.at(5 + x, 3 + (flags & TILEREF_BOTTOM_UP ? 10 - y : y));
        if (flags & TILEREF_BGRA) std::swap(r, b);
        std::ranges::copy(std::array{r, g, b, a}, &wanted[1 + y * kStride + 4 * x]);
      }
    }
    frame = {sizeof frame, 19, 11, kStride, flags, bytes.size() - 1, &bytes[1]};
    ASSERT_EQ(tileref_render(scene, &region, &frame), TILEREF_OK) << tileref_last_error();
    EXPECT_EQ(bytes, wanted) << flags;
    EXPECT_EQ(tileref_check(scene, &region, &frame, TILEREF_EXACT, nullptr), TILEREF_OK) << flags;
    for (const int flag : {TILEREF_BGRA, TILEREF_BOTTOM_UP, TILEREF_STRAIGHT_ALPHA}) {
      frame.flags = flags ^ flag;
      EXPECT_EQ(tileref_check(scene, &region, &frame, TILEREF_EXACT, nullptr), TILEREF_DIFFERENT);
    }
    EXPECT_EQ(bytes, wanted) << "a check only reads";
  }
}

TEST_F(CApi, EachContractIsLooserThanTheLast) {
  const auto strictest_met = [&](int error) {
    image = expected();
    image.at(20, 6).r += error;
    frame = frame_of(image);
    int contract = TILEREF_EXACT;
    while (tileref_check(scene, nullptr, &frame, contract, nullptr) == TILEREF_DIFFERENT)
      ++contract;
    return contract;
  };
  std::vector<int> met(16);
  for (int error = 0; error < 16; ++error) met[error] = strictest_met(-error);
  met.erase(std::unique(met.begin(), met.end()), met.end());
  EXPECT_THAT(
      met, ElementsAre(TILEREF_EXACT, TILEREF_FLOAT, TILEREF_FLOAT_VULKAN_MINIMUM, 3 /* none */));
}

TEST_F(CApi, AVerdictOutlivesItsSceneAndFrame) {
  tileref_verdict *right = nullptr, *wrong = nullptr, *small = nullptr;
  ASSERT_EQ(tileref_render(scene, nullptr, &frame), TILEREF_OK);
  ASSERT_EQ(tileref_check(scene, nullptr, &frame, TILEREF_FLOAT, &right), TILEREF_OK);
  frame.flags = TILEREF_BOTTOM_UP;
  ASSERT_EQ(tileref_check(scene, nullptr, &frame, TILEREF_FLOAT, &wrong), TILEREF_DIFFERENT);
  frame.flags = 0;
  --frame.height;
  ASSERT_EQ(tileref_check(scene, nullptr, &frame, TILEREF_EXACT, &small), TILEREF_DIFFERENT);
  scenes.clear();
  image = {};

  EXPECT_THAT(tileref_verdict_text(right), StartsWith("PASS"));
  EXPECT_THAT(tileref_verdict_text(wrong), StartsWith("FAIL"));
  EXPECT_THAT(tileref_verdict_json(wrong), HasSubstr("flipped_vertically"));
  EXPECT_THAT(tileref_verdict_text(small), HasSubstr("37x20"));
  const std::string page = folder / "report.html";
  EXPECT_THAT(error_from(tileref_verdict_save_report(right, page.c_str())), HasSubstr("passes"));
  EXPECT_THAT(error_from(tileref_verdict_save_report(wrong, (page + "/in").c_str())),
              HasSubstr("report.html/in"));
  const std::string text = read_file(path);
  EXPECT_THAT(error_from(tileref_verdict_save_report(wrong, path.c_str())),
              HasSubstr("is an input"));
  EXPECT_EQ(read_file(path), text);
  for (const tileref_verdict* verdict : {wrong, small}) {
    fs::remove(page);
    ASSERT_EQ(tileref_verdict_save_report(verdict, page.c_str()), TILEREF_OK);
    EXPECT_THAT(read_file(page), HasSubstr("FAIL"));
  }
  for (tileref_verdict* verdict : {right, wrong, small}) tileref_verdict_free(verdict);
}

TEST_F(CApi, LoadsMapsWithTheirOptionsAndNotes) {
  Image tiles(4, 2, {255, 0, 0, 255});
  for (int i = 0; i < 4; ++i) tiles.at(2 + i % 2, i / 2) = {0, 0, 255, 255};
  save_image(tiles, folder / "tiles.png");
  const fs::path map = folder.write("level.tmx", R"(
    <map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2">
      <tileset firstgid="1" name="t" tilewidth="2" tileheight="2" tilecount="2" columns="2">
        <image source="tiles.png" width="4" height="2"/>
        <tile id="0"><animation>
          <frame tileid="0" duration="100"/><frame tileid="1" duration="100"/>
        </animation></tile>
      </tileset>
      <layer width="1" height="1"><data encoding="csv">1</data></layer>
      <objectgroup><object id="1" x="0" y="0" width="1" height="1"/></objectgroup>
    </map>)");
  const auto picture = [&](tileref_load_options options) {
    options.struct_size = sizeof options;
    scene = load(map, &options);
    std::int32_t width = 0, height = 0;
    EXPECT_EQ(tileref_scene_size(scene, &width, &height), TILEREF_OK);
    image = Image(width, height);
    frame = frame_of(image);
    EXPECT_EQ(tileref_render(scene, nullptr, &frame), TILEREF_OK);
    return image;
  };
  EXPECT_STREQ(tileref_scene_notes(scene), "");
  EXPECT_EQ(picture({}), Image(2, 2, {255, 0, 0, 255}));
  EXPECT_EQ(picture({.scale = 3, .time = 150}), Image(6, 6, {0, 0, 255, 255}));
  EXPECT_THAT(tileref_scene_notes(scene), HasSubstr("shape"));

  const fs::path world = folder.write("all.world", R"({"type": "world", "maps": [
    {"fileName": "level.tmx", "x": 0, "y": 0, "width": 2, "height": 2}]})");
  const tileref_load_options options{.struct_size = sizeof options, .level = "cellar"};
  EXPECT_THAT(error_from(tileref_scene_load(world.c_str(), &options, &scene)), HasSubstr("cellar"));
}

TEST_F(CApi, ParsesAScenesTextWithSheetsFromMemoryAndChecksWithOptions) {
  Image texel(1, 1, {10, 20, 30, 255});
  const tileref_frame as_bgra = frame_of(texel, TILEREF_BGRA);
  const tileref_sheet sheet{"dot", &as_bgra};
  const tileref_load_options load_options{
      .struct_size = sizeof load_options, .engine = "sdl2", .sheets = &sheet, .sheet_count = 1};
  const char* text =
      R"({"version": 1, "size": [37, 21], "draws": [{"rect": [0, 0, 37, 21], "base_color_texture": "dot"}]})";
  tileref_scene* parsed = nullptr;
  EXPECT_THAT(error_from(tileref_scene_parse(text, nullptr, nullptr, &parsed)),
              HasSubstr("draws[0].base_color_texture"));
  ASSERT_EQ(tileref_scene_parse(text, nullptr, &load_options, &parsed), TILEREF_OK);
  scenes.emplace_back(parsed, tileref_scene_free);
  ASSERT_EQ(tileref_render(parsed, nullptr, &frame), TILEREF_OK);
  EXPECT_TRUE((image.at(5, 5) == Rgba{30, 20, 10, 255}));

  image.at(5, 5).r = 200;
  tileref_verdict* verdict = nullptr;
  EXPECT_EQ(tileref_check_with(parsed, &frame, nullptr, &verdict), TILEREF_DIFFERENT);
  EXPECT_THAT(tileref_verdict_json(verdict), HasSubstr(R"("shader":"float")"));
  EXPECT_THAT(error_from(tileref_verdict_save_report(verdict, path.c_str())),
              HasSubstr("did not write"));
  tileref_verdict_free(verdict);
  const tileref_region dot{5, 5, 1, 1};
  tileref_check_options options{.struct_size = sizeof options, .ignore = &dot, .ignore_count = 1};
  EXPECT_EQ(tileref_check_with(parsed, &frame, &options, nullptr), TILEREF_OK);
  options.ignore = nullptr;
  EXPECT_THAT(error_from(tileref_check_with(parsed, &frame, &options, nullptr)),
              HasSubstr("ignore: must not be null"));
}

TEST_F(CApi, TheFirstReleasesLoadOptionsStillDo) {
  const tileref_load_options options{.struct_size = offsetof(tileref_load_options, engine),
                                     .engine = "not read"};
  EXPECT_NE(load(path, &options), nullptr);
}

TEST_F(CApi, BadFilesAndOptionsAreErrors) {
  const auto error = [](const fs::path& file, tileref_load_options options) {
    auto* loaded = reinterpret_cast<tileref_scene*>(&options);
    std::string message = error_from(tileref_scene_load(file.c_str(), &options, &loaded));
    EXPECT_EQ(loaded, nullptr);
    return message;
  };
  constexpr std::uint64_t kSize = sizeof(tileref_load_options);
  EXPECT_THAT(error(folder / "absent.json", {kSize}), HasSubstr("absent.json: "));
  EXPECT_THAT(error(folder.write("bad.json", "{"), {kSize}), HasSubstr("bad.json: "));
  EXPECT_THAT(error("", {kSize}), StartsWith("path: "));
  EXPECT_THAT(error(path, {}), StartsWith("options: struct_size"));
  EXPECT_THAT(error(path, {kSize, 2}), HasSubstr("do not apply to a scene file"));
  EXPECT_THAT(error(path, {kSize, -1}), StartsWith("options: scale"));
  EXPECT_THAT(error(path, {kSize, NAN}), StartsWith("options: scale"));
  EXPECT_THAT(error(path, {kSize, 0, -1}), StartsWith("options: time"));
}

TEST_F(CApi, BadFramesAndRegionsAreErrorsAndWriteNothing) {
  const auto expect_error = [&](auto tileref_frame::*member, auto value, const char* cause) {
    tileref_frame bad = frame;
    bad.*member = value;
    EXPECT_THAT(error_from(tileref_render(scene, nullptr, &bad)), HasSubstr(cause));
    auto* verdict = reinterpret_cast<tileref_verdict*>(&bad);
    EXPECT_THAT(error_from(tileref_check(scene, nullptr, &bad, 0, &verdict)), HasSubstr(cause));
    EXPECT_EQ(verdict, nullptr);
  };
  expect_error(&tileref_frame::struct_size, sizeof frame - 8, "struct_size");
  expect_error(&tileref_frame::struct_size, UINT64_MAX, "struct_size");
  expect_error(&tileref_frame::pixels, nullptr, "null");
  expect_error(&tileref_frame::width, -1, "cannot be -1x21");
  expect_error(&tileref_frame::height, 0, "cannot be 37x0");
  expect_error(&tileref_frame::flags, 8, "flags");
  expect_error(&tileref_frame::stride, kWidth, "stride");
  expect_error(&tileref_frame::stride, std::uint64_t{1} << 62, "stride");  // 20 of them wrap to 0
  expect_error(&tileref_frame::byte_count, frame.byte_count - 1, "take 3108 bytes, not 3107");
  for (const tileref_region& region :
       {tileref_region{1, 0, kWidth, kHeight}, tileref_region{INT32_MAX, 0, kWidth, kHeight},
        tileref_region{}}) {
    EXPECT_THAT(error_from(tileref_render(scene, &region, &frame)), HasSubstr("region"));
    EXPECT_THAT(error_from(tileref_check(scene, &region, &frame, 0, nullptr)), HasSubstr("region"));
  }
  --frame.width;
  EXPECT_THAT(error_from(tileref_render(scene, nullptr, &frame)), HasSubstr("36x21"));
  EXPECT_EQ(image, Image(kWidth, kHeight));
}

TEST_F(CApi, NullsAreErrors) {
  std::int32_t side = 0;
  EXPECT_THAT(error_from(tileref_scene_load(path.c_str(), nullptr, nullptr)), StartsWith("scene"));
  EXPECT_THAT(error_from(tileref_scene_size(nullptr, &side, &side)), StartsWith("scene"));
  EXPECT_THAT(error_from(tileref_scene_size(scene, nullptr, &side)), StartsWith("width"));
  EXPECT_THAT(error_from(tileref_scene_size(scene, &side, nullptr)), StartsWith("height"));
  EXPECT_THAT(error_from(tileref_render(nullptr, nullptr, &frame)), StartsWith("scene"));
  EXPECT_THAT(error_from(tileref_render(scene, nullptr, nullptr)), StartsWith("frame"));
  EXPECT_THAT(error_from(tileref_check(nullptr, nullptr, &frame, 0, nullptr)), StartsWith("scene"));
  EXPECT_THAT(error_from(tileref_check(scene, nullptr, nullptr, 0, nullptr)), StartsWith("frame"));
  EXPECT_THAT(error_from(tileref_verdict_save_report(nullptr, "a.html")), StartsWith("verdict"));
  EXPECT_THAT(error_from(tileref_scene_load(nullptr, nullptr, &scene)), StartsWith("path"));
  EXPECT_EQ(tileref_scene_notes(nullptr), nullptr);
  EXPECT_EQ(tileref_verdict_text(nullptr), nullptr);
  EXPECT_EQ(tileref_verdict_json(nullptr), nullptr);
  EXPECT_STREQ(tileref_last_error(), "verdict: must not be null");
  tileref_scene_free(nullptr);
  tileref_verdict_free(nullptr);
}

TEST_F(CApi, ALaterReleasesStructWillDoWhileItsNewMembersAreZero) {
  struct {
    tileref_frame frame;
    std::uint64_t added = 0;
  } later{frame};
  later.frame.struct_size = sizeof later;
  EXPECT_EQ(tileref_render(scene, nullptr, &later.frame), TILEREF_OK);
  later.added = 1;
  EXPECT_THAT(error_from(tileref_render(scene, nullptr, &later.frame)), HasSubstr("lacks"));
}

TEST_F(CApi, ThreadsShareASceneButNotTheirErrors) {
  const Image wanted = expected();
  ASSERT_EQ(tileref_render(scene, nullptr, nullptr), TILEREF_ERROR);
  std::vector<std::jthread> threads(4);
  for (int i = 0; i < 4; ++i) {
    threads[i] = std::jthread([&, i] {
      EXPECT_STREQ(tileref_last_error(), "");
      Image own(kWidth, kHeight);
      const tileref_frame target = frame_of(own);
      EXPECT_EQ(tileref_check(scene, nullptr, &target, 10 + i, nullptr), TILEREF_ERROR);
      EXPECT_EQ(tileref_render(scene, nullptr, &target), TILEREF_OK);
      EXPECT_EQ(own, wanted);
      EXPECT_THAT(tileref_last_error(), HasSubstr("it is " + std::to_string(10 + i)));
    });
  }
  threads.clear();
  EXPECT_STREQ(tileref_last_error(), "frame: must not be null");
}

}  // namespace
}  // namespace tileref
