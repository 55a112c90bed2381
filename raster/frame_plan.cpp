#include "frame_plan.h"

#include <tileref/prepare/detail/quads.h>
#include <tileref/reference/detail/shader.h>

#include <array>

namespace tileref {
namespace {

constexpr int kNeverDark = records::kPoolRim + 1;

// The radius from which a pool shows nothing. A fade of 62 in 32768 moves no colour by half a step;
// in linear light, where steps are finest at black, a fade of 4. From there on, a fade only falls,
// but for roundings of up to 2.
int find_dark_from(const Prepared& prepared, const records::Fade& fade) {
  const int unseen = (prepared.color_space == ColorSpace::linear ? 4 : 62) - 2;
  records::Shader shader(prepared);
  int lit = -1, dark = kNeverDark;
  while (dark - lit > 1) {
    const int radius = (lit + dark) / 2;
    (shader.pool_fade(fade, radius) > unseen ? lit : dark) = radius;
  }
  return dark;
}

}  // namespace

inline void FramePlan::add_blit(const BlitTile& blit, int left, int top) {
  if (!blits_.add(blit, left, top, !items_.empty() && items_.back().is_blits)) {
    items_.push_back({{left, top, 0, blit.look.height},
                      static_cast<std::uint32_t>(blits_.rows().size() - 1),
                      true});
  }
  Region& row = items_.back().bounds;
  row.width = left + blit.look.width - row.x;
}

// Plans each quad as its record is written, and remembers the frames that turned out to be blits.
class FramePlan::Relay final : public QuadRelay {
 public:
  Relay(FramePlan& plan, const Scene& scene) : plan_(plan), scene_(scene) {}

  void use(const Material& material, int draw, Changes changes) override {
    material_ += changes.any();
    clip_ = scene_.draws[draw].clip;
    next->use(material, draw, changes);
  }

  void add(const Mapping& m, const Tiling& tiling) override {
    Known& known = known_[static_cast<unsigned>(tiling.frame_base) % known_.size()];
    if (known.material == material_ && known.frame == tiling.frame_base &&
        repeat(known, m, tiling.tiles))
      return;
    const auto index = static_cast<std::uint32_t>(plan_.prepared().quads.size());
    next->add(m, tiling);
    if (plan_.prepared().quads.size() == index) return;
    const std::optional<BlitTile> blit = plan_.add_quad(index);
    if (!blit || tiling.tiles != glm::dvec2(1) || !starts_on_a_pixel(m)) return;
    // One that is clipped does not stand for whole ones.
    const glm::dvec2 size(blit->look.width, blit->look.height), steps(m.u.x, m.v.y);
    if (1.0 / size == steps && size.x * size.y >= kLeastArea)
      known = {material_, tiling.frame_base, steps, *blit};
  }

 private:
  static constexpr int kLeastArea = 16;  // pixels; smaller cells are drawn faster merged
  static constexpr int kMostTiles = 8;   // in one quad

  struct Known {
    std::uint32_t material;
    int frame;
    glm::dvec2 steps;  // of u and v, from one pixel to the next
    BlitTile blit;
  };

  static bool starts_on_a_pixel(const Mapping& m) {
    const auto is_whole = [](double at) { return std::abs(at) < kMaxCanvasSide && int(at) == at; };
    return m.is_aligned() && m.u.z == 0 && m.v.z == 0 && is_whole(m.anchor.x) &&
           is_whole(m.anchor.y);
  }

  // A grid merges equal cells, and a few of them are still drawn faster one by one.
  bool repeat(const Known& known, const Mapping& m, glm::dvec2 tiles) {
    if (tiles.x * tiles.y > std::min(kMostTiles, repeats_left_) || !starts_on_a_pixel(m) ||
        m.u.x * tiles.x != known.steps.x || m.v.y * tiles.y != known.steps.y)
      return false;
    const int columns = static_cast<int>(tiles.x), rows = static_cast<int>(tiles.y);
    if (columns != tiles.x || rows != tiles.y) return false;
    const int width = known.blit.look.width, height = known.blit.look.height;
    if (clip_ &&
        (m.anchor.x < clip_->x || m.anchor.x + width * tiles.x > clip_->x + clip_->width ||
         m.anchor.y < clip_->y || m.anchor.y + height * tiles.y > clip_->y + clip_->height))
      return false;
    repeats_left_ -= columns * rows;
    for (int row = 0, y = static_cast<int>(m.anchor.y); row < rows; ++row, y += height) {
      for (int column = 0, x = static_cast<int>(m.anchor.x); column < columns;
           ++column, x += width) {
        if (!intersection({x, y, width, height}, plan_.prepared().region).empty())
          plan_.add_blit(known.blit, x, y);
      }
    }
    return true;
  }

  FramePlan& plan_;
  const Scene& scene_;
  std::optional<Region> clip_;
  std::uint32_t material_ = 1;
  int repeats_left_ = 1 << 24;  // after these, prepare's limit on quads bounds the memory
  std::array<Known, 256> known_{};
};

void FramePlan::make(const Prepared& prepared, const Kernel& kernel, int bin_height_bits) {
  begin(prepared, kernel);
  for (std::uint32_t index = 0; index < prepared.quads.size(); ++index) add_quad(index);
  bins_.sort(items_, &Item::bounds, prepared.region, BinPixels::kWidthBits, bin_height_bits);
}

void FramePlan::make(const Scene& scene, const Region& region, Prepared& prepared,
                     const Kernel& kernel, int bin_height_bits) {
  begin(prepared, kernel);
  Relay relay(*this, scene);
  prepare(scene, region, prepared, &relay);
  bins_.sort(items_, &Item::bounds, region, BinPixels::kWidthBits, bin_height_bits);
}

void FramePlan::begin(const Prepared& prepared, const Kernel& kernel) {
  prepared_ = &prepared;
  kernel_ = &kernel;
  const auto clear = [](auto&... tables) { (tables.clear(), ...); };
  clear(cell_texels_, content_, paints_, items_);
  blits_.begin(prepared);
}

// Returns the blit that it became, if it did.
std::optional<BlitTile> FramePlan::add_quad(std::uint32_t index) {
  const Prepared& prepared = *prepared_;
  const records::Quad& quad = prepared.quads[index];
  for (const records::Paint& paint : std::span(prepared.paints).subspan(paints_.size())) {
    const Stages stages(paint);
    paints_.push_back(
        {stages, stages.has(Stage::pool) ? find_dark_from(prepared, paint.fade) : kNeverDark});
  }
  const Stages stages = paint_of(quad).stages;
  if (const auto blit = kernel_->draw_blits ? blits_.convert(quad, stages) : std::nullopt) {
    add_blit(*blit, quad.left, quad.top);
    return blit;
  }
  items_.push_back(
      {bounds_of(quad), index, false, stages.within(kOpaqueStages) && has_opaque_texels(quad)});
  if (quad.outline != records::kNone) {
    content_.resize(prepared.outlines.size());
    content_[quad.outline] = find_content_edges(prepared, quad, *kernel_);
  }
  return std::nullopt;
}

bool FramePlan::has_opaque_texels(const records::Quad& quad) {
  const records::Cell& cell = prepared_->cells[quad.cells];
  const MipLevel& level = *prepared_->levels[cell.level];
  // Averages of opaque texels are opaque, so an opaque level speaks for those below it.
  if (level.opaque) return true;
  if (prepared_->paints[quad.paint].variants > 1 || quad.lod != 0 ||
      quad.projection != records::kNone)
    return false;
  cell_texels_.resize(prepared_->cells.size(), Texels::unknown);
  Texels& texels = cell_texels_[quad.cells];
  if (texels == Texels::unknown)
    texels = level.is_surely_opaque(texels_of(cell)) ? Texels::opaque : Texels::mixed;
  return texels == Texels::opaque;
}

}  // namespace tileref
