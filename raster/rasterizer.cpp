// The frame is cut into bins that fit the cache. One task owns each: it draws the bin's quads in
// order into a buffer of its own, then copies that to the frame, so pixels need no locks.
#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/bins.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "raster/kernel.h"
#include "raster/occlusion.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

const Kernel& find_kernel(const std::string& name) {
  for (const Kernel& kernel : kernels()) {
    if (name.empty() || same_letters(name, kernel.instruction_set)) return kernel;
  }
  throw Error(fmt::format("instruction set \"{}\" is not one of this machine's: {}", name,
                          fmt::join(instruction_sets(), ", ")));
}

int allowed_threads() {
  return static_cast<int>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

// Tall bins share the most work between rows, but each thread needs several to even out the load.
int bin_height_bits(const Region& region, int threads) {
  constexpr int kBinsPerThread = 4, kLeastBits = 4;
  const std::int64_t columns = (region.width - 1) / BinPixels::kWidth + 1;
  int bits = BinPixels::kHeightBits;
  while (threads > 1 && bits > kLeastBits &&
         columns * (region.height >> bits) < kBinsPerThread * threads)
    --bits;
  return bits;
}

void draw_bin(const Prepared& prepared, std::span<const std::uint32_t> quads, DrawQuad draw_quad,
              BinPixels& bin) {
  // Only the last quads take part in occlusion, which bounds the stack that it needs.
  constexpr std::size_t kMaxTrimmed = 512;
  std::array<std::array<int, 4>, kMaxTrimmed> trimmed;
  const std::size_t first_trimmed = quads.size() - std::min(quads.size(), kMaxTrimmed);
  Occlusion occlusion(bin.region);
  for (std::size_t i = quads.size(); i-- > first_trimmed;) {
    const records::Quad& quad = prepared.quads[quads[i]];
    const Region part = intersection(bounds_of(quad), bin.region), shown = occlusion.visible(part);
    trimmed[i - first_trimmed] = {shown.x, shown.y, shown.width, shown.height};
    if (!shown.empty() && quad.outline == records::kNone && is_opaque(prepared, quad))
      occlusion.hide(part);
  }

  const Region bare = occlusion.visible(bin.region);
  for (int y = bare.y; y < bare.y + bare.height; ++y)
    std::fill_n(bin.at(bare.x, y), bare.width, prepared.background);
  for (std::size_t i = 0; i < quads.size(); ++i) {
    const records::Quad& quad = prepared.quads[quads[i]];
    const Region part = i < first_trimmed ? intersection(bounds_of(quad), bare)
                                          : std::bit_cast<Region>(trimmed[i - first_trimmed]);
    if (!part.empty()) draw_quad(prepared, quad, part, bin);
  }
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const Kernel& kernel : kernels()) names.push_back(kernel.instruction_set);
  return names;
}

struct Rasterizer::State {
  const Kernel* kernel = nullptr;
  int threads = 0;
  std::optional<tbb::task_arena> arena;
  Prepared prepared;
  Bins bins;

  template <class Task>
  void run(int count, const Task& task) {
    const auto in_parallel = [&] { tbb::parallel_for(0, count, task, tbb::simple_partitioner()); };
    if (threads == 1 || count == 1) {
      for (int i = 0; i < count; ++i) task(i);
    } else if (arena) {
      arena->execute(in_parallel);
    } else {
      in_parallel();
    }
  }
};

Rasterizer::Rasterizer(const RasterOptions& options) : state_(std::make_unique<State>()) {
  if (options.threads < 0) throw Error(fmt::format("cannot use {} threads", options.threads));
  state_->kernel = &find_kernel(options.instruction_set);
  // Asking TBB for more than it allows makes it print a warning.
  state_->threads =
      options.threads > 1 ? std::min(options.threads, allowed_threads()) : options.threads;
  if (state_->threads > 1) state_->arena.emplace(state_->threads);
}

Rasterizer::Rasterizer(Rasterizer&&) noexcept = default;
Rasterizer& Rasterizer::operator=(Rasterizer&&) noexcept = default;
Rasterizer::~Rasterizer() = default;

int Rasterizer::threads() const {
  return state_->threads > 0 ? state_->threads
                             : std::min(tbb::this_task_arena::max_concurrency(), allowed_threads());
}

std::string Rasterizer::instruction_set() const { return state_->kernel->instruction_set; }

void Rasterizer::draw(const Scene& scene, ImageView frame) { draw(scene, scene.canvas(), frame); }

void Rasterizer::draw(const Scene& scene, const Region& region, ImageView frame) {
  prepare(scene, region, state_->prepared);
  draw(state_->prepared, frame);
}

void Rasterizer::draw(const Prepared& prepared, ImageView frame) {
  prepared.check_frame(frame);
  const Region& region = prepared.region;
  Bins& bins = state_->bins;
  bins.sort(prepared, region, BinPixels::kWidthBits, bin_height_bits(region, threads()));
  state_->run(bins.count(), [&](int index) {
    BinPixels bin;
    bin.region = bins.region_of(index);
    draw_bin(prepared, bins.quads_in(index), state_->kernel->draw_quad, bin);
    const auto [x, top, width, height] = bin.region;
    for (int y = top; y < top + height; ++y) {
      std::memcpy(static_cast<void*>(&frame.at(x - region.x, y - region.y)), bin.at(x, y),
                  width * sizeof(Rgba));
    }
  });
}

Image render(const Scene& scene, const Region& region, const RasterOptions& options) {
  const Prepared prepared = prepare(scene, region);
  Image picture(region.width, region.height);
  Rasterizer(options).draw(prepared, picture);
  to_straight_alpha(picture, scene.color_space);
  return picture;
}

Image render(const Scene& scene, const RasterOptions& options) {
  return render(scene, scene.canvas(), options);
}

}  // namespace tileref
