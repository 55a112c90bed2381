#include "faults.h"

#include <tileref/gpu/detail/gl_context.h>
#include <tileref/gpu/detail/gl_float_hooks.h>

namespace tileref {
namespace {

using Drawing = std::function<Image(const Scene&)>;

Image draw_with(const Scene& scene, const GlFloatHooks& hooks = {}) {
  GlFloatRenderer renderer = hooks.renderer_of(scene);
  renderer.draw();
  return renderer.read();
}

struct Edit {
  std::string from, to;
};

GlFloatHooks editing(const std::vector<Edit>& edits) {
  return {.edit_shader = [=](std::string& source) {
    for (const auto& [from, to] : edits) {
      const std::size_t at = source.find(from);
      if (at == std::string::npos) throw Error("tile_float.glsl no longer holds: " + from);
      source.replace(at, from.size(), to);
    }
  }};
}

Drawing in_shader(const std::vector<Edit>& edits) {
  return [=](const Scene& scene) { return draw_with(scene, editing(edits)); };
}
Drawing in_shader(const char* from, const char* to) { return in_shader({{from, to}}); }

Drawing in_setup(const std::function<void(const Scene&)>& call) {
  return
      [=](const Scene& scene) { return draw_with(scene, {.after_setup = [&] { call(scene); }}); };
}

Drawing in_upload(const std::function<void(const Sheet&)>& call) {
  return [=](const Scene& scene) { return draw_with(scene, {.after_upload = call}); };
}

// The renderer is handed the wrong thing.
Drawing in_scene(const std::function<void(Scene&)>& change, const GlFloatHooks& hooks = {}) {
  return [=](Scene scene) {
    change(scene);
    return draw_with(scene, hooks);
  };
}

Drawing in_material(const std::function<void(Material&)>& change) {
  return in_scene([=](Scene& scene) {
    for (Draw& draw : scene.draws) change(draw.material);
  });
}

Drawing into_target(GLenum format) {
  return in_setup([=](const Scene& scene) {
    make_framebuffer(make_texture(format, scene.width, scene.height));
  });
}

Image read_as_bgra(const Scene& scene) {
  Image frame = draw_with(scene);
  for (Rgba& pixel : frame.pixels()) std::swap(pixel.r, pixel.b);
  return frame;
}

void upload_straight(const Sheet& sheet) {
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, sheet.width(), sheet.height(), GL_RGBA, GL_UNSIGNED_BYTE,
                  sheet.image().pixels().data());
  glGenerateMipmap(GL_TEXTURE_2D);
}

// The renderer takes the materials for unkeyed ones, so it gives them mips; the shader still keys.
Image key_with_mips(Scene scene) {
  for (Draw& draw : scene.draws) {
    Material& m = draw.material;
    if (m.key_mode != KeyMode::rgb) continue;
    m.key_mode = KeyMode::off;
    m.radial_power = 0;  // marks it for the shader
    m.radial = 1;        // and keeps blending on
  }
  return draw_with(scene,
                   editing({{"if (key_mode != 0) c", "if (key_mode != 0 || radial_power == 0.0) c"},
                            {"key_mode == 1 ?", "key_mode != 2 ?"}}));
}

constexpr const char* kPosition = "gl_Position = vec4(clip.xy, 0, clip.z);";
constexpr const char* kOutput = "color = vec4(c.rgb, blend == 1 ? 0.0 : c.a);";
constexpr const char* kClamp = "if (kKeepInCell) position = clamp(position, bounds.xy, bounds.zw);";

Image half_a_pixel_off(const Scene& scene) {
  const std::string half =
      "1.0 / vec2(" + std::to_string(scene.width) + ", " + std::to_string(scene.height) + ")";
  return in_shader(
      {{kPosition, "gl_Position = vec4(clip.xy - clip.z * " + half + ", 0, clip.z);"}})(scene);
}

}  // namespace

std::vector<Fault> float_faults() {
  using enum Cause;
  const std::optional<Cause> other;
  return {
      {"y_up", "flat_color", flipped_vertically,
       in_shader(kPosition, "gl_Position = vec4(clip.x, -clip.y, 0, clip.z);")},
      {"bgra", "frames", red_blue_swapped, read_as_bgra},
      {"srgb_target_for_gamma", "ramps", srgb_twice, into_target(GL_SRGB8_ALPHA8)},
      {"unorm_target_for_linear", "ramps_linear", srgb_missing, into_target(GL_RGBA8)},
      {"linear_drawn_as_gamma", "opacity_linear", srgb_missing,
       in_scene([](Scene& s) { s.color_space = ColorSpace::gamma; })},
      {"src_alpha_blending", "opacity", alpha_mixed_up,
       in_setup([](const Scene&) { glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA); })},
      {"straight_upload", "sheet_alpha", alpha_mixed_up, in_upload(upload_straight)},
      {"straight_output", "opacity", alpha_mixed_up,
       in_shader(kOutput, "color = vec4(c.rgb / max(c.a, 1e-9), blend == 1 ? 0.0 : c.a);")},
      {"alpha_replaced", "opacity", alpha_channel, in_setup([](const Scene&) {
         glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ZERO);
       })},
      {"half_pixel", "subpixel", half_pixel_offset, half_a_pixel_off},
      {"half_texel", "subpixel", half_texel_offset,
       in_shader("* kCell) / kSheet;", "* kCell + 0.5) / kSheet;")},
      {"key_with_mips", "key_minified", key_on_lower_mip, key_with_mips},
      {"tint_first", "key_then_tint", tint_before_key,
       in_shader({{"c *= vec4(base_color.rgb, 1) * base_color.a;", "c *= base_color.a;"},
                  {"if (key_mode != 0) c", "c.rgb *= base_color.rgb;\nif (key_mode != 0) c"}})},
      {"v_up", "v_up", v_up_inverted, in_shader("v_up ? uv.y", "!v_up ? uv.y")},
      {"never_mirrored", "flip_chance", no_mirroring,
       in_shader("flip_chance > 0.0 &&", "false &&")},
      {"hash_constant", "variants", different_hash, in_shader("0x7FEB352Du", "0x7FEB352Fu")},
      {"no_seed", "seed", different_hash, in_shader("uint(tiling.w)", "0u")},
      {"no_tile_origin", "tile_origin", different_hash, in_shader("tile + tiling.xy", "tile")},
      {"no_cell_clamp", "edge_cell", cell_bleeding, in_shader(kClamp, "")},
      {"wrapped_derivatives", "floor", mip_seams,
       in_shader({{"dFdx(repeated)", "dFdx(fract(repeated))"},
                  {"dFdy(repeated)", "dFdy(fract(repeated))"}})},
      {"implicit_lod", "mip_seams", mip_seams,
       in_shader({{"if (kLod < 0.0)", "if (true)"},
                  {"kLod >= 0.0 && fract(kLod) == 0.0", "false"},
                  {"dFdx(repeated)", "dFdx(fract(repeated))"},
                  {"dFdy(repeated)", "dFdy(fract(repeated))"}})},
      {"last_draw_dropped", "all_stages", missing_draw,
       in_scene([](Scene& s) { s.draws.pop_back(); })},
      {"first_draw_dropped", "draw_order", missing_draw,
       in_scene([](Scene& s) { s.draws.erase(s.draws.begin()); })},
      {"back_faces_culled", "mirrored_rects", missing_draw,
       in_setup([](const Scene&) { glEnable(GL_CULL_FACE); })},
      {"no_inset", "inset", inset_ignored, in_material([](Material& m) { m.inset = 0; })},
      {"tiles_upside_down", "frames", sheet_upside_down, in_shader("if (flip_y)", "if (!flip_y)")},
      {"always_nearest", "filter_linear", wrong_filter,
       in_material([](Material& m) { m.filter = Filter::nearest; })},
      {"no_mips", "mipmap_linear", no_mipmaps,
       in_material([](Material& m) { m.mipmap = Mipmap::none; })},

      {"fog_3_percent", "fog", other,
       in_material([](Material& m) { m.fog_mix = std::min(m.fog_mix * 1.03, 1.0); })},
      {"tint_1_percent", "tint", other,
       in_shader("vec4(base_color.rgb, 1)", "vec4(base_color.rgb * 0.99, 1)")},
      {"one_step_brighter", "ramps", other,
       in_shader("color = vec4(c.rgb,", "color = vec4(c.rgb + c.a / 255.0,")},
      {"truncated_output", "shade_bottom", other,
       in_shader("color = vec4(c.rgb,", "color = vec4(floor(c.rgb * 255.0) / 255.0,")},
      {"shade_not_squared", "shade_bottom", other,
       in_shader("* below_sky * below_sky", "* below_sky")},
      {"light_per_tile", "top_light", other,
       in_shader("v_up ? uv.y", "v_up ? (kOneTile ? uv.y : fract(repeated.y))")},
      {"straight_ramps", "key_ramp", other,
       in_shader("smoothstep(start, start + width, x)", "clamp((x - start) / width, 0.0, 1.0)")},
      {"rec601_luma", "key_luma", other,
       in_shader("0.2126, 0.7152, 0.0722", "0.299, 0.587, 0.114")},
      {"no_despill", "key_despill", other, in_shader("key_despill *", "0.0 *")},
      {"fog_before_light", "all_stages", other,
       in_shader("mix(glow, fog_color.rgb, fog_mix)", "(glow + fog_color.rgb * fog_mix)")},
      {"pool_power_5_percent", "radial", other,
       in_shader(", radial_power), radial)", ", radial_power * 1.05), radial)")},
      {"no_cutoff", "alpha_cutoff", other, in_shader("discard;", ";")},
      {"add_as_over", "blend_add", wrong_blend, in_shader("blend == 1 ? 0.0 : c.a", "c.a")},

      {"quarter_level_blurrier", "floor", other,
       in_shader("clamp(0.5 * log2(", "clamp(0.25 + 0.5 * log2(")},
      {"no_perspective", "perspective", other,
       in_shader(kPosition, "gl_Position = vec4(clip.xy / clip.z, 0, 1);")},

      {"reverse_order", "draw_order", wrong_order,
       in_scene([](Scene& s) { std::ranges::reverse(s.draws); })},
  };
}

}  // namespace tileref
