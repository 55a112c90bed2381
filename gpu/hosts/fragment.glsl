// The tile shader as a full-screen pass into an R32UI target, whose row 0 is the picture's top.

uniform usampler2D heap;  // RGBA32UI, 2^heap_width_bits texels wide
uniform int heap_width_bits;
uniform usampler2D last_pass;  // the target of the pass before; ignored in the first
uniform ivec4 pass;            // the block's left and top, the first quad, the number of quads
out uint result;

uvec4 heap_at(int index) {
  return texelFetch(heap, ivec2(index & ((1 << heap_width_bits) - 1), index >> heap_width_bits), 0);
}

// DRAW_PIXEL

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  result = draw_pixel(pass.xy + pixel, pass.z, pass.w, texelFetch(last_pass, pixel, 0).r);
}
