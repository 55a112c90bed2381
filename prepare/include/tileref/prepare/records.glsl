// The integer records that `prepare` writes and tile.glsl reads. This text is both GLSL and C++.
// Every member is an int, a uint or an earlier struct, so a record is its words in order.
//
// A number "in n bits" is a fraction times 2^n.

// Full intensity: a texel's byte, shifted left by 7.
const int kFull = 32640;
// 1 as a weight in 15 bits.
const int kOne = 32768;
// 1 as a gain in 13 bits, which leaves room for tints up to 4.
const int kUnitGain = 8192;

// 1 as the radius of a pool, in 12 bits, so that a float's root finds it exactly.
const int kPoolRim = 4096;

const int kKeyOff = 0;
const int kKeyLuma = 2;
// Paint.blend, after over and add.
const int kPlus = 2;
const int kMultiply = 3;
const int kScreen = 4;
const int kOverlay = 5;
const int kDarken = 6;
const int kLighten = 7;
const int kColorDodge = 8;
const int kColorBurn = 9;
const int kHardLight = 10;
const int kSoftLight = 11;
const int kDifference = 12;
const int kLinearDodge = 14;
// What the shader has just done to a colour, as it tells its host.
const int kSampled = 0;
const int kKeyed = 1;
const int kLit = 2;
const int kPooled = 3;
// In place of a record's index.
const int kNone = -1;

// A 64-bit number that is linear in the pixel's position: start + x * per_x + y * per_y, modulo
// 2^64, with x and y counted from the quad's left and top.
struct Gradient {
  uint start_low;
  uint start_high;
  uint per_x_low;
  uint per_x_high;
  uint per_y_low;
  uint per_y_high;
};

// One of a quad's two directions, u or v.
struct Axis {
  // The place along the quad, whose high word runs from 0 to `last`. With a Projection, it is the
  // numerator of that place.
  Gradient place;
  int last;        // 2^29 to 2^30 - 1
  int tile_shift;  // the high word's bits below this one are the position within a tile
  uint to_unit;    // 2^61 over the quad's length in high words
  int tile_origin;
  int mirror;  // 1 where every tile is mirrored along this axis
};

struct Quad {
  int left;  // the canvas pixels that it may touch; right and bottom are past the end
  int top;
  int right;
  int bottom;
  Axis u;
  Axis v;
  uint seed;
  int paint;
  int cells;       // the first of its Cells: for each mip level in use, one per variant
  int lod;         // the weight of the second level, in 15 bits
  int outline;     // kNone where it fills its bounds
  int projection;  // kNone where it is affine
  int draw;        // its index in the scene's draws; the shader does not read it
};

// A pixel is covered where none of the four is negative.
struct Outline {
  Gradient u_start;
  Gradient u_end;
  Gradient v_start;
  Gradient v_end;
};

// place = base + numerator / depth * 2^shift, in high words.
struct Quotient {
  int base;
  int shift;
};

struct Projection {
  Gradient depth;  // proportional to 1 / distance
  Quotient u;
  Quotient v;
  // Texels stepped along u and v per pixel in x and y, times depth squared. The first two never
  // vary with x, nor the last two with y.
  Gradient u_per_x;
  Gradient v_per_x;
  Gradient u_per_y;
  Gradient v_per_y;
  int lod_bias;     // takes out their common scale; levels in 15 bits
  int lod_limit;    // likewise in 15 bits
  int lod_nearest;  // 1 to round to a level
};

// Where a tile finds its texels along one axis. Positions are texels in 16 bits.
struct CellAxis {
  int origin;    // of the tile's start, less half a texel where bilinear, plus rounding
  int span;      // from the tile's start to its end
  uint stretch;  // the same, but smaller where the quad shows less than half a tile
  int first;     // the positions of the outermost texels that a tap may read
  int last;
  int stride;  // in the level's array, to the next texel along this axis
};

// One frame of a sheet at one mip level.
struct Cell {
  CellAxis u;
  CellAxis v;
  int level;  // the index of the MipLevel
};

struct Rgb {
  int r;
  int g;
  int b;
};

// Rises from 0 at `start` to 1 at start + width; both are distances where kFull / 2 is 1.
struct Ramp {
  int start;
  int width;  // at least 1
  int gain;   // 2^30 / width, rounded up
};

// A pool's factor is outside + x^2 * (term0 + term1 * z + ... + term8 * z^8), where z is 2x - 1,
// and x is 1 - r squared so many times. All but `squarings` are in 15 bits.
struct Fade {
  int squarings;  // below 0, square roots
  int outside;
  int term0;
  int term1;
  int term2;
  int term3;
  int term4;
  int term5;
  int term6;
  int term7;
  int term8;
};

// A material, less what is folded into Quad and Cell. Fog and opacity are folded into the gains.
struct Paint {
  uint variants;
  uint flip_below;  // in 16 bits
  int weight_mask;  // of a texel position's fraction: 0xFFFC, or 0 for nearest
  int key_mode;
  Rgb key;      // where kFull is 1
  Ramp solid;   // alpha rises over this
  Ramp clean;   // despill fades over this
  int despill;  // in 15 bits, below kOne
  int cutoff;   // on alpha before the tint, where kFull is 1
  Rgb tint;     // gains in 13 bits
  int opacity;
  Rgb glow;  // emissive and fog
  Rgb top;   // the top light, shifted right by top_shift so that 16 fits
  int top_shift;
  int band_shift;  // above 0 only where top_band is too thin for to_band alone
  uint to_band;    // 1 / top_band in 17 bits, shifted right by band_shift
  int shade;       // in 15 bits, below kOne
  int v_up;
  int radial;  // 1 where there is a pool
  Fade fade;
  int additive;  // 1 for every blend but `over`: an opaque colour does not hide what is under it
  int blend;
  int straight;  // 1 where the texels have straight alpha
};
