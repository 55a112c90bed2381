// Private: what a shape expands into quads through.
#pragma once

#include <tileref/prepare/detail/quads.h>

namespace tileref {

class QuadEmitter {
 public:
  QuadEmitter(const Scene& scene, const Region& region, QuadSink& sink)
      : scene_(scene), region_(region), sink_(sink) {}

  const Scene& scene() const { return scene_; }
  const Draw& draw() const { return scene_.draws[draw_]; }
  /// Before the draw's transform. Quads that miss it may be left out.
  Region region() const;

  QuadSink& sink() const { return sink_; }

  void begin_draw(int index) { draw_ = index; }
  bool is_first_draw() const { return draw_ == 0; }
  /// Validates the material and uses it for the next quads. It must live until they are added.
  void use(const Material& material);
  /// The same without a check, for a material that differs from the last only as
  /// QuadSink::retexture allows.
  void retexture(const Material& material);

  /// False if it has no area.
  bool add(const std::optional<Mapping>& mapping, const Tiling& tiling) {
    if (!mapping) return false;
    if (!draw().transform) {
      sink_.add(*mapping, tiling);
      return true;
    }
    const std::optional<Mapping> moved = transformed(*mapping, *draw().transform);
    if (moved) sink_.add(*moved, tiling);
    return moved.has_value();
  }

 private:
  /// Gives `last_` the properties that a Tiling holds. False if they are not valid for it.
  bool take_tiling_of(const Material& material);
  /// As the scene's engine draws it. The result lives until the next call.
  const Material& adapted(const Material& material);

  const Scene& scene_;
  Region region_;
  QuadSink& sink_;
  int draw_ = 0;
  std::optional<Material> last_;
  Material adapted_;
};

// The shapes that are many quads. The draw's own material is in use when they are called.
void emit(const GridLayer& layer, const Material& material, QuadEmitter& out);
void emit(const TerrainMap& map, const Material& material, QuadEmitter& out);
void emit(const MapView& view, const Material& material, QuadEmitter& out);

}  // namespace tileref
