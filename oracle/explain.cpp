#include <fmt/core.h>
#include <tileref/oracle/explain.h>
#include <tileref/prepare/detail/cells.h>
#include <tileref/prepare/detail/footprint.h>
#include <tileref/prepare/detail/lod.h>
#include <tileref/prepare/detail/quads.h>
#include <tileref/reference/detail/shader.h>
#include <tileref/scene/detail/sprite_runs.h>

#include <bit>

namespace tileref {
namespace {

using namespace records;

// What the records leave out, for each quad that prepare keeps.
class QuadNotes final : public QuadSink {
 public:
  struct Note {
    int frame_base;
    bool textured;
    int first_mip;
    Blend blend;
    int border;  // texels around its levels
  };

  QuadNotes(const Scene& scene, const Region& pixel) : scene_(scene), pixel_(pixel) {
    for_each_quad(scene, pixel, *this);
  }

  std::vector<Note> notes;

 private:
  void use(const Material& material, int draw, Changes /*changes*/) override {
    is_clipped_ = intersection(pixel_, scene_.draws[draw].clip.value_or(pixel_)).empty();
    material_ = &material;
  }
  void add(const Mapping& mapping, const Tiling& tiling) override {
    if (is_clipped_ || intersection(Footprint(mapping, scene_.canvas()).bounds(), pixel_).empty())
      return;
    notes.push_back(
        {tiling.frame_base, static_cast<bool>(material_->base_color_texture),
         mapping.is_affine() ? MipChoice(*material_).lod(mapping, tiling.tiles) / kOne : 0,
         material_->blend, SheetLayout(*material_).edge == Edge::repeat ? 1 : 0});
  }

  const Scene& scene_;
  Region pixel_;
  bool is_clipped_ = false;
  const Material* material_ = nullptr;
};

int wrapping_sum(int a, int b) { return static_cast<int>(std::int64_t{a} + b); }

std::vector<TexelRead> texels_read(Shader& shader, const Prepared& prepared, const Quad& quad,
                                   const Shader::Location& at, ivec2 pick,
                                   const QuadNotes::Note& note) {
  const Paint& paint = shader.paint_at(quad.paint);
  const auto share = [](int which, int weight) {
    return (which ? weight : kOne - weight) / double{kOne};
  };
  std::vector<TexelRead> texels;
  for (int lower = 0; lower <= (at.lod % kOne != 0); ++lower) {
    const int level = at.lod / kOne + lower;
    const Cell& cell =
        shader.cell_at(quad.cells + level * static_cast<int>(paint.variants) + pick.x);
    const auto u = shader.find_taps(cell.u, at.u.within, quad.u.mirror ^ pick.y, paint.weight_mask);
    const auto v = shader.find_taps(cell.v, at.v.within, quad.v.mirror, paint.weight_mask);
    const int width = prepared.levels[cell.level]->width,
              height = prepared.levels[cell.level]->height;
    const auto on_sheet = [&](int at_level, int side) {
      const int own_side = side - 2 * note.border;
      return (at_level - note.border + own_side) % own_side;
    };
    for (int tap = 0; tap < 4; ++tap) {
      const int index = (tap & 1 ? u.second : u.first) + (tap & 2 ? v.second : v.first);
      const double weight =
          share(tap & 1, u.weight) * share(tap & 2, v.weight) * share(lower, at.lod % kOne);
      if (weight == 0) continue;
      texels.push_back({note.first_mip + level, on_sheet(index % width, width),
                        on_sheet(index / width, height),
                        std::bit_cast<Rgba>(shader.texel_at(cell.level, index)), weight});
    }
  }
  return texels;
}

void note_stages(const Shader::Trace& trace, FragmentTrace& fragment) {
  constexpr std::array kNames = {"sample", "key", "light", "pool"};  // from kSampled on
  constexpr double kByte = kFull / 255.0;
  fragment.cut_off = trace.back().first < kLit;
  for (const auto& [stage, c] : trace)
    fragment.stages.push_back(
        {kNames.at(stage), {c.r / kByte, c.g / kByte, c.b / kByte, c.a / kByte}});
}

}  // namespace

Explanation explain(const Scene& scene, int x, int y) {
  if (has_sprites(scene)) return explain(without_sprites(scene), x, y);
  if (x < 0 || y < 0 || x >= scene.width || y >= scene.height)
    throw Error(
        fmt::format("pixel {},{} is not on the {}x{} canvas", x, y, scene.width, scene.height));
  const Prepared prepared = prepare(scene, {x, y, 1, 1});
  const auto notes = QuadNotes(scene, prepared.region).notes;
  if (notes.size() != prepared.quads.size())
    throw std::logic_error("explain and prepare see different quads");

  Shader::Trace trace;
  Shader shader(prepared, &trace);
  std::uint32_t color = prepared.background;
  Explanation found{x, y, std::bit_cast<Rgba>(color)};
  for (std::size_t i = 0; i < notes.size(); ++i) {
    const Quad& quad = prepared.quads[i];
    trace.clear();
    color = shader.shade(quad, x, y, color);
    if (trace.empty()) continue;  // the quad does not cover the pixel
    const Shader::Location at = shader.locate(quad, uvec2(x - quad.left, y - quad.top));
    const ivec2 pick = shader.vary(quad, shader.paint_at(quad.paint), at.u.tile, at.v.tile);
    FragmentTrace fragment{.draw = quad.draw,
                           .material = scene.draws[quad.draw].material_name,
                           .u = at.u.unit * 0x1p-30,
                           .v = at.v.unit * 0x1p-30,
                           .tile_x = wrapping_sum(at.u.tile, quad.u.tile_origin),
                           .tile_y = wrapping_sum(at.v.tile, quad.v.tile_origin),
                           .frame = notes[i].frame_base + pick.x,
                           .mirrored = pick.y != 0,
                           .level_of_detail = notes[i].first_mip + at.lod / double{kOne},
                           .blend = notes[i].blend,
                           .after = std::bit_cast<Rgba>(color)};
    if (notes[i].textured)
      fragment.texels = texels_read(shader, prepared, quad, at, pick, notes[i]);
    note_stages(trace, fragment);
    found.fragments.push_back(std::move(fragment));
  }
  found.frame = found.picture = std::bit_cast<Rgba>(color);
  to_straight_alpha({&found.picture, 1, 1}, scene.color_space);
  return found;
}

}  // namespace tileref
