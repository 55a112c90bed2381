#include "bounds/layer.h"

#include <tileref/base/detail/portable_math.h>
#include <tileref/prepare/detail/lod.h>
#include <tileref/reference/detail/shader.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace tileref::bounds {
namespace {

constexpr int kMostTiles = 3;  // along an axis; a pixel that may be on more is allowed any colour
constexpr int kMostVariants = 32;  // that Faults::any_variant tries
const Prepared kNoRecords;

// The tile's variant, and 1 if it is mirrored. The hash is integer in any shader.
glm::ivec2 pick_of(const Tiling& tiling, int variants, std::uint32_t flip_below,
                   glm::i64vec2 tile) {
  return records::Shader(kNoRecords)
      .vary({.u = {.tile_origin = tiling.tile_origin.x},
             .v = {.tile_origin = tiling.tile_origin.y},
             .seed = tiling.seed},
            {.variants = static_cast<std::uint32_t>(variants), .flip_below = flip_below},
            static_cast<int>(tile.x), static_cast<int>(tile.y));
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

MipChoice mips_of(const Material& material, const Faults& faults) {
  if (!faults.key_on_lower_mip) return MipChoice(material);
  Material unkeyed = material;
  unkeyed.key_mode = KeyMode::off;
  return MipChoice(unkeyed);
}

// A draw's clip may be a viewport, which cuts triangles, as well as a scissor rectangle.
bool may_be_cut(const Quad& quad, const QuadList& list) {
  const std::optional<Region>& clip = list.scene().draws[quad.draw].clip;
  return list.is_merged_cells(quad) || (clip && joined(grown(quad.bounds, 1), *clip) != *clip);
}

}  // namespace

Layer::Layer(const Quad& quad, TileChoice tiles, const Pipeline& pipeline,
             const Precision& precision)
    : precision_(precision),
      faults_(pipeline.faults()),
      geometry_(quad.mapping, may_be_cut(quad, pipeline.list()), precision,
                viewport_of(pipeline.list().scene(), pipeline.list().region())),
      sampler_(quad, pipeline, precision, geometry_.is_shifted()),
      surface_(*quad.material, pipeline, precision),
      tiling_(quad.tiling),
      last_tile_(ceil_to_int(tiling_.tiles.x) - 1, ceil_to_int(tiling_.tiles.y) - 1),
      tiles_(std::move(tiles)),
      flip_below_(static_cast<std::uint32_t>(round_to_int(quad.material->flip_chance * 65536))),
      transpose_(quad.material->transpose),
      flip_x_(quad.material->flip_x),
      flip_y_(quad.material->flip_y),
      is_varied_(quad.material->variants > 1 || flip_below_ > 0),
      is_solid_(surface_.keeps_opaque() && sampler_.texture().range().low[3] == 255 &&
                tiles_.listed.empty()) {
  const MipChoice mips = mips_of(*quad.material, faults_);
  texels_ = mips.texels(tiling_.tiles);
  lowest_mip_ = mips.lowest();
  if (!quad.mapping.is_affine()) return;
  const auto level_of = [&](const Mapping& m) {
    return level_of_detail(m, {{1, 1}, {m.u.x, m.v.x}, {m.u.y, m.v.y}, 1});
  };
  // The level may come from the snapped corners, or from the CPU.
  lod_ = level_of(quad.mapping);
  if (precision.snap <= precision.interpolation) return;
  const Interval snapped = level_of(geometry_.mapping_at(0, 0, 0));
  lod_ = {std::min(lod_.low, snapped.low), std::max(lod_.high, snapped.high)};
}

// A GPU takes differences within some 2x2 block around the pixel, and may measure a step by its
// longer side alone.
Interval Layer::level_of_detail(const Mapping& m, const Place& place) const {
  if (lowest_mip_ == 0) return {0, 0};
  const double lowest = lowest_mip_;
  const double tilt = (std::abs(m.w.x) + std::abs(m.w.y)) / place.w;
  if (tilt > 0.5) return {0, lowest};
  const glm::dvec2 slopes = glm::abs(place.per_x) + glm::abs(place.per_y);
  // Moving the corners stretches the quad.
  const double stretch = 2 * geometry_.error() * (slopes.x + slopes.y);
  const glm::dvec2 twist =
      glm::abs(glm::dvec2(m.u.x, m.v.x) * m.w.y - glm::dvec2(m.u.y, m.v.y) * m.w.x);
  const glm::dvec2 error = twist / (place.w * place.w) + kFloatNoise + stretch * slopes;

  double shortest = 0;
  const glm::dvec2 along_x = place.per_x * texels_, along_y = place.per_y * texels_;
  double longest =
      std::max(longest_way_across(along_x, along_y, error * texels_), major_axis(along_x, along_y));
  for (const glm::dvec2& slope : {place.per_x, place.per_y}) {
    const glm::dvec2 least = (glm::abs(slope) - error) * texels_;
    const glm::dvec2 most = (glm::abs(slope) + error) * texels_;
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

void Layer::sample_tile(glm::i64vec2 tile, Interval x, Interval y, Interval lod,
                        std::vector<Sample>& out) {
  const auto sample_cell = [&](glm::ivec2 cell, bool is_mirrored) {
    const Interval across = flip_x_ != is_mirrored ? x.mirrored() : x;
    const Interval down = flip_y_ ? y.mirrored() : y;
    sampler_.sample({cell, transpose_ ? down : across, transpose_ ? across : down}, lod, out);
  };
  const int variants = sampler_.layout().variants;
  if (faults_.any_variant) {
    for (int variant = 0; variant < std::min(variants, kMostVariants); ++variant) {
      for (int mirrored = 0; mirrored <= (flip_below_ > 0); ++mirrored)
        sample_cell(sampler_.cell_of(tiling_.frame_base + variant), mirrored);
    }
    return;
  }
  if (tile_ != tile) {
    tile_ = tile;
    const glm::ivec2 pick =
        is_varied_ ? pick_of(tiling_, variants, flip_below_, tile) : glm::ivec2(0);
    cell_ = sampler_.cell_of(tiling_.frame_base + pick.x);
    is_mirrored_ = pick.y != 0;
  }
  sample_cell(cell_, is_mirrored_);
}

// Returns false if the pixel may be on a tile that is not drawn.
bool Layer::sample(Interval u, Interval v, Interval lod, std::vector<Sample>& out) {
  const glm::dvec2 tiles = tiling_.tiles;
  const Interval across{u.low * tiles.x, u.high * tiles.x}, down{v.low * tiles.y, v.high * tiles.y};
  const bool is_flat = sampler_.layout().image->pixels().size() == 1;
  if ((is_flat && tiles_.listed.empty()) || across.high - across.low > kMostTiles ||
      down.high - down.low > kMostTiles) {
    out.push_back(sampler_.anything());
    return !tiles_.only;
  }

  // A covered pixel may be a hair outside the quad, where a shader may stretch the last tile, or
  // start it again as `fract` does, or start the next.
  const auto within = [](Interval place, std::int64_t tile, double count) {
    return Interval{tile == 0 ? place.low : std::max(place.low - tile, 0.0),
                    tile + 1 >= count ? place.high - tile : std::min(place.high - tile, 1.0)};
  };
  const auto tiles_under = [](Interval place, std::int64_t last) {
    const std::int64_t from = floor_to_int(place.low), to = floor_to_int(place.high);
    return std::pair(from == last + 1 ? last : from, to == -1 ? 0 : to);
  };
  const auto [left, right] = tiles_under(across, last_tile_.x);
  const auto [top, bottom] = tiles_under(down, last_tile_.y);
  bool sure = true;
  for (auto row = top; row <= bottom; ++row) {
    for (auto column = left; column <= right; ++column) {
      const glm::i64vec2 tile(column, row), own = glm::clamp(tile, glm::i64vec2(0), last_tile_);
      if (!tiles_.listed.empty() && !tiles_.shows(own)) {
        sure = false;
        continue;
      }
      const Interval x = within(across, column, tiles.x), y = within(down, row, tiles.y);
      sample_tile(tile, x, y, lod, out);
      if (tile != own && is_varied_) sample_tile(own, x, y, lod, out);
    }
  }
  return sure;
}

// Derivatives of wrapped coordinates jump within a pixel of a tile's edge, to any lower mip.
void Layer::sample_seams(const Place& place, std::vector<Sample>& out) {
  constexpr double kSeamWidth = 1.1;  // in pixels
  const glm::dvec2 slopes = glm::abs(place.per_x) + glm::abs(place.per_y);
  if (lowest_mip_ == 0 || glm::floor((place.uv - slopes * kSeamWidth) * tiling_.tiles) ==
                              glm::floor((place.uv + slopes * kSeamWidth) * tiling_.tiles))
    return;
  const glm::dvec2 reach = slopes * geometry_.error();
  const Edge own = sampler_.layout().edge;
  for (const Edge edge : {own == Edge::cell ? Edge::sheet : Edge::cell, own}) {
    sampler_.set_edge(edge);
    sample(Interval::around(place.uv.x, reach.x), Interval::around(place.uv.y, reach.y),
           {0, sampler_.texture().level_count() - 1.0}, out);
  }
}

bool Layer::shade(int x, int y, std::vector<Fragment>& out, std::vector<Sample>& samples) {
  bool sure = true;
  const auto shade_samples = [&](Interval u, Interval v) {
    for (const Sample& sample : samples) {
      if (!out.emplace_back(surface_.shade(sample, u, v, sure)).is_clear()) continue;
      out.pop_back();
      sure = false;
    }
  };
  for (int cut = 0; cut < geometry_.cuts(); ++cut) {
    samples.clear();
    const Mapping& m = geometry_.mapping_at(x, y, cut);
    const glm::dvec3 p(x + 0.5 - m.anchor.x, y + 0.5 - m.anchor.y, 1);
    Place place{{glm::dot(m.u, p), glm::dot(m.v, p)}, {m.u.x, m.v.x}, {m.u.y, m.v.y}, 1};
    double error = geometry_.error();
    Interval lod = lod_;
    if (!m.is_affine()) {
      place.w = glm::dot(m.w, p);
      const double w_error = (std::abs(m.w.x) + std::abs(m.w.y)) * error;
      if (place.w <= 2 * w_error) {  // on the horizon
        samples.push_back(sampler_.anything());
        shade_samples({0, 1}, {0, 1});
        continue;
      }
      const double scale = 1 / place.w;
      place.uv *= scale;
      place.per_x = (place.per_x - place.uv * m.w.x) * scale;
      place.per_y = (place.per_y - place.uv * m.w.y) * scale;
      error *= place.w / (place.w - w_error);
      lod = level_of_detail(m, place);
    }
    // Only a sample of a sliver is shaded this far from it.
    if (precision_.samples > 1 && glm::clamp(place.uv, -1.0, 2.0) != place.uv) {
      samples.push_back(sampler_.anything());
      shade_samples({0, 1}, {0, 1});
      sure = false;
      continue;
    }
    // Interpolation is linear on the screen, so moving each corner a little moves no point more.
    const glm::dvec2 reach = (glm::abs(place.per_x) + glm::abs(place.per_y)) * error + kFloatNoise;
    const auto around = [](double middle, double by) {  // the limits keep a sliver's numbers finite
      return Interval{std::clamp(middle - by, -1.0, 2.0), std::clamp(middle + by, -1.0, 2.0)};
    };
    const Interval u = around(place.uv.x, reach.x), v = around(place.uv.y, reach.y);
    sure &= sample(u, v, lod, samples);
    if (faults_.mip_seams) sample_seams(place, samples);
    shade_samples(u, v);
  }
  return sure;
}

}  // namespace tileref::bounds
