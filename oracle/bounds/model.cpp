#include "bounds/model.h"

#include <tileref/base/detail/assert.h>
#include <tileref/base/detail/portable_math.h>
#include <tileref/prepare/detail/footprint.h>
#include <tileref/prepare/detail/lod.h>
#include <tileref/reference/detail/shader.h>
#include <tileref/scene/detail/mip_storage.h>
#include <tileref/scene/detail/srgb.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>
#include <utility>

namespace tileref::bounds {
namespace {

constexpr int kBlockBits = 5;
constexpr int kMostTiles = 3;  // along an axis; a pixel that may be on more is allowed any colour
constexpr int kMostPicks = 64;
const Prepared kNoRecords;

// The tile's variant, and 1 if it is mirrored. The hash is integer in any shader.
glm::ivec2 pick_of(const Tiling& tiling, int variants, std::uint32_t flip_below,
                   std::int64_t column, std::int64_t row) {
  if (variants == 1 && flip_below == 0) return {0, 0};
  return records::Shader(kNoRecords)
      .vary({.u = {.tile_origin = tiling.tile_origin.x},
             .v = {.tile_origin = tiling.tile_origin.y},
             .seed = tiling.seed},
            {.variants = static_cast<std::uint32_t>(variants), .flip_below = flip_below},
            static_cast<int>(column), static_cast<int>(row));
}

// Some GPUs take a float's bits for its logarithm, which is up to 0.086 too low.
double rough_log2(double x) {
  int exponent = 0;
  return 2 * std::frexp(x, &exponent) - 2 + exponent;
}

// NVIDIA's estimate of how long a pixel is on the sheet. It also tries the diagonals, which are the
// longest way across a sheared pixel. The constants were measured on an H100.
double longest_way_across(glm::dvec2 along_x, glm::dvec2 along_y, glm::dvec2 error) {
  const auto length = [](glm::dvec2 step) {
    return std::max(step.x, step.y) + std::min(step.x, step.y) * (11.0 / 32);
  };
  const auto diagonal = [&](glm::dvec2 step) {
    return length(glm::abs(step) + 2.0 * error) * (11.0 / 16);
  };
  return std::max({length(glm::abs(along_x) + error), length(glm::abs(along_y) + error),
                   diagonal(along_x + along_y), diagonal(along_x - along_y)});
}

// The major axis of the pixel's ellipse on the sheet, which Vulkan recommends.
double major_axis(glm::dvec2 along_x, glm::dvec2 along_y) {
  const glm::dvec2 turned(along_y.y, -along_y.x);
  return (glm::length(along_x + turned) + glm::length(along_x - turned)) / 2;
}

// How far the quad's corners are from the canvas's origin, which limits a float's precision.
double furthest_corner(const Mapping& m) {
  const double area = std::abs(m.u.x * m.v.y - m.u.y * m.v.x);
  return (std::abs(m.u.x) + std::abs(m.u.y) + std::abs(m.v.x) + std::abs(m.v.y)) / area;
}

double furthest_behind(const Mapping& m) {
  const glm::dvec3 depth = glm::inverse(glm::dmat3(m.u, m.v, m.w))[2];  // at (u, v, 1)
  return std::max(0.0, -(depth.z + std::min(depth.x, 0.0) + std::min(depth.y, 0.0)));
}

// Moves an aligned quad's sides to the nearest 1/16 of a pixel. Returns how far any point of the
// quad may be from where the mapping then has it.
double snap_to_sixteenths(Mapping& m, double noise) {
  constexpr double kStep = 1.0 / 16;
  if (!m.is_aligned()) return kStep / 2;
  const glm::dvec2 size = 1.0 / glm::dvec2(m.u.x, m.v.y);
  const glm::dvec2 start = m.anchor - size * glm::dvec2(m.u.z, m.v.z);
  const glm::dvec4 sides = glm::dvec4(start, start + size) / kStep, snapped = glm::round(sides);
  const bool near_a_tie =
      glm::any(glm::greaterThan(glm::abs(sides - snapped), glm::dvec4(0.5 - noise / kStep)));
  if (near_a_tie || snapped.x == snapped.z || snapped.y == snapped.w) return kStep / 2;
  m = {glm::dvec2(snapped) * kStep,
       {1 / ((snapped.z - snapped.x) * kStep), 0, 0},
       {0, 1 / ((snapped.w - snapped.y) * kStep), 0}};
  return 0;
}

// The mip without premultiplying. `words` gets its texels.
MipLevel straight_level(MipLevel mip, const MipLevel& colors, PixelVector<std::uint32_t>& words) {
  words = mip.storage->texels;
  for (std::size_t i = 0; i < colors.texels.size(); ++i)
    words[i] = (words[i] & 0xFF000000) | (colors.texels[i] & 0xFFFFFF);
  mip.texels = std::span(words).first(mip.texels.size());
  return mip;
}

}  // namespace

Model::Model(const Scene& scene, const Region& region, const Precision& precision, Faults faults)
    : scene_(scene),
      region_(region),
      precision_(precision),
      faults_(std::move(faults)),
      blender_{precision_, faults_.target.value_or(scene.color_space), faults_.alpha},
      block_columns_((region.width >> kBlockBits) + 1),
      blocks_(static_cast<std::size_t>(block_columns_) * ((region.height >> kBlockBits) + 1)) {
  const Region grown{region.x - 1, region.y - 1, region.width + 2, region.height + 2};
  for_each_quad(scene, intersection(grown, scene.canvas()), *this);
  const Color c = scene.background.in(faults_.colors.value_or(scene.color_space));
  background_ = blender_.clear(Vec4{c.r, c.g, c.b, 1} * (c.a * 255));
}

const Texture& Model::texture_of(const Sheet& sheet, int lowest_mip) {
  Texture& texture = textures_[sheet];
  if (std::ssize(texture.levels) > lowest_mip) return texture;
  const ColorSpace space = faults_.texels.value_or(scene_.color_space);
  if (sheet && space == ColorSpace::linear) texture.light = srgb_tables().light.data();
  // A sheet that is read in the wrong space was still made in the right one.
  const ColorSpace made_in = faults_.colors.value_or(scene_.color_space);
  Sheet colors;
  if ((faults_.alpha == AlphaFault::straight_texels ||
       faults_.alpha == AlphaFault::multiplied_late) &&
      !sheet.level(0, made_in).opaque) {
    Image opaque = sheet.image();
    for (Rgba& texel : opaque.pixels()) texel.a = 255;
    colors = Sheet(std::move(opaque));
  }
  for (int level = std::ssize(texture.levels); level <= lowest_mip; ++level) {
    const MipLevel& mip = colors ? straight_mips_.emplace_back(straight_level(
                                       sheet.level(level, made_in), colors.level(level, made_in),
                                       straight_texels_.emplace_back()))
                                 : sheet.level(level, made_in);
    texture.levels.push_back(
        {&mip, {1.0 * mip.width / sheet.width(), 1.0 * mip.height / sheet.height()}});
  }
  return texture;
}

void Model::use(const Material& material, int draw, bool only_tiling_changed) {
  draw_ = draw;
  if (only_tiling_changed) return;
  material_ = material;
  if (faults_.edit) faults_.edit(material_);
  has_surface_ = false;
}

void Model::add(const Mapping& exact_mapping, const Tiling& tiling) {
  if (std::ranges::binary_search(faults_.missing_draws, draw_)) return;
  Mapping mapping = exact_mapping;
  mapping.anchor += faults_.pixel_offset;
  const Region covered = Footprint(mapping, scene_.canvas()).bounds();
  const Region bounds =
      intersection({covered.x - 1, covered.y - 1, covered.width + 2, covered.height + 2}, region_);
  if (bounds.empty()) return;

  const KeyMode key_mode = material_.key_mode;
  if (faults_.key_on_lower_mip) material_.key_mode = KeyMode::off;
  const MipChoice mips(material_);
  material_.key_mode = key_mode;
  if (!std::exchange(has_surface_, true)) {
    const Sheet& sheet = material_.base_color_texture;
    const Texture& texture =
        texture_of(sheet, faults_.mip_seams ? sheet.level_count() - 1 : mips.lowest());
    surfaces_.emplace_back(
        material_, faults_.colors.value_or(scene_.color_space),
        Sampler{&precision_, &faults_, &texture, SheetLayout(material_), material_.mipmap});
    if (material_.variants > 1 || material_.flip_chance > 0)
      pick_count_ = std::clamp(2 * material_.variants, pick_count_, kMostPicks);
  }

  const double extent =
      std::max(scene_.width, scene_.height) + (mapping.is_affine() ? furthest_corner(mapping) : 0);
  const double noise = kFloatNoise * extent;
  const double snapping = precision_.coarse_grids ? snap_to_sixteenths(mapping, noise) : 0;
  Quad quad{bounds,
            mapping,
            tiling,
            &surfaces_.back(),
            mips.texels(tiling.tiles),
            precision_.subpixel + noise + snapping,
            {},
            mips.lowest(),
            draw_};
  if (mapping.is_affine())
    quad.lod =
        level_of_detail(quad, {{1, 1}, {mapping.u.x, mapping.v.x}, {mapping.u.y, mapping.v.y}, 1});
  if (mapping.is_affine() && precision_.coarse_grids) {  // the level may come from the CPU
    const Mapping& m = exact_mapping;
    const Interval unsnapped = level_of_detail(quad, {{1, 1}, {m.u.x, m.v.x}, {m.u.y, m.v.y}, 1});
    quad.lod = {std::min(quad.lod.low, unsnapped.low), std::max(quad.lod.high, unsnapped.high)};
  }
  quad.snapped = snapping > 0 || mapping.anchor != exact_mapping.anchor ||
                 mapping.u != exact_mapping.u || mapping.v != exact_mapping.v;
  if (!mapping.is_affine() && precision_.coarse_grids) quad.behind = furthest_behind(mapping);
  const int left = bounds.x - region_.x, top = bounds.y - region_.y;
  for (int row = top >> kBlockBits; row <= (top + bounds.height - 1) >> kBlockBits; ++row) {
    for (int column = left >> kBlockBits; column <= (left + bounds.width - 1) >> kBlockBits;
         ++column)
      blocks_[row * block_columns_ + column].push_back(static_cast<int>(quads_.size()));
  }
  quads_.push_back(quad);
}

// A GPU takes differences within some 2x2 block around the pixel, and may measure a step by its
// longer side alone.
Interval Model::level_of_detail(const Quad& quad, const Place& place) const {
  if (quad.lowest_mip == 0) return {0, 0};
  const Mapping& m = quad.mapping;
  const double lowest = quad.lowest_mip;
  const double tilt = (std::abs(m.w.x) + std::abs(m.w.y)) / place.w;
  if (tilt > 0.5) return {0, lowest};
  const glm::dvec2 slopes = glm::abs(place.per_x) + glm::abs(place.per_y);
  // Moving the corners stretches the quad.
  const double stretch = 2 * quad.error * (slopes.x + slopes.y);
  const glm::dvec2 twist =
      glm::abs(glm::dvec2(m.u.x, m.v.x) * m.w.y - glm::dvec2(m.u.y, m.v.y) * m.w.x);
  const glm::dvec2 error = twist / (place.w * place.w) + kFloatNoise + stretch * slopes;

  double shortest = 0;
  const glm::dvec2 along_x = place.per_x * quad.texels, along_y = place.per_y * quad.texels;
  double longest = std::max(longest_way_across(along_x, along_y, error * quad.texels),
                            major_axis(along_x, along_y));
  for (const glm::dvec2& slope : {place.per_x, place.per_y}) {
    const glm::dvec2 least = (glm::abs(slope) - error) * quad.texels;
    const glm::dvec2 most = (glm::abs(slope) + error) * quad.texels;
    shortest = std::max({shortest, least.x, least.y});
    longest = std::max(
        longest, precision_.sums_slopes ? std::sqrt(2.0) * (most.x + most.y) : glm::length(most));
  }
  shortest /= (1 + tilt) * (1 + tilt);
  longest /= (1 - tilt) * (1 - tilt);
  if (longest < 0.5) return {0, 0};
  return {std::clamp(rough_log2(std::max(shortest, 0.5)) - precision_.lod, 0.0, lowest),
          std::clamp(std::log2(longest) + precision_.lod, 0.0, lowest)};
}

Sample Model::sample(const Quad& quad, Interval u, Interval v, Interval lod, int pick) const {
  const Surface& surface = *quad.surface;
  const Sampler& sampler = surface.sampler;
  const Tiling& tiling = quad.tiling;
  if (sampler.layout.image->pixels().size() == 1) return sampler.anything();
  const Interval across{u.low * tiling.tiles.x, u.high * tiling.tiles.x};
  const Interval down{v.low * tiling.tiles.y, v.high * tiling.tiles.y};
  if (across.high - across.low > kMostTiles || down.high - down.low > kMostTiles)
    return sampler.anything();

  // A pixel on the quad's edge may be a hair outside it, where a shader may start another tile or
  // stretch the last.
  const auto within = [](Interval place, std::int64_t tile, double tiles) {
    return Interval{tile == 0 ? place.low : std::max(place.low - tile, 0.0),
                    tile + 1 >= tiles ? place.high - tile : std::min(place.high - tile, 1.0)};
  };
  const int variants = sampler.layout.variants;
  const std::int64_t left = floor_to_int(across.low), right = floor_to_int(across.high);
  const std::int64_t top = floor_to_int(down.low), bottom = floor_to_int(down.high);
  Sample found{};
  for (std::int64_t row = top; row <= bottom; ++row) {
    for (std::int64_t column = left; column <= right; ++column) {
      const glm::ivec2 chosen =
          pick == kByHash ? pick_of(tiling, variants, surface.flip_below, column, row)
                          : glm::ivec2(pick / 2 % variants, pick % 2 && surface.flip_below > 0);
      CellBox box{cell_of(sampler.layout, tiling.frame_base + chosen.x),
                  within(across, column, tiling.tiles.x), within(down, row, tiling.tiles.y)};
      if (surface.flip_x != (chosen.y != 0)) box.x = box.x.mirrored();
      if (surface.flip_y) box.y = box.y.mirrored();
      if (surface.transpose) std::swap(box.x, box.y);
      const Sample one = sampler.sample(box, lod);
      if (row == top && column == left) {
        found = one;
      } else {
        found.include(one);
      }
    }
  }
  return found;
}

// Derivatives of wrapped coordinates jump within a pixel of a tile's edge, to any lower mip.
void Model::add_seams(const Quad& quad, const Place& place, Sample& found) const {
  if (quad.lowest_mip == 0) return;
  const glm::dvec2 tiles = place.uv * quad.tiling.tiles;
  const glm::dvec2 reach =
      (glm::abs(place.per_x) + glm::abs(place.per_y)) * quad.tiling.tiles * 1.1;
  if (glm::floor(tiles - reach) == glm::floor(tiles + reach)) return;
  const Interval u = Interval::around(place.uv.x, reach.x / quad.tiling.tiles.x * quad.error);
  const Interval v = Interval::around(place.uv.y, reach.y / quad.tiling.tiles.y * quad.error);
  Surface bare = *quad.surface;
  Quad on_bare = quad;
  on_bare.surface = &bare;
  for (const Edge edge : {Edge::cell, Edge::sheet}) {
    bare.sampler.layout.edge = edge;
    found.include(sample(on_bare, u, v, {0, bare.sampler.texture->levels.size() - 1.0}, kByHash));
  }
}

bool Model::shade(const Quad& quad, int x, int y, int pick, Fragment& fragment) const {
  const Mapping& m = quad.mapping;
  const glm::dvec3 p(x + 0.5 - m.anchor.x, y + 0.5 - m.anchor.y, 1);
  Place place{{glm::dot(m.u, p), glm::dot(m.v, p)}, {m.u.x, m.v.x}, {m.u.y, m.v.y}, 1};
  double spread = 1;
  if (!m.is_affine()) {
    place.w = glm::dot(m.w, p);
    const double w_error = (std::abs(m.w.x) + std::abs(m.w.y)) * quad.error;
    if (place.w <= -w_error) return false;
    if (place.w <= 2 * w_error) {  // on the horizon
      fragment = quad.surface->shade(quad.surface->sampler.anything(), {0, 1}, {0, 1});
      fragment.sure = false;
      fragment.draw = quad.draw;
      return true;
    }
    const double scale = 1 / place.w;
    place.uv *= scale;
    place.per_x = (place.per_x - place.uv * m.w.x) * scale;
    place.per_y = (place.per_y - place.uv * m.w.y) * scale;
    // A corner behind the camera is extrapolated from, which magnifies its error.
    spread = place.w / (place.w - w_error) * (1 + 2 * quad.behind * place.w);
  }
  // Interpolation is linear on the screen, so moving each corner a little moves no point more.
  const glm::dvec2 reach =
      (glm::abs(place.per_x) + glm::abs(place.per_y)) * (quad.error * spread) + kFloatNoise;
  Interval u = Interval::around(place.uv.x, reach.x), v = Interval::around(place.uv.y, reach.y);
  if (u.high < 0 || u.low > 1 || v.high < 0 || v.low > 1) return false;
  const bool inside = u.low > 0 && u.high < 1 && v.low > 0 && v.high < 1;
  if (!inside) {  // keeps a sliver's numbers finite
    u = {std::max(u.low, -1.0), std::min(u.high, 2.0)};
    v = {std::max(v.low, -1.0), std::min(v.high, 2.0)};
  }

  Sample found = sample(quad, u, v, m.is_affine() ? quad.lod : level_of_detail(quad, place), pick);
  if (faults_.mip_seams) add_seams(quad, place, found);
  fragment = quad.surface->shade(found, u, v);
  fragment.sure &= inside;
  fragment.snapped = quad.snapped;
  fragment.draw = quad.draw;
  return true;
}

PixelBounds Model::at(int x, int y, Layers& layers, int pick) const {
  TILEREF_ASSERT(!intersection({x, y, 1, 1}, region_).empty());
  layers.clear();
  const auto& block =
      blocks_[((y - region_.y) >> kBlockBits) * block_columns_ + ((x - region_.x) >> kBlockBits)];
  for (std::size_t i = block.size(); i-- > 0;) {
    const Quad& quad = quads_[block[i]];
    const Region& bounds = quad.bounds;
    if (x < bounds.x || x >= bounds.x + bounds.width || y < bounds.y ||
        y >= bounds.y + bounds.height)
      continue;
    Fragment fragment;
    if (!shade(quad, x, y, pick, fragment)) continue;
    layers.push_back(fragment);
    if (fragment.sure && fragment.is_opaque()) break;
  }
  PixelBounds pixel = background_;
  for (std::size_t i = layers.size(); i-- > 0;) {
    if (!layers[i].is_clear()) blender_.blend(layers[i], pixel);
  }
  return pixel;
}

}  // namespace tileref::bounds
