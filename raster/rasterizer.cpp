// The frame is cut into bins that fit the cache. One task owns each: it draws the bin's quads in
// order into a buffer of its own, then copies that to the frame, so pixels need no locks. A bin
// of blits alone goes straight to the frame.
#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tileref/raster/rasterizer.h>

#include <algorithm>

#include <tileref/base/detail/standard_floats.h>
#include <tileref/base/detail/text.h>
#include <tileref/scene/detail/validate.h>
#include "bin_drawer.h"
#include "workers.h"

namespace tileref {
namespace {

const Kernel& find_kernel(const std::string& name) {
  for (const Kernel& kernel : kernels()) {
    if (name.empty() || same_letters(name, kernel.instruction_set)) return kernel;
  }
  throw Error(fmt::format("instruction set \"{}\" is not one of this machine's: {}", name,
                          fmt::join(instruction_sets(), ", ")));
}

std::int64_t area_of(const Region& region) { return std::int64_t{region.width} * region.height; }

// In pixels. Copying a small frame takes less time than handing half of it to another core.
constexpr std::int64_t kSmallFrame = 1 << 17, kCachedFrame = 1 << 24;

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

// With many quads, preparing them on one thread would leave the others waiting. The region is then
// cut into slabs, each prepared by itself.
int slab_count(const Scene& scene, const Region& region, int threads) {
  const std::size_t many_draws = area_of(region) <= kSmallFrame ? 2048 : 256;
  constexpr int kLeastRows = 2 * BinPixels::kHeight;
  const auto is_one_quad = [](const Draw& draw) {
    return std::holds_alternative<Rect>(draw.shape) || std::holds_alternative<Plane>(draw.shape);
  };
  if (scene.draws.size() < many_draws && std::ranges::all_of(scene.draws, is_one_quad)) return 1;
  return std::clamp(region.height / kLeastRows, 1, threads);
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const Kernel& kernel : kernels()) names.push_back(kernel.instruction_set);
  return names;
}

struct Rasterizer::State {
  explicit State(const RasterOptions& options)
      : kernel(&find_kernel(options.instruction_set)), workers(options.threads) {}

  const Kernel* kernel;
  Workers workers;
  struct Slab {
    Prepared prepared;
    FramePlan plan;
  };
  std::vector<Slab> slabs{1};
  tbb::enumerable_thread_specific<BinDrawer> drawers;

  void draw_bins(int slab_count, const Region& region, ImageView frame) {
    int count = 0;
    for (const Slab& slab : std::span(slabs).first(slab_count)) count += slab.plan.bins().count();
    const auto draw_bin = [&](int bin) {
      const Slab* slab = slabs.data();
      for (; bin >= slab->plan.bins().count(); ++slab) bin -= slab->plan.bins().count();
      const Region& part = slab->plan.prepared().region;
      drawers.local().draw(slab->plan, bin, *kernel,
                           frame.crop({0, part.y - region.y, part.width, part.height}),
                           area_of(region) > kCachedFrame);
    };
    const bool only_copies =
        slab_count == 1 && slabs[0].plan.blits().rows().size() == slabs[0].plan.items().size();
    if (!only_copies || area_of(region) > kSmallFrame) return workers.for_each(count, draw_bin);
    for (int bin = 0; bin < count; ++bin) draw_bin(bin);
  }
};

Rasterizer::Rasterizer(const RasterOptions& options) : state_(std::make_unique<State>(options)) {}
Rasterizer::Rasterizer(Rasterizer&&) noexcept = default;
Rasterizer& Rasterizer::operator=(Rasterizer&&) noexcept = default;
Rasterizer::~Rasterizer() = default;

int Rasterizer::threads() const { return state_->workers.count(); }

std::string Rasterizer::instruction_set() const { return state_->kernel->instruction_set; }

void Rasterizer::draw(const Scene& scene, ImageView frame) { draw(scene, scene.canvas(), frame); }

void Rasterizer::draw(const Scene& scene, const Region& region, ImageView frame) {
  const StandardFloats standard;
  validate_region(region, scene);
  validate_frame(frame, region);
  const int count = slab_count(scene, region, threads()),
            height_bits = bin_height_bits(region, threads());
  if (std::ssize(state_->slabs) < count) state_->slabs.resize(count);
  state_->workers.for_each(count, [&](int index) {
    const auto top_of = [&](std::int64_t slab) {
      return slab == count ? region.height
                           : static_cast<int>(region.height * slab / count) & -BinPixels::kHeight;
    };
    State::Slab& slab = state_->slabs[index];
    const Region part{region.x, region.y + top_of(index), region.width,
                      top_of(index + 1) - top_of(index)};
    slab.plan.make(scene, part, slab.prepared, *state_->kernel, height_bits);
  });
  state_->draw_bins(count, region, frame);
}

void Rasterizer::draw(const Prepared& prepared, ImageView frame) {
  const StandardFloats standard;
  prepared.check_frame(frame);
  state_->slabs[0].plan.make(prepared, *state_->kernel,
                             bin_height_bits(prepared.region, threads()));
  state_->draw_bins(1, prepared.region, frame);
}

Image render(const Scene& scene, const Region& region, const RasterOptions& options) {
  validate_region(region, scene);
  Image picture(region.width, region.height);
  Rasterizer(options).draw(scene, region, picture);
  to_straight_alpha(picture, scene.color_space);
  return picture;
}

Image render(const Scene& scene, const RasterOptions& options) {
  return render(scene, scene.canvas(), options);
}

}  // namespace tileref
