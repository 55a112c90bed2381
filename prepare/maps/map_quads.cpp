// A MapView as quads: one for each stamp, or, where flatten.h says why, one for each block.
#include <tileref/base/detail/own_tasks.h>
#include <tileref/prepare/detail/paint.h>
#include <tileref/scene/detail/map_contents.h>

#include <algorithm>

#include "emitter.h"
#include "maps/flatten.h"

namespace tileref {
namespace {

// In pixels: enough to move an edge that is on a pixel's centre past it.
constexpr double kPastHalf = 1.0 / 512;

// Whether the draw says how a GPU samples the map's tiles, which its picture has no part in.
bool has_own_sampling(const Material& m, const QuadEmitter& out) {
  const Material usual;
  return out.scene().engine != Engine::none || out.draw().transform || m.inset != usual.inset ||
         m.mipmap != usual.mipmap || m.edge != usual.edge || m.filter_alpha != usual.filter_alpha;
}

class MapEmitter {
 public:
  MapEmitter(const MapView& view, const Material& material, QuadEmitter& out)
      : view_(view),
        picture_(MapContents::of(*view.picture)),
        given_(material),
        out_(out),
        has_own_sampling_(has_own_sampling(material, out)),
        as_tiles_(has_own_sampling_ || out.sink().takes_map_tiles()),
        material_(material) {
    // A sheet's mips mix its tiles. Only with an engine is `linear` more than the default.
    if (out.scene().engine == Engine::none && material.mipmap == Mipmap::linear)
      material_.mipmap = Mipmap::none;
  }

  void emit() {
    if (view_.background && picture_.background.a > 0) {
      const Color& color = picture_.background;
      const glm::dvec2 size = (picture_.bounds.max - picture_.bounds.min) * view_.scale;
      paint({{color.r, color.g, color.b, color.a}, Blend::over, Filter::nearest});
      out_.add(map_rect({view_.origin.x, view_.origin.y, size.x, size.y}), Tiling(material_));
    }
    const bool shrinks = std::min(view_.scale.x, view_.scale.y) < 1;
    const bool would_part = !picture_.rectangular && view_.scale != glm::dvec2(1);
    if (given_.filter == Filter::linear && (shrinks || would_part) && !as_tiles_) {
      emit_blocks();
    } else {
      emit_stamps();
    }
  }

 private:
  struct Look {
    glm::vec4 color;
    Blend blend;
    Filter filter;
    bool operator==(const Look&) const = default;
  };

  // Uses material_, with this look.
  void paint(const Look& look) {
    if (look == look_) return out_.use(material_, kNewArt);
    look_ = look;
    Color own(look.color.r, look.color.g, look.color.b, look.color.a);
    own.is_srgb = true;
    const Scene& scene = out_.scene();
    const Color a = own.in(scene.color_space), b = given_.base_color.in(scene.color_space);
    material_.base_color = {a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
    material_.filter = look.filter;
    material_.blend = look.blend == Blend::over ? given_.blend : look.blend;
    // At full opacity, and then over an opaque frame, they are the same, and `add` is faster.
    if (material_.blend == Blend::linear_dodge && material_.base_color.a == 1)
      material_.blend = Blend::plus;
    if (material_.blend == Blend::plus && scene.background.a == 1) material_.blend = Blend::add;
    out_.use(material_);
  }

  glm::dvec2 to_canvas(glm::dvec2 point) const {
    return (point - picture_.bounds.min) * view_.scale + view_.origin;
  }

  void emit_stamps() {
    const Region region = out_.region();
    const glm::dvec2 corner(region.x, region.y), size(region.width, region.height);
    const Box shown =
        moved({(corner - view_.origin) / view_.scale, (corner + size - view_.origin) / view_.scale},
              picture_.bounds.min);
    for (const int index : picture_.index.overlapping(shown)) {
      const StampLayer& layer = picture_.layers[index];
      layer.for_each(shown, view_.time, [&](const Stamp& stamp, std::optional<glm::ivec2> cell) {
        if (add(stamp)) out_.sink().label(layer, stamp, cell);
      });
    }
  }

  // False if it has no area.
  bool add(const Stamp& stamp) {
    std::optional<Mapping> mapping;
    bool exact = false;
    if (stamp.angle == 0) {
      glm::dvec2 corner = to_canvas(stamp.corner);
      const glm::dvec2 size = stamp.size * view_.scale, whole = glm::floor(corner + 0.5);
      const bool is_unscaled = stamp.has_own_size() && view_.scale == glm::dvec2(1);
      if (as_tiles_) {
        exact = is_unscaled && corner == whole;
      } else if (is_unscaled) {
        // Tiled moves a plain tile to the nearest pixel, and filters a flipped one where it is.
        // That one must still cover the pixels that rounding gives it, or a seam would open.
        exact = corner == whole || stamp.pixelated ||
                !(stamp.flip_x || stamp.flip_y || stamp.transpose);
        // Its halves round away from the picture's corner, so up where a tile overhangs that.
        const glm::dvec2 overhangs = glm::lessThan(stamp.corner, picture_.bounds.min);
        corner = !exact            ? glm::max(corner, whole - 0.5 + kPastHalf)
                 : stamp.pixelated ? whole
                                   : glm::mix(whole, glm::ceil(corner - 0.5), overhangs);
      } else if (given_.filter == Filter::nearest) {
        corner +=
            kPastHalf;  // of two texels or tiles that a pixel lies between, Tiled takes the first
      }
      mapping = map_rect({corner.x, corner.y, size.x, size.y});
    } else {
      mapping = map_rect({stamp.corner.x, stamp.corner.y, stamp.size.x, stamp.size.y, stamp.angle});
      if (!mapping) return false;
      mapping->anchor = to_canvas(mapping->anchor);
      mapping->u /= glm::dvec3(view_.scale, 1);
      mapping->v /= glm::dvec3(view_.scale, 1);
    }
    const bool blocky = !has_own_sampling_ && (exact || (stamp.pixelated && !stamp.has_own_size()));
    if (material_.base_color_texture != stamp.art->sheet)
      material_.base_color_texture = stamp.art->sheet;
    material_.source = stamp.art->source;
    material_.flip_x = stamp.flip_x;
    material_.flip_y = stamp.flip_y;
    material_.transpose = stamp.transpose;
    paint({stamp.color, stamp.blend, blocky ? Filter::nearest : given_.filter});
    Tiling tiling(material_);
    tiling.tiles = stamp.repeats;
    return out_.add(mapping, tiling);
  }

  // A layer with a blend mode needs what is under it. Unless that is known to be one colour, such a
  // layer is flattened by itself, and the shader blends it.
  std::optional<Color> color_behind() const {
    if (view_.background && picture_.background.a > 0)
      return picture_.background.a == 1 ? std::optional(picture_.background) : std::nullopt;
    if (!out_.is_first_draw()) return std::nullopt;
    const Color& background = out_.scene().background;
    const bool is_plain = given_ == Material{.filter = given_.filter};  // or it would be tinted too
    return background.a == 0 || (background.a == 1 && is_plain) ? std::optional(background)
                                                                : std::nullopt;
  }

  struct Block {
    Region region;
    std::vector<const StampLayer*> layers;
    Sheet sheet;
  };

  void emit_blocks() {
    const ColorSpace space = out_.scene().color_space;
    const std::optional<Color> behind = picture_.has_blend_mode ? color_behind() : std::nullopt;
    const Flattener flattener(view_, {space, behind ? premultiplied_pixel(*behind, space) : 0},
                              behind.has_value());
    const auto stands_alone = [&](const StampLayer& layer) {
      return !behind && layer.blend != Blend::over;
    };
    const Region region = out_.region();
    const int side = flattener.block_side();
    std::vector<Block> blocks;
    for (int y = region.y; y < region.y + region.height; y += side) {
      for (int x = region.x; x < region.x + region.width; x += side) {
        const Region part = intersection({x, y, side, side}, region);
        bool is_closed = true;
        for (const int index : picture_.index.overlapping(flattener.source_of(part))) {
          const StampLayer& layer = picture_.layers[index];
          if (is_closed || stands_alone(layer)) blocks.push_back({part});
          blocks.back().layers.push_back(&layer);
          is_closed = stands_alone(layer);
        }
      }
    }
    with_own_tasks([&] {
      tbb::parallel_for(std::size_t{0}, blocks.size(), [&](std::size_t i) {
        Image image = flattener.flatten(blocks[i].layers, blocks[i].region);
        if (image.width() > 0) blocks[i].sheet = Sheet(std::move(image));
      });
    });
    for (const auto& [part, layers, sheet] : blocks) {
      if (!sheet) continue;
      material_.base_color_texture = sheet;
      const StampLayer& lowest = *layers[0];
      paint(stands_alone(lowest) ? Look{{1, 1, 1, lowest.color.a}, lowest.blend, Filter::nearest}
                                 : Look{glm::vec4(1), Blend::over, Filter::nearest});
      out_.add(map_rect({1.0 * part.x, 1.0 * part.y, 1.0 * part.width, 1.0 * part.height}),
               Tiling(material_));
    }
  }

  const MapView& view_;
  const MapPicture::Contents& picture_;
  const Material& given_;
  QuadEmitter& out_;
  bool has_own_sampling_, as_tiles_;
  Material material_;
  std::optional<Look> look_;
};

}  // namespace

void emit(const MapView& view, const Material& material, QuadEmitter& out) {
  MapEmitter(view, material, out).emit();
}

}  // namespace tileref
