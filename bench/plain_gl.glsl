// PlainGlRenderer's fragment shader. Its uniforms have the material's names.
uniform sampler2D sheet;
uniform vec4 key_color, base_color, top_color, emissive, fog_color;
uniform vec2 tiles, first_corner, cell_size;
uniform ivec4 tiling;  // tile_origin, frame_base, seed
uniform float frames_x, variants, flip_chance, transposed, flip_x, flip_y, inset, nearest, mipmap;
uniform float lowest_mip, edge, key_mode, key_tolerance, key_softness, key_despill, shade_bottom;
uniform float spacing, filter_alpha;
uniform float top_light, top_band, v_up, fog_mix, alpha_cutoff, radial, radial_power;

in vec2 uv;
out vec4 color;

float ramp(float from, float to, float x) {
  float t = clamp((x - from) / max(to - from, 1e-9), 0.0, 1.0);
  return t * t * (3.0 - 2.0 * t);
}

uint hash(uvec3 n) {
  n *= uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
  uint h = n.x + n.y + n.z + 0x27D4EB2Fu;
  h ^= h >> 16;
  h *= 0x7FEB352Du;
  h ^= h >> 15;
  h *= 0x846CA68Bu;
  return h ^ (h >> 16);
}

// Filters by hand, clamping each tap. `at` and `corner` are in texels of mip 0.
vec4 in_cell(vec2 at, vec2 corner, int level) {
  ivec2 size = max(textureSize(sheet, 0) >> level, 1);
  vec2 scale = vec2(size) / vec2(textureSize(sheet, 0));
  ivec2 first = min(ivec2(ceil(corner * scale - 0.001)), size - 1);
  ivec2 last = clamp(ivec2((corner + cell_size) * scale + 0.001) - 1, first, size - 1);
  vec2 p = nearest > 0.0 ? floor(at * scale) : at * scale - 0.5;
  vec4 total = vec4(0);
  for (int tap = 0; tap < 4; ++tap) {
    vec2 texel = floor(p) + vec2(tap & 1, tap >> 1);
    vec2 weight = 1.0 - abs(p - texel);
    total += weight.x * weight.y * texelFetch(sheet, clamp(ivec2(texel), first, last), level);
  }
  return total;
}

vec4 sample_sheet() {
  vec2 place = uv * tiles;
  uint h = hash(uvec3(ivec3(ivec2(floor(place)) + tiling.xy, tiling.w)));
  int frame = tiling.z + int((h >> 16) * uint(variants) >> 16);
  vec2 corner =
      first_corner + vec2(frame % int(frames_x), frame / int(frames_x)) * (cell_size + spacing);
  bool mirrored = float(h & 0xFFFFu) < floor(flip_chance * 65536.0 + 0.5);
  vec2 within = abs(vec2(mirrored != (flip_x > 0.0), flip_y) - fract(place));
  mat2 turn = transposed > 0.0 ? mat2(0, 1, 1, 0) : mat2(1);
  vec2 shown = cell_size * (1.0 - 2.0 * inset);
  vec2 at = corner + 0.5 * cell_size + (turn * within - 0.5) * shown;
  vec2 dx = turn * dFdx(place) * shown, dy = turn * dFdy(place) * shown;
  vec2 size = vec2(textureSize(sheet, 0));
  if (edge > 0.0 || cell_size == size) return textureGrad(sheet, at / size, dx / size, dy / size);

  float lod = clamp(log2(max(length(dx), length(dy))), 0.0, lowest_mip);
  if (mipmap == 1.0) lod = round(lod);
  return mix(in_cell(at, corner, int(lod)), in_cell(at, corner, int(ceil(lod))), fract(lod));
}

void main() {
  const vec3 kLuma = vec3(0.2126, 0.7152, 0.0722);
  vec4 c = sample_sheet();
  if (filter_alpha > 0.0) c = vec4(c.rgb * c.a, c.a);
  float solid = 1.0;
  if (key_mode > 0.0) {
    float gap = key_mode == 1.0 ? distance(c.rgb, key_color.rgb)
                                : abs(dot(c.rgb, kLuma) - dot(key_color.rgb, kLuma));
    float far = key_tolerance + key_softness;
    solid = ramp(key_tolerance, far, gap);
    c.rgb += (dot(c.rgb, kLuma) - c.rgb) * key_despill * (1.0 - ramp(far, far + 0.3, gap));
  }
  float alpha = c.a * solid * base_color.a;
  if (alpha <= 0.0 || alpha < alpha_cutoff) discard;
  float below = v_up > 0.0 ? uv.y : 1.0 - uv.y;
  vec3 rgb = c.rgb / c.a * base_color.rgb * (1.0 - shade_bottom * below * below) + emissive.rgb;
  if (top_band > 0.0) rgb += top_color.rgb * top_light * (1.0 - ramp(0.0, top_band, below));
  float inward = 1.0 - 2.0 * distance(uv, vec2(0.5));
  if (radial_power > 0.0)
    alpha *= 1.0 - radial + (inward > 0.0 ? radial * exp2(radial_power * log2(inward)) : 0.0);
  color = vec4(min(mix(rgb, fog_color.rgb, fog_mix), 1.0), alpha);
}
