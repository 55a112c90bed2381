// One set of hashes for every compiler, CPU, back end and caller. run.sh varies what a single build
// cannot. These are users' goldens: if a test fails, the change is wrong, not the numbers.
#include <fmt/core.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/reference/reference.h>
#include <tileref/scene/map_picture.h>

#include <bit>
#include <cfenv>
#include <clocale>
#include <limits>

#include <tileref/base/detail/standard_floats.h>
#include "bench/random_scene.h"
#include "tests/support/testing.h"

namespace tileref {
namespace {

using Scenes = std::vector<Scene>;

const char* const kData = TILEREF_SOURCE_DIR "/tests/portability/data/";

template <class Make>
Scenes from_seeds(int first, int end, int step, const Make& make) {
  const StandardFloats standard;  // the generator is no part of the library
  Scenes scenes;
  for (int seed = first; seed < end; seed += step) scenes.push_back(make(seed));
  return scenes;
}

Scene extreme_scene(int seed) { return random_scene(seed, Extremes::yes, 96, 64, 6); }
Scene large_scene(int seed) { return random_scene(seed, Extremes::no, 333, 150, 12); }
Scenes from_file(const std::string& name) { return {load_scene(kData + name)}; }
Scenes whole_map() { return {map_scene(load_map(kData + std::string("level.tmx")), {.fit = 70})}; }

struct Pin {
  const char* name;
  Scenes (*scenes)();
  bool is_picture;  // hashed with straight alpha
  std::uint64_t hash;
};

constexpr Pin kPins[] = {
    {"gamma", [] { return from_seeds(0, 200, 2, extreme_scene); }, false, 10124226357862714109U},
    {"linear", [] { return from_seeds(1, 200, 2, extreme_scene); }, false, 14319918560881245467U},
    {"large", [] { return from_seeds(200, 212, 1, large_scene); }, true, 4773224591685858554U},
    {"blends", [] { return from_seeds(0, 48, 1, first_release_blend_scene); }, true,
     7587367928415079690U},
    {"decimals", [] { return from_file("decimals.json"); }, true, 15361900663081199243U},
    {"subnormal", [] { return from_file("subnormal.json"); }, true, 601693271887758198U},
    {"far", [] { return from_file("far.json"); }, true, 343414477593455235U},
    {"jpeg", [] { return from_file("jpeg.json"); }, true, 9228606793761493977U},
    {"grid", [] { return from_file("grid.json"); }, true, 8480344933686333556U},
    {"map", [] { return from_file("map.json"); }, true, 12952219936168678889U},
    {"whole map", whole_map, true, 10711756973104048069U},
};

template <class DrawScene>
void expect_pinned_frames(const DrawScene& draw) {
  for (const Pin& pin : kPins) {
    std::uint64_t hash = 0;
    for (const Scene& scene : pin.scenes()) {
      Image frame(scene.width, scene.height);
      draw(scene, frame);
      if (pin.is_picture) to_straight_alpha(frame, scene.color_space);
      for (const Rgba pixel : frame.pixels())
        hash = (std::rotl(hash, 5) ^ std::bit_cast<std::uint32_t>(pixel)) * 0x9E3779B97F4A7C15;
    }
    EXPECT_EQ(hash, pin.hash) << pin.name;
  }
}

void expect_pinned_reference_frames() {
  SCOPED_TRACE("reference");
  expect_pinned_frames(
      [](const Scene& scene, Image& frame) { draw_reference(prepare(scene), frame); });
}

void expect_pinned_fast_frames(const RasterOptions& options = {}) {
  Rasterizer rasterizer(options);
  SCOPED_TRACE(rasterizer.instruction_set());
  expect_pinned_frames([&](const Scene& scene, Image& frame) { rasterizer.draw(scene, frame); });
}

bool flushes_subnormals() {
  const volatile double least = std::numeric_limits<double>::min();
  const volatile double half = least / 2;
  return half == 0;
}

TEST(PinnedFrames, ComeFromTheReference) {
  const StandardFloats standard;
  ASSERT_FALSE(flushes_subnormals());
  expect_pinned_reference_frames();
}

TEST(PinnedFrames, ComeFromEveryInstructionSet) {
  const StandardFloats standard;
  fmt::print("Instruction sets:");
  for (const std::string& name : instruction_sets()) {
    fmt::print(" {}", name);
    expect_pinned_fast_frames({.instruction_set = name});
  }
  fmt::print("\n");
}

TEST(PinnedFrames, HoldInAProgramLinkedWithFastMath) {
  ASSERT_TRUE(flushes_subnormals());
  expect_pinned_fast_frames();
  expect_pinned_frames([](const Scene& scene, Image& frame) {
    Rasterizer({.threads = 1}).draw(prepare(scene), frame);
  });
  EXPECT_TRUE(flushes_subnormals());
}

TEST(PinnedFrames, HoldInEveryRoundingMode) {
  const StandardFloats restores_the_mode;
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    SCOPED_TRACE(mode);
    ASSERT_EQ(std::fesetround(mode), 0);
    expect_pinned_fast_frames();
    if (mode == FE_UPWARD) expect_pinned_reference_frames();
    EXPECT_EQ(std::fegetround(), mode);
  }
}

// German has a decimal comma, Pashto a decimal mark of two bytes, and Turkish a dotless i.
TEST(PinnedFrames, HoldInOtherLocales) {
  const ScratchFolder locales;
  setenv("LOCPATH", locales.path().c_str(), 1);
  for (const std::string name : {"de_DE", "ps_AF", "tr_TR"}) {
    SCOPED_TRACE(name);
    // Only its numbers and letters: compiling the rules for sorting takes seconds.
    const std::filesystem::path source =
        locales.write("source", fmt::format("LC_NUMERIC\ncopy \"{0}\"\nEND LC_NUMERIC\n"
                                            "LC_CTYPE\ncopy \"{0}\"\nEND LC_CTYPE\n",
                                            name));
    const std::string compile = fmt::format("localedef --quiet -c -f UTF-8 -i '{}' '{}'",
                                            source.string(), (locales / name).string());
    if (std::system(compile.c_str()) < 0 || !exists(locales / name / "LC_NUMERIC"))
      SKIP_OR_FAIL_IN_CI("localedef failed: install the package locales");
    const std::locale before = std::locale::global(std::locale(name));
    EXPECT_STRNE(std::localeconv()->decimal_point, ".");
    expect_pinned_fast_frames();
    std::locale::global(before);
  }
  unsetenv("LOCPATH");
}

}  // namespace
}  // namespace tileref
