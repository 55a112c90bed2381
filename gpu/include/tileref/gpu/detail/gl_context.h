// Private: a headless OpenGL ES 3 context. Destroying it frees every object made in it.
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <tileref/scene/sheet.h>

#include <string>

namespace tileref {

class GlContext {
 public:
  GlContext();
  GlContext(const GlContext&) = delete;
  GlContext& operator=(const GlContext&) = delete;
  ~GlContext();

  /// Makes the context current for a scope, and then gives the thread its own back.
  class Current {
   public:
    explicit Current(const GlContext& context);
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current();

   private:
    EGLDisplay ours_, display_ = eglGetCurrentDisplay();
    EGLContext context_ = eglGetCurrentContext();
    EGLSurface draw_ = eglGetCurrentSurface(EGL_DRAW), read_ = eglGetCurrentSurface(EGL_READ);
  };

  EGLDisplay display() const { return display_; }
  const std::string& device() const { return device_; }
  int max_texture_size() const { return max_texture_size_; }

 private:
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
  std::string device_;
  GLint max_texture_size_ = 0;
};

// These act on the current context, and throw Error on failure.

/// The sources are GLSL ES 3.00 without the #version line; all types default to highp.
GLuint link_program(const std::string& vertex, const std::string& fragment);
/// Left bound, with nearest filtering and clamped edges.
GLuint make_texture(GLenum format, int width, int height, int levels = 1);
/// Left bound.
GLuint make_framebuffer(GLuint texture);
GLenum format_for(ColorSpace space);
/// With all its mips; left bound.
GLuint upload_sheet(const Sheet& sheet, ColorSpace space, Alpha alpha);
void check_gl(const char* doing);

}  // namespace tileref
