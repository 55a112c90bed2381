#include "backend.h"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/reference/reference.h>

#if TILEREF_GL
#include <tileref/gpu/gl.h>
#endif
#if TILEREF_VULKAN
#include <tileref/gpu/vulkan.h>
#endif

namespace tileref::cli {
namespace {

Backend open_fast(const BackendArguments& arguments) {
  std::shared_ptr<tbb::global_control> limit;
  if (arguments.threads > 0)
    limit = std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                                  arguments.threads);
  const auto rasterizer =
      std::make_shared<Rasterizer>(RasterOptions{arguments.threads, arguments.instruction_set});
  const int threads = rasterizer->threads();
  return {fmt::format("{} on {} thread{}", rasterizer->instruction_set(), threads,
                      threads == 1 ? "" : "s"),
          [rasterizer](const Prepared& prepared, ImageView frame) {
            rasterizer->draw(prepared, frame);
          },
          limit, rasterizer};
}

template <class Renderer>
Backend open_gpu() {
  const auto renderer = std::make_shared<Renderer>();
  return {renderer->device(), [renderer](const Prepared& prepared, ImageView frame) {
            renderer->draw(prepared, frame);
          }};
}

Backend open_gl() {
#if TILEREF_GL
  return open_gpu<GlRenderer>();
#else
  throw Error(
      "this build has no OpenGL back end: install libepoxy and configure with -DTILEREF_GL=ON");
#endif
}

Backend open_vulkan() {
#if TILEREF_VULKAN
  return open_gpu<VulkanRenderer>();
#else
  throw Error(
      "this build has no Vulkan back end: install libvulkan-dev, glslang-dev and glslang-tools, "
      "and configure again");
#endif
}

}  // namespace

Backend open_backend(const BackendArguments& arguments) {
  if (arguments.name == "reference") return {"scalar, on 1 thread", draw_reference};
  if (arguments.name == "vulkan") return open_vulkan();
  return arguments.name == "gl" ? open_gl() : open_fast(arguments);
}

}  // namespace tileref::cli
