#version 450
// The tile shader as a compute pass over one block of the frame.

// clang-format off
layout(local_size_x = 8, local_size_y = 8) in;

layout(std430, binding = 0) readonly buffer Heap { uvec4 heap[]; };
layout(std430, binding = 1) buffer Frame { uint frame[]; };  // the block's pixels, row by row
layout(std140, binding = 2) uniform Job {
  ivec2 corner;  // the block's left and top
  ivec2 size;    // its width and height
  int first;     // the quads to draw, of each pixel's list
  int count;
} job;
// clang-format on

uvec4 heap_at(int index) { return heap[index]; }

// DRAW_PIXEL

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (pixel.x >= job.size.x || pixel.y >= job.size.y) return;
  int index = pixel.y * job.size.x + pixel.x;
  frame[index] = draw_pixel(job.corner + pixel, job.first, job.count, frame[index]);
}
