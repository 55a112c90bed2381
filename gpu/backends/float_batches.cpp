#include "backends/float_batches.h"

#include <fmt/core.h>
#include <tileref/prepare/detail/cells.h>
#include <tileref/prepare/detail/lod.h>
#include <tileref/prepare/detail/quads.h>
#include <tileref/scene/detail/properties.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace tileref {
namespace {

class Constants {
 public:
  explicit Constants(ColorSpace space) : space_(space) {}
  const std::string& text() const { return text_; }

  void add(std::string_view name, bool value) { declare("bool", name, value); }
  void add(std::string_view name, double value) {
    declare("float", name, fmt::format("{:.9e}", value));
  }
  void add(std::string_view name, glm::dvec2 value) {
    declare("vec2", name, fmt::format("{:.9e}, {:.9e}", value.x, value.y));
  }
  void add(std::string_view name, const Color& value) {
    const Color c = value.in(space_);
    declare("vec4", name, fmt::format("{:.9e}, {:.9e}, {:.9e}, {:.9e}", c.r, c.g, c.b, c.a));
  }
  template <class Other>
  void add(std::string_view name, const Other& value) {
    if constexpr (std::is_enum_v<Other> || std::is_same_v<Other, int>)
      declare("int", name, static_cast<int>(value));
  }

 private:
  template <class Value>
  void declare(std::string_view type, std::string_view name, const Value& value) {
    text_ += fmt::format("const {0} {1} = {0}({2});\n", type, name, value);
  }

  ColorSpace space_;
  std::string text_;
};

// Each is rounded to floats once, so that quads which share a corner agree on it.
glm::mat4x3 corners_in_clip_space(glm::dmat4x3 corners, const Scene& scene) {
  for (int i = 0; i < 4; ++i) {
    glm::dvec3& p = corners[i];
    p = {2 * p.x / scene.width - p.z, 2 * p.y / scene.height - p.z, p.z};
  }
  return corners;
}

// Then no pixel's centre is on an edge, where it might sample the next cell.
bool is_on_whole_pixels(const glm::dmat4x3& corners) {
  const glm::dvec4 sides(corners[0].x, corners[0].y, corners[3].x, corners[3].y);
  return glm::length(sides - glm::round(sides)) < 1e-6;
}

class BatchWriter final : public QuadSink {
 public:
  BatchWriter(const Scene& scene, FloatBatches& out) : scene_(scene), out_(out) {}

  bool takes_map_tiles() const override { return true; }

  void use(const Material& material, int draw, Changes changes) override {
    material_ = &material;
    scissor_ = intersection(scene_.canvas(), scene_.draws[draw].clip.value_or(scene_.canvas()));
    if (!changes.any()) return;
    if (material.blend > Blend::add) {
      throw Error(fmt::format("blend: the float shader has only over and add, not {}",
                              kBlendNames[static_cast<int>(material.blend)]));
    }
    mips_ = MipChoice(material);
    open_.reset();
  }

  void add(const Mapping& mapping, const Tiling& tiling) override {
    if (scissor_.empty()) return;
    const glm::dmat4x3 corners = mapping.corners();
    const bool even_lod = mapping.is_affine() || mips_.lowest() == 0;
    const double lod = even_lod ? mips_.lod(mapping, tiling.tiles) / double{records::kOne} : -1;
    const Variety variety{lod, tiling.tiles.x <= 1 && tiling.tiles.y <= 1, is_opaque(tiling, lod),
                          mapping.is_aligned() && is_on_whole_pixels(corners), scissor_};
    if (open_ != variety) out_.batches.push_back(batch(variety));
    open_ = variety;
    ++out_.batches.back().instance_count;
    out_.instances.push_back({corners_in_clip_space(corners, scene_), tiling.tiles,
                              glm::ivec4(tiling.tile_origin, tiling.frame_base, tiling.seed)});
  }

 private:
  // What sets quads of one material apart enough to need their own batch.
  struct Variety {
    double lod;
    bool one_tile, opaque, on_whole_pixels;
    Region scissor;
    bool operator==(const Variety&) const = default;
  };

  bool is_opaque(const Tiling& tiling, double lod) const {
    const Material& m = *material_;
    if (m.base_color.a < 1 || m.key_mode != KeyMode::off || m.radial > 0 || m.blend != Blend::over)
      return false;
    const MipLevel& level = m.base_color_texture.level(0, scene_.color_space);
    if (lod != 0 || m.variants > 1 || m.edge != Edge::cell) return level.opaque;
    const SheetLayout layout(m);
    const glm::dvec2 corner =
        layout.corner + layout.pitch() * glm::dvec2(glm::ivec2(tiling.frame_base % m.frames_x,
                                                               tiling.frame_base / m.frames_x));
    const glm::ivec2 first(corner), size = glm::ivec2(glm::ceil(corner + layout.cell)) - first;
    return layout.cell.x >= 1 && layout.cell.y >= 1 &&
           level.is_surely_opaque(
               intersection({first.x, first.y, size.x, size.y}, {0, 0, level.width, level.height}));
  }

  FloatBatch batch(const Variety& variety) const {
    const Material& m = *material_;
    const Sheet& sheet = m.base_color_texture;
    Constants constants(scene_.color_space);
    for_each_property(m, [&](std::string_view name, const auto& value, const auto&...) {
      // These come with each instance, or are words that GLSL keeps for itself.
      if (name == "tiles_x" || name == "tiles_y" || name == "frame_base" || name == "filter")
        return;
      constants.add(name == "transpose" ? "transposed" : name, value);
    });
    const SheetLayout layout(m);
    const glm::dvec2 size(sheet.width(), sheet.height());
    const double coarsest = std::exp2(variety.lod < 0 ? mips_.lowest() : std::ceil(variety.lod));
    const auto is_whole = [&](glm::dvec2 texels) {
      return glm::fract(texels / coarsest) == glm::dvec2(0);
    };
    const bool whole_cells = is_whole(layout.corner) && is_whole(layout.cell) &&
                             is_whole(layout.pitch()) && is_whole(size);
    constants.add("kSheet", size);
    constants.add("kCorner", layout.corner);
    constants.add("kCell", layout.cell);
    constants.add("kTextured", static_cast<bool>(sheet));
    constants.add("kWholeCells", whole_cells);
    constants.add("kKeepInCell", m.edge == Edge::cell && layout.cell != size &&
                                     !(whole_cells && m.filter == Filter::nearest &&
                                       variety.one_tile && variety.on_whole_pixels));
    constants.add("kOneTile", variety.one_tile);
    constants.add("kLod", variety.lod);
    constants.add("kLowestMip", 1.0 * mips_.lowest());
    return {constants.text(),
            {sheet, m.filter_alpha},
            {m.filter, variety.lod != 0, m.edge == Edge::repeat},
            variety.scissor,
            variety.opaque,
            static_cast<int>(out_.instances.size()),
            0};
  }

  const Scene& scene_;
  FloatBatches& out_;
  const Material* material_ = nullptr;
  MipChoice mips_;
  Region scissor_;
  std::optional<Variety> open_;
};

}  // namespace

FloatBatches::FloatBatches(const Scene& scene) {
  BatchWriter writer(scene, *this);
  for_each_quad(scene, scene.canvas(), writer);
}

}  // namespace tileref
