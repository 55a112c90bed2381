// Renderers beside each other, and inside a caller's own TBB tasks.
#include <tbb/enumerable_thread_specific.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <tileref/raster/output.h>
#include <tileref/reference/reference.h>
#include <tileref/scene/detail/codecs.h>

#include <latch>
#include <thread>

#include "bench/random_scene.h"
#include "tests/support/testing.h"

namespace tileref {
namespace {

constexpr int kThreads = 6;

// Each call makes new sheets, which have no mips yet.
Scene cold_scene(int seed) { return random_scene(seed, Extremes::no, 300, 200, 8); }

Scene scene_file(int index, SheetCache& sheets) {
  const char* const names[] = {"map.json", "decimals.json", "grid.json"};
  return load_scene(
      std::string(TILEREF_SOURCE_DIR "/tests/portability/data/") + names[index % std::size(names)],
      sheets);
}

Image drawn_alone(const Scene& scene) { return render(scene, {.threads = 1}); }

Image from_reference(const Scene& scene) {
  Image picture(scene.width, scene.height);
  draw_reference(prepare(scene), picture);
  to_straight_alpha(picture, scene.color_space);
  return picture;
}

Image streamed(const Scene& scene) {
  std::string png;
  render_to_stream(scene, scene.canvas(), ImageFormat::png,
                   [&](std::string_view bytes) { png += bytes; });
  return decode_image(png);
}

class Concurrency : public testing::Test {
 protected:
  // More threads than most test machines have cores, so that they are stopped in odd places.
  tbb::global_control limit{tbb::global_control::max_allowed_parallelism, kThreads};
  tbb::task_arena arena{kThreads};
};

TEST_F(Concurrency, ThreadsDrawFromSharedSheetsWhileTheirMipsAreBuilt) {
  for (int seed = 0; seed < 12; ++seed) {
    const Scene shared = cold_scene(seed);
    const Image expected = drawn_alone(cold_scene(seed));
    std::latch start(kThreads);
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (int i = 0; i < kThreads; ++i) {
      threads.emplace_back([&, i] {
        start.arrive_and_wait();
        const Image picture = i == 0   ? from_reference(shared)
                              : i == 1 ? streamed(shared)
                                       : render(shared, {.threads = i % 3});
        EXPECT_TRUE(picture == expected) << "seed " << seed << ", thread " << i;
      });
    }
  }
}

TEST_F(Concurrency, TasksLoadAndDrawThroughOneSheetCache) {
  SheetCache own;
  const Image expected[] = {drawn_alone(scene_file(0, own)), drawn_alone(scene_file(1, own)),
                            drawn_alone(scene_file(2, own))};
  for (int round = 0; round < 4; ++round) {
    SheetCache shared;
    const Scene map = scene_file(0, shared);
    arena.execute([&] {
      tbb::parallel_for(0, 24, [&](int i) {
        const Scene scene = i % 6 == 0 ? map : scene_file(i, shared);
        const Image picture = i % 4 == 3 ? streamed(scene) : render(scene, {.threads = i % 4});
        EXPECT_TRUE(picture == expected[i % 3]) << "task " << i;
      });
    });
  }
}

// A thread that waits for our tasks must not start one of the caller's, which would find that
// thread's rasterizer in use, or wait for a lock that the thread holds.
TEST_F(Concurrency, NoTaskOfTheCallersStartsInsideACall) {
  const Scene scene = cold_scene(1);
  const Image expected = drawn_alone(scene);
  tbb::enumerable_thread_specific<bool> inside(false);
  std::atomic<int> nested = 0;
  const auto task = [&](int i) {
    if (std::exchange(inside.local(), true)) return void(++nested);
    SheetCache sheets;
    if (i % 4 == 0) render(scene_file(0, sheets));
    EXPECT_TRUE((i % 2 ? streamed(scene) : render(scene)) == expected);
    inside.local() = false;
  };
  // Tasks keep arriving, so that threads are idle enough to share a frame and then find new work.
  tbb::task_group group;
  arena.execute([&] {
    for (int i = 0; i < 200; ++i) {
      group.run([&, i] { task(i); });
      std::this_thread::sleep_for(std::chrono::microseconds(i % 4 * 500));
    }
    group.wait();
  });
  EXPECT_EQ(nested, 0);
}

TEST_F(Concurrency, CancellingTheCallersTasksCutsNoPictureShort) {
  SheetCache warm, cold;
  const Image expected = drawn_alone(scene_file(0, warm));
  Image drawn, written;
  tbb::task_group group;
  arena.execute([&] {
    group.run_and_wait([&] {
      group.cancel();
      const Scene scene = scene_file(0, cold);
      drawn = render(scene);
      written = streamed(scene);
    });
  });
  EXPECT_TRUE(drawn == expected);
  EXPECT_TRUE(written == expected);
}

TEST_F(Concurrency, WorkStaysInTheCallersArena) {
  const Scene scene = random_scene(2, Extremes::no, 1000, 2000, 2);
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> bands = 0;
  const auto draw = [&](const Prepared& /*prepared*/, ImageView /*frame*/) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    ++bands;
  };
  tbb::task_arena(1).execute([&] {
    EXPECT_EQ(Rasterizer().threads(), 1);
    render_to_stream(scene, scene.canvas(), ImageFormat::rgba, [](std::string_view /*bytes*/) {},
                     {.draw = draw});
  });
  EXPECT_GT(bands, 1);
  arena.execute([] { EXPECT_EQ(Rasterizer().threads(), kThreads); });
}

}  // namespace
}  // namespace tileref
