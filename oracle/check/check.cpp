#include <tileref/oracle/check.h>
#include <tileref/raster/rasterizer.h>

namespace tileref {

Verdict check(const Scene& scene, ConstImageView frame, const CheckOptions& options) {
  if (options.shader != ShaderKind::exact) throw Error("the float contract is not implemented");
  Verdict verdict{.options = options,
                  .region = options.region.value_or(scene.canvas()),
                  .frame_width = frame.width,
                  .frame_height = frame.height};
  const Prepared prepared = prepare(scene, verdict.region);
  if (!verdict.size_matches()) return verdict;
  Image expected(frame.width, frame.height);
  Rasterizer().draw(prepared, expected);
  if (options.alpha == Alpha::straight) to_straight_alpha(expected, scene.color_space);
  verdict.wrong = diff(expected, frame);
  verdict.passed = verdict.wrong.pixels == 0;
  return verdict;
}

}  // namespace tileref
