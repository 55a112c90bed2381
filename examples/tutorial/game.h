// Stands for your engine: a sprite renderer in OpenGL ES 3 that knows nothing of tileref.
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace game {

constexpr int kWidth = 192, kHeight = 96, kSheetSide = 24;

struct Sprite {
  float x, y, size;
  std::array<float, 3> tint;
};

/// A ball on magenta, as RGBA bytes.
inline std::vector<std::uint8_t> paint_ball() {
  std::vector<std::uint8_t> bytes;
  for (int y = 0; y < kSheetSide; ++y) {
    for (int x = 0; x < kSheetSide; ++x) {
      const bool inside = (x - 12) * (x - 12) + (y - 12) * (y - 12) < 100;
      for (const int byte :
           inside ? std::array{230 - 5 * y, 250 - 3 * x, 90, 255} : std::array{255, 0, 255, 255})
        bytes.push_back(byte);
    }
  }
  return bytes;
}

inline void start_without_a_window() {
  EGLDisplay display =
      eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  constexpr std::array<EGLint, 3> kVersion = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  if (!eglInitialize(display, nullptr, nullptr) ||
      !eglMakeCurrent(
          display, EGL_NO_SURFACE, EGL_NO_SURFACE,
          eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kVersion.data())))
    throw std::runtime_error("no OpenGL ES 3");
  GLuint target = 0, framebuffer = 0;
  glGenRenderbuffers(1, &target);
  glBindRenderbuffer(GL_RENDERBUFFER, target);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, kWidth, kHeight);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
  glViewport(0, 0, kWidth, kHeight);
}

inline GLuint load_program() {
  constexpr const char* kVertex = R"(#version 300 es
    uniform vec4 rect;  // in shares of the frame, y down
    out vec2 uv;
    void main() {
      uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
      gl_Position = vec4((rect.xy + uv * rect.zw) * vec2(2, -2) + vec2(-1, 1), 0, 1);
    })";
  std::stringstream fragment;
  fragment << std::ifstream("sprite.frag").rdbuf();
  const GLuint program = glCreateProgram();
  const auto attach = [&](GLenum stage, const char* text) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  };
  attach(GL_VERTEX_SHADER, kVertex);
  attach(GL_FRAGMENT_SHADER, fragment.str().c_str());
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (!linked) throw std::runtime_error("./sprite.frag is missing, or does not compile");
  return program;
}

inline void draw(const std::vector<Sprite>& sprites) {
  const GLuint program = load_program();
  glUseProgram(program);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, kSheetSide, kSheetSide, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               paint_ball().data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glClearColor(0.1F, 0.15F, 0.25F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  for (const auto& [x, y, size, tint] : sprites) {
    glUniform4f(glGetUniformLocation(program, "rect"), x / kWidth, y / kHeight, size / kWidth,
                size / kHeight);
    glUniform3fv(glGetUniformLocation(program, "tint"), 1, tint.data());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

}  // namespace game
