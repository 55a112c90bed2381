// tile.glsl as full-screen passes into an integer target, block by block.
#include <tileref/gpu/gl.h>

#include <algorithm>
#include <array>
#include <bit>

#include "oracle/gpu/gl_context.h"
#include "oracle/heap.h"

namespace tileref {
namespace {

// Short passes keep clear of GPU watchdogs, and of llvmpipe's silent limit of 65,535 loop turns.
constexpr int kBlockSide = 1024, kQuadsPerPass = 256;

constexpr const char* kVertex = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
)";

constexpr const char* kFragmentStart = R"(
uniform usampler2D heap;
uniform int heap_width_bits;
uvec4 heap_at(int index) {
  return texelFetch(heap, ivec2(index & ((1 << heap_width_bits) - 1), index >> heap_width_bits), 0);
}
)";

constexpr const char* kFragmentEnd = R"(
uniform usampler2D last_pass;
uniform ivec4 pass;  // the block's left and top, the first quad, the number of quads
out uint result;
void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  result = draw_pixel(pass.xy + pixel, pass.z, pass.w, texelFetch(last_pass, pixel, 0).r);
}
)";

}  // namespace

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
  state_->program = link_program(kVertex, kFragmentStart + heap_shader_source() + kFragmentEnd);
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
  for (int y = 0; y < frame.height; y += kBlockSide) {
    for (int x = 0; x < frame.width; x += kBlockSide) {
      const Region block =
          intersection({x, y, kBlockSide, kBlockSide}, {0, 0, frame.width, frame.height});
      state_->draw_block(block, heap.longest_list, frame.crop(block));
    }
  }
}

}  // namespace tileref
