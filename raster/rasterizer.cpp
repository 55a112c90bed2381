// The frame is cut into bins that fit the cache. One task owns each: it draws the bin's quads in
// order into a buffer of its own, then copies that to the frame, so pixels need no locks.
#include <fmt/format.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/bins.h>

#include <algorithm>
#include <cstring>

#include "raster/kernel.h"
#include "raster/occlusion.h"
#include "raster/workers.h"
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
  explicit State(const RasterOptions& options)
      : kernel(&find_kernel(options.instruction_set)), workers(options.threads) {}

  const Kernel* kernel;
  Workers workers;
  Prepared prepared;
  Bins bins;
};

Rasterizer::Rasterizer(const RasterOptions& options) : state_(std::make_unique<State>(options)) {}
Rasterizer::Rasterizer(Rasterizer&&) noexcept = default;
Rasterizer& Rasterizer::operator=(Rasterizer&&) noexcept = default;
Rasterizer::~Rasterizer() = default;

int Rasterizer::threads() const { return state_->workers.count(); }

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
  state_->workers.for_each(bins.count(), [&](int index) {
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
