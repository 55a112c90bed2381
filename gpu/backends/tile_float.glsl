// The tile shader as a game would write it: floats, and the hardware's sampler and blender. Compile
// it once with VERTEX defined and once without, after a constant for each of the material's
// properties, so that unused stages fold away. Besides those:
//   kSheet, kCorner, kCell  the sheet's size, and the first cell's corner and size, in texels
//   kTextured, kKeepInCell  whether there is a sheet, and whether taps need clamping to the cell
//   kWholeCells             cells are whole texels on every mip in use
//   kOneTile                no quad repeats, so the vertex stage can pick the frame
//   kLod                    the mip level of affine quads, or -1 to use derivatives
//   kLowestMip              the smallest mip that may be read
// Blend with (ONE, ONE_MINUS_SRC_ALPHA).

const vec3 kLuma = vec3(0.2126, 0.7152, 0.0722);

// The corner of the tile's cell in texels, and 1 if the tile is mirrored.
vec3 vary(ivec2 tile, ivec4 tiling) {
  uvec2 number = uvec2(tile + tiling.xy);
  uint h =
      number.x * 0x9E3779B1u + number.y * 0x85EBCA77u + uint(tiling.w) * 0xC2B2AE3Du + 0x27D4EB2Fu;
  h = (h ^ (h >> 16)) * 0x7FEB352Du;
  h = (h ^ (h >> 15)) * 0x846CA68Bu;
  h = h ^ (h >> 16);
  float frame = float(tiling.z + (variants > 1 ? int(((h >> 16) * uint(variants)) >> 16) : 0));
  float row = floor((frame + 0.5) / float(frames_x));
  bool mirrored = flip_chance > 0.0 && (h & 0xFFFFu) < uint(flip_chance * 65536.0 + 0.5);
  return vec3(kCorner + vec2(frame - row * float(frames_x), row) * (kCell + spacing), mirrored);
}

// From a position in the tile to one on the sheet, from 0 to 1.
vec2 on_sheet(vec2 within, vec3 pick) {
  if ((pick.z > 0.0) != flip_x) within.x = 1.0 - within.x;
  if (flip_y) within.y = 1.0 - within.y;
  if (transposed) within = vec2(within.y, within.x);
  return (pick.xy + (inset + within * (1.0 - 2.0 * inset)) * kCell) / kSheet;
}

// The centres of the cell's outermost whole texels on a mip level of this size.
vec4 cell_bounds(vec2 corner, vec2 size) {
  if (kWholeCells)
    return vec4(corner / kSheet + 0.5 / size, (corner + kCell) / kSheet - 0.5 / size);
  vec2 first = min(ceil(corner * (size / kSheet) - 0.001), size - 1.0);
  vec2 last = clamp(floor((corner + kCell) * (size / kSheet) + 0.001) - 1.0, first, size - 1.0);
  return vec4((first + 0.5) / size, (last + 0.5) / size);
}

#ifdef VERTEX

layout(location = 0) in mat4x3 corners;  // each is (x, y, w)
layout(location = 4) in vec2 quad_tiles;
layout(location = 5) in ivec4 quad_tiling;  // tile_origin, frame_base, seed

out vec2 uv;
out vec2 repeated;  // in tiles; with kOneTile, already on the sheet
flat out vec2 one_corner;
flat out ivec4 tiling;

void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  repeated = uv * quad_tiles;
  tiling = quad_tiling;
  if (kOneTile) {
    vec3 pick = vary(ivec2(0), quad_tiling);
    one_corner = pick.xy;
    repeated = on_sheet(repeated, pick);
  }
  vec3 clip = corners * vec4(equal(ivec4(gl_VertexID), ivec4(0, 1, 2, 3)));
  gl_Position = vec4(clip.xy, 0, clip.z);
}

#else

uniform sampler2D sheet;

in vec2 uv;
in vec2 repeated;
flat in vec2 one_corner;
flat in ivec4 tiling;
out vec4 color;

// Unlike smoothstep, this is defined when the two edges meet.
float rise(float start, float width, float x) {
  return start + width > start ? smoothstep(start, start + width, x) : float(x > start);
}

vec4 sample_level(vec2 position, vec2 corner, float level) {
  // The last factor outweighs the error that exp2 may have, and reaches no next whole number.
  vec4 bounds = cell_bounds(corner, floor(kSheet * exp2(-level) * 1.00001));
  if (kKeepInCell) position = clamp(position, bounds.xy, bounds.zw);
  return kLod == 0.0 ? texture(sheet, position) : textureLod(sheet, position, level);
}

vec4 sample_sheet() {
  vec2 position = repeated;
  vec2 corner = one_corner;
  if (!kOneTile) {
    vec3 pick = vary(ivec2(repeated), tiling);
    corner = pick.xy;
    position = on_sheet(repeated - trunc(repeated), pick);
  }
  float lod = kLod;
  if (kLod < 0.0) {
    // Of the coordinates before they wrap, or each tile's edge would be a seam of the lowest mip.
    vec2 scale =
        kOneTile ? kSheet : (transposed ? vec2(kCell.y, kCell.x) : kCell) * (1.0 - 2.0 * inset);
    vec2 along_x = dFdx(repeated) * scale;
    vec2 along_y = dFdy(repeated) * scale;
    float squared = max(dot(along_x, along_x), dot(along_y, along_y));
    lod = clamp(0.5 * log2(max(squared, 0.25)), 0.0, kLowestMip);
    if (mipmap == 1) return sample_level(position, corner, ceil(lod - 0.5));
  }
  vec4 upper = sample_level(position, corner, floor(lod));
  if (kLod >= 0.0 && fract(kLod) == 0.0) return upper;
  return mix(upper, sample_level(position, corner, ceil(lod)), fract(lod));
}

vec4 key(vec4 c) {
  vec3 off = c.rgb - key_color.rgb;
  float gap = key_mode == 1 ? length(off) : abs(dot(off, kLuma));
  float spill = key_despill * (1.0 - rise(key_tolerance + key_softness, 0.3, gap));
  c.rgb = mix(c.rgb, vec3(dot(c.rgb, kLuma)), spill);
  return c * rise(key_tolerance, key_softness, gap);
}

vec4 apply_light(vec4 c) {
  float below_sky = v_up ? uv.y : 1.0 - uv.y;
  c *= vec4(base_color.rgb, 1) * base_color.a;
  if (shade_bottom > 0.0) c.rgb *= 1.0 - shade_bottom * below_sky * below_sky;
  vec3 glow = emissive.rgb;
  if (top_light > 0.0 && top_band > 0.0)
    glow += top_light * top_color.rgb * (1.0 - rise(0.0, top_band, below_sky));
  c.rgb = c.rgb * (1.0 - fog_mix) + c.a * mix(glow, fog_color.rgb, fog_mix);
  bool may_overflow = key_mode != 0 || top_light > 0.0 || emissive.rgb != vec3(0) ||
                      any(greaterThan(base_color, vec4(1)));
  if (may_overflow) c.rgb = min(c.rgb, c.a);
  return c;
}

void main() {
  vec4 c = kTextured ? sample_sheet() : vec4(1);
  if (filter_alpha == 1) c.rgb *= c.a;
  if (key_mode != 0) c = key(c);
  c = apply_light(c);
  if (alpha_cutoff > 0.0 && c.a < alpha_cutoff - 0.000001) discard;
  if (radial > 0.0 && radial_power > 0.0) {
    c *= mix(1.0, pow(max(1.0 - length(2.0 * uv - 1.0), 0.0), radial_power), radial);
  }
  color = vec4(c.rgb, blend == 1 ? 0.0 : c.a);
}

#endif
