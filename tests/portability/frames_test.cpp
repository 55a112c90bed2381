// One set of hashes for every compiler, CPU, back end and caller. run.sh varies what a single build
// cannot. These are users' goldens: if a test fails, the change is wrong, not the numbers.
#include <fmt/core.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/reference/reference.h>
#include <tileref/scene/map_picture.h>

#include <cfenv>
#include <clocale>
#include <iterator>
#include <limits>
#include <sstream>

#include "bench/frozen_scenes.h"
#include "tests/support/hashes.h"
#include "tests/support/testing.h"

namespace tileref {
namespace {

const char* const kData = TILEREF_SOURCE_DIR "/tests/portability/data/";

struct Pin {
  std::string name;
  Scene (*scene)(const Pin&, int seed);
  std::uint64_t hash;  // of all its frames together
  int first_seed = 0, count = 1, seed_step = 1;
  bool is_picture = true;  // hashed with straight alpha
};

Scene extreme(const Pin& /*pin*/, int seed) { return frozen_scene(seed, Extremes::yes, 96, 64, 6); }
Scene large(const Pin& /*pin*/, int seed) { return frozen_scene(seed, Extremes::no, 333, 150, 12); }
Scene blend(const Pin& /*pin*/, int seed) { return frozen_blend_scene(seed); }
Scene from_file(const Pin& pin, int /*seed*/) { return load_scene(kData + pin.name + ".json"); }
Scene whole_map(const Pin& pin, int /*seed*/) {
  return map_scene(load_map(kData + pin.name + ".tmx"), {.fit = 70});
}

const Pin kPins[] = {
    {"gamma", extreme, 10124226357862714109U, 0, 100, 2, false},
    {"linear", extreme, 14319918560881245467U, 1, 100, 2, false},
    {"large", large, 4773224591685858554U, 200, 12},
    {"blends", blend, 7587367928415079690U, 0, 48},
    {"decimals", from_file, 15361900663081199243U},
    {"subnormal", from_file, 601693271887758198U},
    {"far", from_file, 343414477593455235U},
    {"jpeg", from_file, 9228606793761493977U},
    {"grid", from_file, 8480344933686333556U},
    {"map", from_file, 12952219936168678889U},
    {"level", whole_map, 10711756973104048069U},
};

Scene scene_of(const Pin& pin, int seed) {
  if (pin.count == 1) return pin.scene(pin, seed);  // loading must work in the caller's mode
  const StandardFloats standard;                    // but the generator is no part of the library
  return pin.scene(pin, seed);
}

// A line of the file is a pin's name, and then the hashes of its next scenes.
std::vector<std::string> scene_hashes(const Pin& pin) {
  std::vector<std::string> hashes;
  std::istringstream lines(read_file(kData + std::string("frame_hashes.txt")));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    if (std::string name; words >> name && name == pin.name)
      hashes.insert(hashes.end(), std::istream_iterator<std::string>(words), {});
  }
  return hashes;
}

template <class DrawScene>
void expect_pinned_frames(const DrawScene& draw) {
  for (const Pin& pin : kPins) {
    std::vector<std::string> expected = scene_hashes(pin);
    expected.resize(pin.count, "none");
    std::uint64_t together = 0;
    for (int i = 0; i < pin.count; ++i) {
      const int seed = pin.first_seed + i * pin.seed_step;
      const Scene scene = scene_of(pin, seed);
      Image frame(scene.width, scene.height);
      draw(scene, frame);
      if (pin.is_picture) to_straight_alpha(frame, scene.color_space);
      EXPECT_EQ(short_hash(frame), expected[i]) << pin.name << ", seed " << seed;
      together = hash_of(frame, together);
    }
    EXPECT_EQ(together, pin.hash) << pin.name;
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
