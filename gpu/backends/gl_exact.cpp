// tile.glsl as full-screen passes into an integer target, block by block.
#include <tileref/gpu/detail/gl_context.h>
#include <tileref/gpu/gl.h>

#include <algorithm>
#include <array>
#include <bit>

#include "heap.h"
#include "heap_shader.h"

namespace tileref {

struct GlRenderer::State {
  GlContext context;
  GLuint program = 0, heap_texture = 0;
  int heap_rows = 0;  // that the texture has room for
  std::array<GLuint, 2> targets{}, framebuffers{};
  Heap heap;
  // Every driver reads an unsigned target as four words a pixel, and most offer one word too.
  int words_per_pixel = 4;
  std::vector<std::uint32_t> read;

  void upload() {
    const auto most = static_cast<unsigned>(std::clamp(context.max_texture_size(), 2048, 16384));
    const int width_bits = static_cast<int>(std::bit_width(most)) - 1, width = 1 << width_bits;
    const auto height = static_cast<int>(((heap.words.size() - 1) / 4 >> width_bits) + 1);
    if (height > context.max_texture_size())
      throw Error("the scene does not fit OpenGL's largest texture");
    heap.words.resize(std::size_t{4} * width * height);
    glActiveTexture(GL_TEXTURE0);
    if (height > heap_rows) {
      glDeleteTextures(1, &heap_texture);
      heap_texture = heap_rows = 0;
      heap_texture = make_texture(GL_RGBA32UI, width, height);
      heap_rows = height;
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                    heap.words.data());
    glUniform1i(glGetUniformLocation(program, "heap_width_bits"), width_bits);
  }

  void draw_block(const Region& block, ImageView pixels) {
    glViewport(0, 0, block.width, block.height);
    glActiveTexture(GL_TEXTURE1);
    for (int first = 0, side = 0; first == 0 || first < heap.longest_list;
         first += kQuadsPerPass, side ^= 1) {
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[side]);
      glBindTexture(GL_TEXTURE_2D, targets[side ^ 1]);
      glUniform4i(glGetUniformLocation(program, "pass"), block.x, block.y, first, kQuadsPerPass);
      glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glReadPixels(0, 0, block.width, block.height,
                 words_per_pixel == 1 ? GL_RED_INTEGER : GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                 read.data());
    check_gl("drawing");
    const int step = words_per_pixel;
    for (int y = 0; y < block.height; ++y) {
      const std::uint32_t* from = &read[static_cast<std::size_t>(y) * block.width * step];
      Rgba* to = pixels.row(y);
      for (int x = 0, width = block.width; x < width; ++x, from += step)
        to[x] = std::bit_cast<Rgba>(*from);
    }
  }
};

GlRenderer::GlRenderer() : state_(std::make_unique<State>()) {
  const GlContext::Current current(state_->context);
  state_->program = link_program(vertex_shader_source(), fragment_shader_source());
  glUseProgram(state_->program);
  glUniform1i(glGetUniformLocation(state_->program, "last_pass"), 1);
  for (int side = 0; side < 2; ++side) {
    state_->targets[side] = make_texture(GL_R32UI, kBlockSide, kBlockSide);
    state_->framebuffers[side] = make_framebuffer(state_->targets[side]);
  }
  GLint format = 0, type = 0;
  glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &format);
  glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_TYPE, &type);
  if (format == GL_RED_INTEGER && type == GL_UNSIGNED_INT) state_->words_per_pixel = 1;
  state_->read.resize(std::size_t{kBlockSide} * kBlockSide * state_->words_per_pixel);
}

GlRenderer::~GlRenderer() = default;

std::string GlRenderer::device() const { return state_->context.device(); }

void GlRenderer::draw(const Prepared& prepared, ImageView frame) {
  prepared.check_frame(frame);
  const GlContext::Current current(state_->context);
  state_->heap.fill(prepared);
  state_->upload();
  for_each_block(frame, [&](const Region& block) { state_->draw_block(block, frame.crop(block)); });
}

}  // namespace tileref
