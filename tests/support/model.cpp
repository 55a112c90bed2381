#include "tests/support/model.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace tileref {
namespace {

using glm::dmat3, glm::dvec2, glm::dvec3, glm::dvec4;

constexpr dvec3 kLuma{0.2126, 0.7152, 0.0722};

double rise(double low, double high, double x) {
  return high > low ? glm::smoothstep(low, high, x) : x > low;
}

struct Space {
  bool linear;

  template <class Curve>
  dvec4 through(dvec4 c, const Curve& curve) const {
    return linear ? dvec4(curve(c.r), curve(c.g), curve(c.b), c.a) : c;
  }
  dvec4 decode(dvec4 c) const {
    return through(
        c, [](double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); });
  }
  dvec4 bytes(dvec4 c) const {
    const auto encode = [](double v) {
      return v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
    };
    return glm::floor(through(glm::clamp(c, 0.0, 1.0), encode) * 255.0 + 0.5);
  }
  dvec4 stored(dvec4 c) const { return decode(bytes(c) / 255.0); }
  dvec4 color(const Color& c) const {
    return c.is_srgb ? decode({c.r, c.g, c.b, c.a}) : dvec4(c.r, c.g, c.b, c.a);
  }
};

dvec4 premultiplied(dvec4 c) { return {dvec3(c) * c.a, c.a}; }

struct Level {
  glm::ivec2 size;
  std::vector<dvec4> texels;
  dvec4 at(int x, int y) const {
    return texels[(y + size.y) % size.y * size.x + (x + size.x) % size.x];
  }
};
using Chain = std::vector<Level>;

Chain mip_chain(const Image& image, Alpha alpha, Space space) {
  Chain chain{{{image.width(), image.height()}, {}}};
  for (const Rgba p : image.pixels()) {
    const dvec4 texel = space.decode(dvec4(p.r, p.g, p.b, p.a) / 255.0);
    chain[0].texels.push_back(
        space.stored(alpha == Alpha::straight ? texel : premultiplied(texel)));
  }
  while (std::min(chain.back().size.x, chain.back().size.y) > 1) {
    const Level& above = chain.back();
    Level level{above.size / 2, {}};
    for (int y = 0; y < 2 * level.size.y; y += 2) {
      for (int x = 0; x < 2 * level.size.x; x += 2) {
        level.texels.push_back(space.stored(
            (above.at(x, y) + above.at(x + 1, y) + above.at(x, y + 1) + above.at(x + 1, y + 1)) /
            4.0));
      }
    }
    chain.push_back(std::move(level));
  }
  return chain;
}

// From (u, v, 1) to homogeneous pixels.
dmat3 uv_to_pixel(const Draw& draw, const Scene& scene) {
  if (const auto* rect = std::get_if<Rect>(&draw.shape)) {
    const double c = std::cos(glm::radians(rect->angle)), s = std::sin(glm::radians(rect->angle));
    return dmat3(c, s, 0, -s, c, 0, rect->x + rect->width / 2, rect->y + rect->height / 2, 1) *
           dmat3(rect->width, 0, 0, 0, rect->height, 0, -rect->width / 2, -rect->height / 2, 1);
  }
  const auto& plane = std::get<Plane>(draw.shape);
  const Camera& camera = *scene.camera;
  dmat3 world = glm::mat3_cast(glm::normalize(plane.rotation)) *
                dmat3(dvec3(1, 0, 0) * plane.scale, dvec3(0, 0, 1) * plane.scale,
                      dvec3(-0.5, 0, -0.5) * plane.scale);
  world[2] += plane.position - camera.position;
  const dmat3 rows =
      glm::transpose(glm::transpose(glm::mat3_cast(glm::normalize(camera.rotation))) * world);
  const double focal = camera.fov_y ? scene.height / 2.0 / std::tan(glm::radians(*camera.fov_y) / 2)
                                    : scene.height / *camera.ortho_height;
  const dvec3 depth = camera.fov_y ? -rows[2] : dvec3(0, 0, 1);
  return glm::transpose(dmat3(focal * rows[0] + scene.width / 2.0 * depth,
                              -focal * rows[1] + scene.height / 2.0 * depth, depth));
}

std::uint32_t tile_hash(glm::uvec2 tile, std::uint32_t seed) {
  std::uint32_t h = tile.x * 0x9E3779B1 + tile.y * 0x85EBCA77 + seed * 0xC2B2AE3D + 0x27D4EB2F;
  h = (h ^ h >> 16) * 0x7FEB352D;
  h = (h ^ h >> 15) * 0x846CA68B;
  return h ^ h >> 16;
}

// `at`, `low` and `high` are in texels of mip 0.
dvec4 sample_level(const Chain& chain, int mip, dvec2 at, dvec2 low, dvec2 high,
                   const Material& m) {
  const Level& level = chain[mip];
  const dvec2 size(level.size), scale = size / dvec2(chain[0].size);
  const bool wraps = m.edge == Edge::repeat;
  const dvec2 first = wraps ? dvec2(-1) : glm::min(glm::ceil(low * scale - 1e-9), size - 1.0);
  const dvec2 last =
      wraps ? size : glm::clamp(glm::floor(high * scale + 1e-9) - 1.0, first, size - 1.0);
  const dvec2 p = glm::clamp(
      m.filter == Filter::nearest ? glm::floor(at * scale) : at * scale - 0.5, first, last);
  const glm::ivec2 a(glm::floor(p)), b(glm::min(glm::floor(p) + 1.0, last));
  const dvec2 f = glm::fract(p);
  return glm::mix(glm::mix(level.at(a.x, a.y), level.at(b.x, a.y), f.x),
                  glm::mix(level.at(a.x, b.y), level.at(b.x, b.y), f.x), f.y);
}

dvec4 sample(const Material& m, const Chain& chain, dvec2 uv, dvec2 uv_dx, dvec2 uv_dy) {
  const dvec2 sheet(chain[0].size), tiles(m.tiles_x, m.tiles_y);
  const SourceRect source = m.source.value_or(SourceRect{0, 0, sheet.x, sheet.y});
  const dvec2 pitch = (dvec2(source.width, source.height) - 2 * m.margin + m.spacing) /
                      dvec2(m.frames_x, m.frames_y);
  const dvec2 cell = pitch - m.spacing;
  const auto to_sheet_axes = [&](dvec2 v) { return m.transpose ? dvec2(v.y, v.x) : v; };

  const std::uint32_t h = tile_hash(glm::uvec2(uv * tiles) + glm::uvec2(m.tile_origin), m.seed);
  const int frame = m.frame_base + static_cast<int>((h >> 16) * m.variants >> 16);
  dvec2 within = glm::fract(uv * tiles);
  if (((h & 0xFFFF) < std::round(m.flip_chance * 65536)) != m.flip_x) within.x = 1 - within.x;
  if (m.flip_y) within.y = 1 - within.y;
  const double span = 1 - 2 * m.inset;
  const dvec2 corner = dvec2(source.x, source.y) + m.margin +
                       dvec2(glm::ivec2(frame % m.frames_x, frame / m.frames_x)) * pitch;
  const dvec2 at = corner + (m.inset + to_sheet_axes(within) * span) * cell;

  double lod = 0;
  if (m.key_mode == KeyMode::off && m.mipmap != Mipmap::none) {
    const dvec2 texels = to_sheet_axes(cell) * span * tiles;
    lod = std::clamp(std::log2(std::max(glm::length(uv_dx * texels), glm::length(uv_dy * texels))),
                     0.0, std::max(0.0, std::floor(std::log2(std::min(cell.x, cell.y)))));
    if (m.mipmap == Mipmap::nearest) lod = std::ceil(lod - 0.5);
  }
  const auto at_level = [&](double mip) {
    const bool in_cell = m.edge == Edge::cell;
    return sample_level(chain, static_cast<int>(mip), at, in_cell ? corner : dvec2(0),
                        in_cell ? corner + cell : sheet, m);
  };
  return glm::mix(at_level(std::floor(lod)), at_level(std::ceil(lod)), glm::fract(lod));
}

dvec4 shade(const Material& m, dvec4 c, dvec2 uv, Space space) {
  if (m.filter_alpha == Alpha::straight) c = premultiplied(c);
  if (m.key_mode != KeyMode::off) {
    const dvec3 off(c - space.color(m.key_color));
    const double d = m.key_mode == KeyMode::rgb ? glm::length(off) : std::abs(glm::dot(off, kLuma));
    const double solid = m.key_tolerance + m.key_softness;
    const double spill = m.key_despill * (1 - rise(solid, solid + 0.3, d));
    c = dvec4(glm::mix(dvec3(c), dvec3(glm::dot(dvec3(c), kLuma)), spill), c.a) *
        rise(m.key_tolerance, solid, d);
  }
  c *= premultiplied(space.color(m.base_color));
  if (c.a + 1e-7 < m.alpha_cutoff) return dvec4(0);
  const double below_sky = m.v_up ? uv.y : 1 - uv.y,
               band = m.top_light * (1 - rise(0, m.top_band, below_sky));
  dvec3 rgb = dvec3(c) * (1 - m.shade_bottom * below_sky * below_sky);
  rgb += c.a * dvec3(band * space.color(m.top_color) + space.color(m.emissive));
  rgb = glm::mix(rgb, c.a * dvec3(space.color(m.fog_color)), m.fog_mix);
  const double pool = std::pow(std::max(0.0, 1 - glm::length(2.0 * uv - 1.0)), m.radial_power);
  return dvec4(glm::min(rgb, c.a), m.blend == Blend::add ? 0 : c.a) * glm::mix(1.0, pool, m.radial);
}

double blend_function(Blend mode, double s, double b) {
  switch (mode) {
    case Blend::multiply:
      return s * b;
    case Blend::screen:
      return 1 - (1 - s) * (1 - b);
    case Blend::overlay:
      return blend_function(Blend::hard_light, b, s);
    case Blend::darken:
      return std::min(s, b);
    case Blend::lighten:
      return std::max(s, b);
    case Blend::color_dodge:
      return b == 0 ? 0 : std::min(1.0, b / (1 - s));
    case Blend::color_burn:
      return b == 1 ? 1 : 1 - std::min(1.0, (1 - b) / s);
    case Blend::hard_light:
      return s <= 0.5 ? 2 * s * b : blend_function(Blend::screen, 2 * s - 1, b);
    case Blend::soft_light:
      if (s <= 0.5) return b - (1 - 2 * s) * b * (1 - b);
      return b + (2 * s - 1) * ((b <= 0.25 ? ((16 * b - 12) * b + 4) * b : std::sqrt(b)) - b);
    case Blend::difference:
      return std::abs(s - b);
    default:
      return s + b - 2 * s * b;
  }
}

dvec4 blend(Blend mode, double opacity, dvec4 source, dvec4 under) {
  if (mode == Blend::linear_dodge && opacity > 0)
    return glm::mix(under, glm::min(under + source / opacity, 1.0), opacity);
  if (mode == Blend::plus) return source + under;
  dvec4 result = source + under * (1 - source.a);
  for (int i = 0; i < 3 && mode > Blend::plus && source.a * under.a > 0; ++i) {
    const double s = std::min(source[i] / source.a, 1.0), b = std::min(under[i] / under.a, 1.0);
    result[i] += source.a * under.a * (blend_function(mode, s, b) - s);
  }
  return result;
}

class Model {
 public:
  explicit Model(const Scene& scene)
      : scene_(scene), space_{scene.color_space == ColorSpace::linear} {
    for (const Draw& draw : scene.draws) {
      const Material& m = draw.material;
      const Transform t = draw.transform.value_or(Transform());
      const dmat3 forward = dmat3(t.a, t.b, 0, t.c, t.d, 0, t.x, t.y, 1) * uv_to_pixel(draw, scene);
      if (std::abs(glm::determinant(forward)) < 1e-9 || draw.ignore) continue;
      quads_.push_back({&m, glm::inverse(forward), draw.clip.value_or(scene.canvas()),
                        mip_chain(m.base_color_texture.image(), m.filter_alpha, space_)});
    }
  }

  dvec4 bytes_at(dvec2 point) const {
    dvec4 pixel = space_.stored(premultiplied(space_.color(scene_.background)));
    for (const auto& [material, inverse, clip, chain] : quads_) {
      if (intersection(clip, {int(point.x), int(point.y), 1, 1}).empty()) continue;
      const dvec3 q = inverse * dvec3(point, 1);
      if (!(q.x >= 0 && q.y >= 0 && q.x < q.z && q.y < q.z)) continue;
      const dvec2 uv = dvec2(q) / q.z;
      const auto slope = [&](const dvec3& step) { return (dvec2(step) - uv * step.z) / q.z; };
      const dvec4 texel = sample(*material, chain, uv, slope(inverse[0]), slope(inverse[1]));
      const dvec4 source = shade(*material, texel, uv, space_);
      pixel = space_.stored(blend(material->blend, material->base_color.a, source, pixel));
    }
    return space_.bytes(pixel);
  }

 private:
  struct Quad {
    const Material* material;
    dmat3 inverse;
    Region clip;
    Chain chain;
  };

  const Scene& scene_;
  Space space_;
  std::vector<Quad> quads_;
};

}  // namespace

double share_unlike_model(const Scene& scene, const Image& frame) {
  const Model model(scene);
  int unlike = 0;
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < frame.width(); ++x) {
      const Rgba p = frame.at(x, y);
      const dvec4 actual(p.r, p.g, p.b, p.a);
      dvec4 low(255), high(0);
      bool alike = false;
      for (const dvec2 jitter : {dvec2(0, 0), {-1, -1}, {1, 1}, {-1, 1}, {1, -1}}) {
        const dvec4 expected = model.bytes_at(dvec2(x, y) + 0.5 + jitter / 64.0);
        low = glm::min(low, expected);
        high = glm::max(high, expected);
        alike = glm::clamp(actual, low - 2.0, high + 2.0) == actual;
        if (alike) break;
      }
      unlike += !alike;
    }
  }
  return unlike / static_cast<double>(frame.pixels().size());
}

}  // namespace tileref
