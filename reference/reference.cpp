#include <tileref/reference/reference.h>

#include <tileref/base/detail/standard_floats.h>
#include <tileref/reference/detail/shader.h>

#include <algorithm>
#include <bit>

namespace tileref {

void draw_reference(const Prepared& prepared, ImageView frame) {
  const StandardFloats standard;
  prepared.check_frame(frame);
  for (int y = 0; y < frame.height; ++y) {
    std::fill_n(frame.row(y), frame.width, std::bit_cast<Rgba>(prepared.background));
  }
  records::Shader shader(prepared);
  const Region& region = prepared.region;
  for (const records::Quad& quad : prepared.quads) {
    const Region part = intersection(bounds_of(quad), region);
    for (int y = part.y; y < part.y + part.height; ++y) {
      for (int x = part.x; x < part.x + part.width; ++x) {
        Rgba& pixel = frame.at(x - region.x, y - region.y);
        pixel = std::bit_cast<Rgba>(shader.shade(quad, x, y, std::bit_cast<std::uint32_t>(pixel)));
      }
    }
  }
}

}  // namespace tileref
