// How a frame's cost follows its threads, its pixels and its quads; and plain blits beside pixman.
#include <fmt/core.h>
#include <pixman.h>
#include <tbb/parallel_for.h>

#include <deque>

#include "race.h"
#include "random.h"
#include "workloads.h"

namespace tileref {
namespace {

using PixmanImage = std::unique_ptr<pixman_image_t, decltype(&pixman_image_unref)>;

// Pixman's fastest routines are for its own byte order, which differs from ours only in name.
PixmanImage wrap(ConstImageView image) {
  auto* words = reinterpret_cast<std::uint32_t*>(const_cast<Rgba*>(image.pixels));
  return {pixman_image_create_bits(PIXMAN_a8r8g8b8, image.width, image.height, words,
                                   static_cast<int>(image.stride)),
          pixman_image_unref};
}

// The `sprites` workload as one composite for each quad, with opaque tiles copied and no clearing.
// Each thread has a band of whole tiles, whose blits are listed beforehand.
class PixmanSprites {
 public:
  /// With `zoom_first`, the sheet is enlarged once, untimed, and the blits do not scale.
  PixmanSprites(const Scene& scene, int threads, bool zoom_first)
      : frame_(scene.width, scene.height) {
    const int side = static_cast<int>(std::get<Rect>(scene.draws[0].shape).width),
              rows = (scene.height - 1) / side + 1;
    const Material whole{.base_color_texture = scene.draws[0].material.base_color_texture,
                         .filter = Filter::nearest};
    const int size = 16 * (zoom_first ? side : 16);
    sheet_ = Image(size, size);
    Rasterizer().draw({size,
                       size,
                       {0, 0, 0, 0},
                       ColorSpace::gamma,
                       {},
                       {{whole, Rect{0, 0, 1.0 * size, 1.0 * size}}}},
                      sheet_);
    for (int i = 0; i < threads; ++i) {
      bands_.push_back({wrap(sheet_), wrap(frame_)});
      if (zoom_first) continue;
      pixman_transform_t zoom;
      pixman_transform_init_scale(&zoom, pixman_int_to_fixed(16) / side,
                                  pixman_int_to_fixed(16) / side);
      pixman_image_set_transform(bands_.back().sheet.get(), &zoom);
      pixman_image_set_filter(bands_.back().sheet.get(), PIXMAN_FILTER_NEAREST, nullptr, 0);
    }
    for (const Draw& draw : scene.draws) {
      const Rect& rect = std::get<Rect>(draw.shape);
      const glm::ivec2 to(rect.x, rect.y),
          cell(draw.material.frame_base % 16, draw.material.frame_base / 16);
      bands_[to.y / side * threads / rows].blits.push_back(
          {cell.y < 8 ? PIXMAN_OP_SRC : PIXMAN_OP_OVER, cell * side, to, side});
    }
    draw();
    if (frame_ != render(scene)) throw Error("pixman drew another picture");
  }

  void draw() {
    tbb::parallel_for(std::size_t{0}, bands_.size(), [&](std::size_t i) {
      for (const Blit& blit : bands_[i].blits) {
        pixman_image_composite32(blit.op, bands_[i].sheet.get(), nullptr, bands_[i].frame.get(),
                                 blit.from.x, blit.from.y, 0, 0, blit.to.x, blit.to.y, blit.side,
                                 blit.side);
      }
    });
  }

 private:
  struct Blit {
    pixman_op_t op;
    glm::ivec2 from, to;
    int side;
  };
  struct Band {
    PixmanImage sheet, frame;
    std::vector<Blit> blits;
  };

  Image sheet_, frame_;
  std::vector<Band> bands_;
};

void run() {
  const int threads = Rasterizer().threads();
  const auto hd = make_workloads(11, 1920, 1080), vast = make_workloads(11, 7680, 4320),
             tiny = make_workloads(11, 256, 256);
  Race race;
  for (std::size_t i = 0; i < hd.size(); ++i) {
    race.add(hd[i].name, "one_thread", rasterizing(hd[i].scene, {1}));
    race.add(hd[i].name, "1080p", rasterizing(hd[i].scene, {}));
    race.add(hd[i].name, "8k", rasterizing(vast[i].scene, {}));
    race.add(hd[i].name, "256_one_thread", rasterizing(tiny[i].scene, {1}));
    race.add(hd[i].name, "256", rasterizing(tiny[i].scene, {}));
  }
  constexpr int kSprites = 6;
  std::deque<Scene> scenes;
  for (const int height : {1080, 1072}) {  // tiles at twice their size, and at their own
    const Scene& sprites = scenes.emplace_back(make_workloads(11, 1920, height)[kSprites].scene);
    const std::string job = fmt::format("blits_{}", height);
    race.add(job, "quads", rasterizing(sprites, {}));
    race.add(job, "grid", rasterizing(scenes.emplace_back(sprites_as_grids(sprites)), {}));
    for (const bool zoom_first : {false, true}) {
      race.add(job, zoom_first ? "pixman_zoomed_first" : "pixman", [&, zoom_first] {
        return [peer = std::make_shared<PixmanSprites>(sprites, threads, zoom_first)] {
          peer->draw();
        };
      });
    }
  }
  for (const int count : {10'000, 100'000, 1'000'000}) {
    race.add("quads", std::to_string(count),
             rasterizing(scenes.emplace_back(scattered_quads(hd[kSprites].scene, count)), {}));
  }
  benchmark::RunSpecifiedBenchmarks();

  fmt::print(
      "\n| workload | speed-up on {} threads | cost of a pixel at 8K | speed-up at 256² |\n| --- | "
      "---: | ---: | ---: |\n",
      threads);
  for (const Workload& workload : hd) {
    const auto ms = [&](const char* contender) { return race.best_ms(workload.name, contender); };
    fmt::print("| {} | {:.2f}× | {:.2f}× | {:.2f}× |\n", workload.name,
               ms("one_thread") / ms("1080p"), ms("8k") / 16 / ms("1080p"),
               ms("256_one_thread") / ms("256"));
  }
  fmt::print(
      "\n| tiles | pixman, ms | as quads, ms | as grid layers, ms |\n| --- | ---: | ---: | ---: "
      "|\n");
  for (const auto& [job, title] :
       {std::pair("blits_1080", "16 texels at 2×"), {"blits_1072", "16 texels at 1×"}}) {
    const double peer = race.best_ms(job, "pixman"), quads = race.best_ms(job, "quads"),
                 grid = race.best_ms(job, "grid");
    fmt::print("| {} | {:.2f} | {:.2f} ({:.1f}×) | {:.2f} ({:.1f}×) |\n", title, peer, quads,
               peer / quads, grid, peer / grid);
  }
  fmt::print("\nWith its sheet enlarged beforehand, pixman takes {:.2f} ms at 2×.\n",
             race.best_ms("blits_1080", "pixman_zoomed_first"));
  fmt::print("\n| quads of 8×8 pixels | ns a quad |\n| --- | ---: |\n");
  for (const int count : {10'000, 100'000, 1'000'000})
    fmt::print("| {} | {:.0f} |\n", count,
               race.best_ms("quads", std::to_string(count)) * 1e6 / count);
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) {
  return tileref::benchmark_main(argc, argv, [](auto /*arguments*/) { tileref::run(); });
}
