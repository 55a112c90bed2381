#include <tileref/gpu/detail/gl_context.h>
#include <tileref/gpu/detail/gl_float_hooks.h>

#include <cstddef>

#include "backends/float_batches.h"

namespace tileref {
namespace {

GLuint make_sampler(const FloatSampler& wanted) {
  const auto [filter, mipmapped, wraps] = wanted;
  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  const GLint plain = filter == Filter::linear ? GL_LINEAR : GL_NEAREST;
  const GLint with_mips =
      filter == Filter::linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST;
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, plain);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, mipmapped ? with_mips : plain);
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glSamplerParameteri(sampler, wrap, wraps ? GL_REPEAT : GL_CLAMP_TO_EDGE);
  return sampler;
}

// OpenGL ES 3.0 has no base instance, so each batch gets a vertex array that starts at its own.
GLuint make_vertex_array(int first_instance) {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  constexpr GLsizei kStride = sizeof(FloatInstance);
  const auto at = [&](std::size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers
    return reinterpret_cast<const void*>(first_instance * sizeof(FloatInstance) + offset);
  };
  for (GLuint column = 0; column < 4; ++column)
    glVertexAttribPointer(column, 3, GL_FLOAT, GL_FALSE, kStride, at(column * sizeof(glm::vec3)));
  glVertexAttribPointer(4, 2, GL_FLOAT, GL_FALSE, kStride, at(offsetof(FloatInstance, tiles)));
  glVertexAttribIPointer(5, 4, GL_INT, kStride, at(offsetof(FloatInstance, tiling)));
  for (GLuint location = 0; location <= 5; ++location) {
    glEnableVertexAttribArray(location);
    glVertexAttribDivisor(location, 1);
  }
  return array;
}

}  // namespace

struct GlFloatRenderer::State {
  struct Call {
    GLuint program, texture, sampler, vertex_array;
    Region scissor;
    bool opaque;
    int instance_count;
  };

  GlContext context;
  int width = 0, height = 0;
  std::vector<Call> calls;
};

GlFloatRenderer::GlFloatRenderer(const Scene& scene, const GlFloatHooks& hooks)
    : state_(std::make_unique<State>()) {
  const FloatBatches work(scene);
  const GlContext::Current current(state_->context);
  state_->width = scene.width;
  state_->height = scene.height;
  make_framebuffer(make_texture(format_for(scene.color_space), scene.width, scene.height));
  glViewport(0, 0, scene.width, scene.height);
  const Color back = scene.background.in(scene.color_space);
  glClearColor(back.r * back.a, back.g * back.a, back.b * back.a, back.a);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

  GLuint instances = 0;
  glGenBuffers(1, &instances);
  glBindBuffer(GL_ARRAY_BUFFER, instances);
  glBufferData(GL_ARRAY_BUFFER, work.instances.size() * sizeof(FloatInstance),
               work.instances.data(), GL_STATIC_DRAW);

  std::map<std::string, GLuint> programs;
  std::map<FloatTexture, GLuint> textures;
  std::map<FloatSampler, GLuint> samplers;
  for (const FloatBatch& batch : work.batches) {
    const auto link = [&] {
      std::string source = batch.constants + kFloatShader;
      if (hooks.edit_shader) hooks.edit_shader(source);
      return link_program("#define VERTEX\n" + source, source);
    };
    const auto upload = [&] {
      const GLuint texture =
          upload_sheet(batch.texture.sheet, scene.color_space, batch.texture.alpha);
      if (hooks.after_upload) hooks.after_upload(batch.texture.sheet);
      return texture;
    };
    state_->calls.push_back(
        {made_once(programs, batch.constants, link), made_once(textures, batch.texture, upload),
         made_once(samplers, batch.sampler, [&] { return make_sampler(batch.sampler); }),
         make_vertex_array(batch.first_instance), batch.scissor, batch.opaque,
         batch.instance_count});
  }
  if (hooks.after_setup) hooks.after_setup();
  check_gl("setting up the scene");
}

GlFloatRenderer::GlFloatRenderer(const Scene& scene) : GlFloatRenderer(scene, {}) {}
GlFloatRenderer::~GlFloatRenderer() = default;

std::string GlFloatRenderer::device() const { return state_->context.device(); }

void GlFloatRenderer::draw() {
  const GlContext::Current current(state_->context);
  glDisable(GL_SCISSOR_TEST);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_SCISSOR_TEST);
  for (const State::Call& call : state_->calls) {
    (call.opaque ? glDisable : glEnable)(GL_BLEND);
    glScissor(call.scissor.x, call.scissor.y, call.scissor.width, call.scissor.height);
    glUseProgram(call.program);
    glBindTexture(GL_TEXTURE_2D, call.texture);
    glBindSampler(0, call.sampler);
    glBindVertexArray(call.vertex_array);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, call.instance_count);
  }
  glFinish();
  check_gl("drawing");
}

Image GlFloatRenderer::read() const {
  const GlContext::Current current(state_->context);
  Image frame(state_->width, state_->height);
  glReadPixels(0, 0, frame.width(), frame.height(), GL_RGBA, GL_UNSIGNED_BYTE,
               frame.pixels().data());
  check_gl("reading the frame");
  return frame;
}

}  // namespace tileref
