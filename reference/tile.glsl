// The tile shader, in 32-bit integers. This text is both GLSL ES 3.00 and, through glm, C++.
// Its pixels are users' goldens: no bit of its output may change. docs/shader.md explains it.
//
// The host puts records.glsl and blend.glsl before it, and provides:
//   Paint paint_at(int), Cell cell_at(int), Outline outline_at(int), Projection projection_at(int)
//   uint texel_at(int level, int index)
//   ivec4 watch(int stage, ivec4 color), which gives back the colour; `explain` also notes it
//
// Colours are premultiplied, with kFull as 1.

// ---- Arithmetic

// The high word of the 64-bit product.
uint mul_high(uint a, uint b) {
  uint lower = (a >> 16) * (b & 0xFFFFu) + (((a & 0xFFFFu) * (b & 0xFFFFu)) >> 16);
  uint upper = (a & 0xFFFFu) * (b >> 16) + (lower & 0xFFFFu);
  return (a >> 16) * (b >> 16) + (lower >> 16) + (upper >> 16);
}

// The gradient at a pixel, as (low word, high word).
uvec2 evaluate(Gradient g, uvec2 pixel) {
  uint with_x = g.start_low + g.per_x_low * pixel.x;
  uint with_y = with_x + g.per_y_low * pixel.y;
  uint carries = uint(with_x < g.start_low) + uint(with_y < with_x);
  return uvec2(with_y, g.start_high + carries + g.per_x_high * pixel.x + g.per_y_high * pixel.y +
                           mul_high(g.per_x_low, pixel.x) + mul_high(g.per_y_low, pixel.y));
}

int high_word(Gradient g, uvec2 pixel) { return int(evaluate(g, pixel).y); }

// floor(log2(n)) for n > 0.
int top_bit(int n) {
  int bit = n >= 0x10000 ? 16 : 0;
  bit += (n >> bit) >= 0x100 ? 8 : 0;
  bit += (n >> bit) >= 0x10 ? 4 : 0;
  bit += (n >> bit) >= 0x4 ? 2 : 0;
  return bit + int((n >> bit) >= 0x2);
}

// floor(n * 2^exponent), modulo 2^32.
uint shifted(uint n, int exponent) {
  if (abs(exponent) > 31) return 0u;
  return exponent >= 0 ? n << exponent : n >> -exponent;
}

// log2(n) in 15 bits, for n from 1 to 2^24, to within 2^-13. tools/fit_log2.py fits it.
int log2_15(int n) {
  int whole = top_bit(n);
  int m = int(shifted(uint(n), 15 - whole)) - kOne;
  int bulge =
      mul15(m, 14481 + mul15(m, -23236 + mul15(m, 13619 + mul15(m, -6343 + mul15(m, 1479)))));
  return (whole << 15) + m + bulge;
}

// 3t^2 - 2t^3, worked about t = 1/2 so that 0 and kOne are kept exactly and 16 bits are enough.
int smooth15(int t) {
  int z = t - kOne / 2;
  return t + mul15(z, kOne / 2 - 2 * mul15(z, z));
}

int luma(ivec4 c) { return (c.r * 6966 + c.g * 23436 + c.b * 2366 + 0x4000) >> 15; }

ivec4 with_alpha(Rgb rgb, int alpha) { return ivec4(rgb.r, rgb.g, rgb.b, alpha); }

// ---- Where the pixel is on the quad

bool covers(Outline o, uvec2 pixel) {
  return (high_word(o.u_start, pixel) | high_word(o.u_end, pixel) | high_word(o.v_start, pixel) |
          high_word(o.v_end, pixel)) >= 0;
}

int depth_at(Projection p, uvec2 pixel) { return max(high_word(p.depth, pixel) >> 7, 1); }

// A place in perspective, as (low word, high word). The quotient is rounded to the nearest 24
// significant bits, which is also what an IEEE 754 single-precision division gives.
uvec2 divide(int numerator, int depth, Quotient q) {
  if (numerator == 0) return uvec2(0u, uint(q.base));
  int a_bit = top_bit(abs(numerator));
  int b_bit = top_bit(depth);
  uint a = uint(abs(numerator)) << (24 - a_bit);
  uint b = uint(depth) << (24 - b_bit);
  int exponent = q.shift + a_bit - b_bit - 23 - int(a < b);
  uint rest = (a < b ? a << 1 : a) - b;
  uint digits = 1u;
  for (int i = 0; i < 4; ++i) {
    digits = digits << 6 | (rest << 6) / b;
    rest = (rest << 6) % b;
  }
  uint mantissa = (digits + 1u) >> 1;  // a quotient of 24-bit numbers is never exactly half way
  int whole = exponent > 6 ? 1 << 30 : int(shifted(mantissa, exponent));
  int part = int(shifted(mantissa, exponent + 24) & 0xFFFFFFu);
  int sense = numerator < 0 ? -1 : 1;
  return uvec2(uint(part * sense) << 8, uint(q.base + whole * sense + ((part * sense) >> 24)));
}

uint squared_length(int u, int v) {
  uint a = u < 0 ? 0u - uint(u) : uint(u);
  uint b = v < 0 ? 0u - uint(v) : uint(v);
  return mul_high(a, a) + mul_high(b, b);
}

// The mip level in 15 bits: log2 of the longer of the pixel's two steps across the sheet.
int level_of_detail(Projection p, uvec2 pixel, int depth) {
  uint along_x = squared_length(high_word(p.u_per_x, pixel), high_word(p.v_per_x, pixel));
  uint along_y = squared_length(high_word(p.u_per_y, pixel), high_word(p.v_per_y, pixel));
  int longer = max(int(max(along_x, along_y) >> 7), 1);
  int lod = clamp((log2_15(longer) >> 1) - 2 * log2_15(depth) + p.lod_bias, 0, p.lod_limit);
  return p.lod_nearest != 0 ? (lod + kOne / 2 - 1) & -kOne : lod;
}

// A pixel's position along u or v.
struct TileCoord {
  int tile;
  uint within;  // the tile, in 32 bits
  int unit;     // the whole quad, in 30 bits
};

TileCoord repeat(Axis axis, uvec2 place) {
  uint high = uint(clamp(int(place.y), 0, axis.last));
  TileCoord coord;
  coord.tile = int(high >> axis.tile_shift);
  coord.within = high << (32 - axis.tile_shift) | place.x >> axis.tile_shift;
  coord.unit = int(mul_high(high << 1, axis.to_unit));
  return coord;
}

// ---- The material

// The tile's variant, and 1 if it is mirrored.
ivec2 vary(Quad quad, Paint paint, int column, int row) {
  uint h = (uint(column) + uint(quad.u.tile_origin)) * 0x9E3779B1u +
           (uint(row) + uint(quad.v.tile_origin)) * 0x85EBCA77u + quad.seed * 0xC2B2AE3Du +
           0x27D4EB2Fu;
  h = (h ^ (h >> 16)) * 0x7FEB352Du;
  h = (h ^ (h >> 15)) * 0x846CA68Bu;
  h = h ^ (h >> 16);
  return ivec2(int(((h >> 16) * paint.variants) >> 16), int((h & 0xFFFFu) < paint.flip_below));
}

// Two neighbouring texels along one axis, as offsets in the level, and the second one's weight.
struct Taps {
  int first;
  int second;
  int weight;
};

Taps find_taps(CellAxis axis, uint within, int mirror, int weight_mask) {
  int offset = int(mul_high(within, axis.stretch));
  int position =
      clamp(axis.origin + (mirror != 0 ? axis.span - offset : offset), axis.first, axis.last);
  Taps taps;
  taps.first = (position >> 16) * axis.stride;
  taps.second = position < axis.last ? taps.first + axis.stride : taps.first;
  taps.weight = (position & weight_mask) >> 1;
  return taps;
}

ivec4 filter_row(int level, int row, Taps u) {
  return lerp15(unpack(texel_at(level, row + u.first)), unpack(texel_at(level, row + u.second)),
                u.weight);
}

ivec4 sample_cell(Cell cell, TileCoord u, TileCoord v, ivec2 mirror, int weight_mask) {
  Taps across = find_taps(cell.u, u.within, mirror.x, weight_mask);
  Taps down = find_taps(cell.v, v.within, mirror.y, weight_mask);
  return lerp15(filter_row(cell.level, down.first, across),
                filter_row(cell.level, down.second, across), down.weight);
}

ivec4 sample_sheet(Quad quad, Paint paint, TileCoord u, TileCoord v, int lod) {
  ivec2 pick = vary(quad, paint, u.tile, v.tile);
  ivec2 mirror = ivec2(quad.u.mirror ^ pick.y, quad.v.mirror);
  int cell = quad.cells + (lod >> 15) * int(paint.variants) + pick.x;
  ivec4 c = sample_cell(cell_at(cell), u, v, mirror, paint.weight_mask);
  if ((lod & 0x7FFF) == 0) return c;
  Cell lower = cell_at(cell + int(paint.variants));
  return lerp15(c, sample_cell(lower, u, v, mirror, paint.weight_mask), lod & 0x7FFF);
}

ivec4 premultiply(ivec4 c) {
  int cover = as_weight(c.a);
  return mul15(c, ivec4(cover, cover, cover, kOne));
}

int rise(Ramp ramp, int gap) {
  return smooth15((clamp(gap - ramp.start, 0, ramp.width) * ramp.gain) >> 15);
}

ivec4 key(Paint paint, ivec4 c) {
  ivec4 off = c - with_alpha(paint.key, 0);
  uint squared = uint(off.r * off.r) + uint(off.g * off.g) + uint(off.b * off.b);
  int gap = paint.key_mode == kKeyLuma ? abs(luma(off)) >> 1 : square_root(int(squared >> 2));
  int grey = luma(c);
  int spill = mul15(paint.despill, kOne - rise(paint.clean, gap));
  return mul15(lerp15(c, ivec4(grey, grey, grey, c.a), spill), ivec4(rise(paint.solid, gap)));
}

// Tint, painted light and fog, as one multiply and one add that depend on v alone. Gains are in
// 13 bits.
struct Light {
  ivec4 gain;  // on the colour
  ivec4 glow;  // on its alpha
};

Light light_at(Paint paint, int v_unit) {
  int below_sky = paint.v_up != 0 ? v_unit : (1 << 30) - 1 - v_unit;
  int underside = kOne - mul15(paint.shade, mul15(below_sky >> 15, below_sky >> 15));
  int near_sky = min(below_sky, (1 << 30) >> paint.band_shift) << paint.band_shift;
  int band = kOne - smooth15(min(int(mul_high(uint(near_sky), paint.to_band)), kOne));
  ivec4 top = min(mul15(with_alpha(paint.top, 0), ivec4(band)), kUnitGain >> paint.top_shift);
  Light light;
  light.gain =
      mul15(with_alpha(paint.tint, paint.opacity), ivec4(underside, underside, underside, kOne));
  light.glow = min(with_alpha(paint.glow, 0) + (top << paint.top_shift), kUnitGain);
  return light;
}

ivec4 apply_light(Light light, ivec4 c) {
  ivec4 lit = mul15(c, light.gain) + mul15(ivec4(c.a), light.glow);
  return min(lit, lit.a) << 2;
}

// The distance from the quad's centre, in 12 bits, up to the rim at kPoolRim.
int pool_radius(int u_unit, int v_unit) {
  int x = (u_unit >> 14) - kOne;
  int y = (v_unit >> 14) - kOne;
  return square_root(min(((x * x) >> 6) + ((y * y) >> 6), kPoolRim * kPoolRim));
}

// The radial pool's factor, below kOne, taken half way through that step of the radius.
int pool_fade(Fade fade, int radius) {
  int x = max(kOne - 4 - 8 * radius, 0);
  for (int i = 0; i < fade.squarings; ++i) x = mul15(x, x);
  for (int i = 0; i > fade.squarings; --i) x = square_root(x << 15);
  int z = 2 * x - kOne;
  int sum = fade.term6 + mul15(z, fade.term7 + mul15(z, fade.term8));
  sum = fade.term3 + mul15(z, fade.term4 + mul15(z, fade.term5 + mul15(z, sum)));
  sum = fade.term0 + mul15(z, fade.term1 + mul15(z, fade.term2 + mul15(z, sum)));
  return min(fade.outside + mul15(mul15(x, x), min(sum, kOne - 1)), kOne - 1);
}

int pool_at(Paint paint, int u_unit, int v_unit) {
  return pool_fade(paint.fade, pool_radius(u_unit, v_unit));
}

// Where a pixel is on the quad, and its mip level in 15 bits.
struct Location {
  TileCoord u;
  TileCoord v;
  int lod;
};

// `pixel` counts from the quad's left and top.
Location locate(Quad quad, uvec2 pixel) {
  uvec2 u_place = evaluate(quad.u.place, pixel);
  uvec2 v_place = evaluate(quad.v.place, pixel);
  Location at;
  at.lod = quad.lod;
  if (quad.projection != kNone) {
    Projection projection = projection_at(quad.projection);
    int depth = depth_at(projection, pixel);
    u_place = divide(int(u_place.y) >> 7, depth, projection.u);
    v_place = divide(int(v_place.y) >> 7, depth, projection.v);
    at.lod = level_of_detail(projection, pixel, depth);
  }
  at.u = repeat(quad.u, u_place);
  at.v = repeat(quad.v, v_place);
  return at;
}

// The canvas pixel (x, y), which held `under`, once the quad is drawn.
uint shade(Quad quad, int x, int y, uint under) {
  if (x < quad.left || x >= quad.right || y < quad.top || y >= quad.bottom) return under;
  uvec2 pixel = uvec2(x - quad.left, y - quad.top);
  if (quad.outline != kNone && !covers(outline_at(quad.outline), pixel)) return under;

  Location at = locate(quad, pixel);
  Paint paint = paint_at(quad.paint);
  ivec4 c = sample_sheet(quad, paint, at.u, at.v, at.lod);
  c = watch(kSampled, paint.straight != 0 ? premultiply(c) : c);
  if (paint.key_mode != kKeyOff) c = watch(kKeyed, key(paint, c));
  if (c.a < paint.cutoff) return under;
  c = watch(kLit, apply_light(light_at(paint, at.v.unit), c));
  if (paint.radial != 0) c = watch(kPooled, mul15(c, ivec4(pool_at(paint, at.u.unit, at.v.unit))));
  return blend(paint, c, under);
}
