// The tile shader's last stage, with the arithmetic under it. It is apart from tile.glsl because a
// scaled map is layered by the same text. No bit of its output may change.
//
// The host puts records.glsl before it, and provides:
//   bool is_linear(), int srgb_decode(int byte), int srgb_encode(int light)

int mul15(int a, int b) { return (a * b + 0x4000) >> 15; }

ivec4 mul15(ivec4 a, ivec4 b) { return (a * b + 0x4000) >> 15; }

ivec4 lerp15(ivec4 from, ivec4 to, int weight) { return from + mul15(to - from, ivec4(weight)); }

// kFull becomes kOne.
int as_weight(int alpha) { return alpha + ((alpha + 128) >> 8); }

// floor(sqrt(n)) for n up to 2^30. The float is a guess, within 1 of the answer on any GPU.
int square_root(int n) {
  int guess = int(sqrt(float(max(n, 1))));
  return guess - int(guess * guess > n) + int((guess + 1) * (guess + 1) <= n);
}

ivec4 unpack(uint word) {
  ivec4 c = ivec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 0xFFu);
  if (is_linear()) return ivec4(srgb_decode(c.r), srgb_decode(c.g), srgb_decode(c.b), c.a << 7);
  return c << 7;
}

uint pack(ivec4 c) {
  ivec4 b = (c + 64) >> 7;
  if (is_linear()) b = ivec4(srgb_encode(c.r), srgb_encode(c.g), srgb_encode(c.b), b.a);
  return uint(b.r) | uint(b.g) << 8 | uint(b.b) << 16 | uint(b.a) << 24;
}

int hard_light(int top, int under) {
  if (top <= kOne / 2) return mul15(2 * top, under);
  return kOne - mul15(2 * (kOne - top), kOne - under);
}

int soft_light(int top, int under) {
  if (top <= kOne / 2) return under - mul15(kOne - 2 * top, mul15(under, kOne - under));
  int lit = under > kOne / 4 ? square_root(under << 15)
                             : 4 * mul15(mul15(4 * under - 3 * kOne, under) + kOne, under);
  return under + mul15(2 * top - kOne, lit - under);
}

int dodge(int top, int under) { return min((under << 15) / max(kOne - top, 1), kOne); }

// The blend functions of CSS Compositing and Blending, on straight colours where kOne is 1.
int mix_channel(int mode, int top, int under) {
  if (mode == kMultiply) return mul15(top, under);
  if (mode == kScreen) return top + under - mul15(top, under);
  if (mode == kOverlay) return hard_light(under, top);
  if (mode == kDarken) return min(top, under);
  if (mode == kLighten) return max(top, under);
  if (mode == kColorDodge) return dodge(top, under);
  if (mode == kColorBurn) return kOne - dodge(kOne - top, kOne - under);
  if (mode == kHardLight) return hard_light(top, under);
  if (mode == kSoftLight) return soft_light(top, under);
  if (mode == kDifference) return abs(top - under);
  return top + under - 2 * mul15(top, under);
}

// Each colour shows by itself where the other is absent, and the mode's where both are present.
ivec4 mix_colors(int mode, ivec4 c, ivec4 under) {
  int both = (c.a * under.a + kFull / 2) / kFull;
  ivec4 top = min((max(c, 0) << 15) / max(c.a, 1), kOne);
  ivec4 low = min((under << 15) / max(under.a, 1), kOne);
  ivec4 mixed = ivec4(0, 0, 0, kOne);
  for (int i = 0; i < 3; ++i) mixed[i] = mix_channel(mode, top[i], low[i]);
  return c + under + mul15(mixed - top - low, ivec4(both));
}

// The opacity, which `c` has already, also scales the room that is left below white.
ivec4 linear_dodge(ivec4 c, int opacity, ivec4 under) {
  return under + min(c, mul15(kFull - under, ivec4(opacity * (kOne / kUnitGain))));
}

uint blend(Paint paint, ivec4 c, uint under) {
  if (paint.blend == kLinearDodge) return pack(linear_dodge(c, paint.opacity, unpack(under)));
  if (paint.blend == kPlus) return pack(min(c + unpack(under), kFull));
  if (paint.blend > kPlus) return pack(clamp(mix_colors(paint.blend, c, unpack(under)), 0, kFull));
  if (paint.additive != 0) c.a = 0;
  return pack(min(c + mul15(unpack(under), ivec4(kOne - as_weight(c.a))), kFull));
}
