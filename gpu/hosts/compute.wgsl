// The tile shader as a compute pass over one block of the frame. All after `main` is translated
// from the GLSL, which has the comments.

struct Job {
  corner: vec2i,  // the block's left and top
  size: vec2i,    // its width and height
  first: i32,     // the quads to draw, of each pixel's list
  count: i32,
}

@group(0) @binding(0) var<storage, read> heap: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> frame: array<u32>;  // the block's pixels, row by row
@group(0) @binding(2) var<uniform> job: Job;

fn heap_at(index: i32) -> vec4u { return heap[index]; }

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pixel = vec2i(id.xy);
  if (any(pixel >= job.size)) { return; }
  let index = pixel.y * job.size.x + pixel.x;
  frame[index] = draw_pixel(job.corner + pixel, job.first, job.count, frame[index]);
}
