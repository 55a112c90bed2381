#include <tileref/scene/detail/engines.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace tileref {
namespace {

struct EngineTraits {
  Alpha filter_alpha;
  VertexColors tint, opacity;
  bool has_half_floats = false;
  Edge edge = Edge::sheet;
  Mipmap mipmap = Mipmap::none;
  int samples = 1;
  bool wraps_only_powers_of_two = false;  // the limit of WebGL 1
};

// In the order of Engine. docs/engines.md says where in each engine's source these are.
const EngineTraits& traits_of(Engine engine) {
  using enum Alpha;
  using enum VertexColors;
  static constexpr std::array<EngineTraits, kEngineNames.size()> kTraits = {{
      {premultiplied, floats, floats, false, Edge::cell, Mipmap::linear},               // none
      {straight, rounded, rounded, true},                                               // sdl2
      {straight, rounded, rounded},                                                     // sfml
      {straight, truncated, truncated},                                                 // love
      {straight, floats, floats, true},                                                 // godot3
      {premultiplied, rounded, truncated},                                              // pixi
      {premultiplied, rounded, truncated, false, Edge::repeat, Mipmap::none, 4, true},  // phaser
  }};
  return kTraits.at(static_cast<std::size_t>(engine));
}

}  // namespace

Material default_material(Engine engine) {
  const EngineTraits& traits = traits_of(engine);
  return {.mipmap = traits.mipmap, .edge = traits.edge, .filter_alpha = traits.filter_alpha};
}

int samples_of(const Scene& scene) {
  return scene.samples.value_or(traits_of(scene.engine).samples);
}

bool has_half_floats(Engine engine) { return traits_of(engine).has_half_floats; }

Color as_vertex_color(Color color, VertexColors kind) {
  if (kind == VertexColors::floats) return color;
  constexpr float kExact = 1e-3F;  // so that a byte stays itself
  for (float* channel : {&color.r, &color.g, &color.b, &color.a})
    *channel = std::floor(*channel * 255 + (kind == VertexColors::rounded ? 0.5F : kExact)) / 255;
  return color;
}

void adapt_to_engine(Engine engine, Material& material) {
  const EngineTraits& traits = traits_of(engine);
  Color& color = material.base_color;
  const float opacity = as_vertex_color(color, traits.opacity).a;
  color = as_vertex_color(color, traits.tint);
  color.a = opacity;
  if (traits.tint != VertexColors::floats) {
    for (float* channel : {&color.r, &color.g, &color.b}) *channel = std::min(*channel, 1.0F);
  }

  const auto is_power_of_two = [](unsigned side) { return std::has_single_bit(side); };
  const Sheet& sheet = material.base_color_texture;
  if (traits.wraps_only_powers_of_two && material.edge == Edge::repeat &&
      !(is_power_of_two(sheet.width()) && is_power_of_two(sheet.height())))
    material.edge = Edge::sheet;
}

}  // namespace tileref
