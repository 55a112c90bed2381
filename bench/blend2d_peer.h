// Blend2D as a peer. It gets every advantage that leaves the picture much the same: a finished list
// of commands, sheets that are already tinted, its integer and unscaled calls wherever they will
// do, and plain copies of opaque sheets.
#pragma once

#include <blend2d/blend2d.h>
#include <tileref/prepare/detail/cells.h>
#include <tileref/prepare/detail/paint.h>
#include <tileref/prepare/detail/quads.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>

namespace tileref {

/// It draws sheets with a tint and an opacity, and flat colour; other stages are left out.
class Blend2dPeer final : private QuadSink {
 public:
  Blend2dPeer(const Scene& scene, int threads)
      : scene_(scene), frame_(scene.width, scene.height, BL_FORMAT_PRGB32) {
    for_each_quad(scene, scene.canvas(), *this);
    BLContextCreateInfo options{};
    options.thread_count = threads > 1 ? threads : 0;
    if (context_.begin(frame_, options) != BL_SUCCESS) throw Error("Blend2D cannot start");
  }

  void draw() {
    State now{BL_COMP_OP_SRC_COPY};
    context_.restore_clipping();
    context_.set_comp_op(now.op);
    context_.set_global_alpha(now.opacity);
    context_.set_pattern_quality(now.quality);
    context_.fill_all(color_of(scene_.background));
    for (const Command& command : commands_) {
      const State& next = command.state;
      if (next.op != now.op) context_.set_comp_op(next.op);
      if (next.opacity != now.opacity) context_.set_global_alpha(next.opacity);
      if (next.quality != now.quality) context_.set_pattern_quality(next.quality);
      if (next.clip != now.clip) context_.restore_clipping();
      if (const auto& clip = next.clip; clip && clip != now.clip)
        context_.clip_to_rect(BLRectI(clip->x, clip->y, clip->width, clip->height));
      now = next;
      run(command);
    }
    context_.flush(BL_CONTEXT_FLUSH_SYNC);
  }

  /// To see that it draws the same picture.
  Image read() const {
    BLImageData data{};
    frame_.get_data(&data);
    Image image(ConstImageView{static_cast<const Rgba*>(data.pixel_data), data.size.w, data.size.h,
                               data.stride});
    for (Rgba& pixel : image.pixels()) std::swap(pixel.r, pixel.b);
    return image;
  }

 private:
  struct State {
    BLCompOp op;
    double opacity = 1;
    BLPatternQuality quality = BL_PATTERN_QUALITY_NEAREST;
    std::optional<Region> clip;
  };
  enum class Call { fill, blit_whole, blit_unscaled, blit_scaled };
  struct Command {
    State state;
    Call call;
    BLRect rect;
    std::optional<BLMatrix2D> transform;
    const BLImage* image;
    BLRectI source;
    BLRgba32 color;
  };

  void run(const Command& c) {
    if (c.transform) context_.set_transform(*c.transform);
    if (c.call == Call::fill) context_.fill_rect(c.rect, c.color);
    if (c.call == Call::blit_whole)
      context_.blit_image(BLPointI(c.rect.x, c.rect.y), *c.image, c.source);
    if (c.call == Call::blit_unscaled)
      context_.blit_image(BLPoint(c.rect.x, c.rect.y), *c.image, c.source);
    if (c.call == Call::blit_scaled) context_.blit_image(c.rect, *c.image, c.source);
    if (c.transform) context_.reset_transform();
  }

  static BLRgba32 color_of(const Color& c) {
    const glm::uvec4 bytes = glm::round(glm::min(glm::vec4(c.r, c.g, c.b, c.a), 1.0F) * 255.0F);
    return BLRgba32(bytes.r, bytes.g, bytes.b, bytes.a);
  }

  static BLCompOp op_of(Blend blend) {
    constexpr BLCompOp kOps[] = {
        BL_COMP_OP_SRC_OVER,    BL_COMP_OP_PLUS,       BL_COMP_OP_PLUS,       BL_COMP_OP_MULTIPLY,
        BL_COMP_OP_SCREEN,      BL_COMP_OP_OVERLAY,    BL_COMP_OP_DARKEN,     BL_COMP_OP_LIGHTEN,
        BL_COMP_OP_COLOR_DODGE, BL_COMP_OP_COLOR_BURN, BL_COMP_OP_HARD_LIGHT, BL_COMP_OP_SOFT_LIGHT,
        BL_COMP_OP_DIFFERENCE,  BL_COMP_OP_EXCLUSION,  BL_COMP_OP_PLUS};
    return kOps[static_cast<int>(blend)];
  }

  const BLImage& image_of(const Material& m) {
    const Color& tint = m.base_color;
    const BLRgba32 gain = color_of({tint.r, tint.g, tint.b});
    BLImage& image = images_[{m.base_color_texture, gain.value}];
    if (!image.is_empty()) return image;
    const MipLevel& level = m.base_color_texture.level(0, ColorSpace::gamma);
    image.create(level.width, level.height, level.opaque ? BL_FORMAT_XRGB32 : BL_FORMAT_PRGB32);
    BLImageData data{};
    image.make_mutable(&data);
    const ImageView pixels{static_cast<Rgba*>(data.pixel_data), level.width, level.height,
                           data.stride};
    for (int y = 0; y < level.height; ++y) {
      std::transform(
          level.view().row(y), level.view().row(y) + level.width, pixels.row(y), [&](Rgba t) {
            return std::bit_cast<Rgba>(
                BLRgba32(t.r * gain.r() / 255, t.g * gain.g() / 255, t.b * gain.b() / 255, t.a)
                    .value);
          });
    }
    return image;
  }

  bool takes_map_tiles() const override { return true; }
  void use(const Material& material, int draw, Changes /*changes*/) override {
    material_ = &material;
    draw_ = draw;
  }

  void add(const Mapping& mapping, const Tiling& tiling) override {
    const Material& m = *material_;
    const SheetLayout layout(m);
    const glm::dvec2 texel =
        layout.corner + layout.pitch() * glm::dvec2(glm::ivec2(tiling.frame_base % m.frames_x,
                                                               tiling.frame_base / m.frames_x));
    const glm::dmat4x3 corners = mapping.corners();
    const glm::dvec2 origin = corners[0],
                     along_u = (glm::dvec2(corners[1]) - origin) / tiling.tiles.x,
                     along_v = (glm::dvec2(corners[2]) - origin) / tiling.tiles.y;
    const bool is_plain =
        mapping.is_aligned() && along_u.x > 0 && along_v.y > 0 && !m.flip_x && !m.flip_y;
    const auto is_near = [](glm::dvec2 a, glm::dvec2 b) { return glm::distance(a, b) < 1e-6; };
    for (int row = 0; row < tiling.tiles.y; ++row) {
      for (int column = 0; column < tiling.tiles.x; ++column) {
        const glm::dvec2 at =
            origin + along_u * (1.0 * column + m.flip_x) + along_v * (1.0 * row + m.flip_y);
        const glm::dvec2 u = m.flip_x ? -along_u : along_u, v = m.flip_y ? -along_v : along_v;
        Command command{
            {op_of(m.blend), m.base_color.a,
             m.filter == Filter::linear ? BL_PATTERN_QUALITY_BILINEAR : BL_PATTERN_QUALITY_NEAREST,
             scene_.draws[draw_].clip},
            Call::blit_scaled,
            BLRect(at.x, at.y, u.x, v.y)};
        command.source = BLRectI(texel.x, texel.y, layout.cell.x, layout.cell.y);
        command.color = color_of({m.base_color.r, m.base_color.g, m.base_color.b});
        if (!is_plain) {
          command.rect = BLRect(0, 0, 1, 1);
          command.transform = BLMatrix2D(u.x, u.y, v.x, v.y, at.x, at.y);
        } else if (is_near({u.x, v.y}, layout.cell)) {
          command.call = is_near(at, glm::round(at)) ? Call::blit_whole : Call::blit_unscaled;
        }
        if (command.call == Call::blit_whole || (is_plain && m.filter == Filter::nearest)) {
          const glm::dvec2 first = glm::round(at),
                           size = glm::round(at + u + v) - first;  // so that no edge is antialiased
          command.rect = BLRect(first.x, first.y, size.x, size.y);
        }
        if (m.base_color_texture) {
          command.image = &image_of(m);
        } else {
          command.call = Call::fill;
        }
        commands_.push_back(command);
      }
    }
  }

  const Scene& scene_;
  BLImage frame_;
  std::map<std::pair<Sheet, std::uint32_t>, BLImage> images_;
  std::vector<Command> commands_;
  BLContext context_;
  const Material* material_ = nullptr;
  int draw_ = 0;
};

}  // namespace tileref
