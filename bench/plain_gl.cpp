#include "plain_gl.h"

#include <tileref/prepare/detail/cells.h>
#include <tileref/prepare/detail/lod.h>
#include <tileref/prepare/detail/quads.h>
#include <tileref/scene/detail/engines.h>
#include <tileref/scene/detail/properties.h>

#include <map>

namespace tileref {
namespace {

constexpr const char* kVertexShader = R"(
uniform vec4 corners[4];
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID == 1 || gl_VertexID == 2, gl_VertexID >= 2);
  gl_Position = corners[gl_VertexID];
})";

constexpr const char* kFragmentShader =
#include "plain_gl.glsl.inc"
    ;

class Painter final : public QuadSink {
 public:
  Painter(const Scene& scene, GLuint program) : scene_(scene), program_(program) {}
  ~Painter() override {
    for (const auto& [sheet, texture] : textures_) glDeleteTextures(1, &texture);
  }

  bool takes_map_tiles() const override { return true; }

  void use(const Material& m, int draw, Changes changes) override {
    const Region clip = scene_.draws[draw].clip.value_or(scene_.canvas());
    glScissor(clip.x, scene_.height - clip.y - clip.height, clip.width, clip.height);
    if (!changes.any()) return;
    for_each_property(m,
                      [&]<class Value>(std::string_view name, const Value& value, const auto&...) {
                        if constexpr (std::is_same_v<Value, Color>) {
                          const Color c = value.in(scene_.color_space);
                          glUniform4f(find(name), c.r, c.g, c.b, c.a);
                        } else if constexpr (std::is_scalar_v<Value>) {
                          glUniform1f(find(name), static_cast<float>(value));
                        }
                      });
    const SheetLayout layout(m);
    const int lowest = MipChoice(m).lowest();
    glUniform1f(find("transposed"), m.transpose);
    glUniform1f(find("nearest"), m.filter == Filter::nearest);
    glUniform1f(find("lowest_mip"), lowest);
    glUniform2f(find("first_corner"), layout.corner.x, layout.corner.y);
    glUniform2f(find("cell_size"), layout.cell.x, layout.cell.y);

    bind(m.base_color_texture, m.filter_alpha);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTexParameteri(GL_TEXTURE_2D, wrap, m.edge == Edge::repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    const bool linear = m.filter == Filter::linear;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, linear ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    m.mipmap == Mipmap::nearest
                        ? (linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST)
                        : (linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_LINEAR));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, lowest);
    if (m.blend == Blend::add) {
      glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE, GL_ZERO, GL_ONE);
    } else {
      glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
  }

  void add(const Mapping& mapping, const Tiling& tiling) override {
    std::vector<glm::vec4> corners;
    for (const int corner : {0, 1, 3, 2}) {
      const glm::dvec3 p = mapping.corners()[corner];
      corners.emplace_back(2 * p.x / scene_.width - p.z, p.z - 2 * p.y / scene_.height, 0, p.z);
    }
    glUniform4fv(find("corners"), 4, &corners[0].x);
    glUniform2f(find("tiles"), tiling.tiles.x, tiling.tiles.y);
    glUniform4i(find("tiling"), tiling.tile_origin.x, tiling.tile_origin.y, tiling.frame_base,
                tiling.seed);
    glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
  }

 private:
  GLint find(std::string_view name) const {
    return glGetUniformLocation(program_, std::string(name).c_str());
  }

  void bind(const Sheet& sheet, Alpha alpha) {
    GLuint& texture = textures_[{sheet, alpha}];
    if (texture != 0) return glBindTexture(GL_TEXTURE_2D, texture);
    texture = upload_sheet(sheet, scene_.color_space, alpha);
  }

  const Scene& scene_;
  GLuint program_;
  std::map<std::pair<Sheet, Alpha>, GLuint> textures_;
};

}  // namespace

PlainGlRenderer::PlainGlRenderer() {
  const GlContext::Current current(context_);
  program_ = link_program(kVertexShader, kFragmentShader);
  glUseProgram(program_);
  glEnable(GL_BLEND);
}

Image PlainGlRenderer::draw(const Scene& scene) {
  const GlContext::Current current(context_);
  const GLuint target = make_texture(format_for(scene.color_space), scene.width, scene.height);
  const GLuint framebuffer = make_framebuffer(target);
  // With one sample too, the frame is drawn elsewhere and then resolved.
  GLuint samples = 0, drawn = 0;
  glGenRenderbuffers(1, &samples);
  glBindRenderbuffer(GL_RENDERBUFFER, samples);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples_of(scene) > 1 ? samples_of(scene) : 0,
                                   format_for(scene.color_space), scene.width, scene.height);
  glGenFramebuffers(1, &drawn);
  glBindFramebuffer(GL_FRAMEBUFFER, drawn);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
  glViewport(0, 0, scene.width, scene.height);
  const Color back = scene.background.in(scene.color_space);
  glClearColor(back.r * back.a, back.g * back.a, back.b * back.a, back.a);
  glClear(GL_COLOR_BUFFER_BIT);
  Painter painter(scene, program_);
  glEnable(GL_SCISSOR_TEST);
  for_each_quad(scene, scene.canvas(), painter);
  glDisable(GL_SCISSOR_TEST);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glBlitFramebuffer(0, 0, scene.width, scene.height, 0, 0, scene.width, scene.height,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);

  Image bottom_up(scene.width, scene.height);
  glReadPixels(0, 0, scene.width, scene.height, GL_RGBA, GL_UNSIGNED_BYTE,
               bottom_up.pixels().data());
  glDeleteFramebuffers(1, &drawn);
  glDeleteRenderbuffers(1, &samples);
  glDeleteFramebuffers(1, &framebuffer);
  glDeleteTextures(1, &target);
  check_gl("drawing");
  const ConstImageView view = bottom_up.view();
  return Image(ConstImageView{view.row(view.height - 1), view.width, view.height, -view.stride});
}

}  // namespace tileref
