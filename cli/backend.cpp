#include "backend.h"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tileref/reference/reference.h>

#if TILEREF_GL
#include <tileref/gpu/gl.h>
#endif
#if TILEREF_VULKAN
#include <tileref/gpu/vulkan.h>
#endif

namespace tileref::cli {
namespace {

constexpr const char* kNoGl =
    "this build has no OpenGL back end: install libepoxy and configure with -DTILEREF_GL=ON";
constexpr const char* kNoVulkan =
    "this build has no Vulkan back end: install libvulkan-dev, glslang-dev and glslang-tools, "
    "and configure again";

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

}  // namespace

Backend open_backend(const BackendArguments& arguments) {
  if (arguments.name == "fast") return open_fast(arguments);
  if (arguments.name == "reference") return {"scalar, on 1 thread", draw_reference};
#if TILEREF_GL
  if (arguments.name == "gl") return open_gpu<GlRenderer>();
#endif
#if TILEREF_VULKAN
  if (arguments.name == "vulkan") return open_gpu<VulkanRenderer>();
#endif
  throw Error(arguments.name == "gl" ? kNoGl : kNoVulkan);
}

}  // namespace tileref::cli
