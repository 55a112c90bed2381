#include <tileref/gpu/detail/gl_context.h>

#include <fmt/core.h>
#include <tileref/base/error.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace tileref {
namespace {

[[noreturn]] void fail_to_start(std::string_view cause) {
  throw Error(
      fmt::format("OpenGL ES 3 is not available: {} (on Debian, libegl-mesa0, libgles2 and "
                  "libgl1-mesa-dri provide it without a GPU)",
                  cause));
}

// Mesa's variable, which other vendors' drivers ignore.
bool software_is_asked_for() {
  const char* value = std::getenv("LIBGL_ALWAYS_SOFTWARE");
  return value && !std::strchr("0nNfF", *value);
}

// Hardware first. Displays are shared by the whole process, so they are never terminated.
std::vector<EGLDisplay> headless_displays() {
  if (!epoxy_has_egl()) fail_to_start("no EGL library");
  std::vector<EGLDisplay> hardware, software;
  if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
    std::array<EGLDeviceEXT, 32> devices{};
    EGLint count = 0;
    eglQueryDevicesEXT(devices.size(), devices.data(), &count);
    for (int i = 0; i < count; ++i) {
      const bool is_software = epoxy_extension_in_string(
          eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS), "EGL_MESA_device_software");
      if (!is_software && software_is_asked_for()) continue;
      (is_software ? software : hardware)
          .push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
    }
  }
  hardware.insert(hardware.end(), software.begin(), software.end());
  if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
    hardware.push_back(
        eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
  }
  return hardware;
}

EGLContext make_context(EGLDisplay display) {
  if (!eglInitialize(display, nullptr, nullptr) ||
      !epoxy_has_egl_extension(display, "EGL_KHR_surfaceless_context"))
    return EGL_NO_CONTEXT;
  const EGLenum callers_api = eglQueryAPI();
  eglBindAPI(EGL_OPENGL_ES_API);
  const std::array<EGLint, 3> attributes = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
  EGLContext context =
      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  eglBindAPI(callers_api);
  return context;
}

// EGL frees a thread's state when the thread ends, and also when the process does. A worker that
// ends during exit would have it freed twice, so a thread that has no use for it is left with none.
void release_idle_thread() {
  if (eglGetCurrentContext() == EGL_NO_CONTEXT && eglQueryAPI() == EGL_OPENGL_ES_API)
    eglReleaseThread();
}

GLuint compile(GLenum stage, const std::string& source) {
  const std::array<const char*, 2> parts = {
      "#version 300 es\nprecision highp float;\nprecision highp int;\n"
      "precision highp sampler2D;\nprecision highp usampler2D;\n",
      source.c_str()};
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, parts.size(), parts.data(), nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled) return shader;
  std::array<char, 4096> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw Error(fmt::format("OpenGL cannot compile a shader: {}", log.data()));
}

}  // namespace

GlContext::GlContext() {
  for (EGLDisplay display : headless_displays()) {
    display_ = display;
    context_ = make_context(display);
    if (context_ != EGL_NO_CONTEXT) break;
  }
  if (context_ == EGL_NO_CONTEXT) fail_to_start("no driver starts without a window");
  const Current current(*this);
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  device_ = fmt::format("{}, {}", text(GL_RENDERER), text(GL_VERSION));
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_texture_size_);
  glDisable(GL_DITHER);
}

GlContext::~GlContext() {
  eglDestroyContext(display_, context_);
  release_idle_thread();
}

GlContext::Current::Current(const GlContext& context) : ours_(context.display_) {
  if (!eglMakeCurrent(ours_, EGL_NO_SURFACE, EGL_NO_SURFACE, context.context_)) {
    throw Error(fmt::format("EGL cannot make a context current: error {:#x}", eglGetError()));
  }
}

GlContext::Current::~Current() {
  eglMakeCurrent(context_ == EGL_NO_CONTEXT ? ours_ : display_, draw_, read_, context_);
  release_idle_thread();
}

GLuint link_program(const std::string& vertex, const std::string& fragment) {
  const GLuint program = glCreateProgram();
  glAttachShader(program, compile(GL_VERTEX_SHADER, vertex));
  glAttachShader(program, compile(GL_FRAGMENT_SHADER, fragment));
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) return program;
  std::array<char, 4096> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  throw Error(fmt::format("OpenGL cannot link a program: {}", log.data()));
}

GLuint make_texture(GLenum format, int width, int height, int levels) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
  check_gl(fmt::format("making a {}x{} texture", width, height).c_str());
  return texture;
}

GLenum format_for(ColorSpace space) {
  return space == ColorSpace::linear ? GL_SRGB8_ALPHA8 : GL_RGBA8;
}

GLuint upload_sheet(const Sheet& sheet, ColorSpace space, Alpha alpha) {
  const GLuint texture =
      make_texture(format_for(space), sheet.width(), sheet.height(), sheet.level_count());
  for (int mip = 0; mip < sheet.level_count(); ++mip) {
    const MipLevel& level = sheet.level(mip, space, {alpha});
    glTexSubImage2D(GL_TEXTURE_2D, mip, 0, 0, level.width, level.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    level.texels.data());
  }
  return texture;
}

GLuint make_framebuffer(GLuint texture) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    throw Error("OpenGL cannot draw into a texture");
  return framebuffer;
}

void check_gl(const char* doing) {
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw Error(fmt::format("OpenGL failed in {}: error {:#x}", doing, error));
  }
}

}  // namespace tileref
