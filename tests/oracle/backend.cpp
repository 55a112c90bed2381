#include "tests/oracle/backend.h"

#include <tileref/raster/rasterizer.h>
#include <tileref/reference/reference.h>

#if TILEREF_GL
#include <epoxy/egl.h>
#include <tileref/gpu/gl.h>
#endif

namespace tileref {
namespace {

TestBackend open_gl([[maybe_unused]] const std::string& driver) {
#if TILEREF_GL
  // Mesa reads its variables when a display starts.
  static bool started = false;
  if (started)
    eglTerminate(
        eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
  const bool is_default = driver == "default_gl";
  for (const auto& [name, value] :
       {std::pair("GALLIUM_DRIVER", driver.c_str()), {"LIBGL_ALWAYS_SOFTWARE", "1"}}) {
    is_default ? unsetenv(name) : setenv(name, value, 1);
  }
  const auto renderer = std::make_shared<GlRenderer>();
  started = true;
  if (!is_default && !renderer->device().starts_with(driver))
    throw Error(driver + " is missing; EGL gave " + renderer->device());
  return {
      [renderer](const Prepared& prepared, ImageView frame) { renderer->draw(prepared, frame); },
      [](const Scene& scene) {
        GlFloatRenderer peer(scene);
        peer.draw();
        return peer.read();
      }};
#else
  throw Error("this build has no OpenGL back end");
#endif
}

}  // namespace

TestBackend open_test_backend(const std::string& name) {
  if (name == "reference") return {draw_reference};
  if (name != "fast") return open_gl(name);
  return {[](const Prepared& prepared, ImageView frame) { Rasterizer().draw(prepared, frame); }};
}

}  // namespace tileref
