// tile.glsl as full-screen passes into an integer target, block by block.
#include <tileref/gpu/gl.h>

#include <algorithm>
#include <array>
#include <bit>

#include "oracle/gpu/gl_context.h"
#include "oracle/heap.h"
#include "oracle/heap_shader.h"

namespace tileref {

struct GlRenderer::State {
  GlContext context;
  GLuint program = 0, heap = 0;
  std::array<GLuint, 2> targets{}, framebuffers{};

  void upload(std::vector<std::uint32_t> words) {
    const auto most = static_cast<unsigned>(std::clamp(context.max_texture_size(), 2048, 16384));
    const int width_bits = static_cast<int>(std::bit_width(most)) - 1, width = 1 << width_bits;
    const auto height = static_cast<int>(((words.size() - 1) / 4 >> width_bits) + 1);
    if (height > context.max_texture_size())
      throw Error("the scene does not fit OpenGL's largest texture");
    words.resize(std::size_t{4} * width * height);
    glActiveTexture(GL_TEXTURE0);
    glDeleteTextures(1, &heap);
    heap = make_texture(GL_RGBA32UI, width, height);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                    words.data());
    glUniform1i(glGetUniformLocation(program, "heap_width_bits"), width_bits);
  }

  void draw_block(const Region& block, int longest_list, ImageView pixels) {
    glViewport(0, 0, block.width, block.height);
    glActiveTexture(GL_TEXTURE1);
    for (int first = 0, side = 0; first == 0 || first < longest_list;
         first += kQuadsPerPass, side ^= 1) {
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[side]);
      glBindTexture(GL_TEXTURE_2D, targets[side ^ 1]);
      glUniform4i(glGetUniformLocation(program, "pass"), block.x, block.y, first, kQuadsPerPass);
      glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    // Four words a pixel is the one way to read an unsigned target that every driver must offer.
    std::vector<std::array<std::uint32_t, 4>> read(block.width * block.height);
    glReadPixels(0, 0, block.width, block.height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, read.data());
    check_gl("drawing");
    for (int y = 0; y < block.height; ++y) {
      for (int x = 0; x < block.width; ++x)
        pixels.at(x, y) = std::bit_cast<Rgba>(read[y * block.width + x][0]);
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
}

GlRenderer::~GlRenderer() = default;

std::string GlRenderer::device() const { return state_->context.device(); }

void GlRenderer::draw(const Prepared& prepared, ImageView frame) {
  prepared.check_frame(frame);
  const GlContext::Current current(state_->context);
  Heap heap(prepared);
  state_->upload(std::move(heap.words));
  for_each_block(frame, [&](const Region& block) {
    state_->draw_block(block, heap.longest_list, frame.crop(block));
  });
}

}  // namespace tileref
