// What tile.glsl needs of its host, read from one array of words.
//
// The array begins with a Header. A record is its words in order, padded to a multiple of four;
// tables of records are placed in fours of words, and the other tables in words.

struct Header {
  int left;  // of the region, on the canvas
  int top;
  int bin_bits;  // bins are 2^bin_bits pixels square, and numbered row by row
  int bin_columns;
  uint background;
  int linear;
  int quads;
  int paints;
  int cells;
  int outlines;
  int projections;
  int bins;    // where each bin's list of quads starts, and then where the last one ends
  int levels;  // where each mip level's texels start
  int decode;  // 256 words
  int encode;  // kFull + 1 bytes, four to a word with the first lowest
};

// LOADERS

Header header;

uint word_at(int index) { return heap_at(index >> 2)[index & 3]; }

Paint paint_at(int index) { return loadPaint(header.paints, index); }
Cell cell_at(int index) { return loadCell(header.cells, index); }
Outline outline_at(int index) { return loadOutline(header.outlines, index); }
Projection projection_at(int index) { return loadProjection(header.projections, index); }
uint texel_at(int level, int index) { return word_at(int(word_at(header.levels + level)) + index); }
ivec4 watch(int stage, ivec4 color) { return color; }
bool is_linear() { return header.linear != 0; }
int srgb_decode(int value) { return int(word_at(header.decode + value)); }
int srgb_encode(int light) {
  return int(word_at(header.encode + (light >> 2)) >> (light & 3) * 8 & 255u);
}

// SHADER

// Draws `count` quads of the pixel's list, from the `first`. `pixel` counts from the region's top
// left; `under` is what the quads before left there.
uint draw_pixel(ivec2 pixel, int first, int count, uint under) {
  header = loadHeader(0, 0);
  int bin = header.bins + (pixel.y >> header.bin_bits) * header.bin_columns +
            (pixel.x >> header.bin_bits);
  int start = int(word_at(bin)) + first;
  int end = min(int(word_at(bin + 1)), start + count);
  uint color = first == 0 ? header.background : under;
  for (int i = start; i < end; ++i) {
    color = shade(loadQuad(header.quads, int(word_at(i))), header.left + pixel.x,
                  header.top + pixel.y, color);
  }
  return color;
}
