#include "tests/support/backend.h"

#include <tileref/raster/rasterizer.h>
#include <tileref/reference/reference.h>

#if TILEREF_GL
#include <tileref/gpu/gl.h>

#include <tileref/gpu/detail/gl_context.h>
#endif
#if TILEREF_VULKAN
#include <tileref/gpu/vulkan.h>
#endif

namespace tileref {
namespace {

template <class Renderer, class FloatRenderer>
TestBackend open_gpu() {
  const auto renderer = std::make_shared<Renderer>();
  return {
      [renderer](const Prepared& prepared, ImageView frame) { renderer->draw(prepared, frame); },
      [](const Scene& scene) {
        FloatRenderer peer(scene);
        peer.draw();
        return peer.read();
      },
      renderer->device()};
}

TestBackend open_gl([[maybe_unused]] const std::string& driver) {
#if TILEREF_GL
  // Mesa reads its variables when a display starts.
  static EGLDisplay started = EGL_NO_DISPLAY;
  if (started != EGL_NO_DISPLAY) eglTerminate(started);
  const bool is_default = driver == "default_gl";
  for (const auto& [name, value] :
       {std::pair("GALLIUM_DRIVER", driver.c_str()), {"LIBGL_ALWAYS_SOFTWARE", "1"}}) {
    is_default ? unsetenv(name) : setenv(name, value, 1);
  }
  TestBackend backend = open_gpu<GlRenderer, GlFloatRenderer>();
  started = GlContext().display();
  if (!is_default && !backend.device.starts_with(driver))
    throw Error(driver + " is missing; EGL gave " + backend.device);
  return backend;
#else
  throw Error("this build has no OpenGL back end");
#endif
}

// The loader reads its variable whenever an instance starts.
TestBackend open_vulkan([[maybe_unused]] const std::string& driver) {
#if TILEREF_VULKAN
  const bool is_lavapipe = driver == "lavapipe";
  if (driver == "default_vulkan") {
    unsetenv("VK_ICD_FILENAMES");
  } else {
    const std::string manifest = is_lavapipe ? "/usr/share/vulkan/icd.d/lvp_icd." TILEREF_PROCESSOR
                                               ".json"
                                             : "/usr/lib/chromium/vk_swiftshader_icd.json";
    if (!std::filesystem::exists(manifest)) throw Error(driver + " is missing: no " + manifest);
    setenv("VK_ICD_FILENAMES", manifest.c_str(), 1);
  }
  TestBackend backend = open_gpu<VulkanRenderer, VulkanFloatRenderer>();
  if (driver != "default_vulkan" &&
      !backend.device.starts_with(is_lavapipe ? "llvmpipe" : "SwiftShader"))
    throw Error(driver + " is missing; Vulkan gave " + backend.device);
  return backend;
#else
  throw Error("this build has no Vulkan back end");
#endif
}

}  // namespace

TestBackend open_test_backend(const std::string& name) {
  if (name == "reference") return {draw_reference};
  if (name == "lavapipe" || name == "swiftshader" || name == "default_vulkan")
    return open_vulkan(name);
  if (name != "fast") return open_gl(name);
  return {[](const Prepared& prepared, ImageView frame) { Rasterizer().draw(prepared, frame); }};
}

}  // namespace tileref
